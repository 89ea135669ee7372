"""A mark that may be a starting dot holds the start back, and play then shows what it is."""

from dataclasses import replace

import pytest

from sprouts_scan import Answer, Question, Referee, load_game, save_game
from sprouts_scan.referee import following
from sprouts_scan.referee.findings import Doubt, Reason
from tests.referee.test_referee import TWO_MOVES
from tests.sheets import ONE_MOVE, START, A, B, C, View, codes, dots, line, rate_dot

MARK = (38, 22)
VIEW = View()


@pytest.fixture
def judge(monkeypatch):
    """Judges ink with the mark on it, which the networks rate as told."""
    referee = Referee()

    def judged(ink, logit, **options):
        rate_dot(monkeypatch, VIEW.at(MARK), logit)
        return referee.judge(VIEW.photo(ink + dots(MARK)), **options)

    judged.referee = referee
    return judged


def test_the_doubt_names_the_mark_and_can_be_answered(judge):
    (doubt,) = judge(START, 0.5).doubts
    assert (doubt.code, doubt.question) == ("unclear_dot", Question.DOT)
    assert doubt.place == pytest.approx(VIEW.at(MARK), abs=4)
    assert judge.referee.drawing is None
    judge.referee.undo()
    answered = judge(START, 0.5, answers=[Answer(Question.DOT, *doubt.place, False)])
    assert (answered.verdict, len(answered.drawing.dots)) == ("start", 3)


def test_a_mark_that_is_played_from_is_a_dot(judge):
    judge(START, 0.5)
    ruling = judge(START + line(B, (40, 0), MARK) + dots((40, 0)), 8)
    position = ruling.drawing.position
    assert (ruling.verdict, position.starting_dots, position.moves_played) == ("start", 4, 1)


def test_a_mark_that_stays_unused_and_unlikely_is_dropped(judge):
    rulings = [judge(ink, logit) for ink, logit in ((START, 0.5), (ONE_MOVE, -1), (TWO_MOVES, -3.5))]
    assert [ruling.verdict for ruling in rulings] == ["unresolved", "unresolved", "start"]
    assert judge.referee.drawing.position.starting_dots == 3


def test_a_foul_is_called_while_the_start_is_held_back(judge):
    judge(START, 0.5)
    ruling = judge(START + line(A, (-20, 10), C), 0.5)
    assert (ruling.verdict, codes(ruling.violations)) == ("illegal", ["missing_dot"])
    assert judge.referee.drawing is None


def test_a_record_keeps_a_start_that_is_held_back(judge, tmp_path):
    judge(START, 0.5)
    save_game(judge.referee, tmp_path / "game.json")
    ruling = load_game(tmp_path / "game.json").judge(VIEW.photo(START + dots(MARK) + line(A, (-20, 10), C)))
    assert codes(ruling.violations) == ["missing_dot"]


def test_the_dots_of_a_doubtful_foul_do_not_become_starting_dots(judge, monkeypatch):
    judge(START, 0.5)
    decide = following.decide
    doubt = Doubt(Reason.FAINT_LINE)
    monkeypatch.setattr(following, "decide", lambda case: replace(decide(case), doubts=[doubt]))
    # With three dots on it, one curve looks like two moves through a fourth starting dot.
    ruling = judge(ONE_MOVE + dots((-16, -32), (18, -33)), 8)
    assert (ruling.verdict, codes(ruling.doubts), ruling.violations) == ("unresolved", ["faint_line"], ())


def test_a_new_dot_right_beside_the_mark_is_no_foul_through_it(judge):
    judge(START, 0.5)
    beside = (MARK[0] - 1, MARK[1] + 4)
    ruling = judge(START + line(B, (25, 0), beside, (20, 32), C) + dots(beside), -7)
    assert ruling.verdict != "illegal"


def test_a_mark_that_is_laid_on_a_plain_dot_makes_no_foul_of_a_move(judge):
    judge(START, -2)
    # Seen another way round, the mark's place has a true dot, and C's has the new one.
    ruling = judge(START + line(A, (-25, 15), C, (25, 10), B), 8)
    position = ruling.drawing.position
    assert (ruling.verdict, position.starting_dots, position.moves_played) == ("start", 3, 1)
