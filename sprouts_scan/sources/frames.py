"""One picture from a video or a camera."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.sources.photo import WORKING_SIDE_PX

# Often enough to notice a hand that passes, and to have a few frames of a short pause.
FRAMES_PER_S = 6
# A pencil line on a whole page still shows at this size.
GLIMPSE_SIDE_PX = 960


@dataclass(frozen=True, eq=False)
class Frame:
    """`size` is as a player shows it. Most frames are only glanced at, so the colour `pixels` are made on demand.

    Both they and the grey `glimpse` are upright, and may be smaller than `size`.
    """

    time_s: float
    size: tuple[int, int]
    glimpse: NDArray[np.uint8]
    pixels: Callable[[], NDArray[np.uint8]]

    @staticmethod
    def of(picture: NDArray[np.uint8], time_s: float, size: tuple[int, int] | None = None) -> Frame:
        """From upright BGR pixels, which may have been reduced from `size`."""
        size = size or (picture.shape[1], picture.shape[0])
        return Frame(time_s, size, glimpse_of(picture), lambda: _reduced(picture, WORKING_SIDE_PX))


def glimpse_of(picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return _reduced(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), GLIMPSE_SIDE_PX)


def fitted(size: tuple[int, int], side_px: int) -> tuple[int, int]:
    """This size, reduced if its long side is more than that."""
    zoom = min(1.0, side_px / max(size))
    return max(1, round(size[0] * zoom)), max(1, round(size[1] * zoom))


def _reduced(picture: NDArray[np.uint8], side_px: int) -> NDArray[np.uint8]:
    size = fitted((picture.shape[1], picture.shape[0]), side_px)
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
