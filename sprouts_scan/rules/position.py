"""A position: a planar map on the sphere, with its regions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import networkx

MAX_DEGREE = 3
"""Line ends that one dot may hold."""


class Player(StrEnum):
    FIRST = "first"
    SECOND = "second"

    @property
    def other(self) -> Player:
        return Player.SECOND if self is Player.FIRST else Player.FIRST

    @staticmethod
    def of_move(number: int) -> Player:
        """Who makes move `number`, counted from 1."""
        return Player.FIRST if number % 2 else Player.SECOND


class Corner(NamedTuple):
    """The gap between two neighbouring lines at a dot, named by the dart that leaves it.

    A dart is an edge with a direction: `2 * i` runs along `edges[i]` and `2 * i + 1` runs back.
    A bare dot has one corner, whose dart is None.
    """

    dot: int
    dart: int | None


Boundary = tuple[Corner, ...]
"""The corners met on one walk round a connected piece of the drawing, with the region on the left."""

Region = tuple[Boundary, ...]


@dataclass(frozen=True)
class Position:
    """Dots `0 .. dot_count - 1`, the pieces of line between them, and the regions that these bound.

    Maps that no legal game produces are allowed, so that a foul can be described.
    `==` compares the representation; `same_position` compares the maps.
    The rules ignore `dot_attributes`: they are what `graph` puts on the nodes, such as labels and places.
    """

    dot_count: int
    edges: tuple[tuple[int, int], ...]
    regions: tuple[Region, ...]
    dot_attributes: tuple[Mapping[str, object], ...] = field(default=(), compare=False)

    def __repr__(self) -> str:
        return f"<Position dots={self.dot_count} edges={len(self.edges)} regions={len(self.regions)}>"

    @classmethod
    def start(cls, dots: int) -> Position:
        """The sheet before the first move."""
        if dots < 0:
            raise ValueError(f"A game cannot start from {dots} dots.")
        return cls(dots, (), (tuple((Corner(dot, None),) for dot in range(dots)),))

    @cached_property
    def degrees(self) -> tuple[int, ...]:
        counts = [0] * self.dot_count
        for a, b in self.edges:
            counts[a] += 1
            counts[b] += 1
        return tuple(counts)

    def degree(self, dot: int) -> int:
        return self.degrees[dot]

    def lives(self, dot: int) -> int:
        """Line ends that the dot can still take."""
        return max(0, MAX_DEGREE - self.degrees[dot])

    def live_dots(self, region: Region) -> list[int]:
        """The dots of a region that can take another line, sorted."""
        return sorted({dot for boundary in region for dot, _ in boundary if self.degrees[dot] < MAX_DEGREE})

    def open_pairs(self) -> list[tuple[int, int]]:
        """Each pair that a legal curve could join now, once and sorted; a loop is `(a, a)`."""
        pairs = {(dot, dot) for dot in range(self.dot_count) if self.lives(dot) >= 2}
        for region in self.regions:
            pairs.update(combinations(self.live_dots(region), 2))
        return sorted(pairs)

    @property
    def is_over(self) -> bool:
        return all(sum(map(self.lives, self.live_dots(region))) < 2 for region in self.regions)

    @property
    def moves_played(self) -> int:
        return len(self.edges) // 2

    @property
    def starting_dots(self) -> int:
        return self.dot_count - self.moves_played

    @property
    def to_move(self) -> Player:
        return Player.of_move(self.moves_played + 1)

    def winner(self, *, misere: bool = False) -> Player | None:
        """Who has won, or None while a move is left."""
        if not self.is_over:
            return None
        return self.to_move if misere else self.to_move.other

    def graph(self) -> networkx.MultiGraph:
        """The dots and edges without the embedding. An edge's key is its index in `edges`."""
        import networkx

        graph = networkx.MultiGraph()
        graph.add_nodes_from(range(self.dot_count))
        graph.add_nodes_from(enumerate(self.dot_attributes))
        for index, (a, b) in enumerate(self.edges):
            graph.add_edge(a, b, key=index)
        return graph


def same_position(a: Position, b: Position) -> bool:
    """Whether two maps with the same dot numbers agree, whatever the order and direction of their edges.

    A mirror image is a different map. Which region is the outer one does not matter.
    """
    return a.dot_count == b.dot_count and region_walks(a) == region_walks(b)


def least_rotation[Item: int](cycle: Sequence[Item]) -> tuple[Item, ...]:
    """The one spelling of a cyclic sequence that does not depend on where it starts."""
    items = tuple(cycle)
    least = min(items)
    return min(items[index:] + items[:index] for index, item in enumerate(items) if item == least)


def region_walks(position: Position) -> list[list[tuple[int, ...]]]:
    """The dots round each region, spelt in one way only."""
    # A bare dot and the inside of a one-edge loop both visit one dot, so the bare dot is marked.
    return sorted(
        sorted(least_rotation([~dot if dart is None else dot for dot, dart in walk]) for walk in region)
        for region in position.regions
    )
