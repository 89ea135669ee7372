"""The moves of a position, without those that only swap one bare dot for another."""

from collections.abc import Iterator
from itertools import combinations

from sprouts_scan.rules.moves import Move, corner_pairs, locate
from sprouts_scan.rules.position import Position


def distinct_moves(position: Position) -> Iterator[Move]:
    """At least one move to each game that a legal move can lead to."""
    bare = [[walk[0].dot for walk in region if walk[0].dart is None] for region in position.regions]
    spare = {dot for dots in bare for dot in dots[2:]}
    for a, b in position.open_pairs():
        if a in spare or b in spare:
            continue
        for start, end in corner_pairs(position, a, b):
            here = locate(position, start)
            if here.boundary != locate(position, end).boundary:
                yield Move(start, end)
                continue
            loose = [dot for dot in bare[here.region] if dot != a]
            drawn = [
                [dot for dot, _ in walk]
                for walk in position.regions[here.region]
                if start not in walk and walk[0].dart is not None and position.live_dots((walk,))
            ]
            for count in range(len(drawn) + 1):
                for chosen in combinations(drawn, count):
                    for taken in range(len(loose) + 1):
                        yield Move(start, end, frozenset(loose[:taken]).union(*chosen))
