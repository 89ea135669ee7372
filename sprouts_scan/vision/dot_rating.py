"""Rates each candidate dot by its looks, its lines and the other dots."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import as_complex, middle_value
from sprouts_scan.vision.classifiers import classify
from sprouts_scan.vision.dots import CIRCLE, SURE_LOGIT, DotCandidate, dot_width_px, rings
from sprouts_scan.vision.illumination import PAPER_LEVEL, SHRINK, Image, sample
from sprouts_scan.vision.network import InkMaps, logit
from sprouts_scan.vision.surroundings import SURE_ON_INK_LOGIT, is_game, sure_dots_in, surroundings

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
# A mark with a tenth of a dot's ink is as slight as any. This is the logarithm of that.
MOST_SHORTFALL = 2.3

# Columns of a mark's features.
_IN_A_GAME, _BARE, _LOOKS, _JOINED, _AMOUNT = 1, 2, slice(3, 7), 7, -1


def rate_dots(
    dots: list[DotCandidate], maps: InkMaps, darkness: NDArray[np.float32], paper: Image, normalised: Image
) -> list[DotCandidate]:
    """First each mark by itself, and then against those that this shows to be the game's dots."""
    if not dots:
        return []
    own = mark_features(dots, maps, darkness, paper)
    logits = classify("dot", dot_features(dots, own, normalised))
    in_a_game = own[:, _IN_A_GAME] > 0
    logits = np.where(in_a_game, np.maximum(logits, own[:, 0] - MAX_DEMOTION_IN_A_GAME), logits)
    # Nearly every simulated mark on a game's line is a dot, so the classifier would also raise what both networks reject.
    kinder = own[:, 0] + np.abs([dot.dissent for dot in dots]) / 2
    logits = np.where(in_a_game & (kinder < 0), np.minimum(logits, kinder), logits)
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


def mark_features(
    dots: list[DotCandidate], maps: InkMaps, darkness: NDArray[np.float32], paper: Image
) -> NDArray:
    places, width = np.array([dot.place for dot in dots]), dot_width_px(dots)
    logits, radii, inks = np.array([(dot.logit, dot.radius, dot.ink) for dot in dots]).T
    darkest = np.maximum(rings(darkness, places, radii[:, None] * [0.25, 0.6, 0.9]).max((1, 2)), 0.02)
    looks = np.column_stack(
        [np.log(radii), np.log(np.maximum(inks, 0.02)), np.log(darkest), 2 * inks / darkest]
    )
    beyond = radii[:, None] + width * np.array([0.3, 1, 2, 4])
    lines = (rings(maps.line, places, beyond).mean(2) * beyond)[:, :3]
    around = maps.marks_at(places[:, None, None] + beyond[..., None, None] * CIRCLE[::2])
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
            (np.abs(rings(darkness, places, beyond)) > darkest[:, None, None] / 2).mean((1, 2)),
            drawing,
            _like_a_hole(places, radii, darkness, paper),
            _amount_of_ink(places, radii, darkness),
        ]
    )


def _amount_of_ink(places: NDArray, radii: NDArray, darkness: NDArray) -> NDArray:
    """The logarithm of all the light that each mark takes. Unlike its radius, this does not grow with blur."""
    reach_px = 1.5 * radii + 2
    steps_px = reach_px[:, None] * np.linspace(0.05, 0.95, 10)
    # The median round each ring leaves out the lines that pass.
    inks = middle_value(rings(darkness, places, steps_px)).clip(0)
    return np.log((inks * steps_px).mean(1) * reach_px + 0.1)


def _like_a_hole(places: NDArray, radii: NDArray, darkness: NDArray, paper: Image) -> NDArray:
    """A punched hole is round and even, and the paper ends a few of its widths away."""
    inside, rim = np.moveaxis(rings(darkness, places, radii[:, None] * [0.5, 0.9]), 1, 0)
    depth = np.maximum(inside.mean(1), 0.02)
    around = np.log(rings(paper, places / SHRINK, radii[:, None] * [3, 6, 9] / SHRINK) + 8.0)
    change = np.abs(around - np.log(sample(paper, places / SHRINK) + 8.0)[:, None, None]).max((1, 2, 3))
    to_edge = np.minimum(places, np.array(darkness.shape[::-1]) - places).min(1) / radii
    return np.column_stack(
        [
            *(np.log((part.std(1) / depth).clip(0.02, 2)) for part in (inside, rim)),
            np.log(change + 0.03),
            to_edge.clip(max=6),
        ]
    )


def dot_features(dots: list[DotCandidate], own: NDArray, normalised: Image) -> NDArray:
    """`own` are the marks' own features."""
    logits, looks, bare = classify("mark", own), own[:, _LOOKS], own[:, _BARE, None]
    places = np.array([dot.place for dot in dots])
    width = dot_width_px(
        [replace(dot, logit=value) for dot, value in zip(dots, logits.tolist(), strict=True)]
    )
    others = np.hstack(
        [
            _against_sure_dots(looks, logits),
            _against_neighbour(places, looks, logits, width),
            _shortfalls(own[:, _AMOUNT], logits),
            _off_colour(tints_of(dots, normalised), logits),
        ]
    )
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
    sheet = np.array([min(int((logits > SURE_LOGIT).sum()), 5), np.median(logits[sure])])
    return np.hstack([differences, np.tile(sheet, (len(looks), 1))])


def _shortfalls(amounts: NDArray, logits: NDArray) -> NDArray:
    """How much less ink each mark has than the usual one of the other likely dots, and than the slightest of them."""
    shortfalls = np.zeros((len(amounts), 2))
    for mark, amount in enumerate(amounts):
        if len(others := np.delete(amounts, mark)[np.delete(logits, mark) > 0]):
            shortfalls[mark] = middle_value(others) - amount, others.min() - amount
    return shortfalls.clip(0, MOST_SHORTFALL)


def tints_of(dots: list[DotCandidate], normalised: Image) -> NDArray:
    """How each mark's absorbance is shared among the three colours. That stays the same however hard a pen is pressed."""
    places, radii = np.array([dot.place for dot in dots]), np.array([dot.radius for dot in dots])
    pixels = rings(normalised, places, radii[:, None] * [0.25, 0.6, 0.9])
    absorbed = -np.log((pixels.mean((1, 2)) / PAPER_LEVEL).clip(0.05, 0.98))
    return absorbed / absorbed.sum(1, keepdims=True)


def _off_colour(tints: NDArray, logits: NDArray) -> NDArray:
    """How far each mark's tint is from the nearest of the other likely dots', and from the usual one, and how far theirs differ."""
    features = np.zeros((len(tints), 3))
    for mark, tint in enumerate(tints):
        if len(others := np.delete(tints, mark, 0)[np.delete(logits, mark) > 0]):
            usual = middle_value(others.T)
            features[mark] = [
                np.abs(others - tint).sum(1).min(),
                np.abs(usual - tint).sum(),
                np.abs(others - usual).sum(1).max(),
            ]
    return np.sqrt(features)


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
