"""The earlier photo's pixels tell new ink from what was there before, and from the ghost of a foul."""

from dataclasses import replace

import numpy as np
import pytest

from sprouts_scan import Referee
from sprouts_scan.polyline import length, project
from sprouts_scan.referee.following import recall
from sprouts_scan.simulator.marks import Ink
from sprouts_scan.simulator.page import Page
from sprouts_scan.simulator.scribbling import scribble_along
from sprouts_scan.vision.fine_pass import view_of
from sprouts_scan.vision.illumination import PAPER_LEVEL
from sprouts_scan.vision.novelty import Novelty
from tests.sheets import ONE_MOVE, PENCIL, A, B, C, View, codes, dots, line

STROKE = line(B, (30, 5), C)
MOVE = STROKE + dots((30, 5))


def rubbed(ink, left):
    return Ink([replace(mark, left=left, smear_mm=0.2) for mark in ink.marks])


def after(*inks):
    referee = Referee()
    for seed, ink in enumerate(inks, 1):
        referee.judge(View(seed).photo(ink))
    return referee


def accepted_beside(ink):
    """A referee that took this ink for no part of the game."""
    start = after(ONE_MOVE).rulings[0]
    beside = Referee().judge(View(1).photo(ONE_MOVE + ink)).drawing.backdrop
    return Referee(rulings=[replace(start, drawing=replace(start.drawing, backdrop=beside))])


@pytest.mark.parametrize("ruling", ["plain", "squared"])
def test_only_what_was_added_is_new_from_any_angle(ruling):
    page, later = Page(ruling, seed=3, texture_seed=3), View(2, tilt_deg=30, px_per_mm=5.5)
    before = Referee().judge(View(1).photo(ONE_MOVE, page)).drawing
    memory = recall(before, view_of(later.photo(ONE_MOVE + MOVE, page, brightness=0.6)))
    old, new = (
        memory.novelty.of(project(memory.view.from_photo, later.camera.to_photo(path)))
        for path in (max((mark.path for mark in ink.marks), key=length) for ink in (ONE_MOVE, MOVE))
    )
    assert abs(old.new) < 0.2 and 0.75 < new.new < 1.25


def test_a_stroke_that_was_there_before_is_no_foul():
    photo = View(2).photo(ONE_MOVE + rubbed(STROKE, 0.55))
    assert accepted_beside(rubbed(STROKE, 0.55)).judge(photo).verdict == "no_change"
    assert codes(after(ONE_MOVE).judge(View(2).photo(ONE_MOVE + STROKE)).violations) == ["missing_dot"]


def test_a_move_drawn_over_a_ghost_counts():
    ruling = accepted_beside(rubbed(STROKE, 0.25)).judge(View(2).photo(ONE_MOVE + MOVE))
    assert ruling.verdict == "legal"


def test_a_bold_move_that_went_unseen_is_found_later():
    assert accepted_beside(MOVE).judge(View(2).photo(ONE_MOVE + MOVE)).verdict == "legal"


def test_the_ghost_of_a_foul_is_no_line():
    referee = after(ONE_MOVE, ONE_MOVE + STROKE, ONE_MOVE + rubbed(STROKE, 0.4))
    assert [ruling.verdict for ruling in referee.rulings] == ["start", "illegal", "no_change"]


@pytest.mark.parametrize("left, fouls", [(0.25, []), (0.33, []), (0.4, []), (1.0, ["dot_on_old_line"])])
def test_the_old_line_under_a_misplaced_dot_does_not_count_as_its_ink(left, fouls):
    foul = STROKE + dots((-16, -31.5))
    referee = after(ONE_MOVE, ONE_MOVE + foul, ONE_MOVE + rubbed(foul, left))
    assert codes(referee.rulings[1].violations) == ["dot_on_old_line"]
    assert codes(referee.rulings[2].violations) == fouls and not referee.rulings[2].doubts


def test_a_curve_that_only_lacked_its_dot_counts_however_often_it_was_refused():
    referee = after(ONE_MOVE, *[ONE_MOVE + STROKE] * 2, ONE_MOVE + MOVE)
    assert [ruling.verdict for ruling in referee.rulings] == ["start", "illegal", "illegal", "legal"]


def test_a_drawing_without_a_backdrop_is_followed():
    start = after(ONE_MOVE).rulings[0]
    referee = Referee(rulings=[replace(start, drawing=replace(start.drawing, backdrop=None))])
    assert referee.judge(View(2).photo(ONE_MOVE + MOVE)).verdict == "legal"


@pytest.mark.parametrize("left", [0.35, 0.45, 0.6])
def test_a_pale_new_move_is_never_called_no_change(left):
    pale = Ink([replace(mark, left=left) for mark in MOVE.marks])
    assert after(ONE_MOVE, ONE_MOVE + pale).rulings[-1].verdict in ("legal", "unresolved")


