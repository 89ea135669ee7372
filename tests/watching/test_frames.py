"""Stillness, and combining frames."""

import cv2
import numpy as np
import pytest

from sprouts_scan.sources.frames import FRAMES_PER_S, Frame
from sprouts_scan.watching.combining import still_of
from sprouts_scan.watching.stillness import Stillness
from tests.sheets import ONE_MOVE, View

SHEET = View().pixels(ONE_MOVE, noise=0)


def shifted(x, y):
    return cv2.warpAffine(
        SHEET, np.array([[1.0, 0, x], [0, 1, y]]), SHEET.shape[1::-1], borderMode=cv2.BORDER_REFLECT
    )


def with_hand(x, y):
    return cv2.circle(SHEET.copy(), (x, y), 50, (90, 120, 170), -1)


def looks(pictures):
    stillness = Stillness()
    frames = (Frame.of(picture, at / FRAMES_PER_S) for at, picture in enumerate(pictures))
    return [frame.time_s for frame in frames if stillness.is_worth_a_look(frame)]


def test_each_rest_is_looked_at_once():
    passing = [with_hand(200 + 40 * step, 360) for step in range(12)]
    assert looks([SHEET] * 12 + passing + [SHEET] * 12) == [0.5, 4.5]


def test_a_hand_that_stops_to_ink_a_dot_is_not_looked_at_but_one_that_stays_is():
    assert looks([SHEET] * 6 + [with_hand(360, 360)] * 6 + [SHEET] * 6) == [0.5, 2.5]
    assert looks([SHEET] * 6 + [with_hand(360, 360)] * 12) == [0.5, pytest.approx(2.2, abs=0.1)]


def test_exposure_and_a_swaying_camera_are_no_movement():
    swaying = [
        cv2.convertScaleAbs(shifted(9 * np.sin(at / 3), at / 2), alpha=1 - at / 80) for at in range(24)
    ]
    assert looks(swaying) == [0.5]


def test_a_hand_that_fidgets_beside_the_game_delays_the_look_but_does_not_stop_it():
    assert looks([with_hand(40, 200 + 60 * (at % 3)) for at in range(24)]) == [pytest.approx(1.2, abs=0.1)]


def test_combined_frames_have_less_noise_and_no_more_blur():
    rng = np.random.default_rng(0)
    clean = [shifted(3 * at, -2 * at) for at in range(4)]
    burst = [
        Frame.of(cv2.add(one, rng.normal(0, 5, one.shape), dtype=cv2.CV_8U), at)
        for at, one in enumerate(clean)
    ]
    still = still_of(burst, "camera", 1)
    truth = clean[still.time_s]
    before, after = (cv2.absdiff(one, truth) for one in (burst[still.time_s].pixels(), still.photo.pixels))
    assert after.mean() < 0.6 * before.mean()
    assert after[truth < 150].mean() < before[truth < 150].mean()
