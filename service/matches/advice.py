"""What the solver says about a round. A referee is neutral, so during play it needs hints to be on."""

from pydantic import Field

from sprouts_scan.game.schema import DrawnMove, Reply, Review
from sprouts_scan.review.reviewing import review_game
from sprouts_scan.routing.finding import route_for_move

from ..errors import Refusal
from ..store import Store
from .model import Match, Round
from .records import game_of, require_accepted

# A search holds a worker that photos are waiting for, and this is as long as a table will wait.
TIME_LIMIT_S = 10.0


class RoundReview(Review):
    entry: str = Field(description="The entry in whose photo the winning moves are drawn.")


class Hint(Reply):
    winning: int | None = Field(description="Who wins with best play; null if time ran out.")
    move: DrawnMove | None


def review_round(store: Store, match: Match, played: Round) -> RoundReview:
    if played.outcome is None:
        _require_hints(match)
    entry = require_accepted(played).id
    found = review_game(game_of(store, match, played), time_limit_s=TIME_LIMIT_S)
    return RoundReview(entry=entry, **found.to_json())


def hint(store: Store, match: Match) -> Hint:
    _require_hints(match)
    match.current.require_open()
    require_accepted(match.current)
    game, drawn = game_of(store, match, match.current), None
    solution = game.solve(time_limit_s=TIME_LIMIT_S)
    if move := solution.move:
        path = route_for_move(game.stages[-1], move.corners)
        drawn = DrawnMove.model_validate({"start": move.start, "end": move.end, "path": path})
    return Hint(winning=match.current.seat_of(solution.winner) if solution.winner else None, move=drawn)


def _require_hints(match: Match) -> None:
    if not match.hints:
        raise Refusal(403, "hints_off", "This match is played without hints. Ask when the round is over.")
