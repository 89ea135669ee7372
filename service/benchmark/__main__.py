"""Prints the load figures."""

from typing import Annotated

import numpy as np
import typer

from .afternoon import HARD_DOTS, MOVE_EVERY_S, measure_afternoon
from .load import Load, measure

# Memory is reported for this many equal parts of the run.
PARTS = 5


def main(
    tables: Annotated[int, typer.Option(min=1, help="Tables that play at once.")] = 30,
    photos: Annotated[int, typer.Option(min=1, help="Photos in all, without --minutes.")] = 1000,
    side_px: Annotated[int, typer.Option(min=400, help="The long side of each simulated photo.")] = 1200,
    games: Annotated[int, typer.Option(min=1, help="Different simulated games among the tables.")] = 5,
    minutes: Annotated[
        float | None, typer.Option(min=0.5, help="Play this long at people's pace, with reviews running.")
    ] = None,
) -> None:
    """Measure the service under load, on loopback, with a store that is thrown away."""
    size = f"{side_px * 3 // 4} x {side_px}"
    if minutes:
        afternoon = measure_afternoon(tables=tables, duration_s=60 * minutes, side_px=side_px, games=games)
        pace = f"a move every {MOVE_EVERY_S[0]:g} to {MOVE_EVERY_S[1]:g} s"
        print(f"{tables} tables, {pace} for {minutes:g} minutes, simulated photos of {size}")
        _print_rulings(afternoon.load)
        print(
            f"Reviews         {afternoon.reviews}, with two of a {HARD_DOTS}-dot game asked for at all times"
        )
        print(f"Memory          at most {afternoon.most_memory_mb:.0f} MB, with the search processes")
        return
    load = measure(tables=tables, photos=photos, side_px=side_px, games=games)
    print(f"{tables} tables, {photos} simulated photos of {size}")
    _print_rulings(load)
    for counts in np.array_split(list(load.memory_mb), min(PARTS, photos)):
        sizes = [load.memory_mb[count] for count in counts]
        print(
            f"Memory          photos {counts[0]}-{counts[-1]}: median {np.median(sizes):.0f} MB, most {max(sizes):.0f} MB"
        )


def _print_rulings(load: Load) -> None:
    photos = len(load.upload_s)
    print(f"Right rulings   {load.right} of {photos}; {load.refused} uploads got a 503 first")
    print(f"Throughput      {photos / load.elapsed_s:.1f} photos a second")
    for name, seconds in (("Upload", load.upload_s), ("/healthz", load.health_s)):
        middle, p95, p99, worst = 1000 * np.percentile(seconds, [50, 95, 99, 100])
        print(
            f"{name:<16}median {middle:.0f} ms, 95th percentile {p95:.0f} ms, 99th {p99:.0f} ms, worst {worst:.0f} ms"
        )


if __name__ == "__main__":
    typer.run(main)
