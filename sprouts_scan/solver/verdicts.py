"""The result of a review."""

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
