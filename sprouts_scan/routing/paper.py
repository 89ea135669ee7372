"""A drawing laid flat, as the obstacles that a new curve has to respect."""

from collections.abc import Collection
from functools import cached_property
from itertools import combinations

import numpy as np
import shapely

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.polyline import Points, distances, local_scale, project
from sprouts_scan.routing.clearance import Clearance, Lengths, beyond_discs, subdivided

# Lengths in radii of the game's usual dot, the only measure of a pencil that every photo has.
# A route gains nothing by keeping further than this from the ink, or than this share of the game's size.
AMPLE_RADII = 8.0
AMPLE_SHARE = 0.11
# Hands let the lines of one dot run together for up to this far.
MAX_STEM_RADII = 10.0
# Dropping the points of a line that lie this near to straight keeps the mesh small.
STRAIGHT_RADII = 0.02
# A dot counts as reaching at most this share of the way to other ink, so that every gap stays open.
DOT_GAP_SHARE = 0.4
# Routes stay within this many ample distances of the game.
REACH_AMPLES = 4.0


class Paper:
    """Places and lengths are in the flat view of the sheet. Dot i and line i are the drawing's.

    `stems` is how far from each dot its lines ran together; they are drawn apart here.
    """

    def __init__(self, drawing: Drawing) -> None:
        self.drawing, self.position = drawing, drawing.position
        self.to_photo = np.linalg.inv(drawing.to_sheet)
        self.places = project(drawing.to_sheet, drawing.places)
        self._drawn_radii = np.array(
            [dot.radius_px * local_scale(drawing.to_sheet, (dot.x, dot.y)) for dot in drawing.dots]
        )
        self.lines = [
            _distinct(np.vstack([self.places[a], project(drawing.to_sheet, path), self.places[b]]))
            for a, b, path in drawing.curves
        ]
        size = float(np.ptp(np.vstack([self.places, *self.lines]), axis=0).max())
        self.dot_radius = max(float(np.median(self._drawn_radii)), size / 1000)
        self.ample = max(AMPLE_RADII * self.dot_radius, AMPLE_SHARE * size)
        self.stems = [self._part_lines(dot) for dot in range(len(self.places))]
        if self.lines:
            together = shapely.multilinestrings([shapely.LineString(line) for line in self.lines])
            simple = shapely.get_parts(together.simplify(STRAIGHT_RADII * self.dot_radius))
            self.lines = [shapely.get_coordinates(line) for line in simple]

    @cached_property
    def shapes(self) -> list[shapely.LineString]:
        return [shapely.LineString(line) for line in self.lines]

    @cached_property
    def radii(self) -> Lengths:
        radii = self._drawn_radii.copy()
        for dot, place in enumerate(self.places):
            foreign = [s for s, ends in zip(self.shapes, self.position.edges, strict=True) if dot not in ends]
            gaps = [*np.delete(distances(self.places, place), dot), *shapely.Point(place).distance(foreign)]
            radii[dot] = min(radii[dot], DOT_GAP_SHARE * min(gaps, default=np.inf))
        return radii

    @cached_property
    def edge(self) -> Points:
        """A closed line round the paper that a route may use: near the game, on the sheet, in the photo."""
        ink = shapely.MultiPoint(np.vstack([self.places, *self.lines])).convex_hull
        near = self._in_photo(ink.buffer(REACH_AMPLES * self.ample, quad_segs=3))
        usable = shapely.transform(near & self.sheet, lambda points: project(self.drawing.to_sheet, points))
        # Ink on the very edge must not close the way round it.
        outline = (usable | ink.buffer(self.dot_radius / 4, quad_segs=1)).convex_hull
        return shapely.get_coordinates(outline.exterior)

    @cached_property
    def sheet(self) -> shapely.Polygon:
        """As much of the sheet as the photo shows, in the photo's pixels."""
        photo = shapely.box(0, 0, *(side - 1 for side in self.drawing.photo_size))
        if self.drawing.sheet_corners is None:
            return photo
        # The corners are found roughly, and wherever there is ink there is paper.
        ink = project(self.to_photo, np.vstack([self.places, *self.lines]))
        return photo & shapely.MultiPoint(np.vstack([self.drawing.sheet_corners, ink])).convex_hull

    @cached_property
    def from_lines(self) -> Clearance:
        """Line i is the drawing's, and the last one is the paper's edge."""
        return Clearance([*self.lines, self.edge], self.dot_radius)

    @cached_property
    def from_strays(self) -> Clearance:
        strays = [project(self.drawing.to_sheet, mark) for mark in self.drawing.strays]
        return Clearance([*strays, self.edge], 2 * self.dot_radius)

    def from_dots(self, places: Points, but: Collection[int]) -> Lengths:
        others = [dot for dot in range(len(self.places)) if dot not in but]
        return beyond_discs(places, self.places[others], self.radii[others])

    def _in_photo(self, shape: shapely.Geometry) -> shapely.Geometry:
        return shapely.transform(shape, lambda points: project(self.to_photo, points)).convex_hull

    def _part_lines(self, dot: int) -> float:
        """Makes this dot's lines straight as far out as they meet each other, and says how far that is."""
        centre = self.places[dot]
        own = [
            (index, 1 - 2 * side)
            for index, ends in enumerate(self.position.edges)
            for side in (0, 1)
            if ends[side] == dot
        ]
        paths = [subdivided(self.lines[index][::way], self.dot_radius / 2) for index, way in own]
        reach = MAX_STEM_RADII * self.dot_radius
        starts = [shapely.LineString(path[: max(2, len(path) // 2)]) for path in paths]
        meetings = [shapely.get_coordinates(a & b) for a, b in combinations(starts, 2)]
        away = distances(np.vstack([centre, *meetings]), centre)
        stem = float(away[away < reach].max())
        if stem < 1e-6 * self.dot_radius:
            return 0.0
        stem += self.dot_radius / 2
        for (index, way), path in zip(own, paths, strict=True):
            beyond = np.flatnonzero(distances(path, centre) > stem)
            if len(beyond):
                self.lines[index] = np.vstack([centre, path[beyond[0] :]])[::way]
        return stem


def _distinct(path: Points) -> Points:
    """Without points that repeat the one before, or the last. Both ends stay exactly as they are."""
    inner = path[1:-1]
    moved = np.hypot(*(inner - path[:-2]).T) > 1e-3
    return np.vstack([path[0], inner[moved & (distances(inner, path[-1]) > 1e-3)], path[-1]])
