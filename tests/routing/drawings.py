"""Drawings made straight from geometry, with no photo."""

import numpy as np
import shapely

from sprouts_scan.game.drawing import Dot, Drawing, Line
from sprouts_scan.polyline import local_scale, project
from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.labels import label_of
from sprouts_scan.simulator.camera import frame
from sprouts_scan.simulator.play import random_turn, starting_board

DOT_RADIUS_MM = 1.5


def drawing_from(places, curves=(), *, radius=6.0, size=(1000, 1000), **extras):
    """Each curve is two dots and the places that it passes on the way."""
    dots = tuple(Dot(label_of(index), x, y, radius) for index, (x, y) in enumerate(places))
    lines = tuple(Line(a, b, np.array([places[a], *via, places[b]], float)) for a, b, via in curves)
    return Drawing(dots, lines, size, **extras)


def photographed(rng, board, radius_mm=DOT_RADIUS_MM):
    """The board as a tilted camera would see it, on a sheet of the board's own size."""
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * np.array(board.size_mm)
    view = frame(
        rng, corners, (1536, 2048), tilt_deg=rng.uniform(0, 30), fill=rng.uniform(0.7, 0.98)
    ).homography
    dots = tuple(
        Dot(label_of(index), *project(view, place), radius_mm * local_scale(view, place))
        for index, place in enumerate(board.dots)
    )
    lines = tuple(Line(a, b, project(view, path)) for a, b, path in board.curves())
    return Drawing(
        dots, lines, (1536, 2048), np.diag([4, 4, 1]) @ np.linalg.inv(view), project(view, corners)
    )


def random_drawing(seed):
    """A game stopped at a random move. Every other one has gaps far narrower than its dots."""
    rng = np.random.default_rng(seed)
    tight, dots = seed % 2, int(rng.integers(1, 6))
    board = starting_board(rng, dots, (100, 120) if tight else (170, 200))
    for _ in range(rng.integers(dots - 1, 3 * dots)):
        turn = random_turn(rng, board, clearance_mm=1.5 if tight else 4.0)
        # With so little clearance, the simulator's curve can stray across a line beside its dot.
        if (
            turn
            and shapely.MultiLineString([path[1:-1] for _, _, path in board.after(turn).curves()]).is_simple
        ):
            board = board.after(turn)
    return photographed(rng, board, rng.uniform(2.5, 5) if tight else DOT_RADIUS_MM)


def position_with(drawing, path, a, b):
    """The position once this curve is drawn, by geometry alone."""
    middle, new = len(path) // 2, len(drawing.dots)
    halves = [(a, new, path[: middle + 1]), (new, b, path[middle:])]
    return embed(np.vstack([drawing.places, path[middle]]), drawing.curves + halves)
