"""Tells new ink from old by the pixels of an earlier photo.

Both photos are blurred alike, so that a mark counts by its amount of ink, however sharp either photo is and even if
they are laid on each other a pixel or two apart. What is left of their difference has been added since.
"""

import base64
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.game.drawing import Backdrop
from sprouts_scan.polyline import Points, local_scale, middle_value, project
from sprouts_scan.sources.photo import scaling
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.illumination import PAPER_LEVEL, darkness_of

Plane = NDArray[np.float32]

# A backdrop has one cell for so many pixels of its view, and is blurred over so many cells.
CELL_PX = 4
BLUR_CELLS = 0.6
# It reaches as far from the game as a move is likely to go.
REACH_PX = 260
# Whatever is as broad as this is shade, and no ink.
SHADE_CELLS = 11
# It is stored as the square root of this much more than its darkness, which keeps pale ink and the paper's noise.
DARKNESS_OFFSET = 0.02
JPEG_QUALITY = 80
# Registration is worked out at this many nodes each way. Optical flow then corrects it, smoothed over so many cells,
# or new ink would draw the old towards it.
NODES = 24
FLOW_CELLS = 39
# Cells with less ink than this are blank paper, and where there is less texture than this, the flow fades out.
BLANK_INK = 0.015
MIN_TEXTURE = 1e-5
# Registration is not further off than this, and a stronger flow could fold the picture.
MAX_FLOW_CELLS = 4.0
# Two photos of the same ink differ in contrast by no more than this factor.
MAX_GAIN = 1.6
# Old ink does not vanish. Where it seems to within so many cells, by more than this share of a mark's own ink, the
# photos do not lie well on each other.
VANISHED_SHARE = 0.35
VANISHED_CELLS = 7
# A mark with less ink than this, blurred, is judged as if it had that much.
FAINTEST_INK = 0.006
# Refused ink is noted where this share of it is new, at so many times less than its strength beside the game's ink.
REFUSED_SHARE = 0.4
REFUSED_RANGE = 3.0


def backdrop_of(view: View, ink: Points) -> Backdrop:
    """Of the paper round the game, whose `ink` is in the view."""
    part, to_part = view.detail.part(ink, REACH_PX, 2 / CELL_PX)
    cells = cv2.GaussianBlur(cv2.resize(darkness_of(part), None, fx=0.5, fy=0.5), (0, 0), BLUR_CELLS)
    return Backdrop(scaling(0.5, 0.5) @ to_part @ view.from_photo, _encoded(cells))


def _with_print(view: View) -> Plane:
    """A printed line that is taken off one photo may be left on the next, so both keep theirs."""
    return 1 - (1 - view.darkness) * view.printed / np.float32(PAPER_LEVEL)


def _levels(cells: Plane) -> NDArray[np.uint8]:
    return cv2.convertScaleAbs(np.sqrt((cells + DARKNESS_OFFSET).clip(0)), alpha=255)


