from xml.dom import minidom

import numpy as np
import pytest
import shapely

from sprouts_scan import InputError, review_game
from sprouts_scan.render.review_scene import WINNING_COLOUR
from sprouts_scan.rules.moves import find_move
from sprouts_scan.solver import Solver
from tests.game.games import fouled, opening, refereed, scanned, scanned_foul
from tests.notation.records import RECORDS
from tests.routing.drawings import position_with


def blamed(review):
    return [move["number"] for move in review.to_json()["moves"] if move["threw_away_win"]]


@pytest.fixture(scope="module")
def seed():
    """Of a game in which at least two wins were thrown away."""
    return next(seed for seed in range(20) if len(blamed(review_game(refereed(seed)))) > 1)


def test_each_drawn_move_really_wins(seed):
    referee, solver = refereed(seed), Solver()
    history, review = referee.game, review_game(referee)
    for move in review.to_json()["moves"]:
        if instead := move["instead"]:
            stage = history.stages[move["number"] - 1]
            ends = [history.labels.index(instead[end]) for end in ("from", "to")]
            path = np.array(instead["path"])
            path[[0, -1]] = stage.places[ends]
            after = position_with(stage, path, *ends)
            assert find_move(stage.position, after)
            assert solver.winner(after) == move["player"]


def test_the_next_move_encloses_the_dots_that_it_names():
    referee = opening(0)
    advice = review_game(referee).to_json()["winning_move"]
    loop = shapely.Polygon(advice["path"])
    others = [dot for dot in referee.drawing.dots if dot.label != advice["from"]]
    inside = [dot.label for dot in others if shapely.contains_xy(loop, dot.x, dot.y)]
    assert len(inside) == 1 and inside in (advice["encloses"], advice["leaves_out"])


def test_only_watched_moves_are_blamed(seed):
    watched = blamed(review_game(refereed(seed)))
    hidden = {watched[0], watched[0] + 1}
    partly = review_game(refereed(seed, unseen=(watched[0],)))
    assert blamed(partly) == [number for number in watched if number not in hidden]
    assert {move["number"] for move in partly.to_json()["moves"] if move["reconstructed"]} == hidden

    photographed = review_game(scanned(refereed(seed).drawing))
    assert photographed.to_json()["reconstructed"] and not blamed(photographed)
    assert "threw away" not in " ".join(photographed.sentences())


def test_the_picture_has_a_panel_for_each_winning_move(seed):
    review = review_game(refereed(seed))

    def panels(**options):
        groups = minidom.parseString(review.picture(".svg", **options)).getElementsByTagName("g")
        assert all(WINNING_COLOUR in group.toxml() for group in groups)
        return [len(group.getElementsByTagName("circle")) for group in groups]

    assert panels() == [3 + number - 1 for number in blamed(review)]
    assert panels(move=blamed(review)[-1]) == panels()[-1:]
    assert b"No winning move to show" in review_game(scanned(refereed(seed).drawing)).picture()
    with pytest.raises(InputError, match="move 99"):
        review.picture(move=99)


def test_a_game_that_is_not_in_order_says_so():
    assert len(review_game(fouled()).to_json()["moves"]) == 2
    assert "Only the accepted moves are reviewed." in review_game(fouled()).sentences()
    nothing = review_game(scanned_foul()).to_json()
    assert (nothing["verdict"], nothing["winning"], nothing["moves"]) == ("illegal", None, [])


def test_an_ambiguous_move_is_mentioned_and_no_time_means_not_known():
    review = review_game(RECORDS["A13"], time_limit_s=0)
    assert review.to_json()["ambiguous_moves"] == [11]
    assert review.sentences()[0].startswith("Move 11 can be read in more than one way")
    assert review.winning is None and not review.advice


def test_a_dot_on_the_cut_line_is_on_both_sides():
    assert "A winning move is 1 to 2, with 3 on both sides." in review_game("2+ 1(3)2").sentences()


def test_json_of_a_bare_start():
    answer = review_game("3+").to_json()
    assert answer.items() >= {"format": 1, "to_move": "first", "winning": "first", "moves": []}.items()


def test_json_names_the_winning_move():
    instead = review_game("3+ 1(4)1").to_json()["moves"][0]["instead"]
    assert instead.pop("description") == "a loop at 1, with 2 on one side and 3 on the other"
    sides = {"encloses": ["2"], "leaves_out": ["3"], "clockwise_after": {}}
    assert instead == {"from": "1", "to": "1", "path": None, "notation": "1(4)1[2]"} | sides
