"""Every gesture on the phone page, made with a finger that misses."""

import numpy as np
import pytest

from sprouts_scan.polyline import heading, resample, unit
from tests.service import game
from tests.service.game import FOUL_CURVE, B, D

ERROR_PX = 10
MISSES = [ERROR_PX * heading(angle) for angle in np.arange(0.2, 2 * np.pi, np.pi / 3)]
ROOMY_CURVE = (B, (20, 6), (8, 18), D)

_MIDDLES = """(selector) => [...document.querySelectorAll(".viewer .dot")].map((dot) => {
    const box = dot.querySelector(selector).getBoundingClientRect();
    return [dot.textContent, [box.x + box.width / 2, box.y + box.height / 2]];
})"""


@pytest.fixture
def phone(new_phone):
    return new_phone(size=(360, 640)).scan_code().start_match()


def middles(phone, selector):
    phone.settle()
    return {label: np.array(place) for label, place in phone.page.evaluate(_MIDDLES, selector)}


def test_a_tap_picks_the_dot_or_the_letter_that_it_just_missed(phone):
    phone.begin_with(4)
    phone.shows(".curve.old", 8)
    phone.tap("Join two dots?")
    for selector in (".spot", ".tag"):
        for label, miss in zip("ABCDEF", MISSES, strict=True):
            phone.page.touchscreen.tap(*middles(phone, selector)[label] + miss)
            phone.sees(f"From {label} to")
            phone.tap("Back to the game")
            phone.tap("Join two dots?")
    phone.fits("letters")


def test_no_letter_lies_within_two_misses_of_another_or_of_a_dot_in_a_crowd(phone):
    crowd = [{"label": f"{x}{y}", "x": 44 * x, "y": 30 * y} for x in range(4) for y in range(3)]
    place = "async (dots) => (await import('/page/marks.js')).dotTags(dots, [], 1).map((g) => g.dataset.at)"
    letters = np.array([at.split(",") for at in phone.page.evaluate(place, crowd)], float)
    everything = np.vstack([letters, [(dot["x"], dot["y"]) for dot in crowd]])
    gaps = np.linalg.norm(letters[:, None] - everything, axis=2)
    assert np.sort(gaps)[:, 1].min() > 2 * ERROR_PX


def test_a_trace_may_start_off_its_dot_and_overshoot_but_not_cross_a_line(phone):
    phone.begin_with(3)
    phone.shows(".curve.old", 6)
    phone.tap("Try a curve")

    def check(through, miss, overshoot_px):
        path = phone.on_screen(3, resample(np.array(through, float), 8))
        beyond = path[-1] + overshoot_px * unit(path[-1] - path[-2])
        points = [path[0] + miss, *path[1:-1], path[-1] - miss * (not overshoot_px), beyond]
        with phone.page.expect_response("**/route-check") as reply:
            phone.gesture([[{"x": x, "y": y}] for x, y in points[: None if overshoot_px else -1]])
        phone.shows(".card progress", 0)
        return reply.value.json()

    for number, miss in enumerate(MISSES):
        for overshoot_px in (0, 2 * ERROR_PX):
            answer = check(ROOMY_CURVE[:: (-1) ** number], miss, overshoot_px)
            assert answer["legal"], answer["message"]
            ends = np.array([game.view("3").at(place) for place in (B, D)[:: (-1) ** number]])
            assert np.array(answer["path"])[[0, -1]] == pytest.approx(ends, abs=4)
    phone.fits("clumsy-trace")
    for miss in MISSES[::2]:
        assert [foul["code"] for foul in check(FOUL_CURVE, miss, 0)["violations"]] == ["crossing"]
