"""The referee holds neither a given number nor its own past against what a photo plainly shows."""

from dataclasses import replace

import numpy as np
import pytest

from sprouts_scan import Answer, Edit, Finding, InputError, Question, Referee, Ruling, Verdict, scan
from tests.referee.test_scanning import FINISHED
from tests.sheets import ONE_MOVE, START, A, B, C, D, View, codes, dots, label_at, line, rate_dot, shifted

E = (-20, 10)
A_TO_C = line(A, E, C) + dots(E)
CROSSING = line(B, (10, -12), (-12, -22), (-20, -48), (-5, -52), D) + dots((-5, -52))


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
    ruling = referee.judge(view.photo(ONE_MOVE + A_TO_C + CROSSING))
    assert (ruling.verdict, codes(ruling.violations)) == ("illegal", ["crossing"])
    assert [(move.player, move.new) for move in ruling.moves] == [("second", "E")]
    assert (label_at(referee.drawing, view.at(E)), referee.to_move) == ("E", "first")
    assert referee.judge(View(3).photo(ONE_MOVE + A_TO_C)).verdict == "no_change"
    assert len(referee.moves) == 1 and len(referee.game.moves) == 2


def test_a_move_does_not_stand_beside_a_foul_if_a_close_reading_lacks_it(one_move, monkeypatch):
    view = View(2)
    rate_dot(monkeypatch, view.at(E), -1)
    referee = Referee(rulings=[one_move])
    ruling = referee.judge(view.photo(ONE_MOVE + A_TO_C + CROSSING))
    assert (ruling.verdict, ruling.moves, len(referee.drawing.dots)) == ("illegal", (), 4)
    monkeypatch.undo()
    assert [move.new for move in referee.judge(View(3).photo(ONE_MOVE + A_TO_C)).moves] == ["E"]


@pytest.fixture(scope="module")
def two_moves(one_move):
    return [one_move, Referee(rulings=[one_move]).judge(View(2).photo(ONE_MOVE + A_TO_C))]


@pytest.mark.parametrize("redrawn", [False, True], ids=["rubbed out", "drawn elsewhere"])
def test_a_move_that_is_gone_can_be_taken_back(two_moves, redrawn):
    referee, view = Referee(rulings=two_moves), View(3)
    photo = view.photo(ONE_MOVE + line(B, (30, 5), C) + dots((30, 5)) if redrawn else ONE_MOVE)
    ruling = referee.judge(photo)
    assert (ruling.verdict.accepted, ruling.take_back) == (False, 1)
    if not redrawn:
        assert codes(ruling.violations) == ["ink_removed"]
        assert ruling.violations[0].place == pytest.approx(view.at(E), abs=10)
    referee.undo()
    assert referee.judge(photo, edits=[Edit("take_back")]).verdict == ("legal" if redrawn else "no_change")
    assert [move.number for move in referee.moves] == [2] * redrawn
    assert len(referee.game.moves) == 1 + redrawn


def test_a_photo_in_which_the_game_is_not_found_is_tried_against_the_position_before(two_moves, monkeypatch):
    lost = Ruling("", Verdict.UNRESOLVED, doubts=(Finding("different_sheet", "Not the game so far."),))
    monkeypatch.setattr("sprouts_scan.referee.referee.follow", lambda *_: lost)
    assert codes(Referee(rulings=two_moves).judge(View(3).photo(ONE_MOVE)).violations) == ["ink_removed"]
    assert codes(Referee(rulings=two_moves).judge(View(3).photo(FINISHED)).doubts) == ["different_sheet"]


def test_no_question_is_asked_again_once_it_is_answered(one_move, monkeypatch):
    doubts = [Finding("faint_line", "A line?", x, 100, Question.LINE) for x in (100, 300)]
    stubborn = replace(one_move, verdict=Verdict.UNRESOLVED, doubts=tuple(doubts))
    monkeypatch.setattr("sprouts_scan.referee.referee.opening", lambda _: stubborn)
    answers, photo = [Answer(Question.LINE, *doubt.place, True) for doubt in doubts], View(1).photo(START)
    assert Referee().judge(photo, answers=answers[:1]).doubts == (doubts[1],)
    (last,) = Referee().judge(photo, answers=answers).doubts
    assert last.question is None and "Correct the reading" in last.message


def test_starting_dots_that_are_marked_on_a_played_sheet_keep_their_lines_and_their_letters():
    view, referee = View(1), Referee()
    photo, marked = view.photo(ONE_MOVE), [view.at(place) for place in (C, B, A)]
    with pytest.raises(InputError, match="No legal moves lead from those dots"):
        referee.overrule(photo, dots=marked[:2])
    assert referee.overrule(photo, dots=marked).drawing.degrees == {"A": 0, "B": 1, "C": 1, "D": 2}


@pytest.mark.parametrize("seed", [2, 3])
def test_starting_dots_that_are_marked_roughly_keep_their_letters_on_the_next_photo(seed):
    first, second, referee = View(1), View(seed), Referee()
    misses = [(14, 0), (-7, 12), (-7, -12)]
    marked = [np.add(first.at(place), miss) for place, miss in zip((C, B, A), misses, strict=True)]
    referee.overrule(first.photo(START), dots=marked)
    drawing = referee.judge(second.photo(ONE_MOVE)).drawing
    assert [label_at(drawing, second.at(place)) for place in (C, B, A, D)] == list("ABCD")
