"""Corrections on the command line, and the labelled examples that come of them."""

import json
import zipfile

import pytest

from sprouts_scan import load_game
from sprouts_scan.cli.main import main
from tests.service import game

SHEET = "2 without its dot"
ADD_DOT = "add-dot:{:.0f},{:.0f}".format(*game.places(SHEET, game.D)[0])


@pytest.fixture(autouse=True)
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, sheet in (("1.jpg", 1), ("2.jpg", SHEET)):
        (tmp_path / name).write_bytes(game.photo(sheet))


def test_a_corrected_sheet_is_an_example_that_the_benchmark_grades(capsys):
    assert main(["scan", "2.jpg", "--edit", ADD_DOT, "--example", "real/2.zip", "--json"]) == 0
    (scanned,) = json.loads(capsys.readouterr().out)["games"]
    assert (scanned["position"]["moves_played"], scanned["edits"][0]["action"]) == (2, "add_dot")
    assert main(["scan", "1.jpg", "--example", "real/1.zip"]) == 0
    assert main(["benchmark", "--examples", "real"]) == 0
    said = capsys.readouterr().out
    assert "1.zip: right" in said and "2.zip: " in said and "2.zip: right" not in said
    with zipfile.ZipFile("real/0.zip", "w") as archive:
        archive.writestr("truth.json", "[]")
    assert main(["benchmark", "--examples", "real"]) == 4
    assert "0.zip is no labelled example" in capsys.readouterr().err


def test_the_last_photo_of_a_record_is_judged_again_with_its_edits():
    assert main(["referee", "1.jpg", "2.jpg", "--export", "game.json"]) == 1
    assert main(["referee", "game.json", "2.jpg", "--edit", ADD_DOT, "--export", "game.json"]) == 0
    assert [ruling.verdict for ruling in load_game("game.json").rulings] == ["start", "legal"]
    assert main(["referee", "game.json", "2.jpg", "--edit", "undo", "--export", "game.json"]) == 1
    assert [ruling.edits for ruling in load_game("game.json").rulings] == [(), ()]


@pytest.mark.parametrize(
    "edit", ["erase:1,2", "undo", "add-dot:1", "add-dot", "wipe:a,b", "result:third", "wipe:nan,1"]
)
def test_an_edit_that_is_mistyped_is_wrong_usage(edit, capsys):
    assert main(["scan", "1.jpg", "--edit", edit]) == 2
    assert "edit" in capsys.readouterr().err
