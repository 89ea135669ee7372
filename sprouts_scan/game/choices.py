"""What can be played in a position, by the labels that the players see."""

from dataclasses import dataclass
from functools import cached_property

from sprouts_scan.notation.spelling import spell
from sprouts_scan.rules.moves import Move
from sprouts_scan.rules.position import Player, Position


@dataclass(frozen=True)
class LegalMove:
    """One way to join the dots labelled `start` and `end`. The ways differ in what they enclose."""

    start: str
    end: str
    before: Position
    corners: Move

    def __repr__(self) -> str:
        return f"<LegalMove {self.start} to {self.end} {self.notation!r}>"

    @staticmethod
    def of(corners: Move, before: Position, labels: tuple[str, ...]) -> LegalMove:
        return LegalMove(labels[corners.start.dot], labels[corners.end.dot], before, corners)

    @cached_property
    def notation(self) -> str:
        """In tournament notation, which numbers the dots: A is 1, B is 2."""
        return str(spell(self.before, self.corners))


@dataclass(frozen=True)
class Solution:
    """`winner` wins with best play, and is None if the search ran out of time or memory.

    `move` wins for the player to move. It is None if there is no such move, or none was found in time.
    """

    winner: Player | None
    move: LegalMove | None
