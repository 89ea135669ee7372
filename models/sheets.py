"""Draws the simulated sheets that training tiles are cut from."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, Vector, distances, length
from sprouts_scan.simulator import clutter, marks, scribbling, writing
from sprouts_scan.simulator.board import Board
from sprouts_scan.simulator.close_calls import KINDS
from sprouts_scan.simulator.hand import Habits, Hand
from sprouts_scan.simulator.hasty import curled, hasty_board, hasty_turn
from sprouts_scan.simulator.marks import Curve, Ink, Mark, Tool
from sprouts_scan.simulator.page import A4_MM
from sprouts_scan.simulator.play import play_out, starting_board

DOT_STYLES = {
    "filled": 0.15, "scribble": 0.19, "ring": 0.13, "loose_ring": 0.12, "oval": 0.07, "hatched": 0.05,
    "tick": 0.09, "slight": 0.08, "solid": 0.05, "heavy_ring": 0.02, "numbered": 0.03, "cross": 0.02,
}  # fmt: skip

# Shares of the wrong moves that are rubbed out and not scribbled out, and of the words that may lie across the game.
RUBBED_OUT = 0.45
WORDS_ACROSS = 0.3

Strokes = list[NDArray[np.float32]]


def pick(rng: Generator, shares: dict[str, float]) -> str:
    return str(rng.choice(list(shares), p=list(shares.values())))


def random_board(rng: Generator) -> Board:
    kind = rng.random()
    if kind < 0.18:
        return starting_board(rng, int(rng.integers(10, 20)), (130, 150))
    if kind < 0.75:
        side_mm, room_mm = rng.uniform(55, 145), rng.uniform(5, 11)
        return hasty_board(rng, 2 + int(side_mm / room_mm / 3.5), side_mm, room_mm=room_mm, crossings=0.12)
    board = starting_board(rng, int(rng.integers(2, 6)), (130, 150))
    return play_out(rng, board, clearance_mm=rng.uniform(2.2, 4.5)).moved(rng.uniform(0.55, 1), np.zeros(2))


def random_sheet(rng: Generator, board: Board, other: Board, strokes: Strokes) -> Ink:
    """The first board freshly drawn among clutter, at times over the ghost of the other."""
    scale = rng.uniform(0.85, 1.35)
    offset = (np.array(A4_MM) - np.array(board.size_mm) * scale) * rng.uniform(0.1, 0.9, 2)
    habits = random_habits(rng, strokes)
    played = len(board.turns) if rng.random() < 0.65 else int(rng.integers(len(board.turns) + 1))
    ink = _game(rng, habits, board.moved(scale, offset).rewound(played))
    if rng.random() < 0.3:
        ink = _with_light_touch(rng, ink, habits.tools[0])
    if rng.random() < 0.3:
        ink += clutter.retraced(rng, ink)
    if rng.random() < 0.3:
        ghost = Hand(rng, replace(habits, letters=False), other.moved(scale, offset).rewound(4)).by_turn()[-1]
        ink = ghost.erased(rng) + ink
    return ink + _clutter(rng, ink, habits.tools[int(rng.integers(2))])


def _tool(rng: Generator, strokes: Strokes | None = None) -> Tool:
    kind = rng.random()
    if kind < 0.14:
        tool = replace(marks.pencil(rng), width_mm=rng.uniform(0.2, 0.35), pressure=rng.uniform(0.28, 0.6))
    elif kind < 0.52:
        tool = marks.pencil(rng, faintest=0.35)
    elif kind < 0.88:
        tool = replace(marks.pen(rng), width_mm=rng.uniform(0.18, 0.7))
    else:
        tool = marks.marker(rng)
    if strokes and tool.width_mm < 0.7 and rng.random() < 0.33:
        return replace(tool, stroke=strokes[rng.integers(len(strokes))], grain=tool.grain / 3)
    return tool


def random_habits(rng: Generator, strokes: Strokes) -> Habits:
    tool, style = _tool(rng, strokes), pick(rng, DOT_STYLES)
    return Habits(
        (tool, tool if rng.random() < 0.35 else _tool(rng, strokes)),
        (style, style if rng.random() < 0.6 else pick(rng, DOT_STYLES)),
        dot_size=rng.random(),
        untidiness=rng.random() ** 0.6,
        letters=rng.random() < 0.3,
        marks_dead_dots=rng.random() < 0.07,
        starting_tool=_tool(rng, strokes) if rng.random() < 0.2 else None,
        filling_tool=marks.marker(rng) if style in ("ring", "solid") and rng.random() < 0.12 else None,
    )


def _game(rng: Generator, habits: Habits, board: Board) -> Ink:
    """With close calls and erasing far more often than in play, since they are what is hard."""
    hand = Hand(rng, habits, board)
    ink, calls = hand.starting_dots(), rng.choice([0, 0.3, 0.7])
    for count, turn in enumerate(board.turns):
        call = str(rng.choice(KINDS, p=[0.4, 0.25, 0.35])) if rng.random() < calls else ""
        share = rng.uniform(0.2, 0.8)
        if rng.random() < 0.1 and distances(board.dots, turn.path[int(share * len(turn.path))]).min() > 9:
            turn = replace(turn, path=curled(turn.path, share, rng.choice([-1, 1]) * rng.uniform(1.8, 5.5)))
        ink += hand.turn(board.rewound(count), turn, call, ink)
    for _ in range(rng.choice([0, 1, 2], p=[0.5, 0.25, 0.25])):
        earlier = board.rewound(int(rng.integers(len(board.turns) // 2 + 1)))
        wrong = hasty_turn(rng, earlier, 6.0, may_cross=True)
        if (
            wrong
            and sum(distances(wrong.path, centre).min() < radius + 3 for centre, radius in ink.dots) <= 2
        ):
            move = hand.turn(earlier, wrong)
            if rng.random() < RUBBED_OUT:
                ink = move.erased(rng) + ink
            else:
                tool = habits.tools[rng.integers(2)]
                ink += scribbling.scribbled_out(rng, move, tool, partly=rng.random() < 0.25)
    for centre, radius in ink.dots if rng.random() < 0.1 else ():
        if rng.random() < 0.3:
            ink += scribbling.crossed_out(rng, centre, radius, habits.tools[rng.integers(2)])
    return ink


def _with_light_touch(rng: Generator, game: Ink, tool: Tool) -> Ink:
    """The game with some strokes drawn lightly, and a few straight lines from dot to dot added."""

    def lightly(mark: Mark) -> Mark:
        if np.ptp(mark.path, axis=0).max() < 10:
            return replace(mark, tool=replace(mark.tool, pressure=mark.tool.pressure * rng.uniform(0.6, 1)))
        tint = marks.pencil(rng).tint if rng.random() < 0.7 else mark.tool.tint
        return Mark(
            mark.path, Tool(tint, rng.uniform(0.16, 0.4), rng.uniform(0.24, 0.6), rng.uniform(0, 0.25))
        )

    centres = np.array([centre for centre, _ in game.dots])
    for first, last in centres[rng.integers(len(centres), size=(3, 2))]:
        along, chord = np.linspace(0, 1, 200)[:, None], last - first
        path = first + along * chord + along * (1 - along) * rng.normal(0, 0.1) * chord[::-1] * [1, -1]
        passed = sum(distances(path, centre).min() < radius + 2.5 for centre, radius in game.dots)
        if length(path) > 20 and passed <= 2:
            game += Ink([Mark(path[rng.integers(10) : -rng.integers(1, 10)], tool)], [Curve(path, 0.3)])
    share = rng.choice([0.3, 0.5, 1.0])
    return replace(game, marks=[lightly(mark) if rng.random() < share else mark for mark in game.marks])


def _clutter(rng: Generator, game: Ink, tool: Tool) -> Ink:
    centres = np.array([centre for centre, _ in game.dots])
    drawn: Points = np.vstack([centres, *(line.path[::8] for line in game.lines)])

    def spot(spread_mm: float) -> Vector:
        return np.clip(
            drawn[rng.integers(len(drawn))] + rng.normal(0, spread_mm, 2), 25, np.array(A4_MM) - 25
        )

    ink = Ink()
    for _ in range(rng.integers(0, 12)):
        ink += clutter.speck(rng, spot(12), tool) if rng.random() < 0.8 else clutter.stain(rng, spot(12))
    for _ in range(rng.choice([0, 0, 3, 8])):
        words, avoided = (
            clutter.words(rng, spot(30), _tool(rng)),
            centres if rng.random() < WORDS_ACROSS else drawn,
        )
        if all(distances(avoided, mark.path[len(mark.path) // 2]).min() > 5 for mark in words.marks):
            ink += words if rng.random() < 0.85 else words.erased(rng)
    for _ in range(rng.choice([0, 0, 0, 4])):
        # The letter of a dot, which a later line runs over.
        if distances(centres, place := spot(1.5)).min() > 6:
            letter = str(rng.choice([*"ABCDEFGH12345"]))
            ink += writing.write(rng, letter, place, rng.uniform(2.8, 5), rng.uniform(0, 7), tool)
    for _ in range(rng.choice([0, 0, 0, 3])):
        if distances(drawn, place := spot(12)).min() > 7:
            ink += scribbling.blotted_out(rng, place, tool)
    for _ in range(rng.choice([0, 1, 2, 3])):
        if (kind := rng.random()) < 0.35:
            extra = clutter.doodle(rng, spot(10), rng.uniform(12, 25), tool)
        else:
            extra = (clutter.close_lines if kind < 0.65 else clutter.zigzag)(rng, spot(20), tool)
        points = np.vstack([line.path for line in extra.lines])
        on_page = (points > 20).all() and (points < np.array(A4_MM) - 3).all()
        if on_page and all(distances(points, centre).min() > radius + 1.5 for centre, radius in game.dots):
            ink += extra
    return ink
