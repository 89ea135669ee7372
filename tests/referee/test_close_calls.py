"""A foul near a shared dot, and its legal twin that differs only at that spot."""

import numpy as np
import pytest

from sprouts_scan import Answer, Referee
from sprouts_scan.polyline import resample
from sprouts_scan.simulator.marks import Ink, Mark
from tests.sheets import MIDDLE, ONE_MOVE, PENCIL, A, C, D, View, codes, dots, line

LEFT, RIGHT, BELOW = (-35, 0), (35, 0), (20, 35)
BEFORE = dots(LEFT, RIGHT, BELOW) + line(LEFT, RIGHT) + dots((15, 0))


def move_beside(offset_mm, run_mm):
    """From the left dot along the old line, so far below it, and then away downwards."""
    along = np.arange(0, 55, 0.3)
    beside = offset_mm * np.sin(np.minimum(along / 4, np.pi / 2))
    leaving = ((along - run_mm).clip(0) / (55 - run_mm)) ** 1.3
    path = np.column_stack([along - 35, beside + (35 - offset_mm) * leaving])
    return Ink([Mark(path + MIDDLE, PENCIL)]) + dots(path[-50])


def move_with_a_corner(tip, base_y, half_width_mm):
    """From the left dot to the one below, with two legs from `base_y` to the tip."""
    left, right = ((tip[0] + side * half_width_mm, base_y) for side in (-1, 1))
    path = resample(np.array([LEFT, (-30, 14), left, tip, right, (5, 24), BELOW], float), 0.1)
    return Ink([Mark(path + MIDDLE, PENCIL)]) + dots((12.5, 29.5))


def ruled(move):
    referee = Referee()
    referee.judge(View(1, px_per_mm=7).photo(BEFORE))
    ruling = referee.judge(View(2, px_per_mm=7).photo(BEFORE + move))
    return ruling.verdict, codes(ruling.violations)


@pytest.mark.parametrize(
    ("offset_mm", "run_mm", "fouls"),
    [(1.3, 12, []), (-1.3, 10, ["crossing"]), (0, 16, ["overlap"]), (0, 2, []), (1.2, 22, [])],
    ids=["apart", "crossing", "overlap", "fork", "long and apart"],
)
def test_a_close_call_is_ruled_on(offset_mm, run_mm, fouls):
    assert ruled(move_beside(offset_mm, run_mm)) == ("illegal" if fouls else "legal", fouls)


@pytest.mark.parametrize("half_width_mm", [1.5, 3, 6])
@pytest.mark.parametrize(("gap_mm", "fouls"), [(0.1, ["overlap"]), (1.4, [])], ids=["touching", "apart"])
def test_a_sharp_corner_that_points_at_an_old_line_is_ruled_on(gap_mm, fouls, half_width_mm):
    assert ruled(move_with_a_corner((-8, gap_mm), 12, half_width_mm)) == (
        "illegal" if fouls else "legal",
        fouls,
    )


@pytest.mark.parametrize("half_width_mm", [0.6, 1.2, 2.4])
def test_the_two_legs_of_a_sharp_corner_do_not_touch(half_width_mm):
    assert ruled(move_with_a_corner((-18, 30), 18, half_width_mm)) == ("legal", [])


def turning_back(short_mm, spread_mm, seed):
    """A referee, and the photo of a curve whose tip lies so far short of the centre of a dot with two lines."""
    tip = (D[0], D[1] + short_mm)
    curve = line(A, (-spread_mm, -10), tip) + line(tip, (spread_mm, -10), C) + dots((spread_mm / 2 + 2, 10))
    referee = Referee()
    referee.judge(View().photo(ONE_MOVE))
    return referee, View(seed).photo(ONE_MOVE + curve)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("spread_mm", [4, 9])
@pytest.mark.parametrize("short_mm", [0, 1, 1.6])
def test_a_curve_that_turns_back_at_an_old_dot_is_not_legal(short_mm, spread_mm, seed):
    referee, photo = turning_back(short_mm, spread_mm, seed)
    ruling = referee.judge(photo)
    assert "through_dot" in codes(ruling.violations) or (short_mm and ruling.doubts)


@pytest.mark.parametrize(("joined", "verdict"), [(True, "illegal"), (False, "legal")])
def test_the_players_settle_whether_a_curve_reaches_the_dot_that_it_turns_back_at(joined, verdict):
    referee, photo = turning_back(2.2, 4, 1)
    (doubt,) = referee.judge(photo).doubts
    assert "pass through" in doubt.message
    referee.undo()
    assert referee.judge(photo, answers=[Answer(doubt.question, *doubt.place, joined)]).verdict == verdict
