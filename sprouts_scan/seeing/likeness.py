"""Rates each mark by what the network cannot see at once: the lines that reach it, and the other dots.

The weights in `marks.json` are fitted to simulated photos. Every figure called odds is in log-odds.
"""

import json
import math
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import as_complex, heading, middle_value
from sprouts_scan.seeing.dots import Spot
from sprouts_scan.seeing.light import sample

# Marks with these odds or more show what this game's dots look like.
SURE_ODDS = 2.0
# The network's odds go no higher. Any above are the players' word or an earlier photo's, and stand.
HIGHEST_ODDS = 7.5
# On a line, a mark gets back this share of what the rating took from the network's odds: overlooking an odd
# dot hides a foul, while counting a smudge only raises a doubt.
NETWORK_SHARE = 0.35
# A mark that the network takes for a dot keeps at least these odds if a likely dot differs from it by less than
# this in fill, and in the logarithms of size and ink.
TWIN_ODDS = -1.0
TWIN_DIFFERENCE = 0.15
# Players set their dots well apart, further than the fitted sheets do. So a bare mark within this many dot widths
# of one that leads it by these odds is its label, and loses so much.
LABEL_WIDTHS = 3.0
LABEL_LEAD = 2.5
LABEL_ODDS = 3.0
# A neighbour this many dot widths off has no bearing on a mark.
FAR_WIDTHS = 8.0

_CIRCLE = np.array([heading(step * math.pi / 8) for step in range(16)])
# In radii: a mark's core, its rim, and the paper just outside.
_BANDS = np.array(
    [
        np.vstack([share * _CIRCLE for share in band])
        for band in ((0.2, 0.4, 0.55), (0.7, 0.85, 1.0), (1.6, 1.9, 2.2))
    ]
)


class Approach(NamedTuple):
    """The firm lines that leave a mark or stop just short of it, and how many of them stop short."""

    arms: int
    stopping: int


def rate_spots(
    spots: list[Spot], approaches: list[Approach], dot_width_px: float, darkness: NDArray[np.float32]
) -> list[float]:
    if not spots:
        return []
    seen, bare = np.array([spot.odds for spot in spots]), np.array([not each.arms for each in approaches])
    rated = odds_from(traits_of(spots, approaches, dot_width_px, darkness), _weights())
    rated += NETWORK_SHARE * np.maximum(seen - rated, 0) * ~bare
    looks = np.array([(math.log(spot.radius), math.log(max(spot.ink, 0.01)), spot.fill) for spot in spots])
    twinned = ((np.abs(looks[:, None] - looks).max(axis=2) < TWIN_DIFFERENCE) & (rated > 0)).any(axis=1)
    rated = np.where(twinned & (seen > 0), np.maximum(rated, TWIN_ODDS), rated)
    places = as_complex(np.array([spot.place for spot in spots]))
    beside = np.abs(places[:, None] - places) < LABEL_WIDTHS * dot_width_px
    rated -= LABEL_ODDS * bare * (beside & (rated > np.maximum(rated + LABEL_LEAD, 0)[:, None])).any(axis=1)
    return np.where(seen > HIGHEST_ODDS, seen, rated).tolist()


def odds_from(traits: NDArray, weights: dict[str, NDArray]) -> NDArray:
    scaled = (traits - weights["mean"]) / weights["spread"]
    hidden = np.maximum(scaled @ weights["to_hidden"] + weights["hidden_bias"], 0)
    return hidden @ weights["from_hidden"] + scaled @ weights["direct"] + weights["bias"]


@cache
def _weights() -> dict[str, NDArray]:
    stored = json.loads(files("sprouts_scan.models").joinpath("marks.json").read_text())
    return {name: np.array(values) for name, values in stored.items()}


def traits_of(
    spots: list[Spot], approaches: list[Approach], dot_width_px: float, darkness: NDArray[np.float32]
) -> NDArray:
    """A row for each mark: how it looks, how lines reach it, and how it compares with the others."""
    places = np.array([spot.place for spot in spots])
    odds, radii, ink, fill = np.array([(s.odds, s.radius, s.ink, s.fill) for s in spots]).T
    odds, (arms, stopping) = np.minimum(odds, HIGHEST_ODDS), np.array(approaches).T
    bands = sample(darkness, places[:, None, None] + radii[:, None, None, None] * _BANDS)
    core, rim, outside = bands.mean(axis=2).T
    darkest = np.maximum(bands[:, :2].max(axis=(1, 2)), 0.02)
    # The share of directions with no ink tells a ring from the letter C.
    opening = (bands[:, :2].reshape(len(spots), -1, len(_CIRCLE)).max(axis=1) < 0.4 * darkest[:, None]).mean(
        1
    )
    looks = np.column_stack(
        [np.log(radii), np.log(np.maximum(ink, 0.02)), np.log(darkest), 2 * fill, 2 * opening]
    )
    bare = arms == 0
    return np.column_stack(
        [
            odds,
            odds * bare,
            arms[:, None].clip(max=5) == np.arange(6),
            stopping.clip(max=3),
            looks,
            np.clip(np.array([core, rim, outside]) / darkest, -0.5, 1.5).T,
            _against_sure_dots(looks, odds, bare),
            _against_neighbour(places, radii, looks, odds, bare, dot_width_px),
        ]
    )


def _against_sure_dots(looks: NDArray, odds: NDArray, bare: NDArray) -> NDArray:
    """Against the usual one, and against the most alike, since two players draw two kinds of dot."""
    sure = np.flatnonzero(odds > SURE_ODDS)
    if len(sure) < 2:
        sure = np.argsort(-odds)[:2]
    apart = looks[:, None] - looks[sure]
    unlike = np.abs(apart).sum(axis=2) + 100 * (np.arange(len(looks))[:, None] == sure)
    closest = apart[np.arange(len(looks)), unlike.argmin(axis=1)]
    usual = middle_value(looks[sure].T)
    sheet = [min(len(sure), 4), bare[sure].mean(), middle_value(np.abs(looks[sure, 0] - usual[0]))]
    differences = np.hstack([looks - usual, closest]).clip(-1.5, 1.5)
    return np.hstack([differences, np.abs(differences), np.tile(np.array(sheet), (len(looks), 1))])


def _against_neighbour(
    places: NDArray, radii: NDArray, looks: NDArray, odds: NDArray, bare: NDArray, dot_width_px: float
) -> NDArray:
    """Against the nearest likely dot, of which the mark may be the label, a part, or where its lines fork."""
    points = as_complex(places)
    gaps = np.abs(points[:, None] - points)
    gaps[:, odds < -1] = np.inf
    np.fill_diagonal(gaps, np.inf)
    nearest, gap = gaps.argmin(axis=1), gaps.min(axis=1).clip(1, FAR_WIDTHS * dot_width_px)
    nearness = np.log(FAR_WIDTHS * dot_width_px / gap)
    overlap = np.clip(2 - gap / (radii + radii[nearest]), 0, 2) * (nearness > 0)
    against = np.column_stack(
        [(odds - odds[nearest]) / 5, (looks - looks[nearest]).clip(-1.5, 1.5), bare[nearest]]
    )
    return np.column_stack([nearness, nearness * bare, overlap, against * np.minimum(nearness, 1)[:, None]])
