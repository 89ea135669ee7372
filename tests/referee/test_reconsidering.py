"""The referee holds neither a given number nor its own past against what a photo plainly shows."""

import pytest

from sprouts_scan import Referee, scan
from tests.referee.test_scanning import FINISHED
from tests.sheets import ONE_MOVE, START, A, B, C, D, View, codes, dots, label_at, line, shifted

E = (-20, 10)
A_TO_C = line(A, E, C) + dots(E)


@pytest.fixture(scope="module")
def one_move():
    return Referee().judge(View(1).photo(ONE_MOVE))


@pytest.mark.parametrize(
    ("ink", "given"), [(START, 3), (ONE_MOVE, 3), (FINISHED, 2)], ids=["bare", "under way", "played out"]
)
def test_a_given_number_hides_no_plain_dot(ink, given):
    view = View(px_per_mm=4, centre=(15, 10))
    (game,) = scan(view.photo(ink + dots((60, 50))), starting_dots=given).games
    assert game.verdict == "unresolved" and f"from {given + 1} starting dots, not" in game.doubts[0].message


def test_a_given_number_makes_no_one_game_of_two():
    ink = shifted(FINISHED, (0, -70), 0.8) + shifted(FINISHED, (10, 54), 0.8)
    games = scan(View(px_per_mm=4, size=(760, 1100)).photo(ink), starting_dots=4).games
    assert [(game.verdict, game.drawing.position.starting_dots) for game in games] == [("unresolved", 2)] * 2


def test_a_legal_move_stands_and_the_foul_after_it_is_the_other_players(one_move):
    referee, view = Referee(rulings=[one_move]), View(2)
    foul = line(B, (10, -12), (-12, -22), (-20, -48), (-5, -52), D) + dots((-5, -52))
    ruling = referee.judge(view.photo(ONE_MOVE + A_TO_C + foul))
    assert (ruling.verdict, codes(ruling.violations)) == ("illegal", ["crossing"])
    assert [(move.player, move.new) for move in ruling.moves] == [("second", "E")]
    assert (label_at(referee.drawing, view.at(E)), referee.to_move) == ("E", "first")
    assert referee.judge(View(3).photo(ONE_MOVE + A_TO_C)).verdict == "no_change"
    assert len(referee.moves) == 1 and len(referee.game.moves) == 2
