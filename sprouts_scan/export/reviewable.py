"""What a review needs to know of a game, whether it comes with geometry or as notation."""

from dataclasses import dataclass

from sprouts_scan.export import captions
from sprouts_scan.export.history import Game, History, history_of
from sprouts_scan.export.notated import notated_verdict
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.ruling import Verdict
from sprouts_scan.notation import NotatedGame
from sprouts_scan.rules.position import Player, Position

_ONLY_ACCEPTED = "Only the accepted moves are reviewed."


@dataclass(frozen=True, eq=False)
class Reviewable:
    """`positions` is empty if nothing was accepted, and `stages` if there is no geometry.

    `recorded_winner` is the one that a resignation or a result mark names.
    """

    positions: tuple[Position, ...]
    labels: tuple[str, ...]
    misere: bool
    verdict: Verdict
    reconstructed_moves: frozenset[int]
    notes: tuple[str, ...]
    stages: tuple[Drawing, ...] = ()
    ambiguous_moves: tuple[int, ...] = ()
    players: tuple[str, str] | None = None
    recorded_winner: Player | None = None


def reviewable(game: "Game | NotatedGame") -> Reviewable:
    return _from_notation(game) if isinstance(game, NotatedGame) else _from_history(history_of(game))


def _from_history(history: History) -> Reviewable:
    notes = []
    if history.verdict is not Verdict.LEGAL or history.drawing is None:
        scope = _ONLY_ACCEPTED if history.drawing else "There is no legal position to review."
        notes = [*captions.standing(history), scope]
    return Reviewable(
        history.positions,
        history.labels,
        history.misere,
        history.verdict,
        history.reconstructed_moves,
        tuple(notes),
        history.stages,
        players=history.players,
        recorded_winner=history.resigned and history.resigned.other,
    )


def _from_notation(game: NotatedGame) -> Reviewable:
    verdict = notated_verdict(game)
    notes = [] if verdict is Verdict.LEGAL else [f"The game is marked as {verdict}. {_ONLY_ACCEPTED}"]
    notes += [
        f"Move {number} can be read in more than one way. One reading is reviewed, so what is said of "
        f"moves {number} and {number + 1} may not hold for the game that was played."
        for number in game.ambiguous_moves
    ]
    reconstructed = frozenset(range(1, len(game.positions)) if game.reconstructed else ())
    return Reviewable(
        game.positions,
        game.labels,
        game.misere,
        verdict,
        reconstructed,
        tuple(notes),
        ambiguous_moves=game.ambiguous_moves,
        players=game.players,
        recorded_winner=game.result,
    )
