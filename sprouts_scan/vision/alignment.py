"""Lays a view on an earlier photo's backdrop, cell by cell. Registration holds on the game, and optical flow beside it."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Homography, Points, local_scale, project
from sprouts_scan.vision.backdrop import Plane, as_levels, blurred, without_shade

# Registration is worked out at this many nodes each way, and interpolated between them.
NODES = 24
# The view is softened over this share of a cell before it is sampled, and by no more than this.
SOFTENING_CELLS = 0.4
MAX_SOFTENING_PX = 8.0
# The flow is smoothed over so many cells, or new ink would draw the old towards it.
FLOW_CELLS = 39
# Cells with less ink than this are blank paper, and where there is less texture than this, the flow fades out.
BLANK_INK = 0.015
MIN_TEXTURE = 1e-5
# Registration is not further off than this, and a stronger flow could fold the picture.
MAX_FLOW_CELLS = 4.0


class Alignment:
    """`places` has each cell's place in the view.

    `before` is the backdrop's ink, and `now` the view's darkness. `carry` leads from cells to the view, and holds best at `game`.
    """

    def __init__(self, before: Plane, now: Plane, carry: Callable[[Points], Points], game: Points) -> None:
        last = np.array(before.shape[::-1]) - 1
        nodes = np.stack(np.meshgrid(*(np.linspace(0, side, NODES) for side in last)), -1)
        carried = carry(nodes.reshape(-1, 2)).reshape(nodes.shape).astype(np.float32)
        fit = cv2.findHomography(carried.reshape(-1, 2), nodes.reshape(-1, 2))[0]
        self.roughly_back: Homography = np.eye(3) if fit is None else fit
        scale = local_scale(self.roughly_back, game.mean(0))
        self.softening_px = SOFTENING_CELLS / max(scale, SOFTENING_CELLS / MAX_SOFTENING_PX)
        cells = _grid(before.shape)
        self.places = looked_up(carried, cells * np.float32((NODES - 1) / last))
        self.places = looked_up(self.places, cells + _flow(before, self.ink_of(now)))

    def ink_of(self, darkness: Plane) -> Plane:
        """The view's darkness as a backdrop would have it."""
        soft = cv2.GaussianBlur(darkness, (0, 0), self.softening_px)
        return without_shade(blurred(looked_up(soft, self.places)))

    def cells_at(self, points: Points) -> NDArray:
        """The inverse of `places`, by a few steps of correction. The cells come as one row."""
        cells = goal = project(self.roughly_back, points)[None]
        for _ in range(3):
            cells = cells + goal - project(self.roughly_back, looked_up(self.places, cells))
        return cells


def looked_up(picture: NDArray, places: NDArray) -> NDArray:
    return cv2.remap(
        picture, places.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )


def _flow(before: Plane, now: Plane) -> NDArray[np.float32]:
    """For each cell, how far its old ink has moved."""
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    search.setFinestScale(1)
    flow = search.calc(as_levels(before), as_levels(now), np.empty(0)).clip(-MAX_FLOW_CELLS, MAX_FLOW_CELLS)
    texture = np.square((before - BLANK_INK).clip(0))
    flow, texture = (cv2.stackBlur(each, (FLOW_CELLS,) * 2) for each in (flow * texture[..., None], texture))
    flow /= texture[..., None] + MIN_TEXTURE
    # Ruling fits itself in many ways, so the flow is followed only where that helps.
    moved = looked_up(now, _grid(now.shape) + flow)
    gain = cv2.stackBlur(texture * (np.abs(now - before) - np.abs(moved - before)), (FLOW_CELLS,) * 2)
    return flow * cv2.blur((gain > 0).astype(np.float32), (FLOW_CELLS // 2,) * 2)[..., None]


def _grid(shape: tuple[int, ...]) -> NDArray[np.float32]:
    return np.dstack(np.meshgrid(*(np.arange(side, dtype=np.float32) for side in shape[::-1])))
