"""Games for tests, played on the rules core alone."""

import random

from sprouts_scan.rules.moves import Move, corner_pairs, locate, play
from sprouts_scan.rules.position import Position


def join(position: Position, a: int, b: int, *enclosed: int) -> Position:
    """Play a move that can leave and arrive in only one way."""
    ((start, end),) = corner_pairs(position, a, b)
    return play(position, Move(start, end, frozenset(enclosed)))


def random_move(position: Position, source: random.Random) -> Move:
    a, b = source.sample(source.choice(position.open_pairs()), 2)
    start, end = source.choice(list(corner_pairs(position, a, b)))
    here, there = locate(position, start), locate(position, end)
    if here.boundary != there.boundary:
        return Move(start, end)
    others = [walk for walk in position.regions[here.region] if start not in walk]
    return Move(start, end, frozenset(dot for walk in others if source.random() < 0.5 for dot, _ in walk))


def random_game(dots: int, seed: int) -> list[Position]:
    """Every position of a game played to its end."""
    source = random.Random(seed)
    positions = [Position.start(dots)]
    while not positions[-1].is_over:
        positions.append(play(positions[-1], random_move(positions[-1], source)))
    return positions


def live_shape(position: Position) -> tuple[object, ...]:
    """A cache key for brute force: all that later moves can depend on, with no symmetry taken out."""
    live = [dot for dot in range(position.dot_count) if position.lives(dot)]
    regions = []
    for region in position.regions:
        walks = [[live.index(dot) for dot, _ in boundary if dot in live] for boundary in region]
        turned = [min(tuple(walk[i:] + walk[:i]) for i in range(len(walk))) for walk in walks if walk]
        if turned:
            regions.append(tuple(sorted(turned)))
    return tuple(map(position.lives, live)), tuple(sorted(regions))
