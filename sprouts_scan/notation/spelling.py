"""How to write one move so that it is read back as that move."""

from collections.abc import Iterator
from dataclasses import replace

from sprouts_scan.notation.interpretations import interpretations_of, play_key
from sprouts_scan.notation.written import WrittenMove
from sprouts_scan.rules.moves import Move, locate, play, sides
from sprouts_scan.rules.position import Position, same_position


def spell(position: Position, move: Move) -> WrittenMove:
    """The plainest spelling that leaves the fewest games open: one, wherever the standard allows."""
    after = play(position, move)
    choices = []
    for written in _spellings(position, move):
        results = [
            play(position, interpretation.move) for interpretation in interpretations_of(position, written)
        ]
        if any(same_position(result, after) for result in results):
            games = len(set(map(play_key, results)))
            if games == 1:
                return written
            choices.append((games, written))
    return min(choices, key=lambda choice: choice[0])[1]


def _spellings(position: Position, move: Move) -> Iterator[WrittenMove]:
    """The usual one first: the shorter list, with an @ if the curve could lie in two regions."""
    a, b = move.start.dot, move.end.dot
    bare = WrittenMove(a + 1, position.dot_count + 1, b + 1)
    parted = sides(position, move)
    if parted is None:
        yield bare
        return
    index = locate(position, move.start).region
    region = position.regions[index]
    # A piece with no live dot in this region makes no difference to play, but it is on one side.
    dead = {walk[0].dot for walk in region if not position.live_dots((walk,))}
    lists = [sorted(dot + 1 for dot in side if position.lives(dot) or dot in dead) for side in parted]
    lists.sort(key=lambda dots: (len(dots), dots))
    # Used-up dots can tell two sides apart that hold the same live ones.
    lists += sorted((sorted(dot + 1 for dot in side) for side in parted), key=len)
    others = set(position.live_dots(region)) - {a, b}
    for dots in lists:
        written = replace(bare, listed=frozenset(dots))
        rivals = {
            interpretation.region
            for interpretation in interpretations_of(position, replace(written, exclaimed=True))
        } - {index}
        if not rivals or not others:
            yield written
            continue
        shared = {dot for rival in rivals for dot in position.live_dots(position.regions[rival])}
        if others - shared:
            yield replace(written, reaches=min(others - shared) + 1)
            continue
        yield written
        yield replace(written, reaches=min(others) + 1)
