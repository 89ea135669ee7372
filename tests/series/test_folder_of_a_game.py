"""`referee` on a folder: its order, going on from a record, and what follows the end."""

import json
from dataclasses import replace

import pytest
from PIL import Image

from sprouts_scan import Referee, load_game, save_game
from sprouts_scan.cli.route_input import recorded_photo
from tests.cli.running import run, run_json
from tests.pictures import noise, of_pages, saved
from tests.service import game
from tests.sheets import START, View


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "photos").mkdir()
    return tmp_path / "photos"


def fill(folder, **sheets):
    for name, sheet in sheets.items():
        (folder / f"{name}.jpg").write_bytes(sheet if isinstance(sheet, bytes) else game.photo(sheet))


def rulings(answer):
    return [(ruling["photo"][-5], ruling["verdict"]) for ruling in answer["rulings"]]


def test_photos_that_fit_only_as_the_drawing_grows_are_taken_so(folder):
    fill(folder, a=2, b=0, c=1)
    status, answer = run_json("referee", folder)
    assert (status, answer["reordered"]) == (0, True)
    assert rulings(answer) == [("b", "start"), ("c", "legal"), ("a", "legal")]


def test_named_files_keep_their_order_and_a_rubbed_out_move_is_not_sorted_away(folder):
    fill(folder, a=1, b=2, c="1 again")
    for given, count in (([folder], 3), ([folder / "b.jpg", folder / "a.jpg"], 2)):
        status, answer = run_json("referee", *given)
        assert status in (1, 3) and "reordered" not in answer and len(answer["rulings"]) == count


def test_a_record_takes_only_the_photos_that_it_does_not_hold(folder):
    record = folder / "game.json"
    fill(folder, a=0, b=1)
    run("referee", folder, "--export", record)
    (folder / "a.jpg").rename(folder / "z.jpg")
    (folder / "notes.txt").write_text("notes")
    fill(folder, b=2)
    status, printed = run("referee", record, folder, "--export", record)
    assert status == 0 and "already holds 1 photo" in printed
    assert "Skipped: notes.txt" in printed and "Skipped: game.json" not in printed
    saved_once = record.read_bytes()
    assert run("referee", record, folder, "--export", record)[0] == 0
    assert record.read_bytes() == saved_once
    assert [ruling.verdict for ruling in load_game(record).rulings] == ["start", "legal", "legal"]


def test_a_record_without_digests_knows_its_photos_by_name_and_passes_over_older_ones(folder, tmp_path):
    fill(folder, a=0, b=1, c=2)
    started = replace(Referee().judge(folder / "b.jpg"), photo="C:\\moved\\b.jpg", digest=None)
    save_game(Referee(rulings=[started]), tmp_path / "game.json")
    status, answer = run_json("referee", tmp_path / "game.json", folder)
    assert (status, rulings(answer)) == (0, [("b", "start"), ("c", "legal")])
    assert [one["file"] for one in answer["skipped"]] == [str(folder / "a.jpg")]


def test_a_wildcard_that_repeats_the_record_adds_only_the_new_photo(folder, tmp_path):
    fill(folder, a=0, b=1)
    run("referee", folder / "a.jpg", "--export", record := tmp_path / "game.json")
    _, answer = run_json("referee", record, *sorted(folder.iterdir()))
    assert rulings(answer) == [("a", "start"), ("b", "legal")]


def test_a_won_game_stays_won_and_the_next_one_is_pointed_out(folder, tmp_path):
    new_dots = saved(Image.fromarray(View().pixels(START)), "JPEG")
    fill(folder, a=5, b=saved(noise(), "JPEG"), c=new_dots, d="2 without its dot")
    status, answer = run_json("referee", folder, "--export", tmp_path / "game.json")
    assert (status, answer["result"]) == (3, {"state": "finished", "winner": "first"})
    assert answer["new_game_at"] == str(folder / "c.jpg")
    assert [verdict for _, verdict in rulings(answer)] == ["start", *["unresolved"] * 3]
    assert "begins at c.jpg" in answer["rulings"][-1]["doubts"][0]["message"]
    summary = json.loads((tmp_path / "game.json").read_bytes())["summary"]
    assert (summary["verdict"], summary["result"]["winner"]) == ("legal", "first")
    fill(folder, e=1)
    assert "A new game begins at c.jpg." in run("referee", tmp_path / "game.json", folder)[1]


def test_the_pages_of_a_file_are_the_photos_of_a_game(folder):
    (file := folder / "game.tif").write_bytes(of_pages([game.photo(0), game.photo(1)], "TIFF"))
    status, printed = run("referee", file, "--annotate", folder, "--export", folder / "game.json")
    assert status == 0 and "game.tif page 2  Move 1" in printed
    assert (folder / "game-p2.annotated.jpg").exists()
    assert recorded_photo(load_game(folder / "game.json").game, folder / "game.json").page == 2
    assert run("route", file) == (2, f"sprouts-scan: {file} has 2 pages. Pick one with --page N.\n")
    assert len(run_json("review", file, "--page", 2)[1]["moves"]) == 1


def test_a_ruling_that_cannot_be_saved_is_not_printed(folder):
    fill(folder, a=0)
    status, printed = run("referee", folder, "--export", folder / "a.jpg" / "game.json")
    assert status == 4 and "cannot be written" in printed and "Start" not in printed
