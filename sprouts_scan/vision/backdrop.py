"""Keeps a small, blurred picture of the ink round a game.

Blurred, a mark counts by its amount of ink, however sharp its photo was and even if it is looked up a pixel or two off.
"""

import base64

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.game.drawing import Backdrop
from sprouts_scan.polyline import Homography, Points
from sprouts_scan.sources.photo import scaling
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.illumination import darkness_of

Plane = NDArray[np.float32]

# A backdrop has one cell for so many pixels of its view, and is blurred over so many cells.
CELL_PX = 4
BLUR_CELLS = 0.6
# It reaches as far from the game as a move is likely to go.
REACH_PX = 260
# Whatever fills half a square of this side is shade, and no ink.
SHADE_CELLS = 11
# It is stored as the square root of this much more than its darkness, which keeps pale ink and the paper's noise.
DARKNESS_OFFSET = 0.02
JPEG_QUALITY = 80


def backdrop_of(view: View, ink: Points) -> Backdrop:
    """Of the paper round the game, whose `ink` is in the view."""
    part, to_part = view.detail.part(ink, REACH_PX, 2 / CELL_PX)
    cells = blurred(cv2.resize(darkness_of(part), None, fx=0.5, fy=0.5))
    return stored(cells, scaling(0.5, 0.5) @ to_part @ view.from_photo)


def stored(cells: Plane, from_photo: Homography) -> Backdrop:
    jpeg = cv2.imencode(".jpg", as_levels(cells), [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
    return Backdrop(from_photo, base64.b64encode(jpeg.tobytes()).decode())


def blurred(cells: Plane) -> Plane:
    return cv2.GaussianBlur(cells, (0, 0), BLUR_CELLS)


def without_shade(cells: Plane) -> Plane:
    return cells - from_levels(cv2.medianBlur(as_levels(cells), SHADE_CELLS))


def as_levels(cells: Plane) -> NDArray[np.uint8]:
    return cv2.convertScaleAbs(np.sqrt((cells + DARKNESS_OFFSET).clip(0)), alpha=255)


def from_levels(levels: NDArray[np.uint8]) -> Plane:
    return np.square(levels.astype(np.float32) / 255) - np.float32(DARKNESS_OFFSET)
