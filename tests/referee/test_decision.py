from contextvars import ContextVar

import numpy as np
import pytest

from sprouts_scan import scan
from sprouts_scan.referee import decision
from sprouts_scan.referee.decision import Outcome, _Hypothesis, _rival
from sprouts_scan.referee.gates import _too_many
from sprouts_scan.referee.search import Reading
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.rules.violations import Foul, Violation
from tests.referee.test_scanning import FINISHED
from tests.sheets import View


def hypothesis(cost, *names):
    fouls = [Foul(Violation(name), None) for name in names]
    return _Hypothesis(None, Outcome(Sketch(np.zeros((1, 2)), (1.0,), (1.0,), ()), fouls, cost=cost))


@pytest.mark.parametrize(
    ("lead", "names", "declined"),
    [
        (2, [], True),
        (3, [], False),
        (1, ["overlap"], True),
        (2, ["overlap"], False),
        (1, ["crossing", "loose_end"], False),
    ],
)
def test_a_foul_needs_a_wider_lead_over_a_legal_reading_than_over_another_foul(lead, names, declined):
    found = [hypothesis(0, "crossing"), hypothesis(lead, *names)]
    assert (_rival(found, margin=2.5) is not None) == declined


@pytest.mark.parametrize(("dots_lead", "declined"), [(1.5, True), (3, False)])
def test_a_meeting_under_a_mark_does_not_decide_which_of_two_marks_is_the_dot(dots_lead, declined):
    def legal(dot, cost, for_meetings):
        sketch = Sketch(np.full((1, 2), float(dot)), (1.0,), (1.0,), ())
        return _Hypothesis(Reading((dot,), {}, cost), Outcome(sketch, cost=cost + for_meetings))

    assert (_rival([legal(0, 0, 0), legal(1, dots_lead, 3)], margin=2.5) is not None) == declined


def test_a_search_that_runs_out_of_time_points_at_a_place(monkeypatch):
    monkeypatch.setattr(decision, "MAX_READINGS", 2)
    monkeypatch.setattr(decision, "MARGIN", ContextVar("margin", default=100))
    monkeypatch.setattr(decision, "_rival", lambda found, margin: None)
    (doubt,) = scan(View(1).photo(FINISHED)).games[0].doubts
    assert doubt.code == "crowded" and doubt.place is not None


@pytest.mark.parametrize(
    ("names", "too_many"),
    [
        (["crossing", "crossing", "overlap", "missing_dot"], False),
        (["crossing", "degree_exceeded", "degree_exceeded"], False),
        (["crossing", "extra_dot", "dot_on_old_line"], True),
        (["loose_end", "extra_dot"], True),
        (["crossing"] * 5, True),
    ],
)
def test_more_faults_than_one_curve_commits_are_a_misreading(names, too_many):
    fouls = [Foul(Violation(name), (at, 0)) for at, name in enumerate(names)]
    assert bool(_too_many(fouls)) == too_many
