"""The ideal geometry of a simulated game, in millimetres."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from sprouts_scan.polyline import Points, Vector, distances, rotation


@dataclass(frozen=True, eq=False)
class Turn:
    """One curve and the dots drawn with it. A legal turn has two ends and one dot on the curve."""

    start: int
    end: int | None
    path: Points
    new_dots: tuple[Vector, ...]


@dataclass(frozen=True, eq=False)
class Board:
    """Starting dots and the turns taken so far, inside a box with one corner at the origin."""

    size_mm: tuple[float, float]
    starting_dots: Points
    turns: tuple[Turn, ...] = ()

    @property
    def dots(self) -> Points:
        return np.vstack([self.starting_dots, *(dot for turn in self.turns for dot in turn.new_dots)])

    def degrees(self) -> list[int]:
        counts = [0] * len(self.starting_dots) + [2 for turn in self.turns for _ in turn.new_dots]
        for turn in self.turns:
            counts[turn.start] += 1
            if turn.end is not None:
                counts[turn.end] += 1
        return counts

    def curves(self) -> list[tuple[int, int, Points]]:
        """The pieces of line between neighbouring dots. Every turn must be legal."""
        pieces = []
        for dot, turn in enumerate(self.turns, len(self.starting_dots)):
            assert turn.end is not None
            cut = int(distances(turn.path, turn.new_dots[0]).argmin())
            pieces += [(turn.start, dot, turn.path[: cut + 1]), (dot, turn.end, turn.path[cut:])]
        return pieces

    def after(self, turn: Turn) -> Board:
        return replace(self, turns=(*self.turns, turn))

    def rewound(self, turn_count: int) -> Board:
        return replace(self, turns=self.turns[:turn_count])

    def moved(self, scale: float, offset_mm: Vector) -> Board:
        """The same game at another size and place on the page."""
        width, height = np.array(self.size_mm) * scale + offset_mm
        return replace(self._mapped(lambda points: points * scale + offset_mm), size_mm=(width, height))

    def turned(self, angle_rad: float) -> Board:
        """The same game, turned about the middle of its box."""
        middle = np.array(self.size_mm) / 2
        return self._mapped(lambda points: (points - middle) @ rotation(angle_rad) + middle)

    def _mapped(self, carry: Callable[[Points], Points]) -> Board:
        turns = (replace(t, path=carry(t.path), new_dots=tuple(map(carry, t.new_dots))) for t in self.turns)
        return Board(self.size_mm, carry(self.starting_dots), tuple(turns))
