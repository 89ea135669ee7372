"""Working backwards from a drawing to an order of moves that makes it."""

from collections.abc import Sequence
from dataclasses import dataclass

from sprouts_scan.rules.groups import Groups
from sprouts_scan.rules.position import MAX_DEGREE, Boundary, Corner, Position
from sprouts_scan.rules.starting_dots import find_starting_dots


@dataclass(frozen=True)
class Birth:
    """One move. `edges` indexes the piece of line from `start` to `new`, then the one from `new` to `end`."""

    start: int
    end: int
    new: int
    edges: tuple[int, int]


def find_move_order(
    dot_count: int, edges: Sequence[tuple[int, int]], *, old_dots: int = 0
) -> list[Birth] | None:
    """One legal order of moves that draws exactly these edges, or None if there is none.

    With `old_dots`, the dots below that number were there before and all others must be born.
    Without, any dots may be the starting dots. Dots that are numbered by birth keep that order.
    """
    touching: list[list[int]] = [[] for _ in range(dot_count)]
    for index, (a, b) in enumerate(edges):
        touching[a].append(index)
        touching[b].append(index)
    if len(edges) % 2 or any(a == b for a, b in edges) or any(len(at) > MAX_DEGREE for at in touching):
        return None
    unborn = set(range(old_dots or dot_count - len(edges) // 2, dot_count))
    births = _take_back(edges, touching, unborn)
    if births is None and not old_dots:
        starting = find_starting_dots(dot_count, edges)
        if starting is not None:
            births = _take_back(edges, touching, set(range(dot_count)) - starting)
    return births


def birth_order(dot_count: int, births: Sequence[Birth]) -> list[int]:
    """The starting dots, then the others as they were born: dot i of `prefix` is entry i here."""
    born = [birth.new for birth in births]
    return sorted(set(range(dot_count)).difference(born)) + born


def prefix(position: Position, births: Sequence[Birth], count: int) -> Position:
    """The position after the first `count` moves of a complete order, with dots renumbered by birth.

    Move k draws edges 2k and 2k + 1, as `play` does.
    """
    if 2 * len(births) != len(position.edges) or not 0 <= count <= len(births):
        raise ValueError("The moves must cover the whole position, and the count must lie within them.")
    order = birth_order(position.dot_count, births)[: position.starting_dots + count]
    number = {dot: index for index, dot in enumerate(order)}
    edges: list[tuple[int, int]] = []
    kept: dict[int, int] = {}
    for birth in births[:count]:
        for index, (a, b) in zip(
            birth.edges, ((birth.start, birth.new), (birth.new, birth.end)), strict=True
        ):
            dart = 2 * index + (position.edges[index][0] != a)
            kept[dart], kept[dart ^ 1] = 2 * len(edges), 2 * len(edges) + 1
            edges.append((number[a], number[b]))

    following, region_of_dart, region_of_dot = _read_boundaries(position)
    merged = Groups(len(position.regions))
    for dart in following.keys() - kept.keys():
        merged.join(region_of_dart[dart], region_of_dart[dart ^ 1])

    regions: dict[int, list[Boundary]] = {}
    for bare in sorted(set(range(len(order))).difference(*edges)):
        regions.setdefault(merged.leader(region_of_dot[order[bare]]), []).append((Corner(bare, None),))
    unwalked = set(kept)
    for dart in kept:
        walk = []
        while dart in unwalked:
            unwalked.remove(dart)
            walk.append(Corner(edges[kept[dart] // 2][kept[dart] % 2], kept[dart]))
            dart = following[dart]
            while dart not in kept:
                dart = following[dart ^ 1]
        if walk:
            regions.setdefault(merged.leader(region_of_dart[dart]), []).append(tuple(walk))
    return Position(len(order), tuple(edges), tuple(tuple(regions[key]) for key in sorted(regions)))


def replay(position: Position, births: Sequence[Birth]) -> list[Position]:
    """Every `prefix`, from the bare dots to the whole position."""
    return [prefix(position, births, count) for count in range(len(births) + 1)]


def _take_back(
    edges: Sequence[tuple[int, int]], touching: list[list[int]], unborn: set[int]
) -> list[Birth] | None:
    """Undo moves from the last one. Once it is known which dots were born, no choice can go wrong."""
    if 2 * len(unborn) != len(edges):
        return None
    remaining = [list(indices) for indices in touching]
    waiting = sorted(unborn, reverse=True)
    births = []
    while waiting:
        new = next((dot for dot in waiting if len(remaining[dot]) == 2), None)
        if new is None:
            return None
        waiting.remove(new)
        first, second = remaining[new]
        start, end = sum(edges[first]) - new, sum(edges[second]) - new
        remaining[start].remove(first)
        remaining[end].remove(second)
        births.append(Birth(start, end, new, (first, second)))
    return births[::-1]


def _read_boundaries(position: Position) -> tuple[dict[int, int], dict[int, int], dict[int, int]]:
    """Each dart's successor, each dart's region, and one region at each dot."""
    following, region_of_dart, region_of_dot = {}, {}, {}
    for index, region in enumerate(position.regions):
        for boundary in region:
            region_of_dot.update({dot: index for dot, _ in boundary})
            darts = [dart for _, dart in boundary if dart is not None]
            for step, dart in enumerate(darts):
                following[darts[step - 1]] = dart
                region_of_dart[dart] = index
    return following, region_of_dart, region_of_dot
