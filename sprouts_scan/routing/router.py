"""Finds the roomiest way across the paper."""

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from sprouts_scan.polyline import Points, distances, unit
from sprouts_scan.routing.clearance import Clearance, Lengths, beyond_discs
from sprouts_scan.routing.easing import eased
from sprouts_scan.routing.mesh import Doors, Mesh
from sprouts_scan.routing.paper import Paper
from sprouts_scan.routing.tightness import NEAR_END_RADII, TIGHT_RADII
from sprouts_scan.rules.position import Corner

# Names for the sides of the walls that shape a loop. Darts, which name the sides of lines, are not negative.
STALK_LEFT, STALK_RIGHT, BACKSTOP = -2, -3, -4
# A step where a pencil barely fits costs as much as this many in the open.
TIGHT_COST = 400.0
# Marks that are no part of the game are avoided as if they lay this many dot radii further off.
STRAY_RADII = 1.5
# Inside a dot there is still this share of the distance to its centre, so that easing can push a path out.
INSIDE_DOT_SHARE = 0.2
# Sharp corners of a guide are dropped within this many dot radii.
GUIDE_TOLERANCE_RADII = 0.02


class Way(NamedTuple):
    """A path between two vertices of the mesh, or to a free end: smooth, and as it was first found."""

    smooth: Points
    rough: Points
    first: int
    last: int | None