def test_a_bold_move_counts_however_much_darker_the_foul_in_its_place_was(monkeypatch):
    referee, measured = after(ONE_MOVE, ONE_MOVE + STROKE), Novelty.of

    def with_little_left(novelty, mark):
        change = measured(novelty, mark)
        return change._replace(left=0.4) if change and np.ptp(mark, axis=0).max() > 40 else change

    monkeypatch.setattr(Novelty, "of", with_little_left)
    assert referee.judge(View(3).photo(ONE_MOVE + MOVE)).verdict == "legal"


@pytest.mark.parametrize("left", [0.2, 0.3, 0.4])
def test_the_ghost_of_an_accepted_move_is_not_crossed_but_can_be_taken_back(left):
    across = line(B, (15, 0), (40, 20), (20, 40), C) + dots((20, 40))
    ruling = after(ONE_MOVE, ONE_MOVE + MOVE, ONE_MOVE + rubbed(MOVE, left) + across).rulings[-1]
    assert ruling.take_back == 1 and set(codes(ruling.violations)) <= {"ink_removed"}


@pytest.mark.parametrize("seed", range(4))
def test_a_scribble_erases_an_accepted_move_only_with_its_dot(seed):
    path, rng = STROKE.marks[0].path, np.random.default_rng(seed)
    whole, half = (scribble_along(rng, part, PENCIL) for part in (path[12:-12], path[8:82]))
    rulings = after(ONE_MOVE, ONE_MOVE + MOVE).rulings
    erased, kept = (
        Referee(rulings=rulings).judge(View(3).photo(ONE_MOVE + MOVE + each)) for each in (whole, half)
    )
    assert (erased.verdict.accepted, kept.verdict) == (False, "no_change")
    assert erased.doubts or codes(erased.violations) == ["ink_removed"]


@pytest.mark.parametrize("share_shown", [0.45, 0.35])
def test_old_ink_that_is_out_of_sight_is_no_measure_for_the_new(share_shown):
    memory = recall(after(ONE_MOVE).rulings[0].drawing, view_of(View().photo(ONE_MOVE + MOVE)))
    view, backdrop = memory.view, memory.drawing.backdrop
    new = project(view.from_photo, View().camera.to_photo(STROKE.marks[0].path))
    hidden = view.normalised.copy()
    hidden[:, : int(np.quantile(memory.ink[:, 0], 1 - share_shown))] = PAPER_LEVEL
    whole, part = (
        Novelty(backdrop, None, each, memory.carry, memory.ink).of(
            new[new[:, 0] > memory.ink[:, 0].mean() + 60]
        )
        for each in (view, replace(view, normalised=hidden))
    )
    assert part.strength == pytest.approx(whole.strength, rel=0.2)


@pytest.mark.parametrize("seed", range(3))
def test_a_scribble_that_was_accepted_erases_nothing_later(seed):
    scribble = scribble_along(np.random.default_rng(seed), STROKE.marks[0].path[12:-12], PENCIL)
    accepted = after(ONE_MOVE + MOVE).rulings[0]
    seen = Referee(rulings=[accepted]).judge(View(1).photo(ONE_MOVE + MOVE + scribble)).drawing.backdrop
    referee = Referee(rulings=[replace(accepted, drawing=replace(accepted.drawing, backdrop=seen))])
    assert not referee.judge(View(2).photo(ONE_MOVE + MOVE + scribble)).violations


@pytest.mark.parametrize("seed", range(3))
def test_a_move_that_ends_in_a_scribble_is_not_passed_over_beside_another(seed):
    outside = line(A, (-50, -25), (-62, 0), (-50, 25), (-20, 38), C) + dots((-62, 0))
    scribble = scribble_along(np.random.default_rng(seed), line((-16, 38), (0, 32)).marks[0].path, PENCIL)
    ruling = after(ONE_MOVE, ONE_MOVE + MOVE + outside + scribble).rulings[-1]
    assert ruling.verdict == "unresolved" or len(ruling.moves) == 2


@pytest.mark.parametrize("left", [0.3, 0.45, 0.6])
def test_the_ghost_of_a_dot_under_a_fresh_curve_is_no_extra_dot(left):
    foul = line(A, (-5, 0), (45, 10)) + dots((27, 6.4))
    move = line(B, (36, -8), (27, 6.4), C) + dots((15, 19))
    referee = after(ONE_MOVE, ONE_MOVE + foul)
    assert referee.judge(View(3).photo(ONE_MOVE + rubbed(foul, left) + move)).verdict != "illegal"


def test_an_extra_dot_that_is_photographed_again_is_still_a_foul():
    ink = ONE_MOVE + MOVE + dots((16, 18.5))
    assert [codes(ruling.violations) for ruling in after(ONE_MOVE, ink, ink).rulings[1:]] == [
        ["extra_dot"]
    ] * 2
