import subprocess
import sys

import numpy as np
import pytest

from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.sketch import Contact, Meeting, Sketch, Stroke
from sprouts_scan.rules.violations import judge_change, judge_position

PLACES = np.array([(0, 0), (10, 0), (5, 10), (5, -2), (2, 4), (8, 4)], float)
OPENING = [(0, 3), (3, 1)]


def sketch(dot_count, edges, contacts=()):
    def path(index, a, b):
        end = PLACES[a] + (1, 7) if b is None else PLACES[b]
        return np.array([PLACES[a], (PLACES[a] + end) / 2 + (0.1 * index, 0.3), end])

    strokes = tuple(Stroke(a, b, path(index, a, b)) for index, (a, b) in enumerate(edges))
    return Sketch(PLACES[:dot_count], (1,) * dot_count, (1,) * dot_count, strokes, tuple(contacts))


def after_opening(dot_count, edges, contacts=()):
    before = sketch(4, OPENING)
    fouls, births = judge_change(
        embed(before.places, before.edges()), sketch(dot_count, OPENING + edges, contacts)
    )
    return [foul.violation for foul in fouls], births


def test_a_legal_move_has_no_fouls():
    violations, (birth,) = after_opening(5, [(0, 4), (4, 2)])
    assert (violations, birth.start, birth.end, birth.new) == ([], 0, 2, 4)


def test_a_move_may_start_from_the_dot_of_a_skipped_move():
    violations, births = after_opening(6, [(4, 5), (5, 1), (0, 4), (4, 2)])
    assert (violations, [birth.new for birth in births]) == ([], [4, 5])


@pytest.mark.parametrize(
    ("dot_count", "edges", "expected"),
    [
        (4, [(0, 2)], "missing_dot"),
        (4, [(2, 2)], "missing_dot"),
        (6, [(0, 4), (4, 5), (5, 2)], "extra_dot"),
        (6, [(0, 4), (4, 2)], "extra_dot"),
        (5, [(0, 2), (2, 4), (4, 1)], "through_dot"),
        (5, [(3, 4), (4, 3)], "degree_exceeded"),
        (5, [(0, 4), (4, None)], "loose_end"),
        (5, [(0, 4)], "loose_end"),
    ],
)
def test_each_foul_is_named(dot_count, edges, expected):
    assert after_opening(dot_count, edges) == ([expected], [])


@pytest.mark.parametrize(("kind", "expected"), [(Meeting.CROSSING, "crossing"), (Meeting.TOUCH, "overlap")])
def test_contacts_are_fouls(kind, expected):
    assert after_opening(5, [(0, 4), (4, 2)], [Contact(kind, (1, 1), (0, 2))]) == ([expected], [])


def test_all_faults_of_a_position_come_together():
    edges = [(0, 1), (0, 2), (0, 3), (0, 4), (5, 5), (1, None)]
    fouls, _ = judge_position(sketch(6, edges))
    assert {foul.violation for foul in fouls} == {"degree_exceeded", "missing_dot", "loose_end"}


def test_an_odd_number_of_edges_is_impossible():
    fouls, _ = judge_position(sketch(4, [(0, 3), (3, 1), (1, 2)]))
    assert [foul.violation for foul in fouls] == ["impossible_position"]


def test_no_move_follows_the_end():
    finished = [(0, 1), (1, 0), (0, 2), (2, 1)]
    before = sketch(3, finished)
    fouls, _ = judge_change(embed(before.places, before.edges()), sketch(4, [*finished, (2, 3), (3, 2)]))
    assert fouls[0].violation == "move_after_end"


def test_the_rules_import_no_image_library():
    code = "import sys, sprouts_scan.rules.violations; print({'cv2', 'PIL', 'skimage'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
