"""From dots and curves in the plane (x right, y down) to a position."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sprouts_scan.rules.groups import Groups
from sprouts_scan.rules.position import Boundary, Corner, Position

OUTER_REGION = 0
"""Index of the unbounded region in a position made by `embed`."""

Polyline = NDArray[np.float64]
Curve = tuple[int, int, ArrayLike]
"""Two dots, and the (x, y) points that lead from the first one's centre to the second one's."""

_SAME_POINT = 1e-3
"""In the caller's unit of length: above float32 rounding of pixel places, far below any pen's width."""


def embed(dots_xy: ArrayLike, curves: Sequence[Curve]) -> Position:
    """The map that these curves draw. Edge i is curve i.

    `regions[OUTER_REGION]` is the unbounded region, and every other region lists its outside edge
    first. Curves that cross give a well-formed position whose regions mean little.
    """
    centres = np.asarray(dots_xy, dtype=float).reshape(-1, 2)
    if not curves:
        return Position.start(len(centres))
    edges = tuple((int(a), int(b)) for a, b, _ in curves)
    lines = _polylines(centres, curves)
    walks = _trace_boundaries(len(centres), edges, lines)

    points = np.concatenate(lines)
    firsts = np.cumsum([0] + [len(line) for line in lines[:-1]])
    swept = _swept_areas(points, firsts)
    areas = [sum(swept[dart] for _, dart in walk if dart is not None) for walk in walks]

    # Of a piece's boundaries, the one round its outside is the only one with no positive area.
    piece_of = _pieces(len(centres), edges)
    outside_of: dict[int, int] = {}
    by_area = sorted(range(len(walks)), key=areas.__getitem__)
    for index in by_area:
        outside_of.setdefault(piece_of[walks[index][0].dot], index)
    rooms = [index for index in by_area if index not in outside_of.values()]

    outer: list[Boundary] = []
    inner = {room: [walks[room]] for room in sorted(rooms)}
    for piece, outside in sorted(outside_of.items()):
        # Nesting only in something larger keeps crossed pieces from holding each other.
        hosts = [
            room for room in rooms if piece_of[walks[room][0].dot] != piece and areas[room] > -areas[outside]
        ]
        crossings = _ray_crossings(centres[piece], points, firsts) if hosts else []
        for room in hosts:
            if sum(crossings[dart // 2] for _, dart in walks[room] if dart is not None) % 2:
                inner[room].append(walks[outside])
                break
        else:
            outer.append(walks[outside])
    return Position(len(centres), edges, (tuple(outer), *map(tuple, inner.values())))


def region_outlines(position: Position, dots_xy: ArrayLike, curves: Sequence[Curve]) -> list[list[Polyline]]:
    """`position.regions` as closed polylines of shape (n, 2); a bare dot is a single point."""
    centres = np.asarray(dots_xy, dtype=float).reshape(-1, 2)
    lines = _polylines(centres, curves)

    def points_after(corner: Corner) -> Polyline:
        return centres[[corner.dot]] if corner.dart is None else _along(lines, corner.dart)

    return [
        [np.concatenate([points_after(corner) for corner in boundary]) for boundary in region]
        for region in position.regions
    ]


def _polylines(centres: Polyline, curves: Sequence[Curve]) -> list[Polyline]:
    """The curves with both centres added, so that every boundary closes exactly."""
    return [
        np.concatenate((centres[a, None], np.asarray(path, dtype=float).reshape(-1, 2), centres[b, None]))
        for a, b, path in curves
    ]


def _along(lines: list[Polyline], dart: int) -> Polyline:
    return lines[dart // 2][::-1] if dart % 2 else lines[dart // 2]


def _trace_boundaries(
    dot_count: int, edges: Sequence[tuple[int, int]], lines: list[Polyline]
) -> list[Boundary]:
    origins = [dot for edge in edges for dot in edge]
    leaving: list[list[int]] = [[] for _ in range(dot_count)]
    for dart, dot in enumerate(origins):
        leaving[dot].append(dart)
    following = {}
    for darts in leaving:
        clockwise = _clockwise(darts, lines) if len(darts) > 2 else darts
        for index, dart in enumerate(clockwise):
            following[clockwise[index - 1] ^ 1] = dart

    walks: list[Boundary] = [(Corner(dot, None),) for dot in range(dot_count) if not leaving[dot]]
    for dart in range(len(origins)):
        walk = []
        while dart in following:
            walk.append(Corner(origins[dart], dart))
            dart = following.pop(dart)
        if walk:
            walks.append(tuple(walk))
    return walks


def _clockwise(darts: list[int], lines: list[Polyline]) -> list[int]:
    headings = {dart: _heading(_along(lines, dart)) for dart in darts}
    if len(set(headings.values())) == len(darts):
        return sorted(darts, key=headings.__getitem__)
    # Lines that share their first points are told apart by the way they turn where they part.
    return sorted(darts, key=lambda dart: (headings[dart], _turns(_along(lines, dart))))


def _heading(line: Polyline) -> float:
    x0, y0 = line[0].tolist()
    for point in line[1:]:
        x, y = point.tolist()
        if math.hypot(x - x0, y - y0) > _SAME_POINT:
            return math.atan2(y - y0, x - x0)
    return 0.0


def _turns(line: Polyline) -> list[float]:
    steps = np.diff(line[:, 0] + 1j * line[:, 1])
    steps = steps[np.abs(steps) > _SAME_POINT]
    return [float(turn) for turn in np.angle(steps[1:] * steps[:-1].conj())]


def _swept_areas(points: Polyline, firsts: NDArray[np.int_]) -> list[float]:
    """Per dart, its share of the area on its left. Summed round a boundary, the area enclosed."""
    terms = (points[1:, 0] * points[:-1, 1] - points[:-1, 0] * points[1:, 1]) / 2
    return [share for area in _sum_per_curve(terms, firsts) for share in (area, -area)]


def _ray_crossings(origin_xy: Polyline, points: Polyline, firsts: NDArray[np.int_]) -> list[float]:
    """Per curve, how often it crosses the ray that runs right from a point."""
    x, y = points[:, 0] - origin_xy[0], points[:, 1] - origin_xy[1]
    below = y > 0
    at = np.flatnonzero(below[1:] != below[:-1])
    crossed = np.zeros(len(points) - 1)
    crossed[at] = (x[at] * y[at + 1] > x[at + 1] * y[at]) == below[at + 1]
    return _sum_per_curve(crossed, firsts)


def _sum_per_curve(per_step: NDArray[np.float64], firsts: NDArray[np.int_]) -> list[float]:
    per_step[firsts[1:] - 1] = 0  # The jump from one curve's end to the next one's start is no line.
    return np.add.reduceat(per_step, firsts).tolist()


def _pieces(dot_count: int, edges: Sequence[tuple[int, int]]) -> list[int]:
    """Per dot, a dot that stands for its connected piece."""
    groups = Groups(dot_count)
    for a, b in edges:
        groups.join(a, b)
    return [groups.leader(dot) for dot in range(dot_count)]
