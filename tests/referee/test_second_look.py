from dataclasses import replace

import numpy as np
import pytest

from sprouts_scan import Finding, Question, Referee, Ruling, Verdict, scan
from sprouts_scan.referee.decision import MARGIN
from sprouts_scan.referee.findings import foul_finding
from sprouts_scan.referee.second_look import settled
from sprouts_scan.rules.violations import Foul, Violation
from tests.sheets import ONE_MOVE, View, dots


def settled_alone(first, look_again):
    (ruled,) = settled([first], look_again)
    return ruled


@pytest.mark.parametrize(
    ("code", "verdict"), [("crossing", "illegal"), ("missing_dot", "unresolved"), ("loose_end", "unresolved")]
)
def test_a_second_look_settles_only_a_foul_that_shows_as_ink(code, verdict):
    drawing, fouls = Referee().judge(View(1).photo(ONE_MOVE)).drawing, (Finding(code, ""),)
    doubt = Finding("faint_line", "", question=Question.LINE)
    first = Ruling("", Verdict.UNRESOLVED, drawing, violations=fouls, doubts=(doubt,))
    assert (
        settled_alone(first, lambda: [Ruling("", Verdict.ILLEGAL, drawing, violations=fouls)]).verdict
        == verdict
    )


def with_a_bare_dot(drawing):
    return replace(drawing, dots=(*drawing.dots, replace(drawing.dots[0], x=7.0, y=9.0)))


@pytest.mark.parametrize(
    ("code", "verdict"), [("missing_dot", "unresolved"), ("loose_end", "unresolved"), ("crossing", "illegal")]
)
def test_a_foul_for_want_of_a_dot_is_held_back_if_a_second_look_finds_the_dot(code, verdict):
    drawing = Referee().judge(View(1).photo(ONE_MOVE)).drawing
    first = Ruling("", Verdict.ILLEGAL, drawing, violations=(Finding(code, ""),))
    assert settled_alone(first, lambda: [first]) is first
    ruling = settled_alone(first, lambda: [Ruling("", Verdict.LEGAL, with_a_bare_dot(drawing))])
    assert ruling.verdict == verdict
    assert [doubt.place for doubt in ruling.doubts] == [(7, 9)] * (verdict == "unresolved")


def test_a_count_of_bare_dots_is_held_back_if_a_second_look_finds_one_more():
    (first,) = scan(View(1).photo(dots((-30, 0), (30, 0), (0, 35)))).games
    assert settled_alone(first, lambda: [first]) is first
    game = settled_alone(first, lambda: [replace(first, drawing=with_a_bare_dot(first.drawing))])
    assert (game.verdict, game.result.state) == ("unresolved", "unresolved")
    assert [(doubt.question, doubt.place) for doubt in game.doubts] == [(Question.DOT, (7, 9))]


@pytest.fixture(scope="module")
def overlap():
    drawing = Referee().judge(View(1).photo(ONE_MOVE)).drawing
    return Ruling("", Verdict.ILLEGAL, drawing, violations=(Finding("overlap", "", 3, 4, Question.TOUCH),))


@pytest.mark.parametrize(
    ("code", "question", "held"),
    [
        ("overlap", Question.TOUCH, True),
        ("overlap", Question.LINE, False),
        ("overlap", Question.DOT, False),
        ("extra_dot", Question.DOT, True),
        ("extra_dot", Question.LINE, False),
        ("missing_dot", Question.DOT, True),
        ("loose_end", Question.JOIN, True),
        ("degree_exceeded", Question.TOUCH, True),
        ("degree_exceeded", None, False),
    ],
)
def test_a_second_look_holds_a_foul_back_by_doubting_a_touch_or_what_would_clear_it(
    overlap, code, question, held
):
    foul = foul_finding(Foul(Violation(code), None), "", np.eye(3), in_play=True)
    first = replace(overlap, violations=(foul,))
    second = replace(first, verdict=Verdict.UNRESOLVED, doubts=(Finding("crowded", "", 5, 6, question),))
    ruling = settled_alone(first, lambda: [second])
    assert ruling.verdict == ("unresolved" if held else "illegal")
    assert [(doubt.question, doubt.place) for doubt in ruling.doubts] == [(question, (5, 6))] * held


def test_a_second_look_at_another_game_holds_no_foul_back(overlap):
    doubts = (Finding("crowded", "", 5, 6, Question.TOUCH),)
    other = Ruling("", Verdict.UNRESOLVED, with_a_bare_dot(overlap.drawing), doubts=doubts)
    assert settled_alone(overlap, lambda: [other]) is overlap


def test_a_second_look_needs_a_wider_margin_to_settle_a_doubt_than_to_leave_a_foul_standing(overlap):
    margins = []
    doubtful = replace(overlap, verdict=Verdict.UNRESOLVED, doubts=overlap.violations)
    for first in (doubtful, overlap):
        settled_alone(first, lambda: margins.append(MARGIN.get()) or [])
    assert margins[0] > margins[1] == MARGIN.get()
