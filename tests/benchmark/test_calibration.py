from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest

from sprouts_scan import Referee
from sprouts_scan.benchmark.accuracy import grade_strictly
from sprouts_scan.benchmark.calibration import MARGINS, calibrated_margin, grades_by_margin
from sprouts_scan.referee.decision import MARGIN
from sprouts_scan.simulator.scoring import Grade
from sprouts_scan.simulator.sequences import SimulatedGame
from sprouts_scan.vision import fine_pass


@pytest.fixture(scope="module")
def shots():
    """A start, two moves and a foul."""
    game = SimulatedGame(1, size_px=(900, 1200))
    return list(islice(game.shots(fouls=("missing_dot",), mishaps=()), 4))


def test_a_close_call_is_declined_only_by_the_margins_that_exceed_its_lead(shots, monkeypatch):
    rated, shipped = fine_pass.View.dots.func, MARGIN.get()

    def with_a_weak_dot(view):
        first, second, third, *others = rated(view)
        return [first, second, replace(third, logit=2.4), *others]

    monkeypatch.setattr(fine_pass.View.dots, "func", with_a_weak_dot)
    (grades,) = grades_by_margin(shots[:1])
    assert grades == {margin: Grade.RIGHT if margin < 2 else Grade.UNRESOLVED for margin in MARGINS}
    assert MARGIN.get() == shipped


def test_a_game_counts_up_to_its_first_wrong_ruling(shots):
    mislabelled = replace(shots[1], verdict="illegal", cause="crossing")
    graded = list(grades_by_margin([shots[0], mislabelled, shots[2]]))
    assert [grades[0.0] for grades in graded] == [Grade.RIGHT, Grade.WRONG]


def test_a_foul_beside_a_move_that_was_never_made_is_wrong(shots):
    referee = Referee()
    *_, moved, foul = (referee.judge(shot.jpeg) for shot in shots)
    assert (foul.verdict, grade_strictly(foul, shots[3])) == ("illegal", Grade.RIGHT)
    assert grade_strictly(replace(foul, moves=moved.moves), shots[3]) is Grade.WRONG


@pytest.mark.parametrize(("declined", "widest"), [((1, 5, 6), 2.0), ((0, 1, 2), 3.0), ((6, 7, 8), None)])
def test_the_margin_is_the_widest_that_declines_one_photo_in_twenty_at_most(declined, widest):
    grades = {
        margin: Counter({Grade.RIGHT: 100 - count, Grade.UNRESOLVED: count})
        for margin, count in zip((1.0, 2.0, 3.0), declined, strict=True)
    }
    assert calibrated_margin(grades) == widest
