"""Turns ideal geometry into the strokes that hands make of it."""

from copy import copy
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from sprouts_scan.polyline import (
    Points,
    Vector,
    angle_between_deg,
    arc_lengths,
    distances,
    heading,
    normals,
    resample,
    rotation,
    smooth,
)
from sprouts_scan.simulator import dot_shapes, scribbling, writing
from sprouts_scan.simulator.board import Board, Turn
from sprouts_scan.simulator.close_calls import close_call
from sprouts_scan.simulator.marks import Curve, Ink, Mark, Tool

STEP_MM = 0.25
RINGS = ("ring", "loose_ring", "numbered")
LETTERS = "ABCDEFGHIJKLMNPQRSTUVWXYZ"


@dataclass(frozen=True)
class Habits:
    """How two players draw. `untidiness` runs from 0 (ruler-neat) to 1 (as bad as real sheets get)."""

    tools: tuple[Tool, Tool]
    dot_styles: tuple[str, str]
    dot_size: float = 0.5
    untidiness: float = 0.3
    letters: bool = False
    marks_dead_dots: bool = False
    starting_tool: Tool | None = None
    filling_tool: Tool | None = None


class Hand:
    """Draws one game, a turn at a time, so that earlier ink stays as it was."""

    def __init__(self, rng: Generator, habits: Habits, finished: Board) -> None:
        self.rng, self.habits, self.finished = rng, habits, finished
        self.radii_mm: dict[tuple[float, float], float] = {}
        self.centres: dict[tuple[float, float], Vector] = {}
        self.letter_angle = rng.uniform(0, 2 * np.pi)
        self.all_ink = np.vstack([finished.dots, *(turn.path for turn in finished.turns)])

    def unplanned(self, board: Board, turn: Turn) -> Hand:
        """This hand for a turn that is no part of the finished game. It leaves no room for moves that are yet to come."""
        hand = copy(self)
        hand.finished = board.after(turn)
        return hand

    def starting_dots(self) -> Ink:
        style = self.habits.dot_styles[0]
        style = "filled" if style in ("tick", "slight") else style
        ink = Ink()
        for number, place in enumerate(self.finished.starting_dots):
            ink += self._dot(
                place, self.rng.uniform(0, 7), style, self.habits.starting_tool or self.habits.tools[0]
            )
            ink += self._letter(number, place, self.habits.tools[0])
        return ink

    def by_turn(self, turns: int | None = None) -> list[Ink]:
        """All ink on the page before the first move and after each, or after each of so many."""
        inks = [self.starting_dots()]
        for count, turn in enumerate(self.finished.turns[:turns]):
            inks.append(inks[-1] + self.turn(self.finished.rewound(count), turn))
        return inks

    def turn(self, board: Board, turn: Turn, call: str = "", old: Ink | None = None) -> Ink:
        """The ink that this turn adds to the board. It makes a close `call` with an `old` line, if one is near."""
        rng, player = self.rng, len(board.turns) % 2
        tool = self.habits.tools[player]
        pressed = replace(
            tool,
            pressure=min(
                1.0, tool.pressure * rng.uniform(1 - 1.1 * tool.grain * self.habits.untidiness, 1.1)
            ),
            width_mm=tool.width_mm * rng.uniform(0.75, 1.2),
        )
        path = self._wobbled(resample(turn.path, STEP_MM), turn)
        old_lines = [line.path for line in old.lines] if old else []
        bent = close_call(rng, path, old_lines, turn.new_dots, call, pressed.width_mm) if call else None
        if bent is None:
            path = self._hugging(board, path)
            path = path if turn.end is None else self._hugging(board, path[::-1])[::-1]
        path, overshoots = path if bent is None else bent, []
        for dot in (turn.start, turn.end):
            if dot is not None:
                path, overshoot = self._leave_dot(board.dots[dot], path, steady=bent is not None)
                overshoots += overshoot
            path = path[::-1]
        ink = Ink([Mark(stroke, pressed) for stroke in (*self._strokes(path), *overshoots)])
        for place in turn.new_dots:
            across = normals(turn.path)[distances(turn.path, place).argmin()]
            along = float(np.arctan2(-across[0], across[1]))
            ink += self._dot(
                place, along, self.habits.dot_styles[player], tool if rng.random() < 0.5 else pressed
            )
            ink += self._letter(len(board.dots), place, tool)
        ink.lines.append(Curve(self._as_meant(board, turn, path), pressed.width_mm))
        if self.habits.marks_dead_dots:
            degrees = board.after(turn).degrees()
            for dot in {turn.start, turn.end}:
                if dot is not None and degrees[dot] == 3:
                    ink += self._dead_mark(board.dots[dot], tool)
        return ink

    def _as_meant(self, board: Board, turn: Turn, path: Points) -> Points:
        """The drawn path, led to the middle of each of its dots."""
        first, *last = (
            self.centres[tuple(board.dots[dot])] for dot in (turn.start, turn.end) if dot is not None
        )
        for place in turn.new_dots:
            gaps, centre = distances(path, place), self.centres[tuple(place)]
            if gaps.min() < 1:
                pull = np.exp(-((gaps / self.radii_mm[tuple(place)]) ** 2))[:, None]
                path = path + pull * (centre - path[gaps.argmin()])
        return resample(np.vstack([first, path, *last]), STEP_MM)

    def _chance(self, at_worst: float) -> bool:
        return self.rng.random() < at_worst * self.habits.untidiness

    def _free_radius_mm(self, place: Vector) -> float:
        """How large a dot can be here without reaching another dot or a passing line."""
        gaps = distances(self.finished.dots, place)
        free = 0.42 * gaps[gaps > 1e-6].min(initial=50)
        for turn in self.finished.turns:
            gaps = distances(turn.path, place)
            dips = gaps[1:-1][(gaps[1:-1] <= gaps[:-2]) & (gaps[1:-1] <= gaps[2:]) & (gaps[1:-1] > 0.6)]
            free = min(free, 0.6 * dips.min(initial=50))
        return float(free)

    def _dot(self, place: Vector, along_rad: float, style: str, tool: Tool) -> Ink:
        rng, untidy = self.rng, self.habits.untidiness
        shape, (least, most) = dot_shapes.SHAPES[style]
        radius: float = (least + self.habits.dot_size * (most - least)) * np.exp(
            rng.normal(0, 0.1 + (0.25 if style in RINGS else 0.12) * untidy)
        )
        radius = max(min(radius, self._free_radius_mm(place)), 1.2 * tool.width_mm)
        if style in (*RINGS, "tick", "cross"):
            radius = max(radius, 2.2 * tool.width_mm)
        self.radii_mm[tuple(place)] = radius
        centre = place + heading(rng.uniform(0, 7)) * radius * untidy * rng.uniform(0, 0.95) ** 1.5
        self.centres[tuple(place)] = centre
        strokes = shape(rng, tool.width_mm / radius)
        marks = [Mark(stroke * radius @ rotation(along_rad) + centre, tool) for stroke in strokes]
        if filling := self.habits.filling_tool:
            fill = dot_shapes.solid(rng, filling.width_mm / radius)
            marks += [Mark(stroke * radius + centre, filling) for stroke in fill]
        return Ink(marks, dots=[(centre, radius)])

    def _dead_mark(self, place: Vector, tool: Tool) -> Ink:
        """A ring round a used-up dot, which counts as part of it, or a cross through it."""
        centre, radius = self.centres[tuple(place)], self.radii_mm[tuple(place)]
        if self.letter_angle > np.pi:
            return scribbling.crossed_out(self.rng, centre, radius, tool)
        radius = min(radius * 1.4 + 0.8, self._free_radius_mm(place))
        marks = [Mark(stroke * radius + centre, tool) for stroke in dot_shapes.ring(self.rng, 0.2)]
        return Ink(marks, dots=[(centre, radius)])

    def _letter(self, number: int, place: Vector, tool: Tool) -> Ink:
        if not self.habits.letters:
            return Ink()
        height = self.rng.uniform(2.8, 5.0)
        reach = self.radii_mm[tuple(place)] + height * self.rng.uniform(0.8, 1.4)
        spots = [place + reach * heading(angle) for angle in self.rng.uniform(0, 7, 6)]
        spot = max(spots, key=lambda offer: distances(self.all_ink, offer).min())
        if distances(self.all_ink, spot).min() < 0.6 * height:
            return Ink()
        text = LETTERS[number % len(LETTERS)] if self.letter_angle % 0.1 < 0.07 else str(number % 9 + 1)
        return writing.write(self.rng, text, spot, height, self.letter_angle, tool)

    def _wobbled(self, path: Points, turn: Turn) -> Points:
        """Tremor, and now and then waves or corners, dying away near the dots."""
        rng, along = self.rng, arc_lengths(path)
        tremor = smooth(rng.normal(size=(len(path) + 60, 2)), rng.uniform(4, 12))[30:-30, 0]
        sideways = tremor / max(tremor.std(), 1e-6) * (0.03 + rng.uniform(0, 0.16) * self.habits.untidiness)
        others = [other.path[::4] for other in self.finished.turns if other is not turn]
        if self._chance(0.2) and others:
            room = np.linalg.norm(path[::8, None] - np.vstack(others)[None], axis=2).min(1)
            wave = np.sin(along * rng.uniform(0.4, 1.1) + 2 * np.sin(along / rng.uniform(6, 15)))
            wave = np.arcsin(wave) / 1.5 if rng.random() < 0.5 else wave
            sideways += wave * np.minimum(np.interp(along, along[::8], room) * 0.25, rng.uniform(0.8, 2.5))
        anchors = [path[0], path[-1], *turn.new_dots]
        calm = np.clip(np.min([distances(path, anchor) for anchor in anchors], axis=0) / 6, 0, 1)
        return path + normals(path) * (sideways * calm)[:, None]

    def _leave_dot(self, place: Vector, path: Points, *, steady: bool) -> tuple[Points, list[Points]]:
        """The start of a line, which may miss the centre or stop short, and any stroke by which it overshoots."""
        rng, radius = self.rng, self.radii_mm[tuple(place)]
        if not steady and rng.random() < 0.7:
            fade = np.exp(-arc_lengths(path) / (2 * radius))[:, None]
            path = path + fade * normals(path)[0] * radius * self.habits.untidiness * rng.uniform(-0.8, 0.8)
        if self._chance(0.12):
            return path, [
                np.array([path[0], path[0] + (path[0] - path[4]) * (radius + rng.uniform(-0.5, 2.5))])
            ]
        short_mm = radius * rng.uniform(0, 1.05)
        rings = any(style in RINGS for style in self.habits.dot_styles)
        if rings and rng.random() < 0.6:
            short_mm = radius * rng.uniform(0.85, 1.1)
        if self._chance(0.4 if rings else 0.25):
            short_mm = radius + rng.uniform(0.2, 2.6) * (1 + (rng.random() < 0.2))
        return path[min(int(short_mm / STEP_MM), len(path) // 6) :], []

    def _hugging(self, board: Board, path: Points) -> Points:
        """The path, which may leave its dot as one with a neighbouring line."""
        if not self._chance(0.6):
            return path
        radius_mm = self.radii_mm[tuple(board.dots[distances(board.dots, path[0]).argmin()])]
        shared = int((radius_mm + self.rng.uniform(0.5, 4.5)) / STEP_MM)
        count = 2 * shared + 16
        for old in board.turns:
            line = resample(old.path, STEP_MM)
            at = int(distances(line, path[0]).argmin())
            for branch in (line[at:], line[at::-1]):
                fits = (
                    len(branch) > 2 * count
                    and len(path) > 4 * count
                    and np.allclose(branch[0], path[0], atol=0.3)
                )
                if fits and angle_between_deg(branch[count] - path[0], path[count] - path[0]) < 60:
                    own = np.clip((np.arange(count) - 0.6 * shared) / (count - 0.6 * shared), 0, 1)[:, None]
                    return smooth(
                        np.vstack([branch[:count] * (1 - own) + path[:count] * own, path[count:]]), 3
                    )
        return path

    def _strokes(self, path: Points) -> list[Points]:
        """One stroke, or two that overlap or leave a small gap where the pen was lifted."""
        if len(path) < 120 or not self._chance(0.35):
            return [path]
        cut = int(self.rng.integers(40, len(path) - 40))
        second = path[cut + int(self.rng.integers(-14, 6)) :]
        fade = np.exp(-np.arange(len(second)) / 16)[:, None]
        return [path[:cut], second + fade * normals(second)[0] * self.rng.normal(0, 0.35)]
