"""Which of two curves on one photo stands."""

import numpy as np
import pytest

from sprouts_scan.rules.blame import move_before_foul
from sprouts_scan.rules.position import Position
from sprouts_scan.rules.sketch import Contact, Meeting, Sketch, Stroke
from sprouts_scan.rules.violations import judge_change

BEFORE = Position.start(4)


@pytest.mark.parametrize(
    ("ends", "crossing", "standing"),
    [
        pytest.param([(2, 3), (0, 4), (4, 1)], None, (0, 1), id="a move, and a curve with no dot"),
        pytest.param([(2, None), (0, 4), (4, 1)], None, (0, 1), id="a move, and half a curve"),
        pytest.param([(5, 4), (4, 2), (0, 5), (5, 1)], (0, 2), (0, 1), id="the foul starts at the new dot"),
        pytest.param([(0, 4), (4, 1), (2, 5), (5, 3)], (0, 2), None, id="either may be the later"),
        pytest.param([(0, 4), (4, 1), (1, 2)], None, None, id="one curve through a dot"),
        pytest.param([(0, 4), (4, 5), (5, 1)], None, None, id="one curve with two dots"),
        pytest.param([(0, 4), (4, 1), (4, 5), (5, 2), (5, 3)], None, None, id="three curves"),
    ],
)
def test_only_a_move_that_came_first_for_certain_stands(ends, crossing, standing):
    count = 1 + max(dot or 0 for pair in ends for dot in pair)
    places = np.random.default_rng(0).uniform(0, 100, (count, 2))
    strokes = tuple(Stroke(a, b, places[[a, b or 0]]) for a, b in ends)
    contacts = (Contact(Meeting.CROSSING, (0, 0), crossing),) if crossing else ()
    sketch = Sketch(places, (1.0,) * count, (1.0,) * count, strokes, contacts)
    fouls, _ = judge_change(BEFORE, sketch)
    ordered, renumbered, births = move_before_foul(BEFORE, sketch, fouls)
    assert fouls and len(renumbered) == len(fouls)
    assert [(birth.start, birth.end) for birth in births] == [standing] * bool(standing)
    assert not standing or [sorted(stroke.dots) for stroke in ordered.strokes[:2]] == [[0, 4], [1, 4]]


def test_a_move_does_not_stand_if_it_may_go_on_as_the_foul_where_they_meet():
    places = np.random.default_rng(0).uniform(0, 100, (6, 2))
    strokes = tuple(Stroke(a, b, places[[a, b]]) for a, b in [(5, 4), (4, 2), (0, 5), (5, 1)])
    contact = Contact(Meeting.TOUCH, (0, 0), (0, 2), course_guessed=True)
    sketch = Sketch(places, (1.0,) * 6, (1.0,) * 6, strokes, (contact,))
    assert move_before_foul(BEFORE, sketch, judge_change(BEFORE, sketch)[0])[2] == []
