"""Finds dots on their own evidence: a dot on a line makes no junction in a skeleton."""

import math
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Vector, middle_value
from sprouts_scan.seeing.light import sample
from sprouts_scan.seeing.network import InkMaps

# Weaker peaks than this are too many and too unlikely to weigh.
MIN_PEAK = 0.06
# Strength is the mean of the centre map's peak and the disc map there. At EVEN_STRENGTH a mark is as
# likely a dot as not; the odds grow by ODDS_PER_STRENGTH, in log-odds, from there.
EVEN_STRENGTH = 0.5
ODDS_PER_STRENGTH = 15.0
MIN_RADIUS_PX = 2.2
MAX_RADIUS_PX = 36
# A blot is this well filled, takes this share of the light, and is wider than any line.
BLOT_FILL = 0.62
BLOT_INK = 0.28
BLOT_RADIUS_PX = 3.5
# A lone blot this dark and large is a candidate with at least these log-odds, whatever the network makes of it.
LONE_BLOT_INK = 0.4
LONE_BLOT_RADIUS_PX = 5.5
LONE_BLOT_ODDS = -1.5
# Among pale dots, this share of their ink is dark enough.
LONE_BLOT_SHARE = 0.6
# A patterned table has blots too, but never with clean paper this far round them.
CLEAN_REACH_PX = 45
# A sheet with more candidates than this holds no game that could be judged.
MAX_SPOTS = 400

_INSIDE = np.array([(x, y) for x in range(-4, 5) for y in range(-4, 5) if x * x + y * y <= 17]) / 6
_RAY_STEPS = np.arange(MAX_RADIUS_PX * 2) / 2
_RAYS = np.exp(2j * np.pi * np.arange(12) / 12)[:, None] * _RAY_STEPS
_RAY_POINTS = np.dstack([_RAYS.real, _RAYS.imag])


@dataclass(frozen=True, eq=False)
class Spot:
    """Something that may be a dot. `odds` is the natural logarithm of the odds that it is.

    `ink` is the share of light that it takes: high for a filled dot, low for a ring or a ghost.
    `fill` is that against its darkest part: near 1 for a filled dot, however pale.
    """

    place: Vector
    radius: float
    odds: float
    ink: float = 1.0
    fill: float = 1.0

    @property
    def is_blot(self) -> bool:
        return self.fill > BLOT_FILL and self.ink > BLOT_INK and self.radius > BLOT_RADIUS_PX


def find_spots(maps: InkMaps, darkness: NDArray[np.float32], shrink: int = 1) -> list[Spot]:
    """Candidates, roughly likeliest first. The maps are `shrink` times smaller than the picture."""
    centre = maps.centre
    spots: list[Spot] = []
    for x, y in peaks_of(centre, MIN_PEAK, 2 // shrink)[:MAX_SPOTS].tolist():
        middle = (shrink * (x + 0.5) - 0.5, shrink * (y + 0.5) - 0.5)
        if any(math.dist(middle, spot.place.tolist()) < 1.15 * spot.radius + 1.5 for spot in spots):
            continue
        strength = float(centre[y, x] + maps.disc[y, x]) / 2
        place, radius = np.array(middle), max(MIN_RADIUS_PX, shrink * _radius(maps, x, y))
        inside = sample(darkness, place + radius * _INSIDE)
        ink, odds = float(inside.mean()), ODDS_PER_STRENGTH * (strength - EVEN_STRENGTH)
        spots.append(Spot(place, radius, odds, ink, ink / max(float(inside.max()), 0.01)))
    filled = [spot.ink for spot in spots if spot.odds > 2 and spot.fill > BLOT_FILL]
    least_ink = min(LONE_BLOT_INK, LONE_BLOT_SHARE * float(np.median(filled))) if filled else LONE_BLOT_INK
    for blot in _lone_blots(darkness, least_ink):
        near = [spot for spot in spots if math.dist(spot.place, blot.place) < blot.radius + spot.radius + 2]
        if all(spot.odds < blot.odds for spot in near):
            spots = [spot for spot in spots if spot not in near] + [blot]
    return spots


def peaks_of(values: NDArray[np.float32], least: float, reach_px: int) -> NDArray[np.intp]:
    """The places above `least` that nothing within reach exceeds, highest first."""
    rows, columns = np.divmod(np.flatnonzero(values > least), values.shape[1])
    places = np.column_stack([columns, rows])
    for reach in range(1, reach_px + 1):
        ring = [(x, y) for x, y in product(range(-reach, reach + 1), repeat=2) if reach in (abs(x), abs(y))]
        places = places[
            sample(values, places) >= sample(values, places + np.array(ring)[:, None]).max(axis=0)
        ]
    return places[np.argsort(-sample(values, places), kind="stable")]


def _lone_blots(darkness: NDArray[np.float32], least_ink: float) -> list[Spot]:
    """Round, solid marks on clean paper. The network can take one for a punched hole and miss it."""
    solid = cv2.morphologyEx((darkness > least_ink).view(np.uint8), cv2.MORPH_OPEN, np.ones((4, 4), np.uint8))
    outlines, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    blots = []
    for outline in outlines[:MAX_SPOTS]:
        centre, reach = cv2.minEnclosingCircle(outline)
        place, radius = np.array(centre), math.sqrt(cv2.contourArea(outline) / math.pi) + 1
        if LONE_BLOT_RADIUS_PX < radius < MAX_RADIUS_PX and reach < 1.3 * radius:
            inside = sample(darkness, place + radius * _INSIDE)
            rim = (_RAYS[:, 2:3] * (1.6 * reach + np.arange(3, CLEAN_REACH_PX, 3))).ravel()
            around = sample(darkness, place + np.column_stack([rim.real, rim.imag]))
            if (np.abs(around) > least_ink / 2).mean() < 0.04:
                blots.append(
                    Spot(
                        place,
                        radius,
                        LONE_BLOT_ODDS,
                        float(inside.mean()),
                        float(inside.mean() / inside.max()),
                    )
                )
    return blots


def _radius(maps: InkMaps, x: int, y: int) -> float:
    """The median reach of the disc along rays, which a touching neighbour does not disturb."""
    outside = sample(maps.disc, _RAY_POINTS + np.array([x, y])) < 0.5 * maps.disc[y, x]
    outside[:, -1] = True
    return float(middle_value(_RAY_STEPS[outside.argmax(1)]))
