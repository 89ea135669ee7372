"""Going through a game to see who was winning after each move."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from sprouts_scan.errors import InputError
from sprouts_scan.rules.labels import label_of
from sprouts_scan.rules.lands import lands_of
from sprouts_scan.rules.moves import Move, corner_pairs, find_move, locate, play, sides
from sprouts_scan.rules.position import Corner, Player, Position
from sprouts_scan.solver.solver import DEFAULT_MEMORY_LIMIT_MB, DEFAULT_TIME_LIMIT_S, Solver
from sprouts_scan.solver.verdicts import Review, ReviewedMove, WinningMove


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    """Positions of the game. The search starts at the end, so the last ones done take longest."""
    searched: int
    elapsed_s: float


def review(
    positions: Sequence[Position],
    *,
    misere: bool = False,
    reconstructed: bool = False,
    time_limit_s: float = DEFAULT_TIME_LIMIT_S,
    memory_limit_mb: float = DEFAULT_MEMORY_LIMIT_MB,
    progress: Callable[[Progress], None] | None = None,
    labels: Sequence[str] | None = None,
) -> Review:
    """Review positions that follow each other by one legal move; the first may be mid-game.

    The time limit covers the whole review. `labels` names the dots, by default A, B, C, ...
    """
    played = _moves_between(positions)
    last = positions[-1]
    if labels is not None and len(labels) < last.dot_count:
        raise ValueError(f"The game has {last.dot_count} dots but only {len(labels)} labels.")
    winners: dict[int, Player | None] = {}

    def report() -> None:
        if progress:
            progress(Progress(len(winners), len(positions), solver.searched, solver.elapsed_s))

    solver = Solver(
        misere=misere, time_limit_s=time_limit_s, memory_limit_mb=memory_limit_mb, on_progress=report
    )
    # Backwards, because late positions are the cheap ones and what they teach speeds up the early ones.
    winners[len(played)] = solver.winner(last)
    report()
    entries = []
    for index in reversed(range(len(played))):
        before, after = positions[index], winners[index + 1]
        kept = after is before.to_move
        winners[index] = after if kept else solver.winner(before)
        if reconstructed:
            threw = None
        elif kept or winners[index] is before.to_move.other:
            threw = False
        else:
            threw = True if after and winners[index] else None
        better = solver.winning_move(before) if threw else None
        instead = spell_out(before, better) if better else None
        entries.append(
            ReviewedMove(before.moves_played + 1, played[index], before.dot_count, after, threw, instead)
        )
        report()
    names = tuple(labels or map(label_of, range(last.dot_count)))
    return Review(last.to_move, winners[0], tuple(entries[::-1]), last.is_over, misere, reconstructed, names)


def _moves_between(positions: Sequence[Position]) -> list[Move]:
    if not positions:
        raise InputError("bad_record", "The record holds no position to review.")
    moves = []
    for before, after in pairwise(positions):
        move = find_move(before, after)
        if move is None:
            raise InputError(
                "bad_record", f"Move {before.moves_played + 1} of the record is not a legal move."
            )
        moves.append(move)
    return moves


def spell_out(position: Position, move: Move) -> WinningMove:
    """A move with what a player must be told to draw it."""
    parted = sides(position, move)
    if parted is not None:
        smaller, larger = sorted((tuple(sorted(filter(position.lives, side))) for side in parted), key=len)
        return WinningMove(move, smaller, larger)
    pairs = list(corner_pairs(position, move.start.dot, move.end.dot))
    if len({lands_of(play(position, Move(*pair))) for pair in pairs}) == 1:
        return WinningMove(move, None, None)
    two_sided = [
        end
        for end, choices in zip((move.start, move.end), zip(*pairs, strict=True), strict=True)
        if len(set(choices)) > 1
    ]
    return WinningMove(move, None, None, tuple((end.dot, _dot_before(position, end)) for end in two_sided))


def _dot_before(position: Position, corner: Corner) -> int:
    place = locate(position, corner)
    return position.regions[place.region][place.boundary][place.step - 1].dot
