"""Prints the load figures."""

from typing import Annotated

import numpy as np
import typer

from .load import measure

# Memory is reported for this many equal parts of the run.
PARTS = 5


def main(
    tables: Annotated[int, typer.Option(min=1, help="Tables that upload at once.")] = 30,
    photos: Annotated[int, typer.Option(min=1, help="Photos in all.")] = 1000,
    side_px: Annotated[int, typer.Option(min=400, help="The long side of each simulated photo.")] = 1200,
    games: Annotated[int, typer.Option(min=1, help="Different simulated games among the tables.")] = 5,
) -> None:
    """Measure the service under load, on loopback, with a store that is thrown away."""
    load = measure(tables=tables, photos=photos, side_px=side_px, games=games)
    print(f"{tables} tables, {photos} simulated photos of {side_px * 3 // 4} x {side_px}")
    print(f"Right rulings   {load.right} of {photos}; {load.refused} uploads got a 503 first")
    print(f"Throughput      {photos / load.elapsed_s:.1f} photos a second")
    for name, seconds in (("Upload", load.upload_s), ("/healthz", load.health_s)):
        middle, most, worst = 1000 * np.percentile(seconds, [50, 99, 100])
        print(f"{name:<16}median {middle:.0f} ms, 99th percentile {most:.0f} ms, worst {worst:.0f} ms")
    for counts in np.array_split(list(load.memory_mb), min(PARTS, photos)):
        sizes = [load.memory_mb[count] for count in counts]
        print(
            f"Memory          photos {counts[0]}-{counts[-1]}: median {np.median(sizes):.0f} MB, most {max(sizes):.0f} MB"
        )


if __name__ == "__main__":
    typer.run(main)
