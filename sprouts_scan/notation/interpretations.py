"""The moves that one written move can stand for."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from sprouts_scan.notation.written import WrittenMove
from sprouts_scan.rules.moves import Move, corner_pairs, locate, sides
from sprouts_scan.rules.position import Corner, Position, least_rotation


@dataclass(frozen=True)
class Interpretation:
    move: Move
    code: str
    """Tells it from every other interpretation, in the `sides` comment."""
    region: int
    size: int
    """Live dots on the side that holds the list."""


def interpretations_of(position: Position, written: WrittenMove) -> list[Interpretation]:
    """Every interpretation that the standard allows, given that the dots it names exist."""
    a, b = written.start - 1, written.end - 1
    listed = frozenset(dot - 1 for dot in written.listed) - {a, b}
    found = [
        interpretation
        for pair in corner_pairs(position, a, b)
        for interpretation in _between(position, *pair, listed)
    ]

    def others(interpretation: Interpretation) -> set[int]:
        return set(position.live_dots(position.regions[interpretation.region])) - {a, b}

    if written.reaches is not None:
        found = [
            interpretation
            for interpretation in found
            if written.reaches - 1 in others(interpretation) | {a, b}
        ]
    elif not listed:
        found = [interpretation for interpretation in found if not others(interpretation)] or found
    if written.exclaimed:
        return found  # The mark overrules some default, and which one is not confirmed.
    return [
        interpretation
        for interpretation in found
        if all(
            interpretation.size <= rival.size
            for rival in found
            if listed or rival.region == interpretation.region
        )
    ]


def in_narrowest_region(position: Position, interpretations: list[Interpretation]) -> list[Interpretation]:
    """Without those in a region that has all the live dots of another and more, since an @ could name it."""
    live = {
        interpretation.region: set(position.live_dots(position.regions[interpretation.region]))
        for interpretation in interpretations
    }
    return [
        interpretation
        for interpretation in interpretations
        if not any(live[interpretation.region] > dots for dots in live.values())
    ]


def play_key(position: Position) -> Hashable:
    """Equal for two interpretations of a game in which every later move means the same.

    Dead dots and the mirroring of a region are left out: the notation cannot see them.
    """
    regions = []
    for region in position.regions:
        live = set(position.live_dots(region))
        if sum(map(position.lives, live)) >= 2:
            walks = [_without_repeats([dot for dot, _ in walk if dot in live]) for walk in region]
            mirrors = [sorted(least_rotation(walk[::way]) for walk in walks if walk) for way in (1, -1)]
            regions.append(tuple(min(mirrors)))
    return tuple(sorted(regions))


def _without_repeats(walk: list[int]) -> list[int]:
    return [dot for index, dot in enumerate(walk) if dot != walk[index - 1]] or walk[:1]


def _between(
    position: Position, start: Corner, end: Corner, listed: frozenset[int]
) -> Iterator[Interpretation]:
    code = "/".join("-" if dart is None else str(dart + 1) for _, dart in (start, end))
    here = locate(position, start)
    if here.boundary != locate(position, end).boundary:
        if not listed:
            yield Interpretation(Move(start, end), code, here.region, 0)
        return
    pieces = [{dot for dot, _ in walk} for walk in position.regions[here.region] if start not in walk]
    with_list = frozenset[int]().union(*(piece for piece in pieces if piece & listed))
    without_list = frozenset[int]().union(*pieces) - with_list
    for side, enclosed in enumerate((with_list, without_list)):
        move = Move(start, end, enclosed)
        parted = sides(position, move)
        if parted and listed <= parted[side]:
            size = sum(1 for dot in parted[side] if position.lives(dot))
            yield Interpretation(move, f"{code}/{'LR'[side]}", here.region, size)
