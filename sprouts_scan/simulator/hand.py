"""Turns ideal geometry into the strokes that hands make of it."""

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
from sprouts_scan.simulator import dot_shapes, writing
from sprouts_scan.simulator.board import Board, Turn
from sprouts_scan.simulator.marks import Ink, Mark, Tool

STEP_MM = 0.25
RINGS = ("ring", "loose_ring")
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


class Hand:
    """Draws one game, a turn at a time, so that earlier ink stays as it was."""

    def __init__(self, rng: Generator, habits: Habits, finished: Board) -> None:
        self.rng, self.habits, self.finished = rng, habits, finished
        self.radii_mm: dict[tuple[float, float], float] = {}
        self.letter_angle = rng.uniform(0, 2 * np.pi)
        self.all_ink = np.vstack([finished.dots, *(turn.path for turn in finished.turns)])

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

    def by_turn(self) -> list[Ink]:
        """All ink on the page before the first move and after each."""
        inks = [self.starting_dots()]
        for count, turn in enumerate(self.finished.turns):
            inks.append(inks[-1] + self.turn(self.finished.rewound(count), turn))
        return inks

    def turn(self, board: Board, turn: Turn) -> Ink:
        """The ink that this turn adds to the board."""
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
        path = self._leave_dot(board, path)
        if turn.end is not None:
            path = self._leave_dot(board, path[::-1])[::-1]
        ink = Ink([Mark(stroke, pressed) for stroke in self._strokes(path)], [path])
        for place in turn.new_dots:
            across = normals(turn.path)[distances(turn.path, place).argmin()]
            along = float(np.arctan2(-across[0], across[1]))
            ink += self._dot(
                place, along, self.habits.dot_styles[player], tool if rng.random() < 0.5 else pressed
            )
            ink += self._letter(len(board.dots), place, tool)
        if self.habits.marks_dead_dots:
            degrees = board.after(turn).degrees()
            for dot in {turn.start, turn.end}:
                if dot is not None and degrees[dot] == 3:
                    ink += self._dead_mark(board.dots[dot], tool)
        return ink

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
        radius = (least + self.habits.dot_size * (most - least)) * np.exp(
            rng.normal(0, 0.1 + (0.25 if style in RINGS else 0.12) * untidy)
        )
        radius = max(min(radius, self._free_radius_mm(place)), 1.2 * tool.width_mm)
        if style in (*RINGS, "tick", "cross"):
            radius = max(radius, 2.2 * tool.width_mm)
        self.radii_mm[tuple(place)] = radius
        centre = place + heading(rng.uniform(0, 7)) * radius * untidy * rng.uniform(0, 0.85) ** 1.5
        strokes = shape(rng, tool.width_mm / radius)
        marks = [Mark(stroke * radius @ rotation(along_rad) + centre, tool) for stroke in strokes]
        return Ink(marks, dots=[(centre, radius)])

    def _dead_mark(self, place: Vector, tool: Tool) -> Ink:
        """A ring round a used-up dot, or a cross through it. The whole mark counts as the dot."""
        radius = min(self.radii_mm[tuple(place)] * 1.4 + 0.8, self._free_radius_mm(place))
        shape = dot_shapes.ring if self.letter_angle < np.pi else dot_shapes.cross
        turned = rotation(self.rng.uniform(0, 7))
        marks = [Mark(stroke * radius @ turned + place, tool) for stroke in shape(self.rng, 0.2)]
        return Ink(marks, dots=[(place, radius)])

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

    def _leave_dot(self, board: Board, path: Points) -> Points:
        """The start of a line: it may hug a neighbour, miss the centre, stop short or overshoot."""
        rng = self.rng
        radius = self.radii_mm[tuple(board.dots[distances(board.dots, path[0]).argmin()])]
        if self._chance(0.6) and (hugging := self._hugging(board, path, radius)) is not None:
            return hugging
        fade = np.exp(-arc_lengths(path) / (3 * radius))[:, None]
        path = path + fade * normals(path)[0] * radius * self.habits.untidiness * rng.uniform(-0.8, 0.8)
        if self._chance(0.12):
            overshoot = path[0] + (path[0] - path[4]) * radius * rng.uniform(0.5, 1.7)
            return resample(np.vstack([overshoot, path]), STEP_MM)
        short_mm = radius * rng.uniform(0, 1.05)
        rings = any(style in RINGS for style in self.habits.dot_styles)
        if rings and rng.random() < 0.7:
            short_mm = radius * rng.uniform(0.85, 1.1)
        if self._chance(0.45 if rings else 0.25):
            short_mm = radius + rng.uniform(0.2, 2.6)
        return path[min(int(short_mm / STEP_MM), len(path) // 6) :]

    def _hugging(self, board: Board, path: Points, radius_mm: float) -> Points | None:
        shared = int((radius_mm + self.rng.uniform(0.5, 4)) / STEP_MM)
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
        return None

    def _strokes(self, path: Points) -> list[Points]:
        """One stroke, or two that overlap or leave a small gap where the pen was lifted."""
        if len(path) < 120 or not self._chance(0.35):
            return [path]
        cut = int(self.rng.integers(40, len(path) - 40))
        second = path[cut + int(self.rng.integers(-14, 6)) :]
        fade = np.exp(-np.arange(len(second)) / 16)[:, None]
        return [path[:cut], second + fade * normals(second)[0] * self.rng.normal(0, 0.35)]
