"""Turns a path through triangles into a smooth curve down the middle of the free paper."""

from collections.abc import Callable

import numpy as np

from sprouts_scan.polyline import Points, arc_lengths, normals, smooth
from sprouts_scan.routing.clearance import Lengths

Room = Callable[[Points], Lengths]
"""How far each place is from the nearest obstacle."""

ROUNDS = 36
RESPACE_EVERY = 4
# Shares of the room at a point: the distance to the next point, the push away from ink, and the most that
# a point moves in one round. They are small enough that the curve can never jump an obstacle.
SPACING_SHARE = 0.4
PUSH_SHARE = 0.25
MAX_MOVE_SHARE = 0.3
# Room shrinks to nothing at a dot. Points lie no closer than this share of the ample distance.
MIN_SPACING_SHARE = 0.004
MAX_POINTS = 1500
# Smoothing shortens the curve. Near ink it must be weak enough for the push to hold it off.
SIGMA_POINTS = 1.1
OPEN_SIGMA_POINTS = 5.0


def eased(path: Points, room_at: Room, ample: float) -> Points:
    """The path, pulled tight like a rubber band and pushed off all that is nearer than `ample`."""
    for number in range(ROUNDS):
        if number % RESPACE_EVERY == 0:
            path = _respaced(path, room_at, ample)
        free = room_at(path)
        room, in_open = np.clip(free, 1e-9, ample), np.clip(free / ample - 1, 0, 1)
        sideways = normals(path) * room[:, None]
        left, right = room_at(np.vstack([path + sideways / 2, path - sideways / 2])).reshape(2, -1)
        push = PUSH_SHARE * (left - right) / room * (1 - (room / ample) ** 2)
        pull = in_open[:, None] * (smooth(path, OPEN_SIGMA_POINTS) - path)
        path = _moved(path, smooth(path + pull + push[:, None] * sideways, SIGMA_POINTS), room)
    for _ in range(2):
        path = _corners_cut(path)
    return path


def _moved(path: Points, goal: Points, room: Lengths) -> Points:
    moves = goal - path
    moves[[0, -1]] = 0
    allowed = MAX_MOVE_SHARE * room / np.maximum(np.hypot(*moves.T), 1e-12)
    return path + moves * np.minimum(allowed, 1)[:, None]


def _respaced(path: Points, room_at: Room, ample: float) -> Points:
    """Points close together where there is little room, and far apart where there is much."""
    along = arc_lengths(path)
    fine = np.interp(np.arange(4 * len(path) - 3) / 4, np.arange(len(path)), along)
    room = room_at(_points_at(path, along, (fine[1:] + fine[:-1]) / 2))
    spacing = np.maximum(SPACING_SHARE * np.minimum(room, 0.7 * ample), MIN_SPACING_SHARE * ample)
    counted = np.concatenate([[0], np.cumsum(np.diff(fine) / spacing)])
    wanted = np.linspace(0, counted[-1], int(np.clip(counted[-1] + 2, 5, MAX_POINTS)))
    return _points_at(path, along, np.interp(wanted, counted, fine))


def _points_at(path: Points, along: Lengths, wanted: Lengths) -> Points:
    return np.column_stack([np.interp(wanted, along, axis) for axis in path.T])


def _corners_cut(path: Points) -> Points:
    """One round of Chaikin's subdivision."""
    quarters = np.stack([0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]], axis=1)
    return np.vstack([path[0], quarters.reshape(-1, 2)[1:-1], path[-1]])
