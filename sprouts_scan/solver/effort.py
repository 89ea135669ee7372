"""Guesses at how much search a proof will take. They steer the search and never decide a result."""

import math
from collections import Counter
from typing import NamedTuple

from sprouts_scan.rules.lands import Land

_LOSS_EXPONENT = 1.5
"""A loss needs an answer to every move, so it grows faster with their number than a win does."""


class Effort(NamedTuple):
    """Work left to prove that the player to move wins, and that they lose. Zero means proved."""

    win: float
    loss: float


WON = Effort(0, math.inf)
LOST = Effort(math.inf, 0)


def guess_effort(*lands: Land) -> Effort:
    moves = sum(_rough_move_count(region) for land in lands for region in land.split("/"))
    return Effort(moves, moves**_LOSS_EXPONENT)


def _rough_move_count(region: str) -> float:
    boundaries = Counter(region.split("."))
    sizes = [len(boundary) for boundary in boundaries]
    total = (sum(sizes) ** 2 - sum(size**2 for size in sizes)) / 2
    shares = math.prod(count + 1 for count in boundaries.values())
    for boundary, count in boundaries.items():
        cuts = math.comb(len(boundary), 2) + boundary.count("1") + boundary.count("0")
        total += cuts * shares * count / (count + 1)
    return total
