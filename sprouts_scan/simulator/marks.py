"""What is drawn on a simulated page, in millimetres."""

from dataclasses import dataclass, field, fields, replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, Vector

Colour = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Tool:
    """A pencil or pen. `tint` is the blue, green and red light that full ink lets through.

    With a `stroke` lifted off a real page, it draws by bending that stroke along its path.
    """

    tint: Colour
    width_mm: float
    pressure: float
    grain: float
    stroke: NDArray[np.float32] | None = None


@dataclass(frozen=True, eq=False)
class Mark:
    """One stroke. Rubbing it out leaves a ghost: the share `left` of its ink, smeared by `smear_mm`."""

    path: Points
    tool: Tool
    smear_mm: float = 0.0
    left: float = 1.0


@dataclass(frozen=True, eq=False)
class Curve:
    """A line as its player meant it: from dot to dot, without gaps or overshoots."""

    path: Points
    width_mm: float


@dataclass
class Ink:
    """Strokes, and the truth about them. Dots come with their radius, and scribbles with their half width.

    `unsure` paths may be taken for lines and dots or not.
    """

    marks: list[Mark] = field(default_factory=list)
    lines: list[Curve] = field(default_factory=list)
    dots: list[tuple[Vector, float]] = field(default_factory=list)
    crossed_out: list[Vector] = field(default_factory=list)
    scribbles: list[tuple[Points, float]] = field(default_factory=list)
    writing: list[Points] = field(default_factory=list)
    unsure: list[Points] = field(default_factory=list)

    def __add__(self, other: Ink) -> Ink:
        return Ink(*(getattr(self, part.name) + getattr(other, part.name) for part in fields(self)))

    def erased(self, rng: Generator) -> Ink:
        left, smear_mm = rng.uniform(0.08, 0.33), rng.uniform(0.18, 0.6)
        greyed, grain = rng.random(), rng.uniform(0, 0.5) ** 2

        def rubbed(tool: Tool) -> Tool:
            blue, green, red = (part + greyed * (sum(tool.tint) / 3 - part) for part in tool.tint)
            return replace(tool, tint=(blue, green, red), grain=grain, stroke=None)

        return Ink([Mark(mark.path, rubbed(mark.tool), smear_mm, left) for mark in self.marks])


PEN_TINTS: tuple[Colour, ...] = (
    (0.55, 0.16, 0.10),
    (0.42, 0.10, 0.15),
    (0.30, 0.12, 0.08),
    (0.08, 0.08, 0.08),
    (0.12, 0.12, 0.16),
    (0.18, 0.15, 0.80),
    (0.25, 0.50, 0.10),
)


def pencil(rng: Generator, *, faintest: float = 0.45) -> Tool:
    grey = rng.uniform(0.12, 0.3)
    tint = (grey * rng.uniform(0.85, 1.1), grey, grey * rng.uniform(0.95, 1.1))
    return Tool(tint, rng.uniform(0.3, 0.65), rng.uniform(faintest, 1.0), rng.uniform(0.1, 0.58))


def pen(rng: Generator) -> Tool:
    tint = PEN_TINTS[rng.integers(len(PEN_TINTS))]
    return Tool(tint, rng.uniform(0.3, 0.7), rng.uniform(0.75, 1.0), rng.uniform(0.0, 0.2))


def marker(rng: Generator) -> Tool:
    """Felt tip, chalk or stylus, in any colour."""
    blue, green, red = rng.permutation([rng.uniform(0, 0.25), *rng.uniform(0, 1, 2) ** 2])
    return Tool((blue, green, red), rng.uniform(0.4, 1.3), rng.uniform(0.8, 1.0), rng.uniform(0, 0.5) ** 2)
