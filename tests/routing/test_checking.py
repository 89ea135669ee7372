import numpy as np
import pytest

from sprouts_scan import InputError, check_route
from tests.routing.drawings import drawing_from

A, B, C, D, E, F = PLACES = [(200, 500), (800, 500), (500, 200), (500, 800), (500, 500), (900, 900)]
SHEET = np.array([(50, 50), (950, 50), (950, 950), (50, 950)], float)
GAME = drawing_from(PLACES, [(0, 4, []), (4, 1, [])], sheet_corners=SHEET)


@pytest.mark.parametrize(
    ("points", "ends"),
    [
        ([A, C], "AC"),
        ([C, (100, 400), (100, 600), D], "CD"),
        ([A, (100, 400), (100, 600), A], "AA"),
        ([(212, 488), (490, 215)], "AC"),
        ([(190, 510), (510, 190)], "AC"),
        ([A, (212, 501), (222, 490), C], "AC"),
    ],
    ids=["straight", "round the end", "loop", "stops short", "overshoots", "leaves along a line"],
)
def test_legal_curves(points, ends):
    check = check_route(GAME, points)
    assert (check.legal, check.start + check.end, check.violations) == (True, ends, ())
    assert check.message.startswith("Yes, ")


@pytest.mark.parametrize(
    ("points", "code", "words", "place"),
    [
        ([C, (350, 500), D], "crossing", "crosses the line between A and E", (350, 500)),
        ([A, (400, 300), (300, 250), (300, 450), C], "crossing", "crosses itself", (300, 400)),
        ([C, (350, 500), (150, 300), A], "overlap", "the line between A and E", (350, 500)),
        ([C, (350, 499), (150, 300), A], "overlap", "the line between A and E", (350, 499)),
        ([C, (400, 500), (300, 500), D], "overlap", "runs along", None),
        ([E, (400, 400), (600, 400), E], "degree_exceeded", "E would have more than three", E),
        ([A, C, B], "through_dot", "through dot C", C),
        ([A, C, (200, 200), A], "through_dot", "through dot C", C),
        ([A, (300, 300)], "loose_end", "does not end at a dot", (300, 300)),
        ([A, (201, 501)], "loose_end", "does not end at a dot", (201, 501)),
        ([A, (10, 300), C], "loose_end", "leaves the sheet", (10, 300)),
    ],
)
def test_fouls_are_named_and_placed(points, code, words, place):
    check = check_route(GAME, points)
    (violation,) = check.violations
    assert (check.legal, violation.code) == (False, code)
    assert words in check.message
    assert "Erase" not in violation.message
    assert place is None or (violation.x, violation.y) == pytest.approx(place, abs=4)


def test_a_near_miss_is_legal_but_tight():
    check = check_route(GAME, [C, (350, 496.5), (150, 300), A])
    assert (check.legal, check.tight) == (True, True)
    assert check.tight_at == pytest.approx((350, 496.5), abs=4)


def test_no_curve_is_legal_after_the_end():
    over = drawing_from([A, B, E], [(0, 1, [C]), (1, 0, [D]), (0, 2, []), (2, 1, [])])
    codes = [violation.code for violation in check_route(over, [E, (400, 450), A]).violations]
    assert codes == ["move_after_end", "degree_exceeded"]


def test_a_random_curve_is_never_legal_between_dots_that_cannot_be_joined():
    walled = drawing_from([A, B, (500, 480), (500, 430)], [(0, 1, [(500, 460)]), (1, 0, [D])])
    rng = np.random.default_rng(4)
    for _ in range(60):
        via = rng.normal((500, 460), rng.choice([10, 120]), (rng.integers(4), 2))
        assert not check_route(walled, [(500, 480), *via, (500, 430)]).legal


@pytest.mark.parametrize(
    "points",
    [[], [A], [A, A], [A, (1, 2, 3)], [A, (np.nan, 0)], [A, (9e9, 0)], "A to B", None, [A, C] * 6000],
)
def test_bad_points_are_refused(points):
    with pytest.raises(InputError, match="curve"):
        check_route(GAME, points)
