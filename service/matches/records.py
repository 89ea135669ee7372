"""A stored round as a game, for exports, questions and reviews."""

from dataclasses import replace

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.history import Game
from sprouts_scan.game.ruling import Finding, Ruling, Verdict, last_accepted
from sprouts_scan.referee.findings import Reason
from sprouts_scan.rules.position import Player

from ..attachments import stored_ruling
from ..errors import Refusal
from ..store import Store
from .model import Ending, Entry, Match, Round

_DECLARED_UNRESOLVED = Ruling(
    "",
    Verdict.UNRESOLVED,
    doubts=(Finding(Reason.CROWDED.value, "The players recorded this round as unresolved."),),
    overruled=True,
)


def game_of(store: Store, match: Match, played: Round) -> Game:
    """With every ruling that stands, and a last one that says so if the players gave the round up."""
    # The page sends reduced copies, whose digests would not match the photos on the phone.
    rulings = [replace(stored_ruling(store, match.id, entry.id), digest=None) for entry in played.standing]
    if played.declared is Ending.UNRESOLVED:
        rulings.append(_DECLARED_UNRESOLVED)
    return Game.from_rulings(
        rulings,
        starting_dots=played.position.starting_dots if played.position else match.starting_dots,
        misere=match.is_misere(played),
        players=(match.players[played.starter], match.players[1 - played.starter]),
        resigned=next((player for player in Player if played.seat_of(player) == played.resigned), None),
    )


def require_accepted(played: Round) -> Entry:
    if played.accepted is None:
        raise Refusal(409, "no_position", f"No photo of round {played.number} has been accepted.")
    return played.accepted


def accepted_drawing(store: Store, match: Match, played: Round) -> Drawing:
    accepted = last_accepted([stored_ruling(store, match.id, require_accepted(played).id)])
    assert accepted and accepted.drawing
    return accepted.drawing
