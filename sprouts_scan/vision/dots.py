"""Proposes dots from the network's maps, and asks the patch network about each."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from sprouts_scan.polyline import Vector, heading, middle_value
from sprouts_scan.vision.detail import Detail
from sprouts_scan.vision.dot_patches import patch_at, patch_from_photo, patch_logits
from sprouts_scan.vision.illumination import Image, sample
from sprouts_scan.vision.network import InkMaps, logit

# Weaker peaks of the centre map are too many and too unlikely to weigh.
MIN_PEAK = 0.03
MIN_RADIUS_PX = 2.2
MAX_RADIUS_PX = 36
BESIDE_PX = np.array([8, 22])
# Hands miss by a certain distance even when they draw tiny dots.
MIN_DOT_WIDTH_PX = 12.0
# A sheet with more candidates than this holds no game that could be judged.
MAX_CANDIDATES = 300
# These bound the time that the patch network takes.
MAX_PATCHES = 64
MAX_PHOTO_PATCHES = 8
# A candidate within this logit of 0 is also looked at in the photo's own pixels.
UNSURE_LOGIT = 3.0
# Dots are crossed out several times as often in training as in play. This is the difference as a logit.
CROSSED_OUT_PRIOR = -1.2
# A scribble that reaches no further than a dot is as likely to be one.
MOST_SCRIBBLED_ALONE = 0.5
# Candidates with this logit show what the game's dots look like.
SURE_LOGIT = 2.0
# Where few are, those within this of the best one do.
USUAL_LOGIT_SPREAD = 3.0

CIRCLE = np.array([heading(step * math.pi / 24) for step in range(48)])
_RAY_STEPS = np.arange(MAX_RADIUS_PX * 2) / 2


@dataclass(frozen=True, eq=False)
class DotCandidate:
    """`ink` is the share of light that it takes, and the next two are probabilities.

    `dissent` is how far the patch network's logit lies above that of the maps. `bare_logit` is added to `logit`
    in a reading that gives the dot no line.
    """

    place: Vector
    radius: float
    logit: float
    ink: float = 1.0
    crossed_out: float = 0.0
    scribbled: float = 0.0
    dissent: float = 0.0
    bare_logit: float = 0.0


def propose_dots(maps: InkMaps, darkness: NDArray[np.float32]) -> list[DotCandidate]:
    """With the network's own logits, likeliest first."""
    peaks = (maps.centre > MIN_PEAK) & (maps.centre >= cv2.dilate(maps.centre, np.ones((5, 5), np.uint8)))
    places = np.column_stack(np.divmod(np.flatnonzero(peaks), peaks.shape[1]))[:, ::-1].astype(float)
    places = places[np.argsort(-sample(maps.centre, places), kind="stable")[:MAX_CANDIDATES]]
    inside = sample(maps.disc, places)
    # The median reach of the disc along rays, which a touching neighbour does not disturb.
    rays = sample(maps.disc, places[:, None, None] + CIRCLE[::4, None] * _RAY_STEPS[:, None])
    outside = rays < inside[:, None, None] / 2
    outside[..., -1] = True
    radii = np.maximum(middle_value(_RAY_STEPS[outside.argmax(2)]), MIN_RADIUS_PX)
    logits = (logit(inside) + logit(sample(maps.centre, places))) * 0.7
    inks, marks = rings(darkness, places, radii[:, None] * [0.25, 0.6]), maps.marks_at(places)
    # The network leaves a plain dot out of a scribble, so the scribble is also sought on two sides of it.
    beside = maps.marks_at(
        places[:, None, None] + (radii[:, None] + BESIDE_PX)[..., None, None] * CIRCLE[::2]
    ).scribble.max(1)
    scribbled = np.maximum(
        np.minimum(marks.scribble, MOST_SCRIBBLED_ALONE),
        np.max([np.minimum(beside, np.roll(beside, turn, axis=1)) for turn in (8, 10, 12)], axis=(0, 2)),
    )
    dots: list[DotCandidate] = []
    for index, place in enumerate(places):
        if all(math.dist(place, dot.place) > 1.15 * dot.radius + 1.5 for dot in dots):
            looks = (
                radii[index],
                logits[index],
                inks[index].mean(),
                marks.crossed_out[index],
                scribbled[index],
            )
            dots.append(DotCandidate(place, *map(float, looks)))
    return dots


def looked_at(dots: list[DotCandidate], picture: Image, detail: Detail) -> list[DotCandidate]:
    """With the two networks' opinions averaged, likeliest first."""
    if not dots:
        return []
    logits = patch_logits([patch_at(picture, dot.place, dot.radius) for dot in dots[:MAX_PATCHES]])
    sureness = np.abs(logits[:, 0] + [dot.logit for dot in dots[:MAX_PATCHES]]) / 2
    if unsure := [at for at in np.argsort(sureness)[:MAX_PHOTO_PATCHES] if sureness[at] < UNSURE_LOGIT]:
        finer = patch_logits([patch_from_photo(detail, dots[at].place, dots[at].radius) for at in unsure])
        logits[unsure] = (logits[unsure] + finer) / 2
    seen = [
        replace(
            dot,
            logit=(dot.logit + is_dot) / 2,
            crossed_out=float(expit((logit(dot.crossed_out) + crossed_out) / 2 + CROSSED_OUT_PRIOR)),
            dissent=is_dot - dot.logit,
        )
        for dot, (is_dot, crossed_out) in zip(dots, logits.tolist(), strict=False)
    ]
    return sorted(seen + dots[MAX_PATCHES:], key=lambda dot: -dot.logit)


def usual_radius_px(dots: list[DotCandidate]) -> float:
    least = max((dot.logit for dot in dots), default=0) - USUAL_LOGIT_SPREAD
    likely = [dot for dot in dots if dot.logit > min(least, SURE_LOGIT)]
    return float(np.median([dot.radius for dot in likely] or [MIN_DOT_WIDTH_PX / 2]))


def dot_width_px(dots: list[DotCandidate]) -> float:
    """The unit in which hands are untidy."""
    return max(MIN_DOT_WIDTH_PX, 2 * usual_radius_px(dots))


def rings(values: NDArray, places: NDArray, radii_px: NDArray) -> NDArray:
    """For each place and each of its radii, the values round that circle."""
    return sample(values, places[:, None, None] + radii_px[..., None, None] * CIRCLE)
