"""The ideal geometry of a simulated game, in millimetres."""

from dataclasses import dataclass, replace

import numpy as np

from sprouts_scan.polyline import Points, Vector, distances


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

    def after(self, turn: Turn) -> "Board":
        return replace(self, turns=(*self.turns, turn))

    def rewound(self, turn_count: int) -> "Board":
        return replace(self, turns=self.turns[:turn_count])

    def moved(self, scale: float, offset_mm: Vector) -> "Board":
        """The same game at another size and place on the page."""
        turns = tuple(
            replace(
                turn,
                path=turn.path * scale + offset_mm,
                new_dots=tuple(dot * scale + offset_mm for dot in turn.new_dots),
            )
            for turn in self.turns
        )
        width, height = np.array(self.size_mm) * scale + offset_mm
        return Board((width, height), self.starting_dots * scale + offset_mm, turns)
