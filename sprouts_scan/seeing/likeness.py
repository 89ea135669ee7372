"""Rates each mark by what the network cannot see at once: the lines that reach it, and the other dots.

Every figure called odds is in log-odds.
"""

import math
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import heading
from sprouts_scan.seeing.dots import Spot
from sprouts_scan.seeing.light import sample

# Three lines that meet are evidence of a dot in themselves, and four are more often a crossing.
ARMS_ODDS = {3: 3.0, 4: -2.5}
# Within this many dot widths of a dot they are more often two lines that leave it together.
FORK_WIDTHS = 2.5
FORK_ODDS = 1.5
# Lines do not end on nothing. This is for each, when several stop just short of one mark.
STOPPING_ODDS = 1.0
# The network is shy of bare marks: a blot could be a punched hole, and anything else a letter.
BLOT_ODDS = 4.5
BARE_ODDS = 2.0
# A bare mark within this many dot widths of a better dot may be its label, by up to these odds.
LABEL_WIDTHS = 3.3
LABEL_ODDS = 10.0
# Marks with these odds or more show what this game's dots look like.
SURE_ODDS = 2.0
# A mark this many times larger or smaller than they are, beyond their own scatter, loses so much per unit
# of log-size, up to a limit.
ODD_SIZE_RATIO = 1.45
ODD_SIZE_ODDS = 12.0
MAX_ODD_SIZE_ODDS = 8.0
# Where dots are filled beyond SOLID_FILL, a mark with under this share of their ink is likely a ghost, a
# letter or the inside of a bend. A wide one filled less than CURL_FILL is a curl in a line.
SOLID_FILL = 0.62
PALE_SHARE = 0.5
PALE_ODDS = 8.0
CURL_FILL = 0.28
# Among them, a bare mark filled less than this loses these odds.
HOLLOW_FILL = 0.42
HOLLOW_ODDS = 4.0
# Otherwise a mark on a line that the network rates above this loses nothing for its looks.
UNMISTAKABLE_ODDS = 6.0
# A mark gains this if a circle of the usual size holds this share of a dot's ink; for a bare mark, with
# less than CLEAN_SHARE of that just outside.
ALIKE_ODDS = 2.0
ALIKE_INK_SHARE = 0.7
CLEAN_SHARE = 0.4

_CIRCLE = np.array([heading(step * math.pi / 8) for step in range(16)])
_WITHIN = np.vstack([share * _CIRCLE for share in (0.25, 0.5, 0.7, 0.85, 1.0)])
_OUTSIDE = np.vstack([share * _CIRCLE for share in (1.6, 1.9, 2.2)])


class Approach(NamedTuple):
    """The firm lines that leave a mark or stop just short of it, and how many of them stop short."""

    arms: int
    stopping: int


def rate_spots(
    spots: list[Spot], approaches: list[Approach], dot_width_px: float, darkness: NDArray[np.float32]
) -> list[float]:
    bare = [not approach.arms for approach in approaches]
    alone = [
        spot.odds + _approach_odds(spot, approach) for spot, approach in zip(spots, approaches, strict=True)
    ]
    for index, (spot, approach) in enumerate(zip(spots, approaches, strict=True)):
        if approach == (3, 0) and spot.odds < 0 and _beside_a_dot(spot, spots, dot_width_px):
            alone[index] = spot.odds - FORK_ODDS
    alone = [odds - _label_odds(index, spots, alone, bare, dot_width_px) for index, odds in enumerate(alone)]
    sure = [spot for spot, odds in zip(spots, alone, strict=True) if odds > SURE_ODDS]
    if len(sure) < 2:
        return alone
    usual = _UsualDot(sure, darkness)
    return [
        # One hand's rings vary too much in size to count against a mark where three lines meet.
        odds
        if approach.arms == 3 and not usual.solid
        else odds + usual.likeness(spot, bare=not approach.arms)
        for spot, odds, approach in zip(spots, alone, approaches, strict=True)
    ]


def _approach_odds(spot: Spot, approach: Approach) -> float:
    if approach.arms:
        return ARMS_ODDS.get(approach.arms, 0.0) + STOPPING_ODDS * approach.stopping * (approach.stopping > 1)
    return BLOT_ODDS if spot.is_blot else min(max(0.0, spot.odds + BARE_ODDS), BARE_ODDS)


def _beside_a_dot(spot: Spot, spots: list[Spot], dot_width_px: float) -> bool:
    reach = FORK_WIDTHS * dot_width_px
    return any(other.odds > SURE_ODDS and math.dist(other.place, spot.place) < reach for other in spots)


def _label_odds(
    index: int, spots: list[Spot], odds: list[float], bare: list[bool], dot_width_px: float
) -> float:
    spot, against = spots[index], 0.0
    for number, other in enumerate(spots if bare[index] else []):
        if (
            number != index
            and odds[number] > 0
            and math.dist(other.place, spot.place) < LABEL_WIDTHS * dot_width_px
        ):
            paler = math.log(max(other.ink, 0.01) / max(spot.ink, 0.01))
            lesser = odds[number] - odds[index] + LABEL_ODDS * (paler + (0 if bare[number] else 0.5))
            against = max(against, min(LABEL_ODDS, lesser))
    return against


class _UsualDot:
    """What the sure dots have in common. Ink is that of the paler ones, for pencil beside pen."""

    def __init__(self, sure: list[Spot], darkness: NDArray[np.float32]) -> None:
        self.darkness = darkness
        self.radius = median(spot.radius for spot in sure)
        self.scatter = median(abs(math.log(spot.radius / self.radius)) for spot in sure)
        self.solid = median(spot.fill for spot in sure) > SOLID_FILL
        self.ink = sorted(spot.ink for spot in sure)[len(sure) // 3]
        self.ink_within = sorted(self._ink(spot, _WITHIN) for spot in sure)[len(sure) // 3]

    def _ink(self, spot: Spot, pattern: NDArray) -> float:
        return float(sample(self.darkness, spot.place + self.radius * pattern).mean())

    def likeness(self, spot: Spot, *, bare: bool) -> float:
        size = math.log(spot.radius / self.radius)
        misfit = max(0.0, abs(size) - math.log(ODD_SIZE_RATIO) - 2 * self.scatter)
        within = self._ink(spot, _WITHIN)
        if within > ALIKE_INK_SHARE * self.ink_within:
            # A doubtful mark's radius is unreliable, so for a bare one the ink itself shows the size.
            stands_clear = (
                bare
                and self._ink(spot, _OUTSIDE) < CLEAN_SHARE * within
                and not ((size > 0 or spot.is_blot) and misfit)
            )
            if stands_clear or (self.solid and not misfit):
                return ALIKE_ODDS
        against = min(ODD_SIZE_ODDS * misfit, MAX_ODD_SIZE_ODDS if bare or self.solid else 3.0)
        if self.solid:
            against += PALE_ODDS * min(max(0.0, math.log(PALE_SHARE * self.ink / max(spot.ink, 0.01))), 1.0)
            against += HOLLOW_ODDS * (bare and spot.fill < HOLLOW_FILL)
        curl = self.solid and size > 0 and misfit > math.log(ODD_SIZE_RATIO) and spot.fill < CURL_FILL
        return -against if bare or curl else -min(against, 2 * max(0.0, UNMISTAKABLE_ODDS - spot.odds))
