"""A picture as plain shapes, so that its SVG and its PNG are alike. Units are SVG pixels, y down."""

import textwrap
from dataclasses import dataclass

import numpy as np

from sprouts_scan.polyline import Place, Points

INK = "#22272e"
GREY = "#5c6570"
PAPER = "#ffffff"

# The mean width of a letter in the fonts used, as a share of their size, with room for capitals.
LETTER_WIDTH = 0.58


@dataclass(frozen=True, eq=False)
class Stroke:
    """`move` is the number of the move from which a shape is there; 0 is the start."""

    path: Points
    colour: str
    width: float
    move: int = 0


@dataclass(frozen=True)
class Disc:
    centre: Place
    radius: float
    colour: str
    move: int = 0
    hollow: bool = False


@dataclass(frozen=True)
class Text:
    """`place` is the middle of the text, or of its left edge."""

    place: Place
    text: str
    size: float
    colour: str = INK
    move: int = 0
    centred: bool = False


Shape = Stroke | Disc | Text
RING_WIDTH = 3.0


@dataclass(frozen=True)
class Figure:
    width: float
    height: float
    shapes: tuple[Shape, ...] = ()


@dataclass(frozen=True)
class Page:
    """Figures, each with the place of its top left corner."""

    title: str
    description: str
    parts: tuple[tuple[Place, Figure], ...]

    @property
    def size(self) -> tuple[int, int]:
        return (
            round(max(x + figure.width for (x, _), figure in self.parts)),
            round(max(y + figure.height for (_, y), figure in self.parts)),
        )


def with_caption(
    figure: Figure, heading: str, key: dict[str, str], sentences: list[str], *, margin: float = 36
) -> Figure:
    """Adds below the figure a heading, a key of names and their colours, and wrapped sentences."""
    size, step = 16.0, 24.0
    x, y = margin, figure.height + (step / 2 if figure.shapes else margin)
    shapes = [*figure.shapes, Text((x, y), heading, 1.3 * size)]
    y += 1.4 * step
    for name, colour in key.items():
        shapes += [
            Stroke(np.array([[x, y], [x + step, y]]), colour, 5),
            Text((x + 1.4 * step, y), name, size),
        ]
        x += 2.2 * step + LETTER_WIDTH * size * len(name)
    y += 1.3 * step * bool(key)
    for sentence in sentences:
        for row in textwrap.wrap(sentence, int((figure.width - 2 * margin) / (LETTER_WIDTH * size))):
            shapes.append(Text((margin, y), row, size))
            y += step
    return Figure(figure.width, y + step / 2, tuple(shapes))
