"""Untidy hands are no foul, and fouls are no untidiness. Each case is a photo."""

from dataclasses import replace

import numpy as np
import pytest

from sprouts_scan import Answer, Referee, scan
from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.position import same_position
from sprouts_scan.simulator import scribbling
from sprouts_scan.simulator.marks import Curve, Ink, Tool
from sprouts_scan.simulator.page import Page
from tests.sheets import MIDDLE, PENCIL, View, as_photo, codes, dots, line

LEFT, MID, RIGHT = (-40, 0), (0, 2), (40, 0)
ARCH = (0, -25)
PEN = Tool((0.55, 0.16, 0.1), 0.45, 1.0, 0.05)
ONE_MOVE = dots(LEFT, MID, RIGHT) + line(LEFT, MID, RIGHT)


def read(ink, page=None):
    (game,) = scan(View(px_per_mm=6).photo(ink, page)).games
    assert game.verdict == "legal", game.doubts + game.violations
    return len(game.drawing.dots), len(game.drawing.lines)


def after_one_move(ink):
    referee = Referee()
    assert referee.judge(View(1, px_per_mm=6).photo(ONE_MOVE)).verdict == "start"
    return referee, referee.judge(View(2, px_per_mm=6).photo(ONE_MOVE + ink))


UNTIDY_LINES = {
    "stops short": line((-35, 0), MID, (35, 0)),
    "overshoots": line((-44, 0), MID, (44, 0)),
    "pen lifted": line(LEFT, (-21, 1)) + line((-19, 1.2), MID, RIGHT),
    "strokes overlap": line(LEFT, (-18, 0.8)) + line((-22, 1.4), MID, RIGHT),
    "misses the middle": line((-40, 1.3), (0, 3.2), (40, -1.3)),
}


@pytest.mark.parametrize("name", UNTIDY_LINES)
def test_an_untidy_line_is_still_one_move(name):
    assert read(dots(LEFT, MID, RIGHT) + UNTIDY_LINES[name]) == (3, 2)


def read_or_declined(ink):
    (game,) = scan(View(px_per_mm=6).photo(ink)).games
    return game.verdict if game.verdict != "legal" else (len(game.drawing.dots), len(game.drawing.lines))


def test_a_hook_at_the_end_of_a_line_is_no_foul():
    ink = dots(LEFT, MID, RIGHT) + line(LEFT, MID, (36.5, 0), (35.5, -1.8))
    assert read_or_declined(ink) in ((3, 2), "unresolved")


def test_a_line_that_passes_a_dot_does_not_meet_it():
    assert read(ONE_MOVE + dots((-20, 5))) == (4, 2)


def test_a_line_that_turns_back_near_a_dot_does_not_reach_it():
    turn = [(-20 - 9 * np.sin(angle), -9 * np.cos(angle)) for angle in np.linspace(0, np.pi, 20)]
    ink = dots((-34, 0), (30, -9), (5, -9), (30, 9)) + line((30, -9), *turn, (30, 9))
    assert read(ink) == (4, 2)


LEAVING_A_DOT = {
    "as one": line(LEFT, (-34, 0.3), (-20, -14), ARCH, (25, -18), RIGHT),
    "touching again": line(LEFT, (-37.5, -1), (-35, 0), (-20, -14), ARCH, (25, -18), RIGHT),
    "swapping sides": line(LEFT, (-38, 0.8), (-36, 0), (-20, -14), ARCH, (25, -18), RIGHT),
}


@pytest.mark.parametrize("name", LEAVING_A_DOT)
def test_lines_that_leave_a_dot_together_keep_their_order(name):
    third = line(LEFT, (-30, 20), (-10, 22), MID) + dots((-20, 21))
    view = View(px_per_mm=6)
    (game,) = scan(view.photo(ONE_MOVE + third + LEAVING_A_DOT[name] + dots(ARCH))).games
    assert game.verdict == "legal"
    ideal = [LEFT, MID, RIGHT, ARCH, (-20, 21)]
    number = [int(np.hypot(*(game.drawing.places - view.at(place)).T).argmin()) for place in ideal]
    curves = [
        (number[a], number[b], [view.at(ideal[a]), view.at(ideal[b])])
        for a, b in [(0, 1), (1, 2), (0, 3), (3, 2), (0, 4), (4, 1)]
    ]
    assert same_position(game.drawing.position, embed(game.drawing.places, curves))


