"""`sprouts-scan benchmark`."""

import secrets
from collections import Counter, defaultdict
from statistics import median
from typing import Annotated

import typer

from sprouts_scan.cli.output import Status, with_progress

MARGIN_FACTORS = (0.0, 0.5, 2.0)
HASTY_PER_GAME = 10


def benchmark(
    games: Annotated[int, typer.Option(min=0, help="Simulated games in each tier.")] = 3,
    seed: Annotated[
        int | None, typer.Option(min=0, help="Repeat a run. By default the games are new.")
    ] = None,
    speed: Annotated[bool, typer.Option(help="Time each stage on 12 MP photos.")] = True,
    trade: Annotated[bool, typer.Option("--trade", help="Also grade with other margins of doubt.")] = False,
    sweeps: Annotated[
        bool, typer.Option("--sweeps", help="Also turn up blur, crowding and faintness.")
    ] = False,
) -> Status:
    """Measure accuracy and speed on freshly simulated games."""
    first = secrets.randbelow(10**6) if seed is None else seed
    print(f"Simulated photos, seed {first}.")
    if games:
        _print_accuracy(range(first, first + games), trade=trade)
    if sweeps:
        _print_sweeps(range(first, first + max(1, games)))
    if speed:
        _print_speed(first)
    return Status.IN_ORDER


def _print_grades(rows: dict[str, Counter]) -> None:
    print(f"\n{'':28}{'right':>7}{'unresolved':>12}{'wrong':>7}")
    for name, grades in rows.items():
        print(f"{name:28}{grades['right']:7}{grades['unresolved']:12}{grades['wrong']:7}")


def _print_accuracy(seeds: range, *, trade: bool) -> None:
    from sprouts_scan.benchmark import accuracy
    from sprouts_scan.simulator.sequences import TIERS

    rows: dict[str, Counter] = defaultdict(Counter)
    for tier, seed in with_progress([(tier, seed) for tier in TIERS for seed in seeds], "Playing"):
        shots = accuracy.fresh_game(tier, seed)
        rows[f"referee, {tier}"] += accuracy.grade_referee(shots)
        rows[f"scan, {tier}"][accuracy.grade_scan(shots[-1])] += 1
        if tier == "hard":
            rows["scan, hasty"] += accuracy.grade_hasty(
                range(HASTY_PER_GAME * seed, HASTY_PER_GAME * (seed + 1))
            )
        for factor in MARGIN_FACTORS if trade else ():
            rows[f"referee, all, margins x {factor}"] += accuracy.grade_with_margins(shots, factor)
    _print_grades(
        dict(sorted(rows.items(), key=lambda row: ("margins" in row[0], row[0].startswith("scan"))))
    )


def _print_sweeps(seeds: range) -> None:
    from sprouts_scan.benchmark.sweeps import LEVELS, sweep

    rows: dict[str, Counter] = defaultdict(Counter)
    for difficulty, seed in with_progress([(name, seed) for name in LEVELS for seed in seeds], "Sweeping"):
        for level, grades in zip(LEVELS[difficulty], sweep(difficulty, seed), strict=True):
            rows[f"{difficulty} {level}"].update(grades)
    _print_grades(rows)


def _print_speed(seed: int) -> None:
    from sprouts_scan.benchmark.speed import time_game, time_large_game

    for timing in (time_game(seed), time_large_game(seed)):
        print(f"\nMedian per 12 MP photo, up to {timing.dots} dots:")
        rows = [*timing.stages.items(), ("all", median(timing.photos)), ("cv2.imread", timing.imread)]
        for stage, seconds in rows:
            print(f"{stage:28}{1000 * seconds:7.0f} ms")
        print(f"{'all / cv2.imread':28}{median(timing.photos) / timing.imread:7.1f}")
        print("Each photo in turn, ms: " + " ".join(f"{1000 * seconds:.0f}" for seconds in timing.photos))
