import cv2
import numpy as np
import pytest

from sprouts_scan.simulator.page import Page
from sprouts_scan.vision.dotted_paper import without_printed_dots
from sprouts_scan.vision.illumination import PAPER_LEVEL, darkness_of, normalise, sample
from sprouts_scan.vision.printed_lines import unruled
from tests.sheets import ONE_MOVE, START, A, B, C, View, dots, line


def darkness_along(picture, view, ink):
    return np.median(sample(darkness_of(picture), view.camera.to_photo(ink.marks[0].path)))


@pytest.mark.parametrize("ruling", ["lined", "squared"])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_ruling_is_taken_off_at_any_angle_and_tilt(ruling, seed):
    ruled = normalise(View(seed, tilt_deg=30).pixels(dots(), Page(ruling, ruling_strength=0.7, seed=seed)))
    dark_before, dark_after = ((darkness_of(each) > 0.12).sum() for each in (ruled, unruled(ruled).picture))
    assert dark_after < 0.15 * dark_before


def test_plain_paper_is_left_as_it_is():
    picture = normalise(View(1).pixels(ONE_MOVE + line((-60, 20), (60, 20))))
    result = unruled(picture)
    assert np.array_equal(result.picture, picture)
    assert (result.printed == PAPER_LEVEL).all()


@pytest.mark.parametrize("y_mm", np.linspace(0, 4, 5))
def test_a_straight_line_on_or_between_the_rules_is_kept(y_mm):
    view, stroke = View(), line((-45, y_mm), (45, y_mm))
    on_plain = darkness_along(normalise(view.pixels(stroke)), view, stroke)
    ruled = normalise(view.pixels(stroke, Page("squared", ruling_strength=0.5)))
    assert darkness_along(unruled(ruled).picture, view, stroke) > 0.5 * on_plain


def test_a_lone_margin_rule_is_taken_off():
    picture = View().pixels(ONE_MOVE)
    cv2.line(picture, (100, 0), (130, 719), (90, 90, 200), 2, cv2.LINE_AA)
    assert darkness_of(unruled(normalise(picture)).picture)[300:420, 100:130].max() < 0.12


@pytest.mark.parametrize("shape", [(8, 8), (8, 900), (301, 47)])
def test_any_size_of_picture_will_do(shape):
    picture = np.random.default_rng(1).integers(256, size=(*shape, 3), dtype=np.uint8)
    assert unruled(picture).picture.shape == picture.shape


def test_printed_dots_are_taken_off_and_the_players_dots_stay():
    view = View(1, tilt_deg=25)
    dotted = normalise(view.pixels(START, Page("dotted", ruling_strength=0.7, seed=4)))
    darkness = darkness_of(without_printed_dots(dotted))
    assert (darkness > 0.15).sum() < 0.2 * (darkness_of(dotted) > 0.15).sum()
    assert sample(darkness, np.array([view.at(place) for place in (A, B, C)])).min() > 0.5


def test_starting_dots_in_rows_are_no_lattice():
    picture = normalise(
        View().pixels(dots(*[(x, y) for x in range(-50, 51, 20) for y in range(-40, 41, 20)]))
    )
    assert np.array_equal(without_printed_dots(picture), picture)


def test_a_straight_line_along_the_edge_of_a_tight_photo_is_kept():
    picture = normalise(View().pixels(line((-50, -76), (50, -76))))
    assert np.array_equal(unruled(picture).picture, picture)


def test_a_pale_line_between_wide_rules_is_kept_though_it_fills_most_of_the_picture():
    picture = np.full((600, 440, 3), PAPER_LEVEL, np.uint8)
    picture[::55] = picture[1::55] = picture[300:302, 75:365] = 150
    darkness = darkness_of(unruled(picture).picture)
    assert darkness[300:302, 100:340].min() > 0.15
    assert darkness[275].max() < 0.08


def test_a_line_that_is_drawn_into_a_rule_does_not_run_on_along_it():
    picture = np.full((600, 440, 3), PAPER_LEVEL, np.uint8)
    picture[::55] = picture[1::55] = 150
    cv2.line(picture, (80, 295), (370, 276), (140, 140, 140), 2, cv2.LINE_AA)
    assert darkness_of(unruled(picture).picture)[283:298, 100:220].max(0).min() > 0.2


def test_a_crease_close_beside_a_line_of_the_ruling_does_not_leave_that_on_the_paper():
    picture = np.full((700, 800, 3), PAPER_LEVEL, np.uint8)
    for y in range(90, 660, 80):
        cv2.line(picture, (70, y), (730, y), (130,) * 3, 2)
    cv2.line(picture, (70, 340), (480, 340), (170,) * 3, 2)
    assert unruled(cv2.GaussianBlur(picture, (0, 0), 0.8)).picture[326:334, 520:700].min() > PAPER_LEVEL - 15
