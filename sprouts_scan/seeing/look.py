"""Looks at a photo twice: a glance to find the ink and its size, then closely at the flattened ink."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sprouts_scan.photo import Photo
from sprouts_scan.polyline import Homography, Points, project
from sprouts_scan.seeing import sheet
from sprouts_scan.seeing.dots import Spot, find_spots
from sprouts_scan.seeing.evidence import Evidence
from sprouts_scan.seeing.glance import (
    THUMBNAIL_SIDE_PX,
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
from sprouts_scan.seeing.view import plan_view, round_cut_lines
from sprouts_scan.stopwatch import timed

# Read this share beyond a crop, to tell a neighbour's scraps from the game's own lines.
CROP_MARGIN_SHARE = 0.08

# The close look is widened at most this many times to follow a line that the glance lost.
MAX_WIDENINGS = 2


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
    for _ in range(1 + MAX_WIDENINGS):
        with timed("flatten"):
            to_view, size, boxes = view = plan_view(glance, patches, flat)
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
        if not (further := round_cut_lines(glance, view, tracks or [])):
            break
        patches = patches._replace(boxes=patches.boxes + further)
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


def _read_boxes(picture: Image, paper: Image, gain: float, boxes: list[Box]) -> tuple[Image, InkMaps]:
    evened = np.full_like(picture, PAPER_LEVEL)
    maps: NDArray[np.float32] = np.zeros((3, *picture.shape[:2]), np.float32)
    for x, y, width, height in boxes:
        window = np.s_[y : y + height, x : x + width]
        under = paper[y // SHRINK : (y + height) // SHRINK, x // SHRINK : (x + width) // SHRINK]
        evened[window] = even_out(picture[window], under)
        for whole, part in zip(maps, ink_maps(strengthened(evened[window], gain)), strict=True):
            whole[window] = part
    return evened, InkMaps(*maps)
