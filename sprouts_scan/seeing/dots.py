"""Finds dots on their own evidence: a dot on a line makes no junction in a skeleton."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Vector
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


def find_spots(maps: InkMaps, darkness: NDArray[np.float32]) -> list[Spot]:
    """Candidates, roughly likeliest first."""
    centre = np.ascontiguousarray(maps.centre)
    peaks = cv2.findNonZero(
        ((centre > MIN_PEAK) & (centre >= cv2.dilate(centre, np.ones((5, 5), np.uint8)))).view(np.uint8)
    )
    peaks = np.empty((0, 2), int) if peaks is None else peaks.reshape(-1, 2)
    strongest = np.argsort(-centre[peaks[:, 1], peaks[:, 0]], kind="stable")[:MAX_SPOTS]
    spots: list[Spot] = []
    for x, y in peaks[strongest]:
        if any((x - s.place[0]) ** 2 + (y - s.place[1]) ** 2 < (1.15 * s.radius + 1.5) ** 2 for s in spots):
            continue
        strength = float(centre[y, x] + maps.disc[y, x]) / 2
        place, radius = np.array([x, y], float), _radius(maps, x, y)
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
    rows = np.rint(y + _RAYS.imag).astype(int).clip(0, maps.disc.shape[0] - 1)
    columns = np.rint(x + _RAYS.real).astype(int).clip(0, maps.disc.shape[1] - 1)
    outside = maps.disc[rows, columns] < 0.5 * maps.disc[y, x]
    outside[:, -1] = True
    return max(MIN_RADIUS_PX, float(np.median(_RAY_STEPS[outside.argmax(1)])))
