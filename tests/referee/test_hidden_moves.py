"""A move that is partly or wholly out of sight is asked about, and never taken for none."""

from dataclasses import replace

import numpy as np
import pytest

from sprouts_scan import Referee, scan
from sprouts_scan.simulator.marks import Ink
from sprouts_scan.simulator.render import Thing
from sprouts_scan.simulator.scribbling import scribble_along
from tests.sheets import MIDDLE, ONE_MOVE, PENCIL, START, A, B, C, View, codes, dots, line


def ruling_after(before, photo):
    referee = Referee()
    referee.judge(View(1).photo(before))
    return referee.judge(photo)


def scribble(seed, *corners):
    return scribble_along(np.random.default_rng(seed), line(*corners).marks[0].path, PENCIL)


@pytest.mark.parametrize(("gap_mm", "doubts"), [(2, ["covered"]), (20, [])])
def test_a_finger_right_beside_a_dot_may_hide_a_move(gap_mm, doubts):
    tip = MIDDLE + C + (0, 8 + gap_mm)
    finger = Thing(((tip, tip + np.array([0, 90]), 16.0),), np.array([0.3, 0.42, 0.6]))
    assert codes(ruling_after(ONE_MOVE, View(2).photo(ONE_MOVE, things=(finger,))).doubts) == doubts


@pytest.mark.parametrize("left", [0.2, 0.3, 0.4])
def test_a_pale_first_move_is_not_measured_against_the_bold_dots(left):
    move = line(A, (-20, 10), C) + dots((-20, 10), radius=0.6)
    pale = Ink([replace(mark, left=left) for mark in move.marks])
    assert ruling_after(START, View(2).photo(START + pale, blur_px=1.5)).verdict in ("legal", "unresolved")


@pytest.mark.parametrize("seed", range(3))
def test_a_move_that_is_clear_but_for_both_its_ends_is_not_erased(seed):
    move = line(B, (45, 0), (35, 25), C) + dots((42, 8))
    hidden = scribble(seed, (34, -20), (38, -12)) + scribble(seed, (8, 29), (18, 28))
    photo = View(2).photo(ONE_MOVE + move + hidden)
    assert ruling_after(ONE_MOVE, photo).verdict in ("legal", "unresolved")
    (game,) = scan(photo).games
    assert game.verdict == "unresolved" or len(game.drawing.lines) == 4


@pytest.mark.parametrize("seed", range(8))
def test_no_part_of_a_scribble_is_counted_as_a_starting_dot(seed):
    move = line(B, (30, 5), C) + dots((30, 5))
    hidden = scribble(seed, (7, 27), (14, 20), (30, 40))
    (game,) = scan(View(seed).photo(ONE_MOVE + move + hidden)).games
    assert game.verdict == "unresolved" or game.drawing.position.starting_dots == 3


def test_ink_too_tangled_to_read_is_a_doubt_even_if_old_ink_is_gone(monkeypatch):
    referee, kept = Referee(), ONE_MOVE + line(A, (-55, 20), (-20, 50), C) + dots((-40, 33))
    referee.judge(View(1).photo(kept + line(B, (30, 5), C) + dots((30, 5))))
    monkeypatch.setattr("sprouts_scan.referee.decision.MAX_EDGES", 0)
    assert codes(referee.judge(View(2).photo(kept)).doubts) == ["crowded"]
