"""The result of a review, as data and as JSON."""

from collections.abc import Iterable
from dataclasses import dataclass

from sprouts_scan.rules.moves import Move
from sprouts_scan.rules.position import Player


@dataclass(frozen=True)
class WinningMove:
    """A move that would have kept the win, in the position before the one that was played."""

    move: Move
    encloses: tuple[int, ...] | None
    """Live dots on the curve's smaller side; None if it closes no region. Either side may be the inside."""
    leaves_out: tuple[int, ...] | None
    """Live dots on its other side."""
    clockwise_after: tuple[tuple[int, int], ...] = ()
    """Where the side of a line matters: an end, and the neighbour whose line the curve follows clockwise."""


@dataclass(frozen=True)
class ReviewedMove:
    number: int
    move: Move
    new: int
    winning: Player | None
    """Who wins with best play after this move; None if that is not known."""
    threw_away_win: bool | None
    """None if that is not known, as in every reconstructed game."""
    instead: WinningMove | None

    @property
    def player(self) -> Player:
        return Player.of_move(self.number)


@dataclass(frozen=True)
class Review:
    to_move: Player
    winning_at_start: Player | None
    moves: tuple[ReviewedMove, ...]
    is_over: bool
    misere: bool
    reconstructed: bool
    labels: tuple[str, ...]

    @property
    def winning(self) -> Player | None:
        """Who wins the last position with best play; None if that is not known."""
        return self.moves[-1].winning if self.moves else self.winning_at_start

    def to_json(self) -> dict[str, object]:
        return {
            "format": 1,
            "to_move": self.to_move,
            "winning": self.winning,
            "winning_at_start": self.winning_at_start,
            "finished": self.is_over,
            "misere": self.misere,
            "reconstructed": self.reconstructed,
            "moves": [
                {
                    "number": entry.number,
                    "player": entry.player,
                    **self._ends_json(entry.move),
                    "new": self.labels[entry.new],
                    "winning": entry.winning,
                    "threw_away_win": entry.threw_away_win,
                    "instead": entry.instead and self.winning_move_json(entry.instead),
                }
                for entry in self.moves
            ],
        }

    def _ends_json(self, move: Move) -> dict[str, str]:
        return {"from": self.labels[move.start.dot], "to": self.labels[move.end.dot]}

    def winning_move_json(self, instead: WinningMove) -> dict[str, object]:
        return {
            **self._ends_json(instead.move),
            "encloses": self._named(instead.encloses),
            "leaves_out": self._named(instead.leaves_out),
            "clockwise_after": {self.labels[end]: self.labels[dot] for end, dot in instead.clockwise_after},
        }

    def _named(self, dots: Iterable[int] | None) -> list[str] | None:
        return None if dots is None else [self.labels[dot] for dot in dots]
