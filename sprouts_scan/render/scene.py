"""A picture as plain shapes, which every painter takes. Units are pixels, with y down."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sprouts_scan.polyline import Place, Points
from sprouts_scan.render.palette import INK

# The mean width of a letter in the fonts used, as a share of their size, with room for capitals.
LETTER_WIDTH = 0.58
# From the middle of a capital down to its baseline, as a share of the font's size.
BASELINE = 0.36
# Two scenes side by side still fit a screen or a printed page.
COLUMNS = 2


@dataclass(frozen=True, eq=False, kw_only=True)
class _Painted:
    move: int = 0
    """The number of the move from which a replay shows the shape; 0 is the start."""
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Curve(_Painted):
    path: Points
    colour: str
    width: float


@dataclass(frozen=True, eq=False)
class Disc(_Painted):
    """With a `ring_width`, only its rim is painted."""

    centre: Place
    radius: float
    colour: str
    ring_width: float = 0.0


@dataclass(frozen=True, eq=False)
class Area(_Painted):
    outline: Points
    colour: str
    holes: tuple[Points, ...] = ()


@dataclass(frozen=True, eq=False)
class Text(_Painted):
    """`place` is the middle of the text, or of its left edge."""

    place: Place
    text: str
    size: float
    colour: str = INK
    centred: bool = False

    @property
    def baseline(self) -> float:
        return self.place[1] + BASELINE * self.size


Shape = Curve | Disc | Area | Text


@dataclass(frozen=True)
class Scene:
    """Later shapes lie on top. `panels` are further scenes, each with the place of its top left corner."""

    width: float
    height: float
    shapes: tuple[Shape, ...] = ()
    panels: tuple[tuple[Place, Scene], ...] = ()
    title: str = ""
    description: str = ""

    @property
    def size(self) -> tuple[int, int]:
        return round(self.width), round(self.height)


def side_by_side(panels: Sequence[Scene], title: str, description: str) -> Scene:
    width, height = max(panel.width for panel in panels), math.ceil(max(panel.height for panel in panels))
    placed = tuple(((i % COLUMNS * width, i // COLUMNS * height), panel) for i, panel in enumerate(panels))
    bottom = max(y + panel.height for (_, y), panel in placed)
    return Scene(min(COLUMNS, len(panels)) * width, bottom, (), placed, title, description)


def with_caption(
    scene: Scene, heading: str, key: dict[str, str], sentences: Sequence[str], *, margin: float = 36
) -> Scene:
    """Adds below the scene a heading, a key of names and their colours, and wrapped sentences."""
    size, step = 16.0, 24.0
    x, y = margin, scene.height + (step / 2 if scene.shapes else margin)
    shapes = [*scene.shapes, Text((x, y), heading, 1.3 * size)]
    y += 1.4 * step
    for name, colour in key.items():
        shapes += [
            Curve(np.array([[x, y], [x + step, y]]), colour, 5),
            Text((x + 1.4 * step, y), name, size),
        ]
        x += 2.2 * step + LETTER_WIDTH * size * len(name)
    y += 1.3 * step * bool(key)
    for sentence in sentences:
        for row in textwrap.wrap(sentence, int((scene.width - 2 * margin) / (LETTER_WIDTH * size))):
            shapes.append(Text((margin, y), row, size))
            y += step
    return Scene(scene.width, y + step / 2, tuple(shapes), title=heading, description=" ".join(sentences))
