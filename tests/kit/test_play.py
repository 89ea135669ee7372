"""The whole loop: print the kit, play on it, photograph it, and get the printed letters back."""

from dataclasses import replace
from itertools import cycle

import numpy as np
import pytest

from sprouts_scan import Referee, kit_pdf, scan
from sprouts_scan.rules.labels import label_of
from sprouts_scan.simulator.marks import Ink
from sprouts_scan.vision.kit_layout import Layout
from tests.kit.sheets import PX_PER_MM, KitGame, as_photo, game_sheet, has_printed_labels, rendered


def assert_refereed(game, hidden):
    referee = Referee()
    for moves, corners in zip(range(len(game.inks)), cycle(hidden), strict=False):
        shot = game.after(moves, corners)
        ruling = referee.judge(shot.jpeg)
        assert ruling.verdict == shot.verdict, (moves, ruling.doubts, ruling.violations)
        assert has_printed_labels(ruling.drawing, shot), moves
    played = [[label_of(dot) for dot in sorted((turn.start, turn.end))] for turn in game.board.turns]
    assert [[move.start, move.end] for move in referee.moves] == played
    assert referee.result.winner == ("first" if len(played) % 2 else "second")
    (scanned,) = scan(shot.jpeg).games
    assert scanned.result == referee.result
    assert has_printed_labels(scanned.drawing, shot)


def test_a_game_on_the_kit_keeps_the_printed_letters_at_any_rotation_with_markers_hidden():
    assert_refereed(KitGame(0), [(0, 1), (), (2,), (0, 1, 3), (1, 3)])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "paper", "dots"), [(1, "letter", 3), (2, "a4", 2), (3, "letter", 4), (4, "a4", 1), (5, "a4", 5)]
)
def test_more_games_on_the_kit(seed, paper, dots):
    assert_refereed(KitGame(seed, paper=paper, starting_dots=dots), [(2, 3), (0,), (1, 2, 3), (), (0, 2)])


def test_with_every_marker_spoilt_the_letters_are_read_and_the_scraps_are_no_dots():
    shot = KitGame(2, size_px=(1536, 2048)).after(2, hidden=range(4))
    (game,) = scan(shot.jpeg).games
    assert (game.verdict, len(game.drawing.dots)) == ("legal", 5)
    assert has_printed_labels(game.drawing, shot)


@pytest.mark.parametrize("count", [1, 3, 30])
def test_an_unplayed_sheet_is_its_dots_and_nothing_else(count):
    layout = Layout("a4", count)
    (found,) = scan(as_photo(game_sheet(layout))).games
    assert (found.verdict, found.drawing.lines) == ("legal", ())
    assert found.drawing.places / PX_PER_MM == pytest.approx(layout.dots, abs=1)


def test_a_crop_keeps_the_printed_letters():
    game = KitGame(0)
    shot = game.after(1)
    ink = shot.camera.to_photo(np.vstack([shot.board.dots, shot.board.turns[0].path]))
    (found,) = scan(shot.jpeg, crop=(*(ink.min(0) - 40), *(np.ptp(ink, axis=0) + 80))).games
    assert has_printed_labels(found.drawing, shot)


def test_the_page_of_rules_is_no_game():
    game = KitGame(0, starting_dots=1)
    game.page = replace(game.page, printed=rendered(kit_pdf(), page=1))
    shot = game.shoot(Ink(), "unresolved", game.board)
    assert all(found.verdict == "unresolved" for found in scan(shot.jpeg).games)
