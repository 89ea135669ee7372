"""A position as it lies in one photo. All places are pixels of the upright photo."""

from __future__ import annotations

import base64
import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sprouts_scan.game.arrays import Corners, Mark, Polyline, Transform
from sprouts_scan.game.codes import Question
from sprouts_scan.game.presenting import Displayed, Reported
from sprouts_scan.polyline import Points, as_place, project
from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.position import Position

if TYPE_CHECKING:
    import networkx

# A backdrop shows a game and a wide margin, at a quarter of the size at which it was read.
BACKDROP_SIDES_PX = range(64, 4096)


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
    path: Polyline = field(repr=False)
    confidence: float = 1.0
    traced: bool = False


@dataclass(frozen=True, eq=False)
class Backdrop:
    """A small, blurred picture of all the ink round a game, as a grey JPEG in base 64. `from_photo` leads to its pixels."""

    from_photo: Transform
    jpeg: str = field(repr=False)

    @cached_property
    def levels(self) -> NDArray[np.uint8]:
        """Raises `ValueError`, `SyntaxError` or `OSError` if the picture is damaged."""
        from PIL.JpegImagePlugin import JpegImageFile

        picture = JpegImageFile(BytesIO(base64.b64decode(self.jpeg)))
        if not all(side in BACKDROP_SIDES_PX for side in picture.size):
            raise ValueError("no backdrop has this size")
        return np.asarray(picture.convert("L"))


@dataclass(frozen=True, eq=False)
class Drawing(Reported, Displayed):
    """Dots in order of birth, and the lines between them.

    `to_sheet` carries photo pixels to a flat view of the sheet. `answers` are the players' answers
    that still hold. `strays` are marks near the game that are no part of it, and `dismissed` those that
    the players ruled out; a mark of one point is a dot. The `backdrop` lets a later photo tell new ink from old.
    If this photo was not accepted, `refused` shows the ink that has been seen since the last one that was.
    That is where ghosts are to be expected.
    """

    _schema_name = "Position"

    dots: tuple[Dot, ...]
    lines: tuple[Line, ...]
    photo_size: tuple[int, int]
    to_sheet: Transform = field(default_factory=lambda: np.eye(3))
    sheet_corners: Corners | None = None
    answers: tuple[Answer, ...] = ()
    strays: tuple[Mark, ...] = ()
    dismissed: tuple[Mark, ...] = ()
    backdrop: Backdrop | None = None
    refused: Backdrop | None = None

    def __repr__(self) -> str:
        return f"<Drawing dots={len(self.dots)} lines={len(self.lines)}>"

    @cached_property
    def places(self) -> Points:
        return np.array([(dot.x, dot.y) for dot in self.dots], float).reshape(-1, 2)

    @property
    def curves(self) -> list[tuple[int, int, Points]]:
        return [(line.start, line.end, line.path) for line in self.lines]

    @cached_property
    def position(self) -> Position:
        """The planar map. Dot i and edge i are `dots[i]` and `lines[i]`."""
        attributes = tuple({"label": dot.label, "x": dot.x, "y": dot.y} for dot in self.dots)
        return replace(embed(self.places, self.curves), dot_attributes=attributes)

    @property
    def degrees(self) -> dict[str, int]:
        return {dot.label: self.position.degree(index) for index, dot in enumerate(self.dots)}

    @property
    def open_pairs(self) -> list[tuple[str, str]]:
        return [(self.dots[a].label, self.dots[b].label) for a, b in self.position.open_pairs()]

    @cached_property
    def vouched_bare_dots(self) -> frozenset[int]:
        """The dots without lines that the players said are there."""
        said = [(one.x, one.y) for one in self.answers if one.question is Question.DOT and one.yes]
        return frozenset(
            index
            for index, dot in enumerate(self.dots)
            if any(math.dist(place, (dot.x, dot.y)) < 2 * dot.radius_px for place in said)
            and not self.position.degree(index)
        )

    def graph(self) -> networkx.MultiGraph:
        """The nodes are the dots' labels, and an edge's key is its index in `lines`.

        The graph has no directions, so an edge's `path` always leads from the older dot to the younger.
        """
        import networkx

        graph = networkx.MultiGraph()
        for dot, place, degree in zip(self.dots, self.places, self.position.degrees, strict=True):
            (x, y), (sheet_x, sheet_y) = as_place(place), as_place(project(self.to_sheet, place))
            graph.add_node(
                dot.label, label=dot.label, x=x, y=y, sheet_x=sheet_x, sheet_y=sheet_y, degree=degree
            )
        for index, line in enumerate(self.lines):
            path = line.path if line.start <= line.end else line.path[::-1]
            graph.add_edge(self.dots[line.start].label, self.dots[line.end].label, key=index, path=path)
        return graph

    def stages(self) -> tuple[Drawing, ...]:
        """An accepted drawing before its first move and after each."""
        starting_dots = self.position.starting_dots
        return tuple(
            replace(self, dots=self.dots[: starting_dots + count], lines=self.lines[: 2 * count])
            for count in range(self.position.moves_played + 1)
        )
