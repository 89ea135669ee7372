"""A review's winning moves, each on the clean drawing as it stood before that move."""

from dataclasses import replace

from sprouts_scan.errors import InputError
from sprouts_scan.game import captions
from sprouts_scan.layout import laid_out
from sprouts_scan.render.clean import BOLD, Flat, key_of
from sprouts_scan.render.palette import GREEN, PALE_GREY
from sprouts_scan.render.scene import Scene, Shape, side_by_side, with_caption
from sprouts_scan.review.reviewing import Advice, GameReview
from sprouts_scan.rules.position import Player

WINNING_COLOUR = GREEN
PLAYED_COLOUR = PALE_GREY


def review_scene(review: GameReview, move: int | None) -> Scene:
    """With no winning move to show, it is the last position and the outcome."""
    if not review.game.positions:
        raise InputError("bad_option", "A picture needs a legal position.")
    review = review if review.game.stages else _laid_out(review)
    stages = review.game.stages
    chosen = [advice for advice in review.advice if move in (None, advice.number)]
    if move is not None and not chosen:
        raise InputError("bad_option", f"The review has no winning move to show for move {move}.")
    shown = stages[: chosen[-1].number + 1] if chosen else stages
    flat = Flat(shown[-1], [advice.path for advice in chosen if advice.path is not None])
    panels = [_advice_panel(review, flat, advice) for advice in chosen] or [_outcome_panel(review, flat)]
    return side_by_side(panels, "Review of a game of Sprouts", " ".join(review.sentences()))


def _laid_out(review: GameReview) -> GameReview:
    game = laid_out(review.game)
    advice = tuple(replace(one, drawing=game.stages[one.number - 1]) for one in review.advice)
    return replace(review, game=game, advice=advice)


def _advice_panel(review: GameReview, flat: Flat, advice: Advice) -> Scene:
    stages, number = review.game.stages, advice.number
    player, sentences = Player.of_move(number), review.describe(advice)
    extra: list[Shape] = []
    key = {}
    if number < len(stages):
        heading = f"Move {number}: the {player} player threw away a win"
        extra += [flat.curve(line.path, PLAYED_COLOUR) for line in stages[number].lines[-2:]]
        key["played"] = PLAYED_COLOUR
    else:
        heading = f"Move {number}: the {player} player can win"
    if advice.path is None:
        sentences.append("The sheet leaves too little room to draw it.")
    else:
        extra.append(flat.curve(advice.path, WINNING_COLOUR, boldness=BOLD))
        key["winning"] = WINNING_COLOUR
    scene = flat.scene(stages[number - 1], len(stages[0].dots), number - 1, extra)
    return with_caption(scene, heading, key_of(scene) | key, sentences + _caveats(review))


def _outcome_panel(review: GameReview, flat: Flat) -> Scene:
    stages = review.game.stages
    scene = flat.scene(stages[-1], len(stages[0].dots), len(stages) - 1)
    sentences = [*review.outcome(), *_caveats(review)]
    return with_caption(scene, "No winning move to show", key_of(scene), sentences)


def _caveats(review: GameReview) -> list[str]:
    game = review.game
    reconstructed = [captions.reconstruction_note(game)] * game.reconstructed
    return [*captions.who_played(game.players), *review.notes(), *reconstructed]
