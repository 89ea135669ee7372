"""A position as it lies in one photo. All places are pixels of the upright photo."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np

from sprouts_scan.polyline import Homography, Points
from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.position import Position


class Question(StrEnum):
    """What can be unclear about one spot of a photo."""

    DOT = "dot"
    """Is this a dot?"""
    LINE = "line"
    """Is this a line of the game?"""
    JOIN = "join"
    """Does this line carry on, or reach the dot?"""
    TOUCH = "touch"
    """Do these lines touch?"""


@dataclass(frozen=True)
class Answer:
    """The players' word on one spot. It settles that spot, whatever the photo seems to show."""

    question: Question
    x: float
    y: float
    yes: bool


@dataclass(frozen=True)
class Dot:
    label: str
    x: float
    y: float
    radius_px: float
    confidence: float = 1.0


@dataclass(frozen=True, eq=False)
class Line:
    """The piece of line between two neighbouring dots, from centre to centre.

    `start` and `end` index the drawing's dots. `traced` marks a line that the players drew on the
    screen to overrule a reading: later photos need not show it exactly there.
    """

    start: int
    end: int
    path: Points
    confidence: float = 1.0
    traced: bool = False


@dataclass(frozen=True, eq=False)
class Drawing:
    """Dots in order of birth, and the lines between them.

    `to_sheet` carries photo pixels to a flat view of the sheet. `answers` are the players' answers
    that still hold. `strays` are marks near the game that are no part of it, and `dismissed` those that
    the players ruled out; a mark of one point is a dot. `stray_contrasts`, if known, has the share of light
    that each stray mark takes.
    """

    dots: tuple[Dot, ...]
    lines: tuple[Line, ...]
    photo_size: tuple[int, int]
    to_sheet: Homography = field(default_factory=lambda: np.eye(3))
    sheet_corners: Points | None = None
    answers: tuple[Answer, ...] = ()
    strays: tuple[Points, ...] = ()
    dismissed: tuple[Points, ...] = ()
    stray_contrasts: tuple[float, ...] = ()

    @cached_property
    def places(self) -> Points:
        return np.array([(dot.x, dot.y) for dot in self.dots], float).reshape(-1, 2)

    @property
    def curves(self) -> list[tuple[int, int, Points]]:
        return [(line.start, line.end, line.path) for line in self.lines]

    @cached_property
    def position(self) -> Position:
        """The planar map. Dot i and edge i are `dots[i]` and `lines[i]`."""
        return embed(self.places, self.curves)

    @property
    def degrees(self) -> dict[str, int]:
        return {dot.label: self.position.degree(index) for index, dot in enumerate(self.dots)}

    @property
    def open_pairs(self) -> list[tuple[str, str]]:
        return [(self.dots[a].label, self.dots[b].label) for a, b in self.position.open_pairs()]

    def to_json(self) -> dict[str, Any]:
        degrees = self.degrees
        return {
            "starting_dots": self.position.starting_dots,
            "moves_played": self.position.moves_played,
            "dots": [
                {
                    "label": dot.label,
                    "x": round(dot.x, 1),
                    "y": round(dot.y, 1),
                    "degree": degrees[dot.label],
                    "confidence": round(dot.confidence, 3),
                }
                for dot in self.dots
            ],
            "edges": [[self.dots[line.start].label, self.dots[line.end].label] for line in self.lines],
            "edge_confidences": [round(line.confidence, 3) for line in self.lines],
            "open_pairs": [list(pair) for pair in self.open_pairs],
        }
