"""Small simulated scenes whose last move comes close to an old line."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree

from sprouts_scan.polyline import arc_lengths, distances, heading, normals, resample, smooth
from sprouts_scan.simulator.board import Board, Turn
from sprouts_scan.simulator.close_calls import DOT_ROOM_MM, REACH_MM, STEP_MM
from sprouts_scan.simulator.hand import Hand
from sprouts_scan.simulator.hasty import hasty_board
from sprouts_scan.simulator.marks import Ink
from sprouts_scan.simulator.page import A4_MM
from sprouts_scan.simulator.play import play_out, starting_board

from .sheets import Strokes, pick, random_habits

# How the last move is bent towards an old line. With no call it may still hug that line at their dot.
CALLS = {"": 0.12, "apart": 0.3, "overlap": 0.38, "crossing": 0.2}
# Shares of the forks with a third line at the dot, of the games whose last move dips to a point, and of all scenes
# with the ghost of an earlier try.
THIRD_LINE = 0.4
DIPS = 0.4
GHOSTS = 0.15
# Later moves add to the time that drawing takes, and little to the variety.
MAX_TURNS = 5
# In this share of the forks the move keeps beside the old line for so far from their dot, and then turns off sharply:
# across that line, or away from it.
HOOKS = 0.3
HOOK_MM = (3.0, 16.0)


def fork_scene(rng: Generator, strokes: Strokes) -> Ink:
    """A move that sets out beside another: from one of its dots, or from a dot nearby."""
    length_mm = rng.uniform(55, 100)
    corner, far = np.array([80.0, 150.0]), np.array([80 + length_mm, 150.0])
    aside = corner + rng.uniform(30, 60) * heading(rng.uniform(1.2, 5.1))
    source = corner + np.array(
        [rng.uniform(-10, 10), rng.uniform(6, 14) * rng.choice([1, -1], p=[0.85, 0.15])]
    )
    goal = corner + rng.uniform(65, 90) * heading(rng.uniform(0.15, 0.9))
    board = Board(A4_MM, np.array([corner, far, aside, source, goal]))

    def after(board: Board, start: int, end: int, bend: float, dot_at: float) -> Board:
        first, last, along = board.dots[start], board.dots[end], np.linspace(0, 1, 120)[:, None]
        sideways = bend * np.sin(np.pi * along) + rng.normal(0, 0.02) * np.sin(2 * np.pi * along)
        path = first + along * (last - first) + sideways * (last - first)[::-1] * [-1, 1]
        return board.after(Turn(start, end, path, (path[int(dot_at * len(path))],)))

    if rng.random() < THIRD_LINE:
        board = after(board, 0, 2, rng.normal(0, 0.1), 0.7)
    board = after(board, 0, 1, rng.normal(-0.03, 0.07), rng.uniform(0.4, 0.9))
    board = after(
        board, int(rng.choice([0, 3], p=[0.75, 0.25])), 4, rng.normal(0.02, 0.05), rng.uniform(0.6, 0.9)
    )
    if board.turns[-1].start == 0 and rng.random() < HOOKS:
        board = board.rewound(len(board.turns) - 1).after(_hooked(rng, *board.turns[-2:]))
        return Hand(rng, random_habits(rng, strokes), board).by_turn()[-1]
    return _drawn(rng, board, strokes, dips=False)


def _hooked(rng: Generator, old: Turn, turn: Turn) -> Turn:
    line = resample(old.path, STEP_MM)[: int(rng.uniform(*HOOK_MM) / STEP_MM)]
    across, aside_mm = normals(line), rng.uniform(0.9, 2.5) * rng.choice([-1, 1], p=[0.7, 0.3])
    beside = line + across * aside_mm * np.sin(np.linspace(0, rng.uniform(1.5, 2.5), len(line)))[:, None]
    off = line[-1] + across[-1] * rng.uniform(5, 9) + [rng.uniform(-2, 9), 0]
    corners = np.vstack([beside, off, turn.path[len(turn.path) // 2 :]])
    return replace(turn, path=smooth(resample(corners, STEP_MM), rng.uniform(1, 7)))


def played_board(rng: Generator) -> Board:
    """A game for `game_scene`, in the middle of the page. Its lines bend more than those of a fork."""
    while True:
        if rng.random() < 0.5:
            board = hasty_board(rng, 3, rng.uniform(60, 110))
        else:
            board = play_out(rng, starting_board(rng, int(rng.integers(2, 4)), (120, 120)))
        if len(board.turns) > 1:
            return board.moved(1.0, (np.array(A4_MM) - board.size_mm) / 2)


def game_scene(rng: Generator, board: Board, strokes: Strokes) -> Ink:
    played = int(rng.integers(2, min(MAX_TURNS, len(board.turns)) + 1))
    return _drawn(rng, board.rewound(played), strokes, dips=rng.random() < DIPS)


def _drawn(rng: Generator, board: Board, strokes: Strokes, *, dips: bool) -> Ink:
    hand = Hand(rng, random_habits(rng, strokes), board)
    before, last = board.rewound(len(board.turns) - 1), board.turns[-1]
    ink = hand.by_turn(len(before.turns))[-1]
    if rng.random() < GHOSTS:
        ink = hand.turn(before, last, pick(rng, CALLS), ink).erased(rng) + ink
    if dips:
        return ink + hand.turn(before, _dipped(rng, last, ink))
    return ink + hand.turn(before, last, pick(rng, CALLS), ink)


def _dipped(rng: Generator, turn: Turn, old: Ink) -> Turn:
    """The turn with a sharp corner that points at an old line, and touches it about half the time."""
    path, lines = resample(turn.path, STEP_MM), np.vstack([line.path for line in old.lines])
    gaps, nearest = KDTree(lines).query(path)
    ramp_mm, along = rng.uniform(3, 12), arc_lengths(path)
    room = np.min([distances(path, dot) for dot in (path[0], path[-1], *turn.new_dots)], axis=0)
    fits = np.flatnonzero((gaps > 2) & (gaps < REACH_MM) & (room > ramp_mm + DOT_ROOM_MM))
    if not len(fits):
        return turn
    tip = rng.choice(fits)
    short_mm = rng.uniform(-0.2, 0.4) if rng.random() < 0.5 else rng.uniform(0.7, 2.2)
    pull = (1 - np.abs(along - along[tip]) / ramp_mm).clip(0) ** rng.uniform(1, 2.5)
    # A tip that aims further along the old line leans over, and the stroke doubles back there.
    goal = lines[np.clip(nearest[tip] + int(rng.normal(0, ramp_mm / 2) / STEP_MM), 0, len(lines) - 1)]
    goal = goal if distances(path[tip, None], goal)[0] < 2 * REACH_MM else lines[nearest[tip]]
    reach = goal - path[tip] - (lines[nearest[tip]] - path[tip]) * short_mm / gaps[tip]
    return replace(turn, path=path + np.outer(pull, reach))
