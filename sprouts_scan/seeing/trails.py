"""Follows a line through the ink itself, where the line map loses it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, Vector
from sprouts_scan.seeing.light import sample

STEP_PX = 4.0
MAX_STEPS = 120
# Each step looks this far ahead, and may turn by up to this angle.
_AHEAD_PX = np.arange(2.0, 15.0)
_TURNS = np.exp(1j * np.radians(np.arange(-15, 16, 2.5)))
_RAYS = (_TURNS[:, None] * _AHEAD_PX).astype(np.complex64)
_MEAN = np.full(len(_AHEAD_PX), 1 / len(_AHEAD_PX), np.float32)
# The trail has ended where the ink ahead drops below this share of the line's own.
MIN_INK_SHARE = 0.5
# Ink with sharp turns in it is followed this far.
KINK_REACH_PX = 60


class Trails:
    """Trails in one picture. Every reading asks for much the same ones, so they are kept."""

    def __init__(self, darkness: NDArray[np.float32]) -> None:
        self.darkness = darkness
        self._known: dict[tuple[float, ...], tuple[Points, NDArray]] = {}

    def follow(self, tip: Vector, ahead: Vector, own_ink: float) -> tuple[Points, NDArray]:
        key = (*tip.tolist(), *ahead.tolist(), own_ink)
        if key not in self._known:
            self._known[key] = _follow_ink(tip, ahead, own_ink, self.darkness)
        return self._known[key]

    def ink_joined_to(self, tip: Vector, own_ink: float) -> Points:
        """The pixels near a line's end that unbroken ink leads to."""
        left, top = corner = (tip - KINK_REACH_PX).clip(0).astype(int)
        window = self.darkness[top : top + 2 * KINK_REACH_PX, left : left + 2 * KINK_REACH_PX]
        _, marks = cv2.connectedComponents((window > MIN_INK_SHARE * own_ink).view(np.uint8))
        own = sample(marks, tip - corner + np.array([(0, 0), (2, 0), (0, 2), (-2, 0), (0, -2)])).max()
        return np.argwhere((marks == own) & (own > 0))[:, ::-1] + corner.astype(float)


def _follow_ink(
    tip: Vector, ahead: Vector, own_ink: float, darkness: NDArray[np.float32]
) -> tuple[Points, NDArray]:
    """The trail from a line's end, a point per step, and its ink at each as a share of the line's."""
    place, direction = complex(*tip), complex(*ahead)
    places, shares = [place], [1.0]
    for _ in range(MAX_STEPS):
        rays = (_RAYS * direction + place).view(np.float32).reshape(*_RAYS.shape, 2)
        seen = cv2.remap(darkness, rays, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
        ink = np.minimum(seen, 1.3 * own_ink) @ _MEAN
        best = int(ink.argmax())
        if ink[best] < MIN_INK_SHARE * own_ink:
            break
        direction *= complex(_TURNS[best])
        place += STEP_PX * direction
        places.append(place)
        shares.append(float(ink[best]) / own_ink)
    return np.array(places).view(float).reshape(-1, 2), np.array(shares)
