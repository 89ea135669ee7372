import shutil

import pytest
from PIL import Image

from sprouts_scan import Scan, load_game, scan
from sprouts_scan.notation import parse_game
from tests.cli.running import PHOTOS, TRUTH, run, run_json
from tests.game.games import opening_drawing, scanned, scanned_foul
from tests.pictures import of_pages
from tests.service.game import photo


@pytest.fixture
def stack(tmp_path):
    folder = tmp_path / "sheets"
    folder.mkdir()
    (folder / "1.jpg").write_bytes(b"")
    Image.new("RGB", (400, 300), "white").save(folder / "2.png")
    shutil.copy(PHOTOS[-1], folder / "10.jpg")
    return folder


@pytest.fixture
def two_games_on_every_sheet(monkeypatch):
    games = (scanned(opening_drawing()), scanned_foul())
    monkeypatch.setattr("sprouts_scan.referee.scanning.scan", lambda photo, **_: Scan(photo.name, games))


def test_one_photo_gives_the_plain_scan_object():
    assert run_json("scan", PHOTOS[-1]) == (0, scan(PHOTOS[-1]).to_json())


def test_a_bad_file_does_not_stop_the_stack(stack, tmp_path):
    status, answer = run_json("scan", stack, "--export", tmp_path / "old.txt")
    empty, blank, finished = answer["scans"]
    assert (status, empty["error"]["code"], blank["games"]) == (4, "empty_file", [])
    assert finished["exports"] == [str(tmp_path / "old-10.txt")]
    counts = {"photos": 3, "games": 1, "legal": 1, "illegal": 0, "unresolved": 0, "no_game": 1, "errors": 1}
    assert answer["summary"] == counts | {"passed_over": 0}
    game = parse_game((tmp_path / "old-10.txt").read_bytes())
    assert (game.positions[0].dot_count, game.result, game.reconstructed) == (2, TRUTH["winner"], True)


def test_the_summary_table_has_a_row_for_each_file(stack):
    _, printed = run("scan", stack)
    rows = [line.removeprefix(str(stack))[1:].split() for line in printed.splitlines()[-4:-1]]
    finished = ["10.jpg", "1", "legal", "2", str(len(PHOTOS) - 1), TRUTH["winner"]]
    assert rows == [["1.jpg", "empty", "file"], ["2.png", "no", "game"], finished]
    assert "Reconstructed order of moves: " in printed


def test_a_sheet_with_no_game_exports_nothing(stack, tmp_path):
    status, printed = run("scan", stack / "2.png", "--export", tmp_path / "game.svg")
    assert status == 3 and "Nothing was exported" in printed and not (tmp_path / "game.svg").exists()


@pytest.mark.usefixtures("two_games_on_every_sheet")
def test_several_games_become_several_files(stack, tmp_path):
    assert run("scan", stack / "2.png", "--export", tmp_path / "game.json")[0] == 1
    verdicts = [load_game(tmp_path / f"game-{number}.json").rulings[0].verdict for number in (1, 2)]
    assert verdicts == ["start", "illegal"]


@pytest.mark.usefixtures("two_games_on_every_sheet")
def test_photos_of_one_name_do_not_share_files(stack, tmp_path):
    shutil.copy(stack / "2.png", tmp_path / "2.png")
    run("scan", stack / "2.png", tmp_path / "2.png", "--export", tmp_path / "out" / "game.svg")
    assert len(list((tmp_path / "out").iterdir())) == 4


@pytest.mark.parametrize("kind", ["PDF", "TIFF"])
def test_each_page_of_a_file_is_a_scan(kind, tmp_path):
    (file := tmp_path / "scans").write_bytes(of_pages([photo(5), photo(1)], kind))
    status, answer = run_json("scan", file, "--export", tmp_path / "old.txt")
    found = [(one["photo"], one["page"], one["games"][0]["result"]["winner"]) for one in answer["scans"]]
    assert (status, found) == (0, [(str(file), 1, "first"), (str(file), 2, None)])
    assert answer["scans"][1]["exports"] == [str(tmp_path / "old-scans-p2.txt")]


def test_skipped_files_are_named(tmp_path):
    (tmp_path / "1.jpg").touch()
    (tmp_path / "1.mov").write_bytes(b"\0\0\0\x14ftypqt  ")
    assert "Skipped: 1.mov is a video" in run("scan", tmp_path)[1]
    assert [one["file"] for one in run_json("scan", tmp_path)[1]["skipped"]] == [str(tmp_path / "1.mov")]


def test_running_out_of_memory_while_reading_is_an_error_like_any_other(monkeypatch):
    def exhaust(*_, **__):
        raise MemoryError

    monkeypatch.setattr("sprouts_scan.referee.scanning.scan", exhaust)
    status, answer = run_json("scan", PHOTOS[0])
    assert (status, answer["error"]["code"]) == (4, "out_of_memory")
