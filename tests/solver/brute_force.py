"""Plain search over the rules core, sharing no code with the solver."""

from itertools import count
from typing import NamedTuple

from sprouts_scan.rules.moves import legal_moves, play
from sprouts_scan.rules.position import Position
from tests.rules.games import live_shape


class Value(NamedTuple):
    position: Position
    nimber: int
    wins_misere: bool


def evaluate(position: Position, seen: dict[object, Value]) -> Value:
    """The position's value. `seen` gains that of every position that can follow."""
    key = live_shape(position)
    if key not in seen:
        options = [evaluate(play(position, move), seen) for move in legal_moves(position)]
        taken = {option.nimber for option in options}
        nimber = next(number for number in count() if number not in taken)
        seen[key] = Value(position, nimber, not options or not all(option.wins_misere for option in options))
    return seen[key]
