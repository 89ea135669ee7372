"""Plans the close look: at what scale, and in which boxes, the ink that the glance found is read."""

from typing import NamedTuple

import numpy as np

from sprouts_scan.polyline import Homography, Points, local_scale, project
from sprouts_scan.seeing.glance import (
    Glance,
    Patches,
)
from sprouts_scan.seeing.light import (
    SHRINK,
)
from sprouts_scan.seeing.resampling import Box, corners_of
from sprouts_scan.seeing.skeleton import Track

# The network needs this much paper in view to tell ruling from lines.
MIN_BOX_PX = 192
MIN_EXTRA_PX = 6
# The close look scales the largest drawing to about this size, as long as dots stay within the radii
# that the network knows best.
DRAWING_SIDE_PX = 700
DOT_RADIUS_RANGE_PX = (6.0, 9.5)
# Enlarging beyond this adds blur and no detail.
MAX_ENLARGEMENT = 2.0
# These bound time and memory: the area given to the network, and the whole view.
MAX_READ_PIXELS = 1_500_000
MAX_VIEW_PIXELS = 3_000_000
# A line this sure and long that ends this near a box's edge was cut by it. So much more of the glance is
# then read all round that end.
CUT_LINE_STRENGTH = 0.6
CUT_LINE_POINTS = 40
CUT_MARGIN_PX = 6
FOLLOWING_PX = 130


class View(NamedTuple):
    """`from_photo` leads to a picture of this size, in which the boxes do not overlap."""

    from_photo: Homography
    size: tuple[int, int]
    boxes: list[Box]


def plan_view(glance: Glance, patches: Patches, flattening: Homography | None) -> View:
    if not patches.boxes:
        return View(np.linalg.inv(glance.to_photo), (16, 16), [])
    flat = np.eye(3) if flattening is None else flattening
    from_glance = flat @ glance.to_photo
    outlines = [project(from_glance, corners_of(patch)) for patch in patches.boxes]
    low, high = np.vstack(outlines).min(0), np.vstack(outlines).max(0)
    sizes = np.array([np.ptp(outline, axis=0) for outline in outlines])
    glance_scale = local_scale(from_glance, np.array(glance.picture.shape[1::-1]) / 2)
    zoom = DRAWING_SIDE_PX / (patches.largest_px * glance_scale)
    likely = [spot for spot in glance.spots if spot.odds > 0] or glance.spots[:3]
    if likely:
        radius = np.median([spot.radius * local_scale(from_glance, spot.place) for spot in likely])
        zoom = float(np.clip(zoom, *(np.array(DOT_RADIUS_RANGE_PX) / radius)))
    affordable = min(MAX_READ_PIXELS / sizes.prod(1).sum(), MAX_VIEW_PIXELS / (high - low).prod()) ** 0.5
    zoom = min(zoom, MAX_ENLARGEMENT, affordable)
    frame = zoom * project(from_glance, corners_of((0, 0, glance.picture.shape[1], glance.picture.shape[0])))
    boxes = [_with_context(outline * zoom, frame if flattening is None else None) for outline in outlines]
    left, top = np.min([box[:2] for box in boxes], axis=0)
    width, height = np.max([(x + w - left, y + h - top) for x, y, w, h in boxes], axis=0)
    to_view = np.array([[zoom, 0, -left], [0, zoom, -top], [0, 0, 1]]) @ flat
    return View(
        to_view, (int(width), int(height)), _merged([(x - left, y - top, w, h) for x, y, w, h in boxes])
    )


def _with_context(outline: Points, frame: Points | None) -> Box:
    """Beyond the frame the picture only repeats its edge, in streaks that would pass for lines."""
    low, high = outline.min(0), outline.max(0)
    extra = np.maximum((MIN_BOX_PX - (high - low)) / 2, MIN_EXTRA_PX)
    low, high = low - extra, high + extra
    if frame is not None:
        low, high = np.maximum(low, frame.min(0)), np.minimum(high, frame.max(0))
    # Boxes keep to the grid on which the paper's colour is known.
    x, y, width, height = SHRINK * np.r_[np.rint(low / SHRINK), np.rint((high - low) / SHRINK).clip(2)]
    return int(x), int(y), int(width), int(height)


def round_cut_lines(glance: Glance, view: View, tracks: list[Track]) -> list[Box]:
    """Further patches of the glance, wherever a line runs out of the boxes but not out of the photo."""
    lines = [t for t in tracks if len(t.path) > CUT_LINE_POINTS and t.strength.mean() > CUT_LINE_STRENGTH]
    tips = np.array([track.path[[0, -1]] for track in lines]).reshape(-1, 2)
    inside = np.zeros(len(tips), bool)
    for box in view.boxes:
        low, _, high, _ = corners_of(box)
        inside |= ((tips > low + CUT_MARGIN_PX) & (tips < high - CUT_MARGIN_PX)).all(axis=1)
    size = np.array(glance.picture.shape[1::-1])
    patches = []
    for tip in project(np.linalg.inv(view.from_photo @ glance.to_photo), tips[~inside]).astype(int):
        if (tip > 2 * CUT_MARGIN_PX).all() and (tip < size - 2 * CUT_MARGIN_PX).all():
            (x, y), (right, bottom) = np.maximum(tip - FOLLOWING_PX, 0), np.minimum(tip + FOLLOWING_PX, size)
            patches.append((x, y, right - x, bottom - y))
    return patches


def _merged(boxes: list[Box]) -> list[Box]:
    """Overlapping boxes joined, so that no seam runs through a drawing."""
    merged: list[Box] = []
    waiting = list(boxes)
    while waiting:
        x, y, width, height = box = waiting.pop()
        for other in merged:
            if (
                x < other[0] + other[2]
                and other[0] < x + width
                and y < other[1] + other[3]
                and other[1] < y + height
            ):
                merged.remove(other)
                left, top = min(x, other[0]), min(y, other[1])
                right, bottom = max(x + width, other[0] + other[2]), max(y + height, other[1] + other[3])
                waiting.append((left, top, right - left, bottom - top))
                break
        else:
            merged.append(box)
    return merged
