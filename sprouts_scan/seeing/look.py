"""Looks at a photo twice: a glance to find the ink and its size, then closely at the flattened ink."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sprouts_scan.photo import Photo
from sprouts_scan.polyline import Homography, Points, local_scale, project
from sprouts_scan.seeing import sheet
from sprouts_scan.seeing.dots import Spot, find_spots
from sprouts_scan.seeing.evidence import Evidence
from sprouts_scan.seeing.glance import (
    THUMBNAIL_SIDE_PX,
    Glance,
    Patches,
    find_sheet,
    glance_at,
    ink_gain,
    ink_patches,
)
from sprouts_scan.seeing.light import (
    PAPER_LEVEL,
    SHRINK,
    Image,
    dark_on_light,
    darkness_of,
    even_out,
    paper_colour,
    strengthened,
)
from sprouts_scan.seeing.markers import KitSheet, find_kit
from sprouts_scan.seeing.network import InkMaps, ink_maps
from sprouts_scan.seeing.pale_lines import reweighed
from sprouts_scan.seeing.resampling import Box, corners_of, resized, warp
from sprouts_scan.seeing.skeleton import Track, find_tracks
from sprouts_scan.stopwatch import timed

# Read this share beyond a crop, to tell a neighbour's scraps from the game's own lines.
CROP_MARGIN_SHARE = 0.08

# The network needs this much paper in view to tell ruling from lines.
MIN_BOX_PX = 192
MIN_EXTRA_PX = 6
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

    `picture` is the view in its own colours, made dark on light if it was the reverse, and `paper` is that
    without its ink, at a quarter of the size. `in_frame` is where the view shows the photo at all, and
    `whole` is all of that, reduced.
    `tracks` is None when the ink is too tangled to follow. On a `kit` sheet, only its play area counts.
    """

    photo_size: tuple[int, int]
    to_photo: Homography
    sheet_corners: Points | None
    picture: Image
    paper: Image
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


def look_at(photo: Photo, crop: Box | None = None) -> Look:
    area = _area(photo.size, crop)
    with timed("glance"):
        glance = glance_at(photo, area)
    with timed("flatten"):
        thumbnail = resized(glance.picture, THUMBNAIL_SIDE_PX / max(glance.picture.shape))
        kit = find_kit(photo, glance.spots, glance.to_photo)
        corners = None if crop or (kit and kit.markers) else find_sheet(glance, thumbnail)
        flat = None if corners is None else sheet.flattening(corners, photo.size)
        if kit and kit.markers:
            corners, flat = kit.corners, kit.flattening
        patches = ink_patches(glance, None if flat is None else corners)
        to_view, size, boxes = _plan_view(glance, patches, flat)
        picture = warp(photo, to_view, size)
        picture = dark_on_light(picture) if glance.inverted else picture
    with timed("close look"):
        paper = paper_colour(picture)
        evened, maps = _read_boxes(picture, paper, ink_gain(glance), boxes)
        maps = kit.play_only(maps, to_view) if kit else maps
    with timed("dots and skeleton"):
        darkness = darkness_of(evened)
        spots = find_spots(maps, darkness)
        tracks = find_tracks(maps.line, evened, spots)
        tracks = tracks and reweighed(tracks, darkness, maps.line)
    in_frame = project(to_view, kit.within(corners_of(area)) if kit else corners_of(area))
    corners = None if flat is None else corners
    return Look(
        photo.size,
        np.linalg.inv(to_view),
        corners,
        picture,
        paper,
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


def _plan_view(
    glance: Glance, patches: Patches, flattening: Homography | None
) -> tuple[Homography, tuple[int, int], list[Box]]:
    """From the photo to the view, the view's size, and the boxes in it to read."""
    if not patches.boxes:
        return np.linalg.inv(glance.to_photo), (16, 16), []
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
    frame = zoom * project(from_glance, corners_of((0, 0, *glance.picture.shape[1::-1])))
    boxes = [_with_context(outline * zoom, frame if flattening is None else None) for outline in outlines]
    left, top = np.min([box[:2] for box in boxes], axis=0)
    width, height = np.max([(x + w - left, y + h - top) for x, y, w, h in boxes], axis=0)
    to_view = np.array([[zoom, 0, -left], [0, zoom, -top], [0, 0, 1]]) @ flat
    return to_view, (int(width), int(height)), [(x - left, y - top, w, h) for x, y, w, h in boxes]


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


def _read_boxes(picture: Image, paper: Image, gain: float, boxes: list[Box]) -> tuple[Image, InkMaps]:
    evened = np.full_like(picture, PAPER_LEVEL)
    maps: NDArray[np.float32] = np.zeros((3, *picture.shape[:2]), np.float32)
    for x, y, width, height in _merged(boxes):
        window = np.s_[y : y + height, x : x + width]
        under = paper[y // SHRINK : (y + height) // SHRINK, x // SHRINK : (x + width) // SHRINK]
        evened[window] = even_out(picture[window], under)
        for whole, part in zip(maps, ink_maps(strengthened(evened[window], gain)), strict=True):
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
