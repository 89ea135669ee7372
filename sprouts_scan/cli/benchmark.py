"""`sprouts-scan benchmark`."""

import secrets
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from sprouts_scan.cli.output import Status, printable, with_progress

HASTY_PER_GAME = 3


def benchmark(
    games: Annotated[int, typer.Option(min=0, help="Simulated games in each tier.")] = 3,
    seed: Annotated[
        int | None, typer.Option(min=0, help="Repeat a run. By default the games are new.")
    ] = None,
    speed: Annotated[bool, typer.Option(help="Time each stage on 12 MP photos.")] = True,
    trade: Annotated[bool, typer.Option("--trade", help="Also calibrate the margin for declining.")] = False,
    sweeps: Annotated[
        bool, typer.Option("--sweeps", help="Also turn up blur, crowding and faintness.")
    ] = False,
    pages: Annotated[
        Path | None, typer.Option(help="A copy of the hdBPMN data set. Adds games on its real pages.")
    ] = None,
    videos: Annotated[
        int, typer.Option(min=0, metavar="N", help="Referee so many simulated videos instead.")
    ] = 0,
    examples: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Grade the labelled examples in this folder instead."),
    ] = None,
) -> Status:
    """Measure accuracy and speed on freshly simulated games."""
    if examples:
        _print_examples(examples)
        return Status.IN_ORDER
    first = secrets.randbelow(10**6) if seed is None else seed
    if videos:
        _print_videos(range(first, first + videos), speed=speed)
        return Status.IN_ORDER
    print(f"Simulated photos, seed {first}.")
    if games:
        _print_accuracy(range(first, first + games), pages, trade=trade)
    if sweeps:
        _print_sweeps(range(first, first + max(1, games)))
    if speed:
        _print_speed(first)
    return Status.IN_ORDER


def _print_grades(rows: dict[str, Counter]) -> None:
    print(f"\n{'':28}{'right':>7}{'unresolved':>12}{'wrong':>7}")
    for name, grades in rows.items():
        print(f"{name:28}{grades['right']:7}{grades['unresolved']:12}{grades['wrong']:7}")


def _print_examples(folder: Path) -> None:
    from sprouts_scan.benchmark.examples import examples_in, grade_example

    graded = {one: list(grade_example(one)) for one in with_progress(examples_in(folder), "Scanning")}
    for example, grades in graded.items():
        print(f"{printable(str(example.relative_to(folder)))}: {', '.join(grades)}")
    _print_grades(
        {"scan, labelled examples": Counter(grade for grades in graded.values() for grade in grades)}
    )


def _print_accuracy(seeds: range, data: Path | None, *, trade: bool) -> None:
    from sprouts_scan.benchmark import accuracy, calibration
    from sprouts_scan.simulator.real_pages import page_files, read_page
    from sprouts_scan.simulator.sequences import TIERS

    pages = [read_page(path) for path in page_files(data, validation=True)] if data else []
    roomy = [page for page in pages if page.has_room and page.room_is_clean]
    rows: dict[str, Counter] = defaultdict(Counter)
    by_margin: dict[float, Counter] = {margin: Counter() for margin in calibration.MARGINS}
    kinds = [*TIERS, *["real paper"] * bool(roomy)]
    for kind, seed in with_progress([(kind, seed) for kind in kinds for seed in seeds], "Playing"):
        page = None if kind in TIERS else roomy[seed % len(roomy)]
        shots = accuracy.fresh_game("everyday" if page else kind, seed, page)
        for shot, grade in zip(shots, accuracy.grade_referee(shots), strict=True):
            rows[f"referee, {kind}"][grade] += 1
            if shot.verdict == "illegal":
                rows["  of all these, close fouls" if shot.close_call else "  of all these, other fouls"][
                    grade
                ] += 1
        rows[f"scan, {kind}"][accuracy.grade_scan(shots[-1])] += 1
        if kind == "hard":
            rows["scan, hasty"] += accuracy.grade_hasty(
                range(HASTY_PER_GAME * seed, HASTY_PER_GAME * (seed + 1))
            )
        for grades in calibration.grades_by_margin(shots) if trade else ():
            for margin, counts in by_margin.items():
                counts[grades[margin]] += 1
    for page in pages:
        rows["scan, pages with no game"][accuracy.grade_no_game(page)] += 1
    _print_grades(dict(sorted(rows.items(), key=lambda row: ("scan" in row[0], "fouls" in row[0]))))
    if trade:
        _print_grades({f"referee, margin {margin}": counts for margin, counts in by_margin.items()})
        widest, most = calibration.calibrated_margin(by_margin), calibration.MOST_DECLINED_SHARE
        print(f"\nWidest margin that declines at most {most:.0%}: {'none' if widest is None else widest}")


def _print_sweeps(seeds: range) -> None:
    from sprouts_scan.benchmark.sweeps import LEVELS, sweep

    rows: dict[str, Counter] = defaultdict(Counter)
    for difficulty, seed in with_progress([(name, seed) for name in LEVELS for seed in seeds], "Sweeping"):
        for level, grades in zip(LEVELS[difficulty], sweep(difficulty, seed), strict=True):
            rows[f"{difficulty} {level}"].update(grades)
    _print_grades(rows)


def _print_videos(seeds: range, *, speed: bool) -> None:
    from sprouts_scan.benchmark import videos

    tally, full_hd = videos.Tally(), videos.Tally()
    for seed in with_progress(seeds, "Filming"):
        videos.measure(videos.fresh_film(seed), tally)
    print(f"Simulated videos, seed {seeds[0]}.\n")
    for name in sorted({*tally.counts, "doubts", "false or repeated fouls", "wrong positions"}):
        print(f"{name:40}{tally.counts[name]:5}")
    if not speed:
        return
    videos.measure(videos.fresh_film(seeds[0], videos.FULL_HD_PX, videos.PHONE_FPS), full_hd)
    for name, each in (("These videos", tally), ("One in full HD at 30 frames a second", full_hd)):
        delays_s = each.delays_s or [float("nan")]
        print(f"\n{name}: {each.filmed_s / each.spent_s:.1f} times real time.")
        print(
            f"From the hand's leaving to the ruling: median {median(delays_s):.1f} s, most {max(delays_s):.1f} s."
        )


def _print_speed(seed: int) -> None:
    from sprouts_scan.benchmark.speed import time_game, time_large_game

    for timing in (time_game(seed), time_large_game(seed)):
        print(f"\nMedian per 12 MP photo, up to {timing.dots} dots:")
        rows = [*timing.stages.items(), ("all", median(timing.photos)), ("cv2.imread", timing.imread)]
        for stage, seconds in rows:
            print(f"{stage:28}{1000 * seconds:7.0f} ms")
        print(f"{'all / cv2.imread':28}{median(timing.photos) / timing.imread:7.1f}")
        print("Each photo in turn, ms: " + " ".join(f"{1000 * seconds:.0f}" for seconds in timing.photos))
