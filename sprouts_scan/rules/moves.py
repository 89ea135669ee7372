"""Moves: listing them, playing them, and naming the one between two positions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

from sprouts_scan.rules.position import Boundary, Corner, Position, Region, same_position

__all__ = [
    "Move",
    "Place",
    "corner_pairs",
    "find_move",
    "legal_moves",
    "locate",
    "play",
    "same_position",
    "sides",
]


@dataclass(frozen=True)
class Move:
    """A curve from one corner to another of the same region.

    When both lie on one boundary, the curve cuts the region in two. `enclosed` then holds the dots
    of the other boundaries that end up on the curve's left, which is the side of the walk from `end`
    round to `start`. One dot is enough to name a boundary. The remaining boundaries go to the right.
    """

    start: Corner
    end: Corner
    enclosed: frozenset[int] = frozenset()


class Place(NamedTuple):
    """Where a corner is: `position.regions[region][boundary][step]`."""

    region: int
    boundary: int
    step: int


def locate(position: Position, corner: Corner) -> Place:
    for region_index, region in enumerate(position.regions):
        for boundary_index, boundary in enumerate(region):
            if corner in boundary:
                return Place(region_index, boundary_index, boundary.index(corner))
    raise ValueError(f"This position has no corner {corner}.")


def corner_pairs(position: Position, a: int, b: int) -> Iterator[tuple[Corner, Corner]]:
    """Every way for a legal curve to leave dot `a` and arrive at dot `b`."""
    if min(position.lives(a), position.lives(b)) < (2 if a == b else 1):
        return
    for region in position.regions:
        corners = [corner for boundary in region for corner in boundary]
        yield from product([c for c in corners if c.dot == a], [c for c in corners if c.dot == b])


def legal_moves(position: Position) -> Iterator[Move]:
    """Every legal move, once. Lazy, since a cut past k other boundaries can be made in 2**k ways."""
    for a, b in position.open_pairs():
        for start, end in corner_pairs(position, a, b):
            here, there = locate(position, start), locate(position, end)
            if here.boundary != there.boundary:
                yield Move(start, end)
                continue
            others = _without(position.regions[here.region], here.boundary)
            # The two sides of a loop on a bare dot are alike, so one boundary may stay put.
            movable = others[:-1] if start.dart is None else others
            for count in range(len(movable) + 1):
                for chosen in combinations(movable, count):
                    yield Move(start, end, _dots_of(chosen))


def play(position: Position, move: Move) -> Position:
    """The position after a move. Its new dot is `dot_count`, its edges `(start, new)` and `(new, end)`."""
    a, b, new = move.start.dot, move.end.dot, position.dot_count
    here, there = locate(position, move.start), locate(position, move.end)
    if min(position.lives(a), position.lives(b)) < (2 if a == b else 1):
        raise ValueError(f"Joining dots {a} and {b} would put a fourth line on a dot.")
    if here.region != there.region:
        raise ValueError(f"A line lies between those corners of dots {a} and {b}.")

    dart = 2 * len(position.edges)
    outward = (Corner(a, dart), Corner(new, dart + 2))
    back = (Corner(b, dart + 3), Corner(new, dart + 1))
    region = position.regions[here.region]
    others = _without(region, here.boundary, there.boundary)
    replacement: tuple[Region, ...]
    if here.boundary != there.boundary:
        joined = _walk(region[here.boundary], here.step) + outward
        joined += _walk(region[there.boundary], there.step) + back
        replacement = ((joined, *others),)
    else:
        left_arc, right_arc = _split_arcs(region[here.boundary], here.step, there.step)
        left, right = _share_out(others, move.enclosed)
        replacement = ((right_arc + back, *right), (left_arc + outward, *left))
    regions = position.regions[: here.region] + replacement + position.regions[here.region + 1 :]
    return Position(new + 1, (*position.edges, (a, new), (new, b)), regions)


def sides(position: Position, move: Move) -> tuple[frozenset[int], frozenset[int]] | None:
    """The dots left and right of a move that cuts its region in two, without its ends; else None.

    A dot on the cut boundary can be on both sides.
    """
    here, there = locate(position, move.start), locate(position, move.end)
    if here.boundary != there.boundary:
        return None
    region = position.regions[here.region]
    left_arc, right_arc = _split_arcs(region[here.boundary], here.step, there.step)
    left, right = _share_out(_without(region, here.boundary), move.enclosed)
    ends = {move.start.dot, move.end.dot}
    return _dots_of([left_arc, *left]) - ends, _dots_of([right_arc, *right]) - ends


def find_move(before: Position, after: Position) -> Move | None:
    """The legal move that leads from one position to the other, which numbers its dots alike."""
    new = before.dot_count
    ends = [a if b == new else b for a, b in after.edges if new in (a, b)]
    if after.dot_count != new + 1 or len(ends) != 2 or new in ends:
        return None
    sides = [
        _dots_of(boundary for boundary in region if all(dot != new for dot, _ in boundary))
        for region in after.regions
        if any(dot == new for boundary in region for dot, _ in boundary)
    ]
    for start, end in corner_pairs(before, *ends):
        for enclosed in sorted(sides, key=len) if len(sides) == 2 else [frozenset[int]()]:
            move = Move(start, end, enclosed)
            if same_position(play(before, move), after):
                return move
    return None


def _split_arcs(boundary: Boundary, start_step: int, end_step: int) -> tuple[Boundary, Boundary]:
    """The corners of a boundary that fall to the left and to the right of a curve between two of them."""
    walk = _walk(boundary, start_step)
    cut = (end_step - start_step) % len(boundary)
    return walk[cut:], walk[:cut]


def _share_out(others: list[Boundary], enclosed: frozenset[int]) -> tuple[list[Boundary], list[Boundary]]:
    left = [other for other in others if any(dot in enclosed for dot, _ in other)]
    return left, [other for other in others if other not in left]


def _walk(boundary: Boundary, step: int) -> Boundary:
    """The boundary from one corner on. A bare dot's corner is used up by its first line."""
    return () if boundary[0].dart is None else boundary[step:] + boundary[:step]


def _without(region: Region, *indices: int) -> list[Boundary]:
    return [boundary for index, boundary in enumerate(region) if index not in indices]


def _dots_of(boundaries: Iterable[Boundary]) -> frozenset[int]:
    return frozenset(dot for boundary in boundaries for dot, _ in boundary)
