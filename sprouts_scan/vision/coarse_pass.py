"""The coarse pass over a whole photo: where dots and their lines are, how large, and whether light on dark."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Homography, Points, project
from sprouts_scan.sources.photo import Photo, scaling
from sprouts_scan.vision import sheet
from sprouts_scan.vision.dots import DotCandidate, propose_dots
from sprouts_scan.vision.illumination import Image, dark_on_light, darkness_of, normalise, sample
from sprouts_scan.vision.network import InkMaps, ink_maps
from sprouts_scan.vision.resampling import Box, corners_of, cut, resized

COARSE_PIXELS = 800_000
THUMBNAIL_SIDE_PX = 256
# A photo darker than this grey level may be a blackboard or a tablet. It is taken for one if it then shows this
# many times as much of a game, since a phone's own buttons round a screenshot are light on dark too.
DARK_LEVEL = 110
LIGHT_ON_DARK_RATIO = 2.5
# Ink that takes less than this share of the light is strengthened up to it, by at most this factor.
USUAL_INK = 0.33
MAX_INK_GAIN = 2.0


@dataclass(frozen=True, eq=False)
class Overview:
    """The photo at a small size, made dark on light if it was `inverted`, and what the network sees in it."""

    to_photo: Homography
    picture: Image
    inverted: bool
    maps: InkMaps
    dots: list[DotCandidate]
    darkness: NDArray[np.float32]

    @property
    def ink_gain(self) -> float:
        """An erased line is pale beside the game's other ink. Where all ink is pale, it is made stronger first."""
        on_lines = sample(self.darkness, self.maps.on_lines(0.5))
        inks = [dot.ink for dot in self.dots if dot.logit > -2]
        strongest = max([*inks, np.percentile(on_lines, 93) if len(on_lines) else 0]) if inks else 1.0
        return float(np.clip(USUAL_INK / max(strongest, 0.01), 1, MAX_INK_GAIN))

    def sheet_corners(self) -> Points | None:
        thumbnail = resized(self.picture, THUMBNAIL_SIDE_PX / max(self.picture.shape))
        ink = np.array([dot.place for dot in self.dots if dot.logit > 3]).reshape(-1, 2)
        shrink = scaling(*(np.array(thumbnail.shape[1::-1]) / self.picture.shape[1::-1]))
        corners = sheet.find_corners(thumbnail, project(shrink, ink))
        return None if corners is None else project(self.to_photo @ np.linalg.inv(shrink), corners)


def coarse_pass(photo: Photo, area: Box) -> Overview:
    zoom = min(1.25, (COARSE_PIXELS / (area[2] * area[3])) ** 0.5, 2000 / max(area[2:]))
    picture, to_photo = cut(photo, corners_of(area), zoom)

    def overview(shown: Image, *, inverted: bool) -> Overview:
        normalised = normalise(shown)
        maps, darkness = ink_maps(normalised), darkness_of(normalised)
        return Overview(to_photo, shown, inverted, maps, propose_dots(maps, darkness), darkness)

    as_it_is = overview(picture, inverted=False)
    if not _may_be_light_on_dark(picture):
        return as_it_is
    inverted = overview(dark_on_light(picture), inverted=True)
    return inverted if _game_seen(inverted) > LIGHT_ON_DARK_RATIO * _game_seen(as_it_is) else as_it_is


def _game_seen(overview: Overview) -> float:
    return sum(max(0.0, dot.logit) for dot in overview.dots) + len(overview.maps.on_lines(0.8)) / 40


def _may_be_light_on_dark(picture: Image) -> bool:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)[::2, ::2]
    if np.median(grey[::4, ::4]) > DARK_LEVEL:
        return False
    detail = grey.astype(np.float32) - cv2.medianBlur(grey, 15)
    return float((detail * detail * detail).sum()) > 0
