"""Paper, light and framing as people really have them."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from sprouts_scan import Referee, kit_pdf, scan
from sprouts_scan.simulator import clutter, writing
from sprouts_scan.simulator.marks import Ink, Mark
from sprouts_scan.simulator.page import Page
from sprouts_scan.simulator.render import Thing
from sprouts_scan.vision.flicker import without_flicker
from sprouts_scan.vision.kit_layout import Layout
from tests.kit import sheets as kit
from tests.referee.test_referee import TWO_MOVES, E
from tests.referee.test_scanning import FINISHED, READ, only_game
from tests.sheets import MIDDLE, ONE_MOVE, PENCIL, START, A, B, C, View, as_photo, codes, dots, line


def all_doubts(found):
    return codes(found.doubts) + [code for game in found.games for code in codes(game.doubts)]


@pytest.mark.parametrize("ruling", ["dotted", "lined", "squared"])
def test_bold_print_adds_nothing(ruling):
    assert only_game(View(1).photo(FINISHED, Page(ruling, ruling_strength=0.9, seed=4))) == READ


def test_starting_dots_with_stubs_of_line_are_not_crossed_out():
    marked = replace(START, dots=[(MIDDLE + place, 1.5) for place in (A, B, C)])
    for seed in range(3):
        ruling = Referee().judge(View(seed).photo(START + clutter.stubs(np.random.default_rng(seed), marked)))
        assert (ruling.verdict, len(ruling.drawing.dots)) == ("start", 3)


def test_a_bold_mark_that_stands_alone_is_never_passed_over_in_silence():
    ruling = Referee().judge(View(1).photo(dots(A, B) + line((2, 30), (6, 30.5), (2.5, 31))))
    assert ruling.verdict == "unresolved" or len(ruling.drawing.dots) == 3


@pytest.mark.parametrize("period_px", [18, 60])
def test_bands_from_a_lamp_are_no_lines(period_px):
    bands = 0.88 + 0.12 * np.sin(np.arange(720) * 2 * np.pi / period_px)
    assert only_game(as_photo((View(1).pixels(FINISHED) * bands[:, None, None]).astype(np.uint8))) == READ


@pytest.mark.parametrize("period_px", [40, 80])
def test_the_stripes_of_a_tablecloth_are_not_taken_for_bands_from_a_lamp(period_px):
    stripes = np.where(np.arange(1100) % period_px < period_px / 2, 60, 190).astype(np.uint8)
    pixels = np.tile(stripes[:, None, None], (1, 1700, 3))
    pixels[190:910, 490:1210] = View(1).pixels(FINISHED)
    photo = as_photo(pixels)
    assert np.array_equal(without_flicker(photo).pixels, photo.pixels)


def test_glare_is_called_glare():
    pixels = View().pixels(FINISHED, brightness=0.6).astype(float)
    glare = np.exp(-((np.hypot(*(np.mgrid[:720, :720] - np.array([[[300]], [[370]]]))) / 70) ** 2))[..., None]
    found = scan(as_photo((pixels + np.minimum(1.3 * glare, 1) * (245 - pixels)).astype(np.uint8)))
    assert all_doubts(found) == ["glare"]


def test_the_edge_of_a_shadow_is_no_glare():
    pixels = View().pixels(FINISHED)
    pixels[:, :330] = pixels[:, :330] * 0.6
    pixels[:, 400:] = pixels[:, 400:] * 0.6
    assert only_game(as_photo(pixels)) == READ


def test_a_photo_that_is_half_out_of_focus_is_read_or_called_blurred():
    pixels = View().pixels(FINISHED)
    soft = np.clip((np.arange(720) - 300) / 120, 0, 1)[:, None]
    found = scan(
        as_photo((pixels * (1 - soft) + cv2.GaussianBlur(pixels, (0, 0), 4.5) * soft).astype(np.uint8))
    )
    assert set(all_doubts(found)) == {"blurred"} or found.games[0].result.winner == "second"


def test_the_buttons_round_a_screenshot_are_no_dots():
    screen = np.zeros((1500, 720, 3), np.uint8)
    screen[400:1020] = View(1).pixels(START)[50:670]
    for x in range(90, 720, 180):
        cv2.circle(screen, (x, 1380), 18, (255, 255, 255), 3, cv2.LINE_AA)
    ruling = Referee().judge(as_photo(screen))
    assert (ruling.verdict, len(ruling.drawing.dots)) == ("start", 3)


def diagram(corner):
    """Two boxes with words in them, and an arrow between."""
    rng, ink = np.random.default_rng(2), Ink()
    for x, word in ((0, "BOOK"), (45, "GO ON")):
        box = np.array([(0, 0), (30, 0), (30, 14), (0, 14), (0, 0)]) + MIDDLE + corner + (x, 0)
        ink += Ink([Mark(box, PENCIL)]) + writing.write(rng, word, box[:4].mean(0), 5, 0, PENCIL)
    arrow = np.array([(30, 7), (45, 7), (42, 5), (45, 7), (42, 9)]) + MIDDLE + corner
    return ink + Ink([Mark(arrow, PENCIL)])


def test_a_page_of_boxes_and_words_has_no_game():
    found = scan(View(1).photo(diagram((-40, -30)) + diagram((-35, 10)), Page("squared")))
    assert (found.games, codes(found.doubts)) == ((), ["no_game"])


def test_a_game_is_followed_beside_a_diagram():
    referee = Referee()
    for seed, ink in enumerate((START, ONE_MOVE, TWO_MOVES), 1):
        referee.judge(View(seed, size=(860, 860)).photo(ink + diagram((-40, 52)), Page("squared")))
    assert [ruling.verdict for ruling in referee.rulings] == ["start", "legal", "legal"]


LAYOUT = Layout("a4", 3)


def on_the_kit(*curves, new_dots=()):
    sheet = kit.game_sheet(LAYOUT).copy()
    cv2.polylines(
        sheet, [np.int32(np.array(curve) * kit.PX_PER_MM) for curve in curves], False, 50, 3, cv2.LINE_AA
    )
    for place in new_dots:
        cv2.circle(sheet, np.int32(place * kit.PX_PER_MM).tolist(), 11, 40, -1, cv2.LINE_AA)
    return sheet


def test_a_mirrored_photo_of_the_kit_keeps_the_printed_letters():
    a, b, _ = LAYOUT.dots
    (game,) = scan(kit.as_photo(cv2.flip(on_the_kit((a, b), new_dots=[(a + b) / 2]), 1))).games
    assert game.drawing.degrees == {"A": 1, "B": 1, "C": 0, "D": 2}


def test_a_missing_dot_is_named_even_if_the_players_went_on():
    a, b, c = LAYOUT.dots
    middle, below = (a + b + c) / 3, (b + c) / 2 + (0, 25)
    referee = Referee()
    referee.judge(kit.as_photo(on_the_kit()))
    played = on_the_kit(
        (a, b), (a, c), (b, below, c), (a, middle, b), new_dots=[(a + b) / 2, (a + c) / 2, middle]
    )
    assert codes(referee.judge(kit.as_photo(played)).violations) == ["missing_dot"]


def test_the_kits_page_of_rules_has_no_game():
    found = scan(kit.as_photo(kit.rendered(kit_pdf(), page=1)))
    assert (found.games, codes(found.doubts)) == ((), ["no_game"])


@pytest.mark.parametrize("shade", [0.75, 0.95])
@pytest.mark.parametrize("towards", [(-200, 60), (-60, 200)])
def test_a_move_under_a_pale_sleeve_is_covered_and_not_rubbed_out(shade, towards):
    referee, over = Referee(), MIDDLE + E
    for ink in (ONE_MOVE, TWO_MOVES):
        referee.judge(View().photo(ink))
    sleeve = Thing(((over, over + towards, 46.0),), np.full(3, shade))
    ruling = referee.judge(View().photo(TWO_MOVES, things=(sleeve,)))
    assert (ruling.verdict, codes(ruling.doubts)[0]) == ("unresolved", "covered")
