"""A stored round as the library's own objects, for exports, questions and reviews."""

from dataclasses import replace

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.ruling import Finding, Ruling, Verdict
from sprouts_scan.referee.findings import Reason
from sprouts_scan.referee.referee import Referee
from sprouts_scan.rules.position import Player

from ..attachments import stored_ruling
from ..errors import Refusal
from ..store import Store
from .model import Match, Outcome, Round

_DECLARED_UNRESOLVED = Ruling(
    "",
    Verdict.UNRESOLVED,
    doubts=(Finding(Reason.CROWDED.value, "The players recorded this round as unresolved."),),
    overruled=True,
)


def referee_of(store: Store, match: Match, played: Round) -> Referee:
    """With every ruling that stands, and a last one that says so if the players gave the round up."""
    # The page sends reduced copies, whose digests would not match the photos on the phone.
    rulings = [replace(stored_ruling(store, match.id, entry.id), digest=None) for entry in played.standing]
    if played.declared is Outcome.UNRESOLVED:
        rulings.append(_DECLARED_UNRESOLVED)
    return Referee(
        starting_dots=match.starting_dots,
        misere=match.misere,
        rulings=rulings,
        players=(match.players[played.starter], match.players[1 - played.starter]),
        resigned=next((player for player in Player if played.seat_of(player) == played.resigned), None),
    )


def accepted_id(played: Round) -> str:
    if played.accepted is None:
        raise Refusal(409, "no_position", f"No photo of round {played.number} has been accepted.")
    return played.accepted.id


def accepted_drawing(store: Store, match: Match, played: Round) -> Drawing:
    drawing = stored_ruling(store, match.id, accepted_id(played)).drawing
    assert drawing is not None
    return drawing
