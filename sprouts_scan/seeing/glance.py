"""The first look at a photo, at a small size: where the ink is, how strong, and whether light on dark."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.photo import Photo, scaling
from sprouts_scan.polyline import Homography, Points, heading, project
from sprouts_scan.seeing import sheet
from sprouts_scan.seeing.dots import Spot, find_spots
from sprouts_scan.seeing.light import Image, dark_on_light, darkness_of, even_out, sample, strengthened
from sprouts_scan.seeing.network import SCOUT_SHRINK, InkMaps, ink_maps, scout_maps
from sprouts_scan.seeing.resampling import Box, corners_of, cut

GLANCE_PIXELS = 700_000
THUMBNAIL_SIDE_PX = 256
# A photo darker than this grey level may be a blackboard or a tablet.
DARK_LEVEL = 110
# In the glance, ink is gathered in cells of this size, and this many cells round it are read closely.
CELL_PX = 8
MARGIN_CELLS = 4
BREAK_CELLS = 2
# In the glance a line is possible above the first of these and firm above the second; a dot is possible
# above these log-odds; and this many firm cells with no dot are a doodle.
GLANCE_LINE = (0.18, 0.7)
GLANCE_DOT_ODDS = -4.0
DOODLE_CELLS = 12
# The scout can miss a bare dot, so the main network takes the glance until this many dots have lines.
OPENING_JOINED_DOTS = 4
# With fewer line pixels per dot than this a game may still have bare dots. So many specks with this share
# of a dot's darkness then get a close look too.
SPARSE_LINE_PX = 250
MAX_SPECKS = 6
SPECK_SHARE = 0.4
# Ink that takes less than this share of the light is strengthened up to it, by at most this factor.
USUAL_INK = 0.36
MAX_INK_GAIN = 2.0
# Ink that needs this much may have been partly missed, so the main network takes the glance again.
PALE_GAIN = 1.35

_RIM = np.array([heading(step * np.pi / 16) for step in range(32)])


@dataclass(frozen=True, eq=False)
class Glance:
    to_photo: Homography
    picture: Image
    inverted: bool
    maps: InkMaps
    spots: list[Spot]
    darkness: NDArray[np.float32]

    @property
    def shrink(self) -> int:
        """How many times smaller the maps are than the picture."""
        return round(self.darkness.shape[1] / self.maps.line.shape[1])

    @property
    def is_opening(self) -> bool:
        """Whether so few dots have lines yet that most of the game rests on bare ones."""
        rims = np.array([s.place + (s.radius + 3) * _RIM for s in self.spots if s.odds > 0]).reshape(
            -1, len(_RIM), 2
        )
        joined = (sample(self.maps.line, rims / self.shrink) > 0.5).any(axis=1)
        return bool(joined.sum() < max(OPENING_JOINED_DOTS, len(rims) / 2))

    def on_lines(self, least: float) -> NDArray[np.intp]:
        """Places in the picture where the line map is above this, one for each pixel of the map."""
        rows, columns = np.divmod(np.flatnonzero(self.maps.line > least), self.maps.line.shape[1])
        return self.shrink * np.column_stack([columns, rows])


class Patches(NamedTuple):
    """In the glance: boxes round all that may be part of a game, and the size of the largest drawing."""

    boxes: list[Box]
    largest_px: float


def glance_at(photo: Photo, area: Box) -> Glance:
    zoom = min(1.25, (GLANCE_PIXELS / (area[2] * area[3])) ** 0.5, 2000 / max(area[2:]))
    picture, to_photo = cut(photo, corners_of(area), zoom)
    glances = []
    for inverted in (False, True) if _may_be_light_on_dark(picture) else (False,):
        shown = dark_on_light(picture) if inverted else picture
        evened = even_out(shown)
        maps, darkness = scout_maps(evened), darkness_of(evened)
        glances.append(
            Glance(to_photo, shown, inverted, maps, find_spots(maps, darkness, SCOUT_SHRINK), darkness)
        )
    best = glances[0] if len(glances) == 1 else max(glances, key=_ink_seen)
    gain = ink_gain(best)
    if gain < PALE_GAIN and not best.is_opening:
        return best
    maps = ink_maps(strengthened(even_out(best.picture), gain))
    return replace(best, maps=maps, spots=find_spots(maps, best.darkness))


def _ink_seen(glance: Glance) -> float:
    return sum(max(0.0, spot.odds) for spot in glance.spots) + len(glance.on_lines(0.8)) / 20


def _may_be_light_on_dark(picture: Image) -> bool:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)[::2, ::2]
    if np.median(grey[::4, ::4]) > DARK_LEVEL:
        return False
    detail = grey.astype(np.float32) - cv2.medianBlur(grey, 15)
    return float((detail * detail * detail).sum()) > 0


def ink_patches(glance: Glance, sheet_corners: Points | None) -> Patches:
    height, width = glance.darkness.shape
    cells = np.zeros((height // CELL_PX + 1, width // CELL_PX + 1), np.uint8)
    for level in (1, 2):
        columns, rows = (glance.on_lines(GLANCE_LINE[level - 1]) // CELL_PX).T
        cells[rows, columns] = level
    for spot in glance.spots[::-1]:
        if spot.odds > GLANCE_DOT_ODDS or spot.is_blot:
            x, y = (spot.place // CELL_PX).astype(int)
            cells[y, x] = 3
    for x, y in _dark_specks(glance) // CELL_PX:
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
    doodles = np.flatnonzero((firm_cells > DOODLE_CELLS) & (len(dotted) > 1))
    kept = np.isin(labels, [*dotted, *beside, *(label for label in doodles if _is_curved(labels == label))])
    boxes = _boxes_round(kept, MARGIN_CELLS) * CELL_PX
    # A faint line shows here in pieces, so those that nearly meet count as one drawing.
    largest_px = (_boxes_round(kept, BREAK_CELLS)[:, 2:] - 2 * BREAK_CELLS).max(initial=1) * CELL_PX
    return Patches([(x, y, min(w, width - x), min(h, height - y)) for x, y, w, h in boxes], largest_px)


def _boxes_round(cells: NDArray[np.bool_], margin: int) -> NDArray[np.int32]:
    grown = cv2.dilate(cells.view(np.uint8), np.ones((2 * margin + 1,) * 2, np.uint8))
    return cv2.connectedComponentsWithStats(grown)[2][1:, :4]


def _dark_specks(glance: Glance) -> NDArray[np.intp]:
    """Early in a game, the darkest other marks near its dots: a bare dot may be too small for the glance."""
    places = np.array([spot.place for spot in glance.spots if spot.odds > 0]).reshape(-1, 2)
    if not len(places) or glance.shrink * len(glance.on_lines(0.5)) > SPARSE_LINE_PX * len(places):
        return np.empty((0, 2), np.intp)
    ink = cv2.GaussianBlur(glance.darkness, (7, 7), 1.3)
    known = cv2.dilate(
        (np.maximum(glance.maps.line, glance.maps.disc) > 0.5).view(np.uint8), None, iterations=2
    )
    least = SPECK_SHARE * np.median(sample(ink, places))
    peaks = (ink > max(least, 0.04)) & (ink >= cv2.dilate(ink, np.ones((9, 9), np.uint8)))
    specks = np.column_stack(np.divmod(np.flatnonzero(peaks), ink.shape[1]))[:, ::-1]
    specks = specks[((specks > CELL_PX) & (specks < np.array(ink.shape[::-1]) - CELL_PX)).all(axis=1)]
    specks = specks[sample(known, specks // glance.shrink) == 0]
    around = specks[:, None] + max(7, 2 * glance.spots[0].radius + 2) * np.array(
        [(1, 0), (-1, 0), (0, 1), (0, -1), (0.7, 0.7), (-0.7, 0.7), (0.7, -0.7), (-0.7, -0.7)]
    )
    standing_out = sample(ink, specks) - np.abs(sample(ink, around)).max(axis=1, initial=0)
    near = np.abs(specks - places.mean(0)).max(axis=1, initial=0) < max(
        1.2 * np.ptp(places, axis=0).max(), 150
    )
    best = np.argsort(-standing_out * near)[:MAX_SPECKS]
    return specks[best[near[best] & (standing_out[best] > 0.7 * least)]]


def _is_curved(cells: NDArray[np.bool_]) -> bool:
    """Whether these cells are more than a straight edge, or two that meet at a corner."""
    points = cv2.findNonZero(cells.view(np.uint8))
    return len(cv2.approxPolyDP(cv2.convexHull(points), 1.5, True)) > 4


def find_sheet(glance: Glance, thumbnail: Image) -> Points | None:
    ink = np.array([spot.place for spot in glance.spots if spot.odds > 3]).reshape(-1, 2)
    shrink = scaling(*(np.array(thumbnail.shape[1::-1]) / glance.picture.shape[1::-1]))
    corners = sheet.find_corners(thumbnail, project(shrink, ink))
    return None if corners is None else project(glance.to_photo @ np.linalg.inv(shrink), corners)


def ink_gain(glance: Glance) -> float:
    """A ghost is pale beside the game's other ink. Where all ink is pale, it is made stronger first."""
    inks = [spot.ink for spot in glance.spots if spot.odds > -2]
    on_lines = sample(glance.darkness, glance.on_lines(0.5))
    line_ink = float(np.percentile(on_lines, 93)) if len(on_lines) > 20 else 0.0
    strongest = max([*inks, line_ink]) if inks else 1.0
    return float(np.clip(USUAL_INK / max(strongest, 0.01), 1, MAX_INK_GAIN))
