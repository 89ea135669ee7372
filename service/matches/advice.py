"""What the solver says about a round. A referee is neutral, so during play it needs hints to be on."""

from functools import partial
from hashlib import sha256

from pydantic import Field

from sprouts_scan.game.history import Game
from sprouts_scan.game.schema import DrawnMove, Reply, Review
from sprouts_scan.review.reviewing import review_game
from sprouts_scan.routing.finding import route_for_move
from sprouts_scan.rules.position import Player

from ..errors import Refusal
from ..searches import Search
from ..store import Store
from .model import Match, Round
from .records import game_of, require_accepted


class RoundReview(Review):
    entry: str = Field(description="The entry in whose photo the winning moves are drawn.")


class Hint(Reply):
    winning: int | None = Field(description="Who wins with best play; null if time ran out.")
    move: DrawnMove | None


def question_about(match: Match, played: Round, kind: str) -> str:
    """Changes with anything that a search about this round depends on."""
    facts = (kind, match.id, match.players, match.is_misere(played), played.model_dump_json())
    return sha256(repr(facts).encode()).hexdigest()


def require_reviewable(match: Match, played: Round) -> None:
    if played.outcome is None:
        _require_hints(match)
    require_accepted(played)


def require_hintable(match: Match) -> None:
    _require_hints(match)
    match.current.require_open()
    require_accepted(match.current)


def review_search(store: Store, match: Match, played: Round) -> Search[RoundReview]:
    return partial(_review, game_of(store, match, played), require_accepted(played).id)


def hint_search(store: Store, match: Match) -> Search[Hint]:
    seats = {player: match.current.seat_of(player) for player in Player}
    return partial(_hint, game_of(store, match, match.current), seats)


def _review(game: Game, entry: str, time_limit_s: float) -> RoundReview:
    return RoundReview(entry=entry, **review_game(game, time_limit_s=time_limit_s).to_json())


def _hint(game: Game, seats: dict[Player, int], time_limit_s: float) -> Hint:
    solution, drawn = game.solve(time_limit_s=time_limit_s), None
    if move := solution.move:
        path = route_for_move(game.stages[-1], move.corners)
        drawn = DrawnMove.model_validate({"start": move.start, "end": move.end, "path": path})
    return Hint(winning=seats[solution.winner] if solution.winner else None, move=drawn)


def _require_hints(match: Match) -> None:
    if not match.hints:
        raise Refusal(403, "hints_off", "This match is played without hints. Ask when the round is over.")
