"""Looks at a photo twice: a glance to find the ink and its size, then closely at the flattened ink."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.photo import Photo, scaling
from sprouts_scan.polyline import Homography, Points, local_scale, project
from sprouts_scan.seeing import sheet
from sprouts_scan.seeing.dots import Spot, find_spots
from sprouts_scan.seeing.evidence import Evidence
from sprouts_scan.seeing.light import PAPER_LEVEL, Image, dark_on_light, darkness_of, even_out
from sprouts_scan.seeing.markers import KitSheet, find_kit
from sprouts_scan.seeing.network import InkMaps, ink_maps
from sprouts_scan.seeing.skeleton import Track, find_tracks
from sprouts_scan.stopwatch import timed

Box = tuple[int, int, int, int]
"""x, y, width and height."""

GLANCE_PIXELS = 700_000
THUMBNAIL_SIDE_PX = 256
# Read this share beyond a crop, to tell a neighbour's scraps from the game's own lines.
CROP_MARGIN_SHARE = 0.08
# A photo darker than this grey level may be a blackboard or a tablet.
DARK_LEVEL = 110
# In the glance, ink is gathered in cells of this size, and this many cells round it are read closely.
CELL_PX = 8
MARGIN_CELLS = 5
MIN_CONTEXT_PX = 56
# In the glance a line is possible above the first of these and firm above the second; a dot is possible
# above these log-odds; and this many firm cells with no dot are a doodle.
GLANCE_LINE = (0.25, 0.7)
GLANCE_DOT_ODDS = -4.0
DOODLE_CELLS = 12
# The close look scales the largest drawing to about this size, as long as dots stay within the radii
# that the network knows best.
DRAWING_SIDE_PX = 700
DOT_RADIUS_RANGE_PX = (6.0, 10.0)
# Enlarging beyond this adds blur and no detail.
MAX_ENLARGEMENT = 2.0
# These bound time and memory: the area given to the network, and the whole view.
MAX_READ_PIXELS = 1_500_000
MAX_VIEW_PIXELS = 3_000_000


@dataclass(frozen=True, eq=False)
class Look:
    """What is on the paper, in the view: the flattened part of the photo that holds ink.

    `picture` is the view in its own colours, made dark on light if it was the reverse. `in_frame` is
    where the view shows the photo at all, and `whole` is all of that, reduced.
    `tracks` is None when the ink is too tangled to follow. On a `kit` sheet, only its play area counts.
    """

    photo_size: tuple[int, int]
    to_photo: Homography
    sheet_corners: Points | None
    picture: Image
    evened: Image
    darkness: NDArray[np.float32]
    in_frame: Points
    maps: InkMaps
    spots: list[Spot]
    tracks: list[Track] | None
    whole: Image
    kit: KitSheet | None = None

    @cached_property
    def to_view(self) -> Homography:
        return np.linalg.inv(self.to_photo)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.spots, self.tracks or [], self.darkness)


@dataclass(frozen=True, eq=False)
class _Glance:
    to_photo: Homography
    picture: Image
    inverted: bool
    maps: InkMaps
    spots: list[Spot]


class _Patches(NamedTuple):
    """In the glance: boxes round all that may be part of a game, and the size of the largest drawing."""

    boxes: list[Box]
    largest_px: float


def look_at(photo: Photo, crop: Box | None = None) -> Look:
    area = _area(photo.size, crop)
    with timed("glance"):
        glance = _glance(photo, area)
    with timed("flatten"):
        thumbnail = _resized(glance.picture, THUMBNAIL_SIDE_PX / max(glance.picture.shape))
        kit = find_kit(photo, glance.spots, glance.to_photo)
        corners = None if crop or (kit and kit.markers) else _sheet_corners(glance, thumbnail)
        flat = None if corners is None else sheet.flattening(corners, photo.size)
        if kit and kit.markers:
            corners, flat = kit.corners, kit.flattening
        patches = _ink_patches(glance, None if flat is None else corners)
        to_view, size, boxes = _plan_view(glance, patches, np.eye(3) if flat is None else flat)
        picture = _warp(photo, to_view, size)
        picture = dark_on_light(picture) if glance.inverted else picture
    with timed("close look"):
        evened, maps = _read_boxes(picture, boxes)
        maps = kit.play_only(maps, to_view) if kit else maps
    with timed("dots and skeleton"):
        darkness = darkness_of(evened)
        spots, tracks = find_spots(maps, darkness), find_tracks(maps.line, evened)
    in_frame = project(to_view, kit.within(_corners_of(area)) if kit else _corners_of(area))
    corners = None if flat is None else corners
    return Look(
        photo.size,
        np.linalg.inv(to_view),
        corners,
        picture,
        evened,
        darkness,
        in_frame,
        maps,
        spots,
        tracks,
        glance.picture,
        kit,
    )


def _area(photo_size: tuple[int, int], crop: Box | None) -> Box:
    if crop is None:
        return (0, 0, *photo_size)
    margin = round(CROP_MARGIN_SHARE * max(crop[2:]))
    left, top = max(0, crop[0] - margin), max(0, crop[1] - margin)
    right, bottom = (min(photo_size[axis], crop[axis] + crop[axis + 2] + margin) for axis in (0, 1))
    return left, top, right - left, bottom - top


def _corners_of(box: Box) -> Points:
    x, y, width, height = box
    return np.array([[x, y], [x + width, y], [x + width, y + height], [x, y + height]]) - 0.5


def _resized(picture: Image, zoom: float) -> Image:
    size = [max(4, round(side * zoom)) for side in picture.shape[1::-1]]
    # Halving is several times faster than a general area resize, and the rest needs no averaging.
    while picture.shape[1] >= 1.9 * size[0] and picture.shape[0] >= 1.9 * size[1]:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if zoom < 0.75 else cv2.INTER_LINEAR)


def _cut(photo: Photo, outline: Points, zoom: float) -> tuple[Image, Homography]:
    """The part of the photo round this outline, scaled from photo pixels by `zoom`, and the way back."""
    if zoom > 1.4 * photo.to_pixels[0, 0]:
        photo = photo.sharper()
    inside = project(photo.to_pixels, outline) + 0.5
    last = np.array(photo.pixels.shape[1::-1])
    left, top = np.clip(np.floor(inside.min(0) + 1e-6), 0, last - 1).astype(int)
    right, bottom = np.clip(np.ceil(inside.max(0)), (left + 1, top + 1), last).astype(int)
    part = _resized(photo.pixels[top:bottom, left:right], zoom / photo.to_pixels[0, 0])
    back = scaling((right - left) / part.shape[1], (bottom - top) / part.shape[0])
    back[:2, 2] += left, top
    return part, np.linalg.inv(photo.to_pixels) @ back


def _glance(photo: Photo, area: Box) -> _Glance:
    zoom = min(1.25, (GLANCE_PIXELS / (area[2] * area[3])) ** 0.5, 2000 / max(area[2:]))
    picture, to_photo = _cut(photo, _corners_of(area), zoom)
    glances = []
    for inverted in (False, True) if _may_be_light_on_dark(picture) else (False,):
        shown = dark_on_light(picture) if inverted else picture
        evened = even_out(shown)
        maps = ink_maps(evened)
        glances.append(_Glance(to_photo, shown, inverted, maps, find_spots(maps, darkness_of(evened))))
    return glances[0] if len(glances) == 1 else max(glances, key=_ink_seen)


def _ink_seen(glance: _Glance) -> float:
    return sum(max(0.0, spot.odds) for spot in glance.spots) + np.count_nonzero(glance.maps.line > 0.8) / 50


def _may_be_light_on_dark(picture: Image) -> bool:
    grey = cv2.cvtColor(picture[::2, ::2], cv2.COLOR_BGR2GRAY)
    if np.median(grey[::4, ::4]) > DARK_LEVEL:
        return False
    detail = grey.astype(np.float32) - cv2.medianBlur(grey, 15)
    return float((detail * detail * detail).sum()) > 0


def _ink_patches(glance: _Glance, sheet_corners: Points | None) -> _Patches:
    height, width = glance.maps.line.shape
    cells = np.zeros((height // CELL_PX + 1, width // CELL_PX + 1), np.uint8)
    for level in (1, 2):
        rows, columns = np.divmod(np.flatnonzero(glance.maps.line > GLANCE_LINE[level - 1]), width)
        cells[rows // CELL_PX, columns // CELL_PX] = level
    for spot in glance.spots[::-1]:
        if spot.odds > GLANCE_DOT_ODDS:
            x, y = (spot.place // CELL_PX).astype(int)
            cells[y, x] = 3
    if sheet_corners is not None:
        outline = project(np.linalg.inv(glance.to_photo), sheet_corners) / CELL_PX - 0.5
        cells *= cv2.erode(
            cv2.fillConvexPoly(np.zeros_like(cells), np.rint(outline).astype(np.int32), 1), None
        )
    _, labels, stats, _ = cv2.connectedComponentsWithStats(np.minimum(cells, 1))
    firm_cells = np.bincount(labels[cells >= 2], minlength=len(stats))
    dotted = np.unique(labels[cells == 3])
    # Pieces with no dot count only near those with one; far off they are the table or the sheet's edge.
    seeds = np.isin(labels, dotted)
    near = cv2.dilate(seeds.view(np.uint8), np.ones((2 * MARGIN_CELLS + 1,) * 2, np.uint8)) > 0
    beside = [label for label in np.unique(labels[near]) if label and firm_cells[label] > 1]
    doodles = np.flatnonzero(firm_cells > DOODLE_CELLS) if len(dotted) > 1 else []
    kept = np.isin(labels, [*dotted, *beside, *(label for label in doodles if _is_curved(labels == label))])
    grown = cv2.dilate(kept.view(np.uint8), np.ones((2 * MARGIN_CELLS + 1,) * 2, np.uint8))
    boxes = cv2.connectedComponentsWithStats(grown)[2][1:, :4] * CELL_PX
    largest_px = stats[dotted, 2:4].max(initial=1) * CELL_PX
    return _Patches([(x, y, min(w, width - x), min(h, height - y)) for x, y, w, h in boxes], largest_px)


def _is_curved(cells: NDArray[np.bool_]) -> bool:
    """Whether these cells are more than a straight edge, or two that meet at a corner."""
    points = cv2.findNonZero(cells.view(np.uint8))
    return len(cv2.approxPolyDP(cv2.convexHull(points), 1.5, True)) > 4


def _sheet_corners(glance: _Glance, thumbnail: Image) -> Points | None:
    ink = np.array([spot.place for spot in glance.spots if spot.odds > 3]).reshape(-1, 2)
    shrink = scaling(*(np.array(thumbnail.shape[1::-1]) / glance.picture.shape[1::-1]))
    corners = sheet.find_corners(thumbnail, project(shrink, ink))
    return None if corners is None else project(glance.to_photo @ np.linalg.inv(shrink), corners)


def _plan_view(
    glance: _Glance, patches: _Patches, flat: Homography
) -> tuple[Homography, tuple[int, int], list[Box]]:
    """From the photo to the view, the view's size, and the boxes in it to read."""
    if not patches.boxes:
        return np.linalg.inv(glance.to_photo), (16, 16), []
    from_glance = flat @ glance.to_photo
    outlines = [project(from_glance, _corners_of(patch)) for patch in patches.boxes]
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
    # Shrinking must not leave the network too little paper round the ink to tell ruling from lines.
    extra_px = max(0, round(MIN_CONTEXT_PX - MARGIN_CELLS * CELL_PX * zoom * glance_scale))
    low, high = low - extra_px / zoom, high + extra_px / zoom
    to_view = np.array([[zoom, 0, -zoom * low[0]], [0, zoom, -zoom * low[1]], [0, 0, 1]]) @ flat
    boxes = [cv2.boundingRect(((outline - low) * zoom).astype(np.float32)) for outline in outlines]
    boxes = [
        (max(0, x - extra_px), max(0, y - extra_px), w + 2 * extra_px, h + 2 * extra_px)
        for x, y, w, h in boxes
    ]
    width, height = np.ceil((high - low) * zoom).astype(int) + 1
    return to_view, (int(width), int(height)), boxes


def _warp(photo: Photo, to_view: Homography, size: tuple[int, int]) -> Image:
    outline = project(np.linalg.inv(to_view), _corners_of((0, 0, *size)))
    zoom = local_scale(to_view, outline.mean(0))
    part, to_photo = _cut(photo, outline, zoom)
    return cv2.warpPerspective(
        part, to_view @ to_photo, size, flags=cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )


def _read_boxes(picture: Image, boxes: list[Box]) -> tuple[Image, InkMaps]:
    evened = np.full_like(picture, PAPER_LEVEL)
    maps: NDArray[np.float32] = np.zeros((3, *picture.shape[:2]), np.float32)
    for x, y, width, height in _merged(boxes):
        window = np.s_[y : y + height, x : x + width]
        if min(picture[window].shape[:2]) >= CELL_PX:
            evened[window] = even_out(picture[window])
            for whole, part in zip(maps, ink_maps(evened[window]), strict=True):
                whole[window] = part
    return evened, InkMaps(*maps)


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
