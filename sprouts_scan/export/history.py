"""A game move by move, from the bare dots on, whether it was watched or read from one photo."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from sprouts_scan.errors import InputError
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.ruling import Move, Result, Ruling, ScannedGame, Verdict
from sprouts_scan.rules.position import Player, Position

if TYPE_CHECKING:
    from sprouts_scan.referee.referee import Referee

Game: TypeAlias = "Referee | ScannedGame"


@dataclass(frozen=True, eq=False)
class History:
    """The accepted moves of a game, and how it stands.

    `drawing` is the last accepted one: with n starting dots, `moves[k]` is its dot n + k and its lines
    2k and 2k + 1. It is None, and there are no moves, if nothing was ever accepted.
    `reconstructed_moves` numbers the moves that no photo showed one at a time.
    `verdict` is legal, illegal or unresolved. A game that was given as notation has no `rulings`.
    """

    drawing: Drawing | None
    moves: tuple[Move, ...]
    reconstructed_moves: frozenset[int]
    misere: bool
    result: Result
    rulings: tuple[Ruling, ...]
    verdict: Verdict
    players: tuple[str, str] | None
    resigned: Player | None

    @property
    def reconstructed(self) -> bool:
        return bool(self.reconstructed_moves)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(dot.label for dot in self.drawing.dots) if self.drawing else ()

    @property
    def starting_dots(self) -> int | None:
        return len(self.drawing.dots) - len(self.moves) if self.drawing else None

    @property
    def as_read(self) -> Drawing | None:
        """The accepted drawing, or failing that the last reading, however wrong or unsure."""
        return self.drawing or next((r.drawing for r in reversed(self.rulings) if r.drawing), None)

    @cached_property
    def stages(self) -> tuple[Drawing, ...]:
        """The drawing before the first move and after each, all in the last accepted photo."""
        whole, moves = self.drawing, len(self.moves)
        if whole is None:
            return ()
        # Each move's older end first, so that a review and its notation name the ends as the rulings do.
        lines = tuple(sorted(whole.lines, key=lambda line: sorted((line.start, line.end), reverse=True)))
        return tuple(
            replace(whole, dots=whole.dots[: len(whole.dots) - moves + count], lines=lines[: 2 * count])
            for count in range(moves + 1)
        )

    @property
    def positions(self) -> tuple[Position, ...]:
        return tuple(stage.position for stage in self.stages)

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "result": self.result.to_json(),
            "starting_dots": self.starting_dots,
            "moves_played": len(self.moves) if self.drawing else None,
            "reconstructed": self.reconstructed,
            "moves": [
                move.to_json() | {"reconstructed": move.number in self.reconstructed_moves}
                for move in self.moves
            ],
        }


def history_of(game: Game, *, misere: bool = False) -> History:
    """`misere` is for a scanned game; a referee knows its own rules."""
    referee = as_referee(game, misere=misere)
    drawing = referee.drawing
    moves = moves_of(drawing) if drawing else ()
    watched = {ruling.moves[0].number for ruling in referee.rulings if len(ruling.moves) == 1}
    reconstructed = frozenset(move.number for move in moves) - watched
    return History(
        drawing,
        moves,
        reconstructed,
        referee.misere,
        referee.result,
        tuple(referee.rulings),
        _verdict_of(referee),
        referee.players,
        referee.resigned,
    )


def _verdict_of(referee: Referee) -> Verdict:
    """By the last photo, unless the game has been won."""
    last = referee.rulings[-1].verdict if referee.rulings else Verdict.UNRESOLVED
    return Verdict.LEGAL if last.accepted or referee.result.winner else last


def as_referee(
    game: Game, *, misere: bool = False, photo: str = "photo", digest: str | None = None
) -> Referee:
    """A scanned game as a referee has it after one photo, so that it can be saved and played on."""
    from sprouts_scan.referee.referee import Referee

    if not isinstance(game, ScannedGame):
        return game
    if game.result.winner and game.result.winner is not game.drawing.position.winner():
        misere = True
    verdict = Verdict.START if game.verdict is Verdict.LEGAL else game.verdict
    ruling = Ruling(
        photo, verdict, game.drawing, violations=game.violations, doubts=game.doubts, digest=digest
    )
    return Referee(misere=misere, rulings=[ruling])


def moves_of(drawing: Drawing) -> tuple[Move, ...]:
    labels = [dot.label for dot in drawing.dots]
    moves = []
    first_born = len(labels) - len(drawing.lines) // 2
    for index in range(0, len(drawing.lines), 2):
        number, new = index // 2 + 1, first_born + index // 2
        ends = _older_ends([(line.start, line.end) for line in drawing.lines[index : index + 2]], new)
        if len(ends) != 2:
            raise InputError("bad_record", f"Move {number} of the record is not a legal move.")
        moves.append(Move(number, labels[ends[0]], labels[ends[1]], labels[new]))
    return tuple(moves)


def _older_ends(edges: Sequence[tuple[int, int]], new: int) -> list[int]:
    return sorted(min(edge) for edge in edges if min(edge) < new == max(edge))
