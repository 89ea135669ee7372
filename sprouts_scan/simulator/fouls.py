"""Illegal turns, each breaking one named rule."""

from dataclasses import replace

import numpy as np
import shapely
from numpy.random import Generator

from sprouts_scan.polyline import Points, distances, length, normals, resample, smooth
from sprouts_scan.simulator.board import Board, Turn
from sprouts_scan.simulator.play import PATH_STEP_MM, random_turn

FOULS = (
    "crossing",
    "degree_exceeded",
    "through_dot",
    "missing_dot",
    "extra_dot",
    "dot_on_old_line",
    "loose_end",
)
# A foul stays this far from other dots, so that it has one reading only.
PLAIN_MM = 11.0
TRIES = 30


def foul_turn(rng: Generator, board: Board, code: str) -> Turn | None:
    """A turn that commits this foul, or None if the position offers no clear one."""
    for _ in range(TRIES):
        if turn := _attempt(rng, board, code):
            return turn
    return None


def _attempt(rng: Generator, board: Board, code: str) -> Turn | None:
    if code == "crossing":
        return _crossing(rng, board)
    if code == "degree_exceeded":
        return _fourth_line(rng, board)
    turn = random_turn(rng, board)
    if turn is None:
        return None
    path = turn.path
    if code == "missing_dot":
        return replace(turn, new_dots=())
    if code == "extra_dot":
        dots = (path[len(path) // 3], path[2 * len(path) // 3])
        return replace(turn, new_dots=dots) if length(path) > 3 * PLAIN_MM else None
    if code == "loose_end":
        kept = path[: int(0.65 * len(path))]
        clear = distances(_ink(board), kept[-1]).min() > 1.5 * PLAIN_MM
        return Turn(turn.start, None, kept, (kept[len(kept) // 2],)) if clear else None
    if code == "dot_on_old_line":
        ink = _ink(board)
        spot = ink[rng.integers(len(ink))]
        clear = distances(np.vstack([board.dots, path]), spot).min() > PLAIN_MM
        return replace(turn, new_dots=(spot,)) if clear else None
    return _through_dot(rng, board, turn)


def _ink(board: Board) -> Points:
    return np.vstack([board.dots, *(turn.path for turn in board.turns)])


def _fourth_line(rng: Generator, board: Board) -> Turn | None:
    a, b = (int(dot) for dot in rng.integers(len(board.dots), size=2))
    degrees = board.degrees()
    overfull = degrees[a] >= 2 if a == b else degrees[a] == 3 and degrees[b] < 3
    return random_turn(rng, board, pair=(a, b)) if overfull else None


def _through_dot(rng: Generator, board: Board, first: Turn) -> Turn | None:
    passed, degrees = first.end, board.degrees()
    goals = [dot for dot, degree in enumerate(degrees) if degree < 3 and dot not in (passed, first.start)]
    if passed is None or passed == first.start or not goals:
        return None
    second = random_turn(rng, board.after(first), pair=(passed, int(rng.choice(goals))))
    return second and Turn(first.start, second.end, np.vstack([first.path, second.path[1:]]), first.new_dots)


def _crossing(rng: Generator, board: Board) -> Turn | None:
    live = [dot for dot, degree in enumerate(board.degrees()) if degree < 3]
    if len(live) < 2 or not board.turns:
        return None
    a, b = (int(dot) for dot in rng.choice(live, 2, replace=False))
    old = board.turns[rng.integers(len(board.turns))].path
    at = int(rng.integers(len(old)))
    across = normals(old)[at] * rng.choice([-14, 14])
    corners = np.array([board.dots[a], old[at] - across, old[at] + across, board.dots[b]])
    path = resample(smooth(resample(corners, PATH_STEP_MM), 10), PATH_STEP_MM)
    inner = path[np.minimum(distances(path, path[0]), distances(path, path[-1])) > 7]
    turning = (normals(path)[8:] * normals(path)[:-8]).sum(1)
    if len(inner) < 40 or turning.min() < 0.5 or not shapely.LineString(path).is_simple:
        return None
    gaps = shapely.distance(shapely.points(inner), shapely.MultiLineString([t.path for t in board.turns]))
    close = inner[gaps < 3]
    crosses_once = 0 < len(close) * PATH_STEP_MM < 8 and gaps.min() < 0.3
    if not crosses_once or min(distances(inner, dot).min() for dot in board.dots) < 6.5:
        return None
    dot = inner[gaps.argmax()]
    if gaps.max() < 7 or distances(board.dots, dot).min() < PLAIN_MM:
        return None
    return Turn(a, b, path, (dot,)) if distances(board.dots, close.mean(0)).min() > PLAIN_MM else None
