"""Proposes dots from the network's maps, and rates each by its looks, its lines and the other dots."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from sprouts_scan.polyline import Vector, as_complex, heading, middle_value
from sprouts_scan.vision.classifiers import classify
from sprouts_scan.vision.dot_patches import patch_at, patch_logits
from sprouts_scan.vision.illumination import SHRINK, Image, sample
from sprouts_scan.vision.network import InkMaps, logit
from sprouts_scan.vision.surroundings import SURE_ON_INK_LOGIT, is_game, sure_dots_in, surroundings

# Weaker peaks of the centre map are too many and too unlikely to weigh.
MIN_PEAK = 0.03
MIN_RADIUS_PX = 2.2
MAX_RADIUS_PX = 36
BESIDE_PX = np.array([8, 22])
# Hands miss by a certain distance even when they draw tiny dots.
MIN_DOT_WIDTH_PX = 12.0
# A sheet with more candidates than this holds no game that could be judged.
MAX_CANDIDATES = 300
# This bounds the time that the patch network takes.
MAX_PATCHES = 64
# Dots are crossed out several times as often in training as in play. This is the difference as a logit.
CROSSED_OUT_PRIOR = -1.2
# Candidates with this logit show what the game's dots look like.
SURE_LOGIT = 2.0
# Where few are, those within this of the best one do.
USUAL_LOGIT_SPREAD = 3.0
# Real dots take odder shapes than simulated ones. Overlooking one among the lines of a game can hide a move, while weighing a
# smudge only raises a doubt, so the classifier may lower the logit of such a mark by no more than this.
MAX_DEMOTION_IN_A_GAME = 1.5
# Two dots of one game usually differ by less than this in the logarithms of radius, mean ink and darkest ink, and
# in twice their fill.
USUAL_DIFFERENCES = np.array([0.2, 0.7, 0.6, 0.45])
# Players set their dots further apart than the simulator does. So a mark off the game's lines is likely to be a letter
# if it lies within this many dot widths of a dot on them, or of one that leads it by this logit. It loses so much.
LABEL_WIDTHS = 3.0
LABEL_LEAD = 1.0
LABEL_LOGIT = 5.0
# So does a mark on the lines whose radius is less than this many dot widths.
POINT_WIDTHS = 0.22
# A neighbour this many dot widths off has no bearing on a mark.
FAR_WIDTHS = 10.0

# Columns of a mark's features.
_IN_A_GAME, _BARE, _LOOKS, _JOINED = 1, 2, slice(3, 7), 7
_CIRCLE = np.array([heading(step * math.pi / 24) for step in range(48)])
_RAY_STEPS = np.arange(MAX_RADIUS_PX * 2) / 2


@dataclass(frozen=True, eq=False)
class DotCandidate:
    """`ink` is the share of light that it takes, and the next two are probabilities.

    `dissent` is how far the patch network's logit lies above that of the maps.
    """

    place: Vector
    radius: float
    logit: float
    ink: float = 1.0
    crossed_out: float = 0.0
    scribbled: float = 0.0
    dissent: float = 0.0


def propose_dots(maps: InkMaps, darkness: NDArray[np.float32]) -> list[DotCandidate]:
    """With the network's own logits, likeliest first."""
    peaks = (maps.centre > MIN_PEAK) & (maps.centre >= cv2.dilate(maps.centre, np.ones((5, 5), np.uint8)))
    places = np.column_stack(np.divmod(np.flatnonzero(peaks), peaks.shape[1]))[:, ::-1].astype(float)
    places = places[np.argsort(-sample(maps.centre, places), kind="stable")[:MAX_CANDIDATES]]
    inside = sample(maps.disc, places)
    # The median reach of the disc along rays, which a touching neighbour does not disturb.
    rays = sample(maps.disc, places[:, None, None] + _CIRCLE[::4, None] * _RAY_STEPS[:, None])
    outside = rays < inside[:, None, None] / 2
    outside[..., -1] = True
    radii = np.maximum(middle_value(_RAY_STEPS[outside.argmax(2)]), MIN_RADIUS_PX)
    logits = (logit(inside) + logit(sample(maps.centre, places))) * 0.7
    inks, marks = _rings(darkness, places, radii[:, None] * [0.25, 0.6]), maps.marks_at(places)
    # The network leaves a plain dot out of a scribble, so the scribble is also sought on two sides of it.
    beside = maps.marks_at(
        places[:, None, None] + (radii[:, None] + BESIDE_PX)[..., None, None] * _CIRCLE[::2]
    ).scribble.max(1)
    scribbled = np.maximum(
        marks.scribble,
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


def looked_at(dots: list[DotCandidate], picture: Image) -> list[DotCandidate]:
    """With the two networks' opinions averaged, likeliest first."""
    if not dots:
        return []
    patches = [patch_at(picture, dot.place, dot.radius) for dot in dots[:MAX_PATCHES]]
    seen = [
        replace(
            dot,
            logit=(dot.logit + is_dot) / 2,
            crossed_out=float(expit((logit(dot.crossed_out) + crossed_out) / 2 + CROSSED_OUT_PRIOR)),
            dissent=is_dot - dot.logit,
        )
        for dot, (is_dot, crossed_out) in zip(dots, patch_logits(patches).tolist(), strict=False)
    ]
    return sorted(seen + dots[MAX_PATCHES:], key=lambda dot: -dot.logit)


def usual_radius_px(dots: list[DotCandidate]) -> float:
    least = max((dot.logit for dot in dots), default=0) - USUAL_LOGIT_SPREAD
    likely = [dot for dot in dots if dot.logit > min(least, SURE_LOGIT)]
    return float(np.median([dot.radius for dot in likely] or [MIN_DOT_WIDTH_PX / 2]))


def dot_width_px(dots: list[DotCandidate]) -> float:
    """The unit in which hands are untidy."""
    return max(MIN_DOT_WIDTH_PX, 2 * usual_radius_px(dots))


def rate_dots(
    dots: list[DotCandidate], maps: InkMaps, darkness: NDArray[np.float32], paper: Image
) -> list[DotCandidate]:
    """First each mark by itself, and then against those that this shows to be the game's dots."""
    if not dots:
        return []
    own = mark_features(dots, maps, darkness, paper)
    logits = classify("dot", dot_features(dots, own))
    in_a_game = own[:, _IN_A_GAME] > 0
    logits = np.where(in_a_game, np.maximum(logits, own[:, 0] - MAX_DEMOTION_IN_A_GAME), logits)
    logits -= LABEL_LOGIT * _belongs_to_a_neighbour(dots, logits, own)
    rated = (replace(dot, logit=value) for dot, value in zip(dots, logits.tolist(), strict=True))
    return sorted(rated, key=lambda dot: -dot.logit)


def _belongs_to_a_neighbour(dots: list[DotCandidate], logits: NDArray, own: NDArray) -> NDArray[np.bool_]:
    """Which marks are likely to be a dot's letter, or the small point in which its lines meet short of it."""
    places, width = as_complex(np.array([dot.place for dot in dots])), dot_width_px(dots)
    beside = np.abs(places[:, None] - places) < LABEL_WIDTHS * width
    np.fill_diagonal(beside, False)
    in_a_game, joined = (own[:, [_IN_A_GAME, _JOINED]] > 0).T
    leads = (logits > np.maximum(logits + LABEL_LEAD, 0)[:, None]) | (in_a_game & (logits > SURE_LOGIT))
    small = np.array([dot.radius for dot in dots]) < POINT_WIDTHS * width
    return (~(in_a_game | joined) | small) & (beside & leads).any(1)


def _rings(values: NDArray, places: NDArray, radii_px: NDArray) -> NDArray:
    """For each place and each of its radii, the values round that circle."""
    return sample(values, places[:, None, None] + radii_px[..., None, None] * _CIRCLE)


def mark_features(
    dots: list[DotCandidate], maps: InkMaps, darkness: NDArray[np.float32], paper: Image
) -> NDArray:
    places, width = np.array([dot.place for dot in dots]), dot_width_px(dots)
    logits, radii, inks = np.array([(dot.logit, dot.radius, dot.ink) for dot in dots]).T
    darkest = np.maximum(_rings(darkness, places, radii[:, None] * [0.25, 0.6, 0.9]).max((1, 2)), 0.02)
    looks = np.column_stack(
        [np.log(radii), np.log(np.maximum(inks, 0.02)), np.log(darkest), 2 * inks / darkest]
    )
    beyond = radii[:, None] + width * np.array([0.3, 1, 2, 4])
    lines = (_rings(maps.line, places, beyond).mean(2) * beyond)[:, :3]
    around = maps.marks_at(places[:, None, None] + beyond[..., None, None] * _CIRCLE[::2])
    drawing = surroundings(places, places, logits, maps, width)
    here, bare = maps.marks_at(places), lines[:, :2].max(1) < 0.25
    return np.column_stack(
        [
            logits,
            ~bare & is_game(drawing),
            bare,
            looks,
            ~bare & (sure_dots_in(drawing) > (logits > SURE_ON_INK_LOGIT)),
            logit(sample(maps.centre, places)),
            np.sqrt(lines),
            bare * logits,
            [dot.dissent for dot in dots],
            *(logit(probability) for probability in (here.writing, here.scribble, here.crossing)),
            around.writing.mean((1, 2)),
            (np.abs(_rings(darkness, places, beyond)) > darkest[:, None, None] / 2).mean((1, 2)),
            drawing,
            _like_a_hole(places, radii, darkness, paper),
        ]
    )


def _like_a_hole(places: NDArray, radii: NDArray, darkness: NDArray, paper: Image) -> NDArray:
    """A punched hole is round and even, and the paper ends a few of its widths away."""
    inside, rim = np.moveaxis(_rings(darkness, places, radii[:, None] * [0.5, 0.9]), 1, 0)
    depth = np.maximum(inside.mean(1), 0.02)
    around = np.log(_rings(paper, places / SHRINK, radii[:, None] * [3, 6, 9] / SHRINK) + 8.0)
    change = np.abs(around - np.log(sample(paper, places / SHRINK) + 8.0)[:, None, None]).max((1, 2, 3))
    to_edge = np.minimum(places, np.array(darkness.shape[::-1]) - places).min(1) / radii
    return np.column_stack(
        [
            *(np.log((part.std(1) / depth).clip(0.02, 2)) for part in (inside, rim)),
            np.log(change + 0.03),
            to_edge.clip(max=6),
        ]
    )


def dot_features(dots: list[DotCandidate], own: NDArray) -> NDArray:
    """`own` are the marks' own features."""
    logits, looks, bare = classify("mark", own), own[:, _LOOKS], own[:, _BARE, None]
    places = np.array([dot.place for dot in dots])
    width = dot_width_px(
        [replace(dot, logit=value) for dot, value in zip(dots, logits.tolist(), strict=True)]
    )
    others = np.hstack([_against_sure_dots(looks, logits), _against_neighbour(places, looks, logits, width)])
    return np.column_stack(
        [logits, bare[:, 0] * _likeness(looks, logits), own[:, 0], bare, others, bare * others]
    )


def _likeness(looks: NDArray, logits: NDArray) -> NDArray:
    """How near each mark's looks come to those of a likely dot: 0 for the usual difference, and more for less."""
    unlike = (np.abs(looks[:, None] - looks) / USUAL_DIFFERENCES).mean(2) + np.diag(
        np.full(len(looks), np.inf)
    )
    nearest = np.where(logits > 0, unlike, np.inf).min(1)
    return np.where(np.isfinite(nearest), (1 - nearest).clip(-1, 0.7), 0)


def _against_sure_dots(looks: NDArray, logits: NDArray) -> NDArray:
    """Against the usual one, and against the most alike, since two players draw two kinds of dot."""
    sure = np.argsort(-logits)[: max(3, (logits > SURE_LOGIT).sum())]
    apart = looks[:, None] - looks[sure]
    unlike = np.abs(apart).sum(2) + 100 * (np.arange(len(looks))[:, None] == sure)
    closest = apart[np.arange(len(looks)), unlike.argmin(1)]
    differences = np.hstack([looks - middle_value(looks[sure].T), np.abs(closest)]).clip(-1.5, 1.5)
    sheet = [min((logits > SURE_LOGIT).sum(), 5), np.median(logits[sure])]
    return np.hstack([differences, np.tile(sheet, (len(looks), 1))])


def _against_neighbour(places: NDArray, looks: NDArray, logits: NDArray, width_px: float) -> NDArray:
    """Against the nearest likely dot, of which the mark may be the label or a part."""
    points = as_complex(places)
    gaps = np.where(logits > -1, np.abs(points[:, None] - points), np.inf)
    np.fill_diagonal(gaps, np.inf)
    nearest, nearness = gaps.argmin(1), np.log(FAR_WIDTHS / (gaps.min(1) / width_px).clip(0.1, FAR_WIDTHS))
    against = np.column_stack(
        [(logits - logits[nearest]) / 5, (looks - looks[nearest])[:, :3].clip(-1.5, 1.5)]
    )
    return np.column_stack([nearness, against * np.minimum(nearness, 1)[:, None]])