def _encoded(cells: Plane) -> str:
    jpeg = cv2.imencode(".jpg", _levels(cells), [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
    return base64.b64encode(jpeg.tobytes()).decode()


def _ink(cells: Plane) -> Plane:
    return cells - _darkness(cv2.medianBlur(_levels(cells), SHADE_CELLS))


def _darkness(levels: NDArray[np.uint8]) -> Plane:
    return np.square(levels / np.float32(255)) - np.float32(DARKNESS_OFFSET)


class Change(NamedTuple):
    """The share of a mark's ink that is `new`, with `unsure` as much more as might be; its `strength` against the game's ink; and the share `left` of what a refused photo showed there."""

    new: float
    unsure: float
    strength: float
    left: float


class Novelty:
    """A view against a backdrop, and against the ink that photos have shown since, which was `refused`.

    `carry` leads from the backdrop's photo to the view, where `old_ink` is the game so far.
    """

    def __init__(
        self,
        backdrop: Backdrop,
        refused: Backdrop | None,
        view: View,
        carry: Callable[[Points], Points],
        old_ink: Points,
    ) -> None:
        self.from_photo, self.before = backdrop.from_photo, _ink(_darkness(backdrop.levels))
        self.refused = 0 * self.before
        if refused and refused.levels.shape == self.before.shape:
            self.refused = REFUSED_RANGE * _darkness(refused.levels)
        height, width = self.before.shape
        nodes = np.stack(np.meshgrid(*(np.linspace(0, side - 1, NODES) for side in (width, height))), -1)
        to_photo = np.linalg.inv(backdrop.from_photo)
        carried = carry(project(to_photo, nodes.reshape(-1, 2))).reshape(nodes.shape).astype(np.float32)
        cells = _grid((height, width))
        self.places = _looked_up(carried, cells * np.float32((NODES - 1) / (np.array([width, height]) - 1)))
        self.from_view = cv2.findHomography(carried.reshape(-1, 2), nodes.reshape(-1, 2))[0]
        softening_px = 0.4 / local_scale(self.from_view, old_ink.mean(0))
        printed, plain = (
            cv2.GaussianBlur(each, (0, 0), softening_px) for each in (_with_print(view), view.darkness)
        )
        self.places = _looked_up(self.places, cells + _flow(self.before, _ink(self._seen(printed))))
        now, self.own = _ink(self._seen(printed)), _ink(self._seen(plain))
        shown = ((self.places > 0) & (self.places < view.darkness.shape[::-1])).all(2)
        at = self._cells_at(old_ink)
        ratios = _looked_up(now, at) / _looked_up(self.before, at).clip(FAINTEST_INK)
        self.added = (
            now / np.float32(np.clip(np.median(ratios), 1 / MAX_GAIN, MAX_GAIN)) - self.before
        ) * shown
        self.vanished = cv2.dilate(-self.added, np.ones((VANISHED_CELLS,) * 2, np.uint8))
        self.vanished -= np.median(self.vanished[::4, ::4])
        peaks = _looked_up(cv2.dilate(view.darkness, np.ones((CELL_PX + 1,) * 2, np.uint8)), self.places)
        self.strength = peaks / max(float(np.median(_looked_up(peaks, at))), FAINTEST_INK)

    def _seen(self, darkness: Plane) -> Plane:
        return cv2.GaussianBlur(_looked_up(darkness, self.places), (0, 0), BLUR_CELLS)

    def _cells_at(self, points: Points) -> NDArray:
        """The inverse of `places`, by a few steps of correction."""
        cells = goal = project(self.from_view, points)[None]
        for _ in range(3):
            cells = cells + goal - project(self.from_view, _looked_up(self.places, cells))
        return cells

    def of(self, mark: Points) -> Change | None:
        """None where the earlier photo does not show the mark's place."""
        at = self._cells_at(mark[:: len(mark) // 40 + 1])
        at = at[:, ((at[0] > 1) & (at[0] < np.subtract(self.before.shape[::-1], 2))).all(1)]
        if not at.size:
            return None
        added, own = (float(_looked_up(each, at).mean()) for each in (self.added, self.own))
        now, refused, vanished = (
            float(middle_value(_looked_up(each, at)[0]))
            for each in (self.strength, self.refused, self.vanished)
        )
        own = max(own, FAINTEST_INK)
        return Change(
            added / own, max(0.0, vanished / own - VANISHED_SHARE), now, now / max(refused, FAINTEST_INK)
        )

    def with_refused(self) -> Backdrop:
        """All ink that has been seen since the backdrop, this view's too. An eraser smears it, so its peaks count."""
        new = cv2.dilate(
            (self.added > np.maximum(REFUSED_SHARE * self.own, FAINTEST_INK)).view(np.uint8), None
        )
        return Backdrop(
            self.from_photo, _encoded(np.maximum(self.refused, self.strength * new) / REFUSED_RANGE)
        )


def _looked_up(picture: NDArray, places: NDArray) -> NDArray:
    return cv2.remap(
        picture, places.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )


def _flow(before: Plane, now: Plane) -> NDArray[np.float32]:
    """For each cell, how far its old ink has moved."""
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    search.setFinestScale(1)
    flow = search.calc(_levels(before), _levels(now), np.empty(0)).clip(-MAX_FLOW_CELLS, MAX_FLOW_CELLS)
    texture = np.square((before - BLANK_INK).clip(0))
    flow, texture = (cv2.stackBlur(each, (FLOW_CELLS,) * 2) for each in (flow * texture[..., None], texture))
    flow /= texture[..., None] + MIN_TEXTURE
    # Ruling fits itself in many ways, so the flow is followed only where that helps.
    moved = _looked_up(now, _grid(now.shape) + flow)
    gain = cv2.stackBlur(texture * (np.abs(now - before) - np.abs(moved - before)), (FLOW_CELLS,) * 2)
    return flow * cv2.blur((gain > 0).astype(np.float32), (FLOW_CELLS // 2,) * 2)[..., None]


def _grid(shape: tuple[int, ...]) -> NDArray[np.float32]:
    return np.dstack(np.meshgrid(*(np.arange(side, dtype=np.float32) for side in shape[::-1])))
