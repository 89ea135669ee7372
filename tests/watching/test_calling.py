"""What the players hear of a watched sheet, and when."""

import numpy as np
import pytest

from sprouts_scan import Referee
from sprouts_scan.simulator.render import Thing, hand_over
from sprouts_scan.watching.calling import CONFIRM_S, PATIENCE_S, call_on
from sprouts_scan.watching.combining import Still
from tests.referee.test_referee import TWO_MOVES, E
from tests.sheets import MIDDLE, ONE_MOVE, START, A, B, C, View, codes, dots, line

CROSSING = line(C, (10, -15), (14, -48), (34, -42), B) + dots((7, 8))
NO_DOT = line(A, E, C)


class Table:
    def __init__(self, *inks):
        self.referee, self.held = Referee(), None
        for ink in inks:
            assert self.look(ink) == "ruled"

    def look(self, ink, rested_s=0.5, things=()):
        self.call = call_on(self.referee, Still(View().photo(ink, things=things), 12.0, rested_s), self.held)
        self.held = self.call.held
        self.referee.rulings += [self.call.reading] * (self.call.status == "ruled")
        return self.call.status

    @property
    def last(self):
        return self.referee.rulings[-1]


@pytest.fixture
def table():
    return Table(ONE_MOVE)


def test_a_move_is_ruled_at_once_and_only_once(table):
    assert [table.look(ink) for ink in (ONE_MOVE, TWO_MOVES, TWO_MOVES)] == [
        "unchanged",
        "ruled",
        "unchanged",
    ]
    assert (table.last.verdict, table.last.time_s) == ("legal", 12)


@pytest.mark.parametrize(
    "unfinished", [line(A, (-34, -5), (-30, 8), E), NO_DOT], ids=["half drawn", "no dot"]
)
def test_a_move_in_progress_is_a_foul_only_once_it_has_stood(table, unfinished):
    assert [table.look(ONE_MOVE + unfinished, rested_s) for rested_s in (0.5, 3)] == ["held", "held"]
    assert table.call.again_at_s == PATIENCE_S
    assert (table.look(ONE_MOVE + unfinished, PATIENCE_S), table.last.verdict) == ("ruled", "illegal")
    assert "photo" not in table.last.violations[0].message
    assert (table.look(TWO_MOVES), table.last.verdict) == ("ruled", "legal")


def test_a_missing_dot_is_called_when_the_next_move_begins(table):
    assert table.look(ONE_MOVE + NO_DOT) == "held"
    assert table.look(ONE_MOVE + NO_DOT + line(B, (30, 5), C) + dots((30, 5))) == "ruled"
    assert codes(table.last.violations) == ["missing_dot"]


def test_the_second_of_two_quick_moves_may_wait_for_its_dot(table):
    assert table.look(ONE_MOVE + NO_DOT) == "held"
    assert [table.look(TWO_MOVES + line(B, (30, 5), C), at) for at in (0.5, CONFIRM_S)] == ["held"] * 2


def test_a_foul_is_confirmed_called_once_and_seen_erased(table):
    fouled = ONE_MOVE + CROSSING
    assert [table.look(fouled, rested_s) for rested_s in (0.5, CONFIRM_S, 30)] == [
        "held",
        "ruled",
        "unchanged",
    ]
    assert codes(table.last.violations) == ["crossing"]
    half_erased = ONE_MOVE + line(C, (10, -15))
    assert "ruled" not in [table.look(half_erased, rested_s) for rested_s in (0.5, CONFIRM_S)]
    assert (table.look(ONE_MOVE), table.last.verdict) == ("ruled", "no_change")


@pytest.mark.parametrize("sleeve", [None, 0.1, 0.5, 0.85], ids=["hand", "black", "grey", "white"])
def test_whatever_rests_on_the_game_is_waited_for(sleeve):
    table, over = Table(TWO_MOVES), MIDDLE + E
    thing = hand_over(np.random.default_rng(1), over)
    if sleeve:
        thing = Thing(((over, over + np.array([-200, 60]), 52.0),), np.full(3, sleeve))
    assert [table.look(TWO_MOVES, rested_s, (thing,)) for rested_s in (0.5, 30)] == ["waiting"] * 2


def test_starting_dots_may_be_drawn_one_by_one():
    table = Table(dots(A, B), START)
    assert (table.last.verdict, len(table.last.drawing.dots)) == ("start", 3)
    assert (table.look(ONE_MOVE), table.last.verdict) == ("ruled", "legal")


def test_a_blank_sheet_is_no_ruling():
    assert Table().look(dots(), 30) == "waiting"


def test_a_half_drawn_curve_is_called_if_it_is_passed_by_but_not_if_the_next_is_half_drawn():
    half, loop = (
        line(A, (-34, -5), (-30, 8), E),
        line(B, (52, -20), (56, -40), (40, -44), B) + dots((56, -40)),
    )
    passed, hasty = Table(START), Table(START)
    assert [passed.look(START + half), passed.look(START + half + loop)] == ["held", "ruled"]
    assert hasty.look(START + line(B, (36, -5), (32, 8), (22, 10))) == hasty.look(ONE_MOVE + half) == "held"
