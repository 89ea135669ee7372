"""Random legal play: curves routed through the free paper, as a careful player would draw them."""

import cv2
import numpy as np
import shapely
from numpy.random import Generator
from numpy.typing import NDArray
from skimage.graph import route_through_array

from sprouts_scan.polyline import Points, Vector, distances, heading, length, resample, smooth, unit
from sprouts_scan.simulator.board import Board, Turn

PATH_STEP_MM = 0.5
# A dot takes more room than a line does.
DOT_ROOM_MM = 2.0
# Shorter curves leave no room for a dot that stands clear of both ends.
MIN_CURVE_MM = 22.0
TRIES_PER_TURN = 25


def starting_board(rng: Generator, dot_count: int, size_mm: tuple[float, float] = (170, 200)) -> Board:
    """Dots scattered about the middle of the box, well apart."""
    size = np.array(size_mm)
    reach = min(0.4, 0.2 + 0.02 * dot_count)
    dots = [size * (0.5 + rng.uniform(-reach, reach, 2))]
    while len(dots) < dot_count:
        offers = size * (0.5 + rng.uniform(-reach, reach, (8, 2)))
        dots.append(max(offers, key=lambda offer: distances(np.array(dots), offer).min()))
    return Board(size_mm, np.array(dots))


def play_out(rng: Generator, board: Board, *, clearance_mm: float = 4.0) -> Board:
    """Take turns until none fits. The game is then over, or too tight to go on at this clearance."""
    while turn := random_turn(rng, board, clearance_mm=clearance_mm):
        board = board.after(turn)
    return board


def random_turn(
    rng: Generator, board: Board, *, clearance_mm: float = 4.0, pair: tuple[int, int] | None = None
) -> Turn | None:
    """A curve that crosses nothing, between `pair` or between any two dots with degree to spare."""
    room = _room(board)
    _, regions = cv2.connectedComponents((room >= clearance_mm).astype(np.uint8))
    degrees, dots = board.degrees(), board.dots
    live = set(pair) if pair else {dot for dot, degree in enumerate(degrees) if degree < 3}
    exits = {dot: _exits(dots[dot], regions, clearance_mm) for dot in live}
    options = [
        (a, b, region)
        for a in sorted(live)
        for b in sorted(live)
        if ((a, b) == pair if pair else a != b or degrees[a] < 2)
        for region in sorted(exits[a].keys() & exits[b].keys())
    ]
    for _ in range(TRIES_PER_TURN if options else 0):
        a, b, region = options[rng.integers(len(options))]
        first = _pick_exit(rng, exits[a][region], dots[a], dots[b], room)
        last = _pick_exit(rng, exits[b][region], dots[b], dots[a], room)
        route = _route(rng, room, regions == region, first, last, loop=a == b, clearance_mm=clearance_mm)
        if route is None:
            continue
        path = _tidy(rng, np.vstack([dots[a], route, dots[b]]), room, clearance_mm)
        if path is not None:
            return Turn(a, b, path, (_dot_place(rng, path, room),))
    return None


def _room(board: Board) -> NDArray:
    """Distance to the nearest ink or to the edge of the box, on a 1 mm grid."""
    free = np.zeros((int(board.size_mm[1]), int(board.size_mm[0])), np.uint8)
    free[1:-1, 1:-1] = 1
    cv2.polylines(free, [np.rint(turn.path).astype(np.int32) for turn in board.turns], False, 0)
    for x, y in board.dots:
        cv2.circle(free, (round(x), round(y)), round(DOT_ROOM_MM), 0, -1)
    return cv2.distanceTransform(free, cv2.DIST_L2, 5)


def _at(grid: NDArray, points: Points) -> NDArray:
    columns, rows = np.rint(points).astype(int).T
    return grid[rows.clip(0, grid.shape[0] - 1), columns.clip(0, grid.shape[1] - 1)]


def _exit_mm(clearance_mm: float) -> float:
    return DOT_ROOM_MM + clearance_mm + 1.5


