"""The free paper cut into triangles. Unlike a grid of pixels, this keeps every gap open, however narrow."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import Delaunay

from sprouts_scan.polyline import Points, length
from sprouts_scan.routing.clearance import subdivided
from sprouts_scan.routing.paper import Paper

Indices = NDArray[np.int_]

NO_SIDE = -1
# Triangles in the open, and pieces of wall, are about these shares of the ample distance long.
OPEN_STEP_SHARE = 0.6
WALL_STEP_SHARE = 0.4
# Each round halves the pieces of wall that triangles still cut across. Only walls that cross never finish.
MAX_ROUNDS = 14


class Doors(NamedTuple):
    """Ways for a path to begin or end: at `vertices[i]`, through `triangles[i]`."""

    triangles: Indices
    vertices: Indices


class Mesh:
    """Vertex i is dot i. No triangle lies across a wall.

    Each wall has a name for either side. A line's left side is named by the dart that runs along it.
    """

    def __init__(self, paper: Paper) -> None:
        self._dot_count, self._step = len(paper.places), WALL_STEP_SHARE * paper.ample
        self.points = np.vstack([paper.places, paper.edge[:1], _open_points(paper)])
        self._pieces: Indices = np.empty((0, 2), int)
        self._sides: Indices = np.empty((0, 2), int)
        self.add_wall(paper.edge, self._dot_count, self._dot_count, (NO_SIDE, NO_SIDE))
        for index, (line, (a, b)) in enumerate(zip(paper.lines, paper.position.edges, strict=True)):
            self.add_wall(line, a, b, (2 * index, 2 * index + 1))

    def add_wall(self, path: Points, first: int, last: int | None, sides: tuple[int, int]) -> None:
        """A wall from one vertex to another, or to a free end. `sides` names its left and its right."""
        fresh = subdivided(path, min(self._step, length(path) / 2))[1 : None if last is None else -1]
        chain = [first, *range(len(self.points), len(self.points) + len(fresh))]
        chain += [] if last is None else [last]
        self.points = np.vstack([self.points, fresh])
        self._pieces = np.vstack([self._pieces, np.column_stack([chain[:-1], chain[1:]])])
        self._sides = np.vstack([self._sides, np.tile(sides, (len(chain) - 1, 1))])
        self.__dict__.pop("_triangulation", None)

    @property
    def triangles(self) -> Indices:
        return self._triangulation.simplices

    @property
    def centres(self) -> Points:
        triangles = self.triangles
        return self.points[triangles].mean(1)

    def passages(self) -> tuple[Indices, Indices, Points]:
        """Each pair of triangles that share an open side, both ways round, and the middle of that side."""
        rims, neighbours = _rims(self.triangles), self._triangulation.neighbors.ravel()
        walled = np.isin(self._keys(np.sort(rims)), self._keys(np.sort(self._pieces)))
        is_open = np.flatnonzero(~walled & (neighbours >= 0))
        return is_open // 3, neighbours[is_open], self.points[rims[is_open]].mean(1)

    def doors_at(self, dot: int, side: int | None = None) -> Doors:
        """All round a dot, or only in the corner that has this side of a wall leading away from it."""
        fan = np.flatnonzero((self.triangles == dot).any(1))
        if side is not None:
            piece, end = np.nonzero(self._pieces == dot)
            walls = _bearings(self.points[self._pieces[piece, 1 - end]] - self.points[dot])
            ways = _bearings(self.centres[fan] - self.points[dot])
            next_wall = ((walls - ways[:, None]) % (2 * np.pi)).argmin(1)
            fan = fan[self._sides[piece, end][next_wall] == side]
        return Doors(fan, np.full(len(fan), dot))

    def doors_along(self, sides: Collection[int]) -> Doors:
        """Anywhere on these sides of walls, except at a dot."""
        # SciPy lists corners by growing bearing, which leaves a triangle to the right of its own rim.
        rims = _rims(self.triangles)[:, ::-1]
        wanted = np.isin(self._sides, list(sides))
        pieces = np.vstack([self._pieces[wanted[:, 0]], self._pieces[wanted[:, 1], ::-1]])
        found = np.flatnonzero(np.isin(self._keys(rims), self._keys(pieces)))
        triangles, first = np.unique(found // 3, return_index=True)
        return Doors(triangles, rims[found[first]].max(1))

    def _keys(self, pairs: Indices) -> Indices:
        return pairs[:, 0].astype(np.int64) * len(self.points) + pairs[:, 1]

    @cached_property
    def _triangulation(self) -> Delaunay:
        for _ in range(MAX_ROUNDS):
            triangulation = Delaunay(self.points)
            missing = ~np.isin(self._keys(self._pieces), self._keys(_rims(triangulation.simplices)))
            if not missing.any():
                break
            self._halve(missing)
        return triangulation

    def _halve(self, chosen: NDArray[np.bool_]) -> None:
        pieces = self._pieces[chosen]
        older, newer = self.points[pieces.min(1)], self.points[pieces.max(1)]
        lengths = np.maximum(np.hypot(*(newer - older).T), 1e-9)
        # Cutting at powers of two from the older end gives both arms of a sharp wedge the same points.
        # Cut at their middles, they would spoil each other for ever.
        shares = 2 ** np.round(np.log2(lengths / 2)) / lengths
        cuts = np.arange(len(pieces)) + len(self.points)
        self.points = np.vstack([self.points, older + shares[:, None] * (newer - older)])
        self._pieces[chosen, 1] = cuts
        self._pieces = np.vstack([self._pieces, np.column_stack([cuts, pieces[:, 1]])])
        self._sides = np.vstack([self._sides, self._sides[chosen]])


def _rims(triangles: Indices) -> Indices:
    """Three rows per triangle: the side opposite each of its corners."""
    return triangles[:, [1, 2, 2, 0, 0, 1]].reshape(-1, 2)


def _bearings(vectors: Points) -> NDArray[np.float64]:
    return np.arctan2(vectors[:, 1], vectors[:, 0])


def _open_points(paper: Paper) -> Points:
    """A lattice over the bare paper and a little beyond, so that a path can cross it in any direction."""
    step = OPEN_STEP_SHARE * paper.ample
    low, high = paper.edge.min(0) - 2 * step, paper.edge.max(0) + 3 * step
    x, y = np.meshgrid(np.arange(low[0], high[0], step), np.arange(low[1], high[1], step * 3**0.5 / 2))
    x[::2] += step / 2
    points = np.column_stack([x.ravel(), y.ravel()])
    return points[np.minimum(paper.from_lines(points), paper.from_dots(points, ())) > step]