def test_the_point_in_which_two_lines_meet_short_of_their_dot_is_no_dot():
    lines = line((-36.5, 0), (0, -12), (35, -12)) + line((-36.5, 0), (0, 12), (35, 12))
    assert read_or_declined(dots(LEFT, (0, -12), (0, 12), (35, -12), (35, 12)) + lines) in (
        (5, 4),
        "unresolved",
    )


def test_three_lines_that_funnel_into_a_dot_do_not_cross():
    ends = [(35, y) for y in (-30, 0, 30)]
    lines = [line(LEFT, (-36.5, 0), (0, y / 2), (x, y)) + dots((0, y / 2), (x, y)) for x, y in ends]
    assert read(sum(lines, dots(LEFT))) == (7, 6)


def test_a_line_a_millimetre_from_another_is_legal():
    _, ruling = after_one_move(
        line(LEFT, (-32, -9), (-24, -0.7), (-8, 0.1), (0, -12), (20, -14), RIGHT) + dots((10, -13))
    )
    assert ruling.verdict == "legal"


CLOSE_FOULS = {
    "crossing near a shared dot": (
        "crossing",
        line(LEFT, (-36, 4), (-29, 0), (-20, -14), ARCH, (25, -18), RIGHT),
    ),
    "overlap from a shared dot": ("overlap", line(LEFT, (-15, 1.25), (-10, -14), ARCH, (25, -18), RIGHT)),
    "a curl": (
        "crossing",
        line(LEFT, (-14, -22), (-13, -31), (-22, -33), (-24, -26), (-14, -20), ARCH, (25, -18), RIGHT),
    ),
}


@pytest.mark.parametrize("name", CLOSE_FOULS)
def test_a_close_foul_is_named(name):
    code, curve = CLOSE_FOULS[name]
    _, ruling = after_one_move(curve + dots(ARCH))
    assert code in codes(ruling.violations)


def test_an_overlap_in_passing_is_not_accepted():
    curve = line(LEFT, (-34, -9), (-27, 0.65), (-12, 1.4), (-9, -14), ARCH, (25, -18), RIGHT)
    _, ruling = after_one_move(curve + dots(ARCH))
    assert codes(ruling.violations + ruling.doubts) in (["overlap"], ["crowded"])


SECOND_MOVE = line(LEFT, (-25, -19), ARCH, (25, -19), RIGHT) + dots(ARCH)
PALE_TOOLS = {
    "light pencil": Tool((0.25, 0.25, 0.25), 0.4, 0.42, 0.3),
    "hairline": Tool((0.25, 0.25, 0.25), 0.2, 0.45, 0.1),
    "marker": Tool((0.1, 0.6, 0.2), 1.1, 1.0, 0.05),
}


@pytest.mark.parametrize("name", PALE_TOOLS)
def test_the_other_player_may_draw_paler_or_bolder(name):
    marks = [replace(mark, tool=PALE_TOOLS[name]) for mark in SECOND_MOVE.marks[:1]]
    assert read(ONE_MOVE + Ink(marks + SECOND_MOVE.marks[1:])) == (4, 4)


def test_a_rubbed_out_move_is_none():
    assert read(ONE_MOVE + Ink([replace(mark, left=0.18, smear_mm=0.45) for mark in SECOND_MOVE.marks])) == (
        3,
        2,
    )


def test_a_straight_line_along_the_ruling_is_read_and_the_ruling_is_not():
    assert read(dots(LEFT, (0, 0), RIGHT) + line(LEFT, RIGHT), Page("squared", ruling_strength=0.5)) == (3, 2)


def scribbled(seed):
    path = line(LEFT, (-25, 19), (0, 25), (25, 19), RIGHT, tool=PEN).marks[0]
    move = Ink([path], [Curve(path.path, PEN.width_mm)]) + dots((0, 25), tool=PEN)
    return scribbling.scribbled_out(np.random.default_rng(seed), move, PEN)


@pytest.mark.parametrize("seed", [1, 2, 3, 11, 24])
def test_a_scribbled_out_move_is_erased(seed):
    referee, ruling = after_one_move(scribbled(seed))
    assert ruling.verdict == "no_change"
    ink = ONE_MOVE + scribbled(seed) + SECOND_MOVE
    assert [move.number for move in referee.judge(View(3, px_per_mm=6).photo(ink)).moves] == [2]
    assert read(ink) == (4, 4)


