"""What the solver says about a round. A referee is neutral, so during play it needs hints to be on."""

from sprouts_scan.disputes import route_for_move
from sprouts_scan.export.reviewing import review_game
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.rules.moves import Move
from sprouts_scan.solver import Solver

from ..errors import Refusal
from ..shapes.contract import WinningMove
from ..shapes.replies import Hint, RoundReview
from ..store import Store
from .model import Match, Round
from .records import accepted_drawing, accepted_id, referee_of

# A search holds a worker that photos are waiting for, and this is as long as a table will wait.
TIME_LIMIT_S = 10.0


def review_round(store: Store, match: Match, played: Round) -> RoundReview:
    if played.outcome is None:
        _require_hints(match)
    entry = accepted_id(played)
    found = review_game(referee_of(store, match, played), time_limit_s=TIME_LIMIT_S)
    return RoundReview(entry=entry, **found.to_json())


def hint(store: Store, match: Match) -> Hint:
    _require_hints(match)
    match.current.require_open()
    drawing = accepted_drawing(store, match, match.current)
    solver = Solver(misere=match.misere, time_limit_s=TIME_LIMIT_S)
    winner = solver.winner(drawing.position)
    move = solver.winning_move(drawing.position) if winner is drawing.position.to_move else None
    return Hint(
        winning=match.current.seat_of(winner) if winner else None,
        move=_drawn(drawing, move) if move else None,
    )


def _require_hints(match: Match) -> None:
    if not match.hints:
        raise Refusal(403, "hints_off", "This match is played without hints. Ask when the round is over.")


def _drawn(drawing: Drawing, move: Move) -> WinningMove:
    start, end = (drawing.dots[corner.dot].label for corner in (move.start, move.end))
    path = route_for_move(drawing, move)
    points = None if path is None else path.round(1).tolist()
    return WinningMove.model_validate({"from": start, "to": end, "path": points})