def _exits(dot: Vector, regions: NDArray, clearance_mm: float) -> dict[int, Points]:
    """The places from which a curve can set out from this dot, by region."""
    ring = dot + _exit_mm(clearance_mm) * np.array([heading(a) for a in np.arange(0, 2 * np.pi, 0.17)])
    labels = _at(regions, ring)
    return {int(label): ring[labels == label] for label in np.unique(labels) if label}


def _pick_exit(rng: Generator, exits: Points, dot: Vector, goal: Vector, room: NDArray) -> Vector:
    facing = (exits - dot) @ unit(goal - dot)
    return exits[np.argmax(0.4 * facing + 0.7 * _at(room, exits) + rng.gumbel(0, 1, len(exits)))]


def _route(
    rng: Generator,
    room: NDArray,
    region: NDArray,
    first: Vector,
    last: Vector,
    *,
    loop: bool,
    clearance_mm: float,
) -> Points | None:
    """A cheapest way through the region, sometimes by a random detour; a loop always makes one."""
    cost = np.where(region, 1 + (rng.uniform(8, 22) / np.maximum(room, 1)) ** 2, -1.0)
    if not loop and rng.random() < 0.55:
        return _cheapest(cost, first, last)
    spots = np.argwhere(region)[:, ::-1].astype(float)
    spots = spots[rng.integers(len(spots), size=30)]
    detour_mm = rng.uniform(15, 70)
    via = spots[np.argmin(np.abs(distances(spots, first) - detour_mm) - np.minimum(_at(room, spots), 15))]
    out = _cheapest(cost, first, via)
    if out is None:
        return None
    clear = np.ones(room.shape, np.uint8)
    behind = np.rint(out[distances(out, via) > 2 * clearance_mm + 2]).astype(int)
    clear[behind[:, 1], behind[:, 0]] = 0
    away = cv2.distanceTransform(clear, cv2.DIST_L2, 3)
    cost = np.where(region & (away >= 0.8 * clearance_mm), cost + (25 / np.maximum(away, 1)) ** 2, -1.0)
    back = _cheapest(cost, via, last)
    return None if back is None else np.vstack([out, back])


def _cheapest(cost: NDArray, first: Vector, last: Vector) -> Points | None:
    ends = [(round(y), round(x)) for x, y in (first, last)]
    try:
        cells, _ = route_through_array(cost, *ends)
    except ValueError:
        return None
    return np.array(cells, float)[:, ::-1]


def _tidy(rng: Generator, route: Points, room: NDArray, clearance_mm: float) -> Points | None:
    """The smoothest version of the route that still keeps clear of the ink and of itself."""
    route = resample(route, PATH_STEP_MM)
    for sigma_mm in rng.uniform(0.5, 1.5) * np.array([14, 8, 5, 3]):
        path = resample(smooth(route, sigma_mm / PATH_STEP_MM), PATH_STEP_MM)
        from_ends = np.minimum(distances(path, path[0]), distances(path, path[-1]))
        needed = np.minimum(0.8 * clearance_mm, 0.55 * (from_ends - DOT_ROOM_MM - 1))
        if length(path) >= MIN_CURVE_MM and (_at(room, path) >= needed).all() and _open(path, clearance_mm):
            return path
    return None


def _open(path: Points, clearance_mm: float) -> bool:
    """Whether distant parts of the curve stay apart, so that it encloses room and not a sliver."""
    points = resample(path, 2.0)
    apart = np.linalg.norm(points[:, None] - points[None], axis=2)
    steps = np.abs(np.subtract.outer(np.arange(len(points)), np.arange(len(points))))
    if np.allclose(path[0], path[-1]):
        steps = np.minimum(steps, len(points) - 1 - steps)
        if shapely.Polygon(points).buffer(-clearance_mm - 2).is_empty:
            return False
    return bool(
        shapely.LineString(path[1:]).is_simple and (apart >= np.minimum(0.6 * steps, clearance_mm)).all()
    )


def _dot_place(rng: Generator, path: Points, room: NDArray) -> Vector:
    middle = path[int(0.3 * len(path)) : int(0.7 * len(path))]
    offers = middle[rng.integers(len(middle), size=4)]
    return offers[np.argmax(np.minimum(_at(room, offers), 14))]
