"""Which drawing a question about a game is put to, and what is said if there is none."""

from collections.abc import Callable
from dataclasses import replace

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.history import Game, GameSource
from sprouts_scan.layout import laid_out
from sprouts_scan.routing import wording
from sprouts_scan.routing.answers import RouteAnswer, RouteCheck


def answer_for[Found: (RouteAnswer, RouteCheck)](
    subject: Drawing | GameSource, kind: type[Found], ask: Callable[[Drawing], Found]
) -> Found:
    """A game is asked about its last accepted position."""
    if isinstance(subject, Drawing):
        return replace(ask(subject), drawing=subject)
    game = laid_out(Game.of(subject))
    if game.drawing:
        answer = replace(ask(game.drawing), drawing=game.drawing)
        is_behind = game.rulings and not game.last_verdict.accepted
        return replace(answer, message=f"{answer.message} {wording.NOT_LATEST}") if is_behind else answer
    if not game.rulings:
        return kind(None, wording.NO_PHOTO)
    last = game.rulings[-1]
    return kind(None, wording.cannot_judge(last), doubts=last.violations + last.doubts, drawing=last.drawing)