def crossed_out(place):
    return scribbling.crossed_out(np.random.default_rng(1), MIDDLE + place, 1.5, PENCIL)


def test_a_crossed_out_dot_is_erased():
    spare = (25, -18.6)
    _, ruling = after_one_move(SECOND_MOVE + dots(spare) + crossed_out(spare))
    assert (ruling.verdict, len(ruling.drawing.dots)) == ("legal", 4)
    assert read(ONE_MOVE + dots((0, 30)) + crossed_out((0, 30))) == (3, 2)


def test_a_crossed_out_dot_with_three_lines_still_counts():
    assert read(ONE_MOVE + line(LEFT, (-30, 20), (-10, 22), MID) + dots((-20, 21)) + crossed_out(MID)) == (
        4,
        4,
    )


@pytest.mark.parametrize("camera", [3, 4, 5])
def test_the_ghost_of_a_foul_is_known_from_the_photo_of_the_foul(camera):
    foul = line(LEFT, (-25, 19), (0, 25), (25, 19), RIGHT)
    referee, ruling = after_one_move(foul)
    assert codes(ruling.violations) == ["missing_dot"]
    badly_erased = Ink([replace(mark, left=0.36, smear_mm=0.15) for mark in foul.marks])
    assert (
        referee.judge(View(camera, px_per_mm=6).photo(ONE_MOVE + badly_erased + SECOND_MOVE)).verdict
        == "legal"
    )


def test_a_curve_that_is_given_its_missing_dot_is_no_ghost():
    curve = line(LEFT, (-25, -19), ARCH, (25, -19), RIGHT)
    referee, ruling = after_one_move(curve)
    assert codes(ruling.violations) == ["missing_dot"]
    assert referee.judge(View(3, px_per_mm=6).photo(ONE_MOVE + curve + dots(ARCH))).verdict == "legal"


def test_an_old_pale_line_that_vanishes_into_the_ruling_is_trusted():
    bold = (
        dots(LEFT, (0, 0), RIGHT)
        + SECOND_MOVE
        + line(LEFT, (-25, 19), (0, 25), (25, 19), RIGHT)
        + dots((0, 25))
    )
    view, referee = View(px_per_mm=6), Referee()
    assert referee.judge(view.photo(bold + line(LEFT, RIGHT, tool=PALE_TOOLS["hairline"]))).verdict == "start"
    ruled = view.pixels(bold)
    ruled[::40] = ruled[1::40] = 0.7 * ruled[::40]
    assert referee.judge(as_photo(ruled)).verdict == "no_change"


def test_a_mark_beside_a_curve_with_no_dot_is_asked_about_once():
    curve = line(LEFT, (-25, -19), ARCH, (25, -19), RIGHT) + dots((0, -31.5))
    referee, ruling = after_one_move(curve)
    doubt = ruling.doubts[0]
    assert (ruling.verdict, doubt.question) == ("unresolved", "dot")
    referee.undo()
    no = Answer(doubt.question, doubt.x, doubt.y, False)
    again = referee.judge(View(2, px_per_mm=6).photo(ONE_MOVE + curve), answers=[no])
    assert doubt not in again.doubts


def test_a_fourth_line_that_stops_short_is_not_carried_through_its_dot_to_the_next():
    near = (-14, 1.3)
    before = dots(near, MID, RIGHT, (0, 30), (0, 16)) + line(near, MID, RIGHT) + line(MID, (0, 30))
    referee = Referee()
    assert referee.judge(View(1, px_per_mm=6).photo(before)).verdict == "start"
    fourth = line(RIGHT, (25, -12), (12, -2.5), (3.2, 0.6)) + dots((25, -11))
    ruling = referee.judge(View(2, px_per_mm=6).photo(before + fourth))
    assert codes(ruling.violations) == ["degree_exceeded"]


@pytest.mark.parametrize("end", [(0, -48), (22, -44), (-20, -46)])
def test_a_dot_too_many_is_no_foul_while_faint_new_ink_at_it_is_unexplained(end):
    foul, stub = SECOND_MOVE + dots((25, -18.6)), line(ARCH, end)
    assert codes(after_one_move(foul)[1].violations) == ["extra_dot"]
    _, ruling = after_one_move(foul + Ink([replace(mark, left=0.25, smear_mm=0.1) for mark in stub.marks]))
    assert (ruling.verdict, ruling.doubts[0].question) == ("unresolved", "line")
