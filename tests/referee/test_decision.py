import numpy as np
import pytest

from sprouts_scan.referee.decision import Outcome, _Hypothesis, _rival
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.rules.violations import Foul, Violation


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
