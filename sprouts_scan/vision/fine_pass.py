"""The fine pass: the part of the photo that holds a game, laid flat and read at the scale that suits its dots."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Homography, Points, project
from sprouts_scan.sources.photo import Photo
from sprouts_scan.stopwatch import timed
from sprouts_scan.vision import sheet
from sprouts_scan.vision.coarse_pass import Overview, coarse_pass
from sprouts_scan.vision.detail import Detail
from sprouts_scan.vision.dot_rating import rate_dots
from sprouts_scan.vision.dots import DotCandidate, looked_at, propose_dots
from sprouts_scan.vision.dotted_paper import without_printed_dots
from sprouts_scan.vision.flicker import without_flicker
from sprouts_scan.vision.framing import Framing, framing_of
from sprouts_scan.vision.illumination import (
    Image,
    dark_on_light,
    darkness_of,
    normalise,
    paper_colour,
    strengthened,
)
from sprouts_scan.vision.markers import KitSheet, find_kit
from sprouts_scan.vision.network import InkMaps, ink_maps
from sprouts_scan.vision.printed_lines import unruled
from sprouts_scan.vision.resampling import Box, corners_of, warp
from sprouts_scan.vision.skeleton import Track, find_tracks

# Read this share beyond a crop, to tell a neighbour's scraps from the game's own lines.
CROP_MARGIN_SHARE = 0.08


@dataclass(frozen=True, eq=False)
class View:
    """The flattened part of a photo, and the candidates in it. All places are its pixels, but `sheet_corners`.

    `picture` is made dark on light if it was the reverse, and `paper` is that without its ink, at a quarter
    of the size. `normalised` is without the `printed` lines. `in_frame` is where it shows the photo at all, and `whole` is all of the photo, reduced.
    On a `kit` sheet, only the play area counts. `detail` leads back to the photo, and `closer` reads the same part again at another scale.
    """

    photo_size: tuple[int, int]
    to_photo: Homography
    sheet_corners: Points | None
    picture: Image
    paper: Image
    normalised: Image
    printed: Image
    in_frame: Points
    maps: InkMaps
    whole: Image
    ink_gain: float
    kit: KitSheet | None
    detail: Detail
    closer: Callable[[], View]

    @cached_property
    def from_photo(self) -> Homography:
        return np.linalg.inv(self.to_photo)

    @cached_property
    def darkness(self) -> NDArray[np.float32]:
        return darkness_of(self.normalised)

    @cached_property
    def ink(self) -> NDArray[np.float32]:
        """The darkness as the network saw it: stronger, if all ink is pale."""
        return self.darkness * np.float32(self.ink_gain)

    @cached_property
    def proposed(self) -> list[DotCandidate]:
        """The candidates as the networks see them, each by itself."""
        return looked_at(
            propose_dots(self.maps, self.ink), strengthened(self.normalised, self.ink_gain), self.detail
        )

    @cached_property
    def dots(self) -> list[DotCandidate]:
        return rate_dots(self.proposed, self.maps, self.ink, self.paper, self.normalised)

    @cached_property
    def tracks(self) -> list[Track] | None:
        """None when the ink is too tangled to follow."""
        return find_tracks(self.maps.line, self.darkness)


def view_of(photo: Photo, crop: Box | None = None) -> View:
    area = _area(photo.size, crop)
    with timed("coarse pass"):
        photo = without_flicker(photo)
        overview = coarse_pass(photo, area)
    with timed("flatten"):
        kit = find_kit(photo, overview.dots, overview.to_photo)
        corners: Points | None
        flat: Homography | None
        if kit and kit.markers:
            corners, flat = kit.corners, kit.flattening
        else:
            corners = None if crop else overview.sheet_corners()
            flat = None if corners is None else sheet.flattening(corners, photo.size)
            corners = None if flat is None else corners
        framing = framing_of(overview, corners, np.eye(3) if flat is None else flat)
    read = partial(_read, photo, area, overview, corners, kit)
    view = read(framing)
    mended = framing.mended(view.maps, view.dots)
    return read(mended) if mended else view


def _read(
    photo: Photo,
    area: Box,
    overview: Overview,
    corners: Points | None,
    kit: KitSheet | None,
    framing: Framing,
) -> View:
    from_photo, size = framing.window
    with timed("flatten"):
        picture = warp(photo, from_photo, size)
        picture = dark_on_light(picture) if overview.inverted else picture
        paper = paper_colour(picture)
    with timed("printed lines"):
        normalised, printed = unruled(normalise(picture, paper))
        normalised = without_printed_dots(normalised)
    with timed("fine pass"):
        maps = ink_maps(*(strengthened(each, overview.ink_gain) for each in (normalised, printed)))
    return View(
        photo.size,
        np.linalg.inv(from_photo),
        corners,
        picture,
        paper,
        normalised,
        printed,
        project(from_photo, kit.within(corners_of(area)) if kit else corners_of(area)),
        kit.play_only(maps, from_photo) if kit else maps,
        overview.picture,
        overview.ink_gain,
        kit,
        Detail(photo, from_photo, overview.inverted, overview.ink_gain),
        cache(lambda: _read(photo, area, overview, corners, kit, framing.closer())),
    )


def _area(photo_size: tuple[int, int], crop: Box | None) -> Box:
    if crop is None:
        return (0, 0, *photo_size)
    margin = round(CROP_MARGIN_SHARE * max(crop[2:]))
    left, top = max(0, crop[0] - margin), max(0, crop[1] - margin)
    right, bottom = (min(photo_size[axis], crop[axis] + crop[axis + 2] + margin) for axis in (0, 1))
    return left, top, right - left, bottom - top
