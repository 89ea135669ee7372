"""What kind of drawing a mark belongs to. A game has sure dots at short intervals; a diagram has words and corners."""

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from sprouts_scan.polyline import Points
from sprouts_scan.vision.illumination import sample
from sprouts_scan.vision.network import COARSE_SHRINK, InkMaps, Marks

# Ink hangs together where the maps are above this.
CONNECTED = 0.4
# Writing is averaged over windows of these sides, in dot widths.
WRITING_WIDTHS = (4, 14)
# Candidates with this logit are sure, and those below the second are the kind that writing and clutter give rise to.
SURE_ON_INK_LOGIT = 3.0
WEAK_LOGIT = 0.5
# Ink is a game's if it holds this many sure dots, and at least one likely dot in so many dot widths of its length.
GAME_DOTS = 3
GAME_WIDTHS_PER_DOT = 40


def sure_dots_in(features: NDArray) -> NDArray:
    """For rows of `surroundings`."""
    return np.rint(np.expm1(features[:, 2]))


def is_game(features: NDArray) -> NDArray[np.bool_]:
    """For rows of `surroundings`."""
    return (sure_dots_in(features) >= GAME_DOTS) & (features[:, 1] > -np.log(GAME_WIDTHS_PER_DOT))


def surroundings(points: Points, dots: Points, logits: NDArray, maps: InkMaps, width_px: float) -> NDArray:
    """For each point, a row of features of the connected ink that it lies on, and of the writing near it."""
    marks, size = Marks(*cv2.split(maps.coarse)), maps.coarse.shape[1::-1]
    inked = (cv2.max(maps.line, maps.disc) > CONNECTED).view(np.uint8) * np.uint8(255)
    inked = cv2.resize(inked, None, fx=1 / COARSE_SHRINK, fy=1 / COARSE_SHRINK, interpolation=cv2.INTER_AREA)
    inked = cv2.copyMakeBorder(
        inked, 0, size[1] - inked.shape[0], 0, size[0] - inked.shape[1], cv2.BORDER_CONSTANT
    )
    count, pieces = cv2.connectedComponents(np.minimum(cv2.dilate(inked, np.ones((2, 2), np.uint8)), 1))
    cells, of_dots = np.flatnonzero(pieces), sample(pieces, dots / COARSE_SHRINK)
    writing = [
        cv2.blur(marks.writing, (round(side * width_px / COARSE_SHRINK),) * 2) for side in WRITING_WIDTHS
    ]

    def over_ink(values: NDArray) -> NDArray:
        return np.bincount(pieces.ravel()[cells], values.ravel()[cells], count)

    def over_dots(values: NDArray) -> NDArray:
        return np.bincount(of_dots, values, count)

    areas = over_ink(np.ones(pieces.shape)) + 1
    lengths, likely = areas * COARSE_SHRINK / (2.5 * width_px), over_dots(expit(logits))
    by_piece = np.column_stack(
        [
            np.log(lengths),
            np.log((likely + 0.1) / (lengths + 1)),
            np.log1p(over_dots(logits > SURE_ON_INK_LOGIT)),
            np.log1p(over_dots(logits < WEAK_LOGIT)),
            over_dots(expit(logits) ** 4) / (likely + 0.1),
            np.log1p(over_ink(marks.crossing + marks.overlap) / (likely + 1)),
            np.sqrt(over_ink(writing[0]) / areas),
        ]
    )
    by_piece[0] = 0
    at = points / COARSE_SHRINK
    return np.column_stack(
        [by_piece[sample(pieces, at)], *(np.sqrt(sample(plane, at).clip(0)) for plane in writing)]
    )
