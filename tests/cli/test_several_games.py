"""Telling the games of one sheet apart, and picking one."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from sprouts_scan import load_game
from sprouts_scan.render.palette import GREEN, MAGENTA, bgr
from tests.cli.running import run, run_json
from tests.service.planted import photo_of_three_games, three_games


@pytest.fixture(autouse=True)
def sheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sprouts_scan.referee.scanning.scan", three_games)
    Path("sheet.jpg").write_bytes(photo_of_three_games())


def patches(file, colour):
    """The width of each patch of this colour, as a share of the picture's."""
    picture = cv2.imread(file).astype(int)
    mask = (np.abs(picture - bgr(colour)).max(2) < 40).astype(np.uint8)
    stats = cv2.connectedComponentsWithStats(mask)[2][1:]
    return [width / picture.shape[1] for _, _, width, _, area in stats if area > 1000]


def test_scan_takes_one_game_and_keeps_its_number():
    status, answer = run_json("scan", "sheet.jpg", "--game", 2, "--export", "one.json")
    assert (status, [game["result"]["winner"] for game in answer["games"]]) == (0, ["second"])
    assert len(load_game("one.json").game.moves) == 2
    status, printed = run("scan", "sheet.jpg", "--game", 3)
    assert status == 1 and printed.startswith("Game 3 ") and "Game 1" not in printed


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["sheet.jpg", "--game", 4], "the last is game 3"), ([".", "--game", 1], "one photo")],
)
def test_a_game_that_cannot_be_picked_is_wrong_usage(arguments, words):
    status, answer = run_json("scan", *arguments)
    assert status == 2 and words in answer["error"]["message"]


def test_pictures_of_the_whole_sheet_number_its_games():
    run("scan", "sheet.jpg", "--annotate", ".")
    assert run("route", "sheet.jpg", "--picture", "which.jpg")[0] == 3
    assert len(patches("sheet.annotated.jpg", MAGENTA)) == len(patches("which.jpg", MAGENTA)) == 3


def test_a_dispute_picture_is_zoomed_to_its_game():
    assert (
        run("route", "sheet.jpg", "--game", 1, "--check", "100,200 250,100 400,200", "--picture", "a.jpg")[0]
        == 0
    )
    (curve_share,) = patches("a.jpg", GREEN)
    assert 0.6 < curve_share < 0.9
