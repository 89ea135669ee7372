"""Draws the sheets that training tiles are cut from."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from sprouts_scan.polyline import Points, Vector, distances, length
from sprouts_scan.simulator import clutter, marks
from sprouts_scan.simulator.board import Board
from sprouts_scan.simulator.hand import Habits, Hand
from sprouts_scan.simulator.hasty import hasty_board
from sprouts_scan.simulator.marks import Ink, Mark, Tool
from sprouts_scan.simulator.page import A4_MM, Page
from sprouts_scan.simulator.play import play_out, starting_board

from .mixes import TABLES, TRICKY, Mix


def random_board(rng: Generator, mix: Mix) -> Board:
    if mix.bare:
        return starting_board(rng, int(rng.integers(12, 22)), (130, 150))
    if mix.hasty:
        side_mm, room_mm = rng.uniform(65, 145), rng.uniform(5.5, 11)
        return hasty_board(rng, 2 + int(side_mm / room_mm / 3.5), side_mm, room_mm=room_mm, crossings=0.08)
    board = starting_board(rng, int(rng.integers(2, 6)), (130, 150))
    return play_out(rng, board, clearance_mm=rng.uniform(2.2, 4.5))


def random_sheet(rng: Generator, board: Board, other: Board, mix: Mix) -> tuple[Page, Ink]:
    """The first board freshly drawn among clutter, often over the ghost of the other."""
    scale = rng.uniform(0.8 if mix.hasty or mix.bare else 0.45, 1.4)
    offset = (np.array(A4_MM) - np.array(board.size_mm) * scale) * rng.uniform(0.1, 0.9, 2)
    habits = _habits(rng, mix)
    played = len(board.turns) if rng.random() < mix.finished else int(rng.integers(len(board.turns) + 1))
    if mix is TRICKY and rng.random() < 0.25:
        played = min(played, int(rng.integers(3)))
    ink = _game(rng, habits, board.moved(scale, offset).rewound(played))
    if mix.light_touch or (mix.hasty and rng.random() < 0.25):
        ink = _with_light_touch(rng, ink, habits.tools[0])
    if mix.hasty and rng.random() < 0.5:
        ink += clutter.retraced(rng, ink)
    if rng.random() < mix.ghosts:
        ink = (
            _game(rng, replace(habits, letters=False), other.moved(scale, offset).rewound(4)).erased(rng)
            + ink
        )
    if mix.cluttered == 1 or rng.random() < mix.cluttered:
        ink += _clutter(rng, ink, habits.tools[int(rng.integers(2))])
    page = Page(
        _draw(rng, mix.rulings),
        _draw(rng, TABLES),
        ruling_strength=rng.uniform(0.15, 0.75),
        punched=rng.random() < 0.4,
        folded=rng.random() < 0.25,
    )
    return page, ink


def _draw(rng: Generator, shares: dict[str, float]) -> str:
    return str(rng.choice(list(shares), p=list(shares.values())))


def _tool(rng: Generator) -> Tool:
    kind = rng.random()
    if kind < 0.12:
        return replace(marks.pencil(rng), width_mm=rng.uniform(0.2, 0.35), pressure=rng.uniform(0.25, 0.5))
    return (
        marks.pencil(rng, faintest=0.35)
        if kind < 0.55
        else marks.pen(rng)
        if kind < 0.85
        else marks.marker(rng)
    )


def _habits(rng: Generator, mix: Mix) -> Habits:
    tool, style = _tool(rng), _draw(rng, mix.dot_styles)
    return Habits(
        (tool, tool if rng.random() < 0.35 else _tool(rng)),
        (style, style if rng.random() < 0.6 else _draw(rng, mix.dot_styles)),
        dot_size=rng.random(),
        untidiness=rng.random() ** (0.25 if mix.light_touch else 0.6),
        letters=rng.random() < mix.lettered,
        marks_dead_dots=rng.random() < 0.07,
        starting_tool=_tool(rng) if rng.random() < 0.2 else None,
    )


def _game(rng: Generator, habits: Habits, board: Board) -> Ink:
    hand = Hand(rng, habits, board)
    ink = hand.starting_dots()
    for count, turn in enumerate(board.turns):
        ink += hand.turn(board.rewound(count), turn)
    return ink


def _with_light_touch(rng: Generator, game: Ink, tool: Tool) -> Ink:
    """The game with some strokes drawn lightly, and a few straight lines from dot to dot added."""

    def lightly(mark: Mark) -> Mark:
        if np.ptp(mark.path, axis=0).max() < 10:
            return replace(mark, tool=replace(mark.tool, pressure=mark.tool.pressure * rng.uniform(0.6, 1)))
        tint = marks.pencil(rng).tint if rng.random() < 0.7 else mark.tool.tint
        return Mark(
            mark.path, Tool(tint, rng.uniform(0.16, 0.4), rng.uniform(0.22, 0.6), rng.uniform(0, 0.25))
        )

    centres = np.array([centre for centre, _ in game.dots])
    for first, last in centres[rng.integers(len(centres), size=(3, 2))]:
        along = np.linspace(rng.uniform(0, 0.08), 1 - rng.uniform(0, 0.08), 200)[:, None]
        path = (
            first
            + along * (last - first)
            + along * (1 - along) * rng.normal(0, 0.1) * (last - first)[::-1] * [1, -1]
        )
        passed = sum(distances(path, centre).min() < radius + 2.5 for centre, radius in game.dots)
        if length(path) > 20 and passed <= 2:
            game += Ink([Mark(path, tool)], [path])
    share = rng.choice([0.3, 0.5, 1.0])
    return replace(game, marks=[lightly(mark) if rng.random() < share else mark for mark in game.marks])


def _clutter(rng: Generator, game: Ink, tool: Tool) -> Ink:
    centres = np.array([centre for centre, _ in game.dots])
    drawn: Points = np.vstack([centres, *(line[::8] for line in game.lines)])

    def spot(spread_mm: float) -> Vector:
        return np.clip(
            drawn[rng.integers(len(drawn))] + rng.normal(0, spread_mm, 2), 25, np.array(A4_MM) - 25
        )

    ink = Ink()
    for _ in range(rng.integers(0, 14)):
        ink += clutter.speck(rng, spot(12), tool) if rng.random() < 0.8 else clutter.stain(rng, spot(12))
    for _ in range(rng.choice([0, 0, 3, 8])):
        words = clutter.words(rng, spot(30), _tool(rng))
        if all(distances(drawn, mark.path[len(mark.path) // 2]).min() > 5 for mark in words.marks):
            ink += words if rng.random() < 0.85 else words.erased(rng)
    for _ in range(rng.choice([0, 1, 2, 4])):
        extra = (
            clutter.doodle(rng, spot(10), rng.uniform(12, 25), tool)
            if rng.random() < 0.7
            else clutter.close_lines(rng, spot(20), tool)
        )
        points = np.vstack(extra.lines)
        on_page = (points > 20).all() and (points < np.array(A4_MM) - 3).all()
        if on_page and all(distances(points, centre).min() > radius + 1.5 for centre, radius in game.dots):
            ink += extra
    return ink
