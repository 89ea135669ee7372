"""Readings of hand-made maps, so that the network plays no part."""

import cv2
import numpy as np
import pytest

from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.sketch import Meeting
from sprouts_scan.seeing.choices import Topic, no_knowledge
from sprouts_scan.seeing.dots import Spot
from sprouts_scan.seeing.evidence import Evidence
from sprouts_scan.seeing.light import darkness_of
from sprouts_scan.seeing.reading import read
from sprouts_scan.seeing.skeleton import find_tracks

LEFT, RIGHT, TOP, BOTTOM = (30, 120), (270, 120), (150, 20), (150, 220)


def drawn(paths, level=1.0):
    picture = np.zeros((240, 300), np.uint8)
    cv2.polylines(picture, [np.array(path, np.int32) for path in paths], False, 255, 2)
    return picture.astype(np.float32) * level / 255


def evidence(places, paths, faint=(), also_inked=()):
    line = np.maximum(drawn(paths), drawn(faint, 0.35))
    ink = np.maximum(line, drawn(also_inked))
    for place in places:
        cv2.circle(ink, place, 5, 1, -1)
    evened = cv2.cvtColor((200 - 120 * ink).astype(np.uint8), cv2.COLOR_GRAY2BGR)
    spots = [Spot(np.array(place, float), 6.0, 7.0) for place in places]
    return Evidence(spots, find_tracks(line, evened), darkness_of(evened))


def sketch_of(*args, **options):
    return read(evidence(*args, **options), no_knowledge).sketch


def ends(sketch):
    return sorted(sorted(stroke.dots) for stroke in sketch.strokes)


def test_a_dot_on_a_line_cuts_it():
    assert ends(sketch_of([LEFT, (150, 122), RIGHT], [[LEFT, RIGHT]])) == [[0, 1], [1, 2]]


def test_a_line_that_passes_a_dot_does_not_meet_it():
    assert ends(sketch_of([LEFT, (150, 133), RIGHT], [[LEFT, RIGHT]])) == [[0, 2]]


@pytest.mark.parametrize(
    "paths",
    [
        [[(55, 120), (246, 122)]],
        [[(12, 120), (288, 120)]],
        [[LEFT, (140, 120)], [(152, 121), RIGHT]],
        [[LEFT, (160, 118)], [(145, 123), (200, 120), RIGHT]],
    ],
    ids=["stops short", "overshoots", "pen lifted", "strokes overlap"],
)
def test_an_untidy_line_is_one_edge(paths):
    sketch = sketch_of([LEFT, RIGHT], paths)
    assert (ends(sketch), sketch.contacts) == ([[0, 1]], ())


def test_a_long_gap_is_bridged_only_where_the_ink_runs_on():
    halves = [[LEFT, (100, 120)], [(200, 120), RIGHT]]
    assert ends(sketch_of([LEFT, RIGHT], halves)) == [[0], [1]]
    assert ends(sketch_of([LEFT, RIGHT], halves, also_inked=[[LEFT, RIGHT]])) == [[0, 1]]


def test_lines_that_leave_a_dot_together_keep_their_order():
    places = [LEFT, (270, 70), (270, 170), (30, 20)]
    sketch = sketch_of(places, [[LEFT, (55, 120), places[1]], [(55, 120), places[2]], [LEFT, places[3]]])
    assert (ends(sketch), sketch.contacts) == ([[0, 1], [0, 2], [0, 3]], ())
    ideal = [(a, b, np.array([places[a], places[b]])) for a, b, _ in sketch.edges()]
    assert embed(sketch.places, sketch.edges()) == embed(places, ideal)


@pytest.mark.parametrize(
    "upright",
    [[[TOP, BOTTOM]], [[TOP, (150, 115)], [(150, 125), BOTTOM]]],
    ids=["whole", "broken at the crossing"],
)
def test_a_crossing_is_a_contact(upright):
    sketch = sketch_of([LEFT, RIGHT, TOP, BOTTOM], [[LEFT, RIGHT], *upright])
    (contact,) = sketch.contacts
    assert (ends(sketch), contact.kind) == ([[0, 1], [2, 3]], Meeting.CROSSING)
    assert contact.place == pytest.approx((150, 120), abs=3)


def test_a_faint_line_is_a_choice_that_can_be_reversed():
    seen = evidence([LEFT, RIGHT], [], faint=[[LEFT, RIGHT]])
    first = read(seen, no_knowledge)
    (key,) = [key for key in first.choices if key[0] is Topic.FAINT_LINE]
    assert ends(first.sketch) == []
    assert ends(read(seen, no_knowledge, frozenset([key])).sketch) == [[0, 1]]


def test_nothing_reads_as_nothing():
    sketch = sketch_of([], [])
    assert (len(sketch.places), sketch.strokes) == (0, ())


def test_two_lines_that_meet_in_a_point_short_of_a_dot_both_reach_it():
    assert ends(sketch_of([LEFT, (270, 80), (270, 160)], [[(270, 80), (46, 120), (270, 160)]])) == [
        [0, 1],
        [0, 2],
    ]


def test_a_line_that_turns_back_near_a_dot_does_not_reach_it():
    turn = [(90 - 40 * np.sin(angle), 120 - 40 * np.cos(angle)) for angle in np.linspace(0, np.pi, 20)]
    assert ends(sketch_of([LEFT, (270, 80), (270, 160)], [[(270, 80), *turn, (270, 160)]])) == [[1, 2]]


def test_three_lines_that_funnel_into_a_dot_do_not_cross():
    far = [(270, 40), RIGHT, (270, 200)]
    sketch = sketch_of([LEFT, *far], [[LEFT, (50, 120), place] for place in far])
    assert (ends(sketch), sketch.contacts) == ([[0, 1], [0, 2], [0, 3]], ())


def test_lines_that_touch_just_after_leaving_their_dot_are_no_foul():
    paths = [[LEFT, (44, 120 + 5 * side), (60, 120), (270, 120 + 70 * side)] for side in (-1, 1)]
    sketch = sketch_of([LEFT, (270, 50), (270, 190)], paths)
    assert (ends(sketch), sketch.contacts) == ([[0, 1], [0, 2]], ())


def test_a_hook_at_the_end_of_a_line_does_not_lead_it_away_from_its_dot():
    assert ends(sketch_of([LEFT, RIGHT], [[LEFT, (252, 120), (247, 111)]])) == [[0, 1]]


def test_a_ring_on_a_line_that_is_no_dot_is_a_curl():
    seen = evidence([LEFT, RIGHT], [[LEFT, RIGHT]])
    seen = seen.narrowed([*seen.spots, Spot(np.array([150.0, 112]), 12, 6, ink=0.0, fill=0.0)])
    sketch = read(seen, lambda topic, points: -40.0 * (topic is Topic.DOT and points[0, 0] == 150)).sketch
    assert ends(sketch) == [[0, 1]]
    assert [contact.kind for contact in sketch.contacts] == [Meeting.CROSSING]