class Router:
    """Routes curves that begin and end at the dots `ends`.

    A guide is a wall that is not on the paper. It steers later routes round one side of something.
    """

    def __init__(self, paper: Paper, ends: Collection[int]) -> None:
        self.paper, self.ends, self.mesh = paper, list(ends), Mesh(paper)
        self._guides: list[Points] = []
        self._from_walls = paper.from_lines

    def way(self, starts: Doors, goals: Doors) -> Way | None:
        costs, before = self._spread(starts)
        totals = costs[goals.triangles] + self._door_costs(goals)
        if not np.isfinite(totals).any():
            return None
        best = int(totals.argmin())
        return self._way_to(int(goals.triangles[best]), int(goals.vertices[best]), starts, before)

    def costs_from(self, dot: int) -> Lengths:
        """How hard each dot is to reach from this one."""
        costs, _ = self._spread(self.mesh.doors_at(dot))
        doors = map(self.mesh.doors_at, range(len(self.paper.places)))
        return np.array([(costs[goals.triangles] + self._door_costs(goals)).min() for goals in doors])

    def add_guide(self, way: Way, sides: tuple[int, int]) -> None:
        smooth = shapely.LineString(way.smooth).simplify(GUIDE_TOLERANCE_RADII * self.paper.dot_radius)
        path = shapely.get_coordinates(smooth)
        inner = shapely.LineString(np.vstack([_just_after(path), path[1:-1], _just_after(path[::-1])]))
        walls = [*self.paper.shapes, *map(shapely.LineString, self._guides)]
        if not inner.is_simple or inner.intersects(walls).any():
            path = way.rough
        self.mesh.add_wall(path, way.first, way.last, sides)
        self._guides.append(path)
        walled = [*self.paper.lines, self.paper.edge, *self._guides]
        self._from_walls = Clearance(walled, self.paper.dot_radius)

    def open_loop(self, corner: Corner, around: Doors | None = None) -> tuple[int, int] | None:
        """Grows a stalk from the corner for a loop to go round: to one of these doors, or into the open.

        Returns the sides by which the loop leaves and returns. The stalk is then on its right.
        """
        starts = self.mesh.doors_at(corner.dot, corner.dart)
        stalk = self._way_into_open(starts) if around is None else self.way(starts, around)
        if stalk is None:
            return None
        self.add_guide(stalk, (STALK_LEFT, STALK_RIGHT))
        if corner.dart is not None:
            return STALK_LEFT, corner.dart
        centre = self.paper.places[corner.dot]
        back = np.array([centre, centre - unit(stalk.smooth[1] - centre) * self.paper.radii[corner.dot] / 5])
        self.add_guide(Way(back, back, corner.dot, None), (BACKSTOP, BACKSTOP))
        return STALK_LEFT, BACKSTOP

    def _way_into_open(self, starts: Doors) -> Way | None:
        costs, before = self._spread(starts)
        reached = np.flatnonzero(np.isfinite(costs))
        if not len(reached):
            return None
        tips = self.mesh.centres[reached]
        away = distances(tips, self.mesh.points[starts.vertices[0]])
        room = np.clip(np.minimum(self._room(tips), away), 1e-9, 1.2 * self.paper.ample)
        # Twice the room is worth a way sixteen times as hard.
        best = reached[np.argmax(np.log(room) - np.log(costs[reached]) / 4)]
        return self._way_to(int(best), None, starts, before)

    def _room(self, places: Points, also_ends: Collection[int | None] = ()) -> Lengths:
        paper = self.paper
        ends = [dot for dot in range(len(paper.places)) if dot in (*self.ends, *also_ends)]
        centres = np.delete(paper.places, ends, axis=0)
        within = INSIDE_DOT_SHARE * beyond_discs(places, centres, np.zeros(len(centres)))
        room = np.minimum(self._from_walls(places), np.maximum(paper.from_dots(places, ends), within))
        if paper.drawing.strays:
            room = np.minimum(room, paper.from_strays(places) + STRAY_RADII * paper.dot_radius)
        return room

    def _effort(self, places: Points) -> Lengths:
        """The cost of a step at each place. Room must shrink towards an end, so there the angle counts."""
        paper = self.paper
        from_end = beyond_discs(places, paper.places[self.ends], np.zeros(len(self.ends)))
        widening = np.maximum(1, NEAR_END_RADII * paper.dot_radius / np.maximum(from_end, 1e-9))
        room = np.maximum(self._room(places) * widening, 1e-3 * paper.dot_radius)
        return 1 + (paper.ample / room) ** 2 / 2 + TIGHT_COST * (TIGHT_RADII * paper.dot_radius / room) ** 4

    def _door_costs(self, doors: Doors) -> Lengths:
        corners = self.mesh.points[self.mesh.triangles[doors.triangles]]
        centres = corners.mean(1)
        steps = np.hypot(*(centres - self.mesh.points[doors.vertices]).T)
        # A guide has to end on a wall, so being near that wall is no fault.
        return steps * np.where(np.isin(doors.vertices, self.ends), self._effort(centres), 1)

    def _spread(self, starts: Doors) -> tuple[Lengths, NDArray[np.int_]]:
        """The least cost of reaching each triangle, and the triangle before it on that way."""
        here, there, middles = self.mesh.passages()
        centres = self.mesh.centres
        steps = np.hypot(*(centres[here] - middles).T) + np.hypot(*(centres[there] - middles).T)
        origin = len(centres)
        weights = np.concatenate([steps * self._effort(middles), self._door_costs(starts)])
        rows = np.concatenate([here, np.full(len(starts.triangles), origin)]).astype(np.int32)
        columns = np.concatenate([there, starts.triangles]).astype(np.int32)
        graph = csr_array((weights, (rows, columns)), shape=(origin + 1, origin + 1))
        costs, before = dijkstra(graph, indices=origin, return_predecessors=True)
        return costs[:origin], before[:origin]

    def _way_to(self, triangle: int, last: int | None, starts: Doors, before: NDArray[np.int_]) -> Way:
        chain = [triangle]
        while before[chain[0]] < len(before):
            chain.insert(0, int(before[chain[0]]))
        points, corners = self.mesh.points, self.mesh.triangles[chain]
        first = int(starts.vertices[starts.triangles == chain[0]][0])
        middles = [points[np.intersect1d(a, b)].mean(0) for a, b in pairwise(corners)]
        centres = points[corners].mean(1)
        inner = [centres[0], *middles, centres[-1]] if middles else [centres[0]]
        rough = np.vstack([points[first], *inner, *([] if last is None else [points[last]])])
        smooth = eased(rough, lambda places: self._room(places, (first, last)), self.paper.ample)
        return Way(smooth, rough, first, last)


def _just_after(path: Points) -> Points:
    return path[0] + 1e-3 * (path[1] - path[0])
