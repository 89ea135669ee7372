import pytest
from PIL import Image

from sprouts_scan import load_game, save_game
from sprouts_scan.export.formats import MEDIA_TYPES
from tests.cli.running import PHOTOS, run, run_json
from tests.game.games import fouled, opening


@pytest.fixture
def record(tmp_path):
    return tmp_path / "game.json"


def test_one_command_per_move_gives_the_same_as_one_for_all(record, tmp_path):
    _, at_once = run_json("referee", *PHOTOS[:3], "--misere", "--export", tmp_path / "whole.json")
    run("referee", PHOTOS[0], "--misere", "--export", record)
    _, printed = run("referee", record, PHOTOS[1], "--export", record)
    status, in_steps = run_json("referee", record, PHOTOS[2], "--export", record)
    assert "Move 1" in printed and "Start" not in printed
    assert (status, in_steps["rulings"], in_steps["resumed"]) == (0, at_once["rulings"], 2)
    assert record.read_bytes() == (tmp_path / "whole.json").read_bytes()


def test_play_goes_on_from_a_scanned_game(record):
    run("scan", PHOTOS[1], "--export", record)
    _, answer = run_json("referee", record, PHOTOS[2], "--degrees")
    assert [ruling["verdict"] for ruling in answer["rulings"]] == ["start", "legal"]
    assert [row["reconstructed"] for row in answer["degree_record"]] == [False, True, False]


def test_a_record_alone_is_converted_and_keeps_its_status(record):
    save_game(fouled(), record)
    files = [record.with_name(f"copy{suffix.upper()}") for suffix in MEDIA_TYPES]
    status, printed = run("referee", record, "--degrees", *(f"--export={file}" for file in files))
    assert status == 1 and "Illegal" in printed
    assert ["2", "second", "A-E-A", *"31022", "first"] in map(str.split, printed.splitlines())
    assert all(file.stat().st_size for file in files)


def test_forgetting_the_record_does_not_lose_it(record):
    save_game(opening(), record)
    status, answer = run_json("referee", PHOTOS[0], "--export", record)
    assert (status, answer["error"]["code"], len(load_game(record).rulings)) == (4, "would_overwrite", 3)
    assert run("referee", PHOTOS[0], "--export", record, "--overwrite")[0] == 0
    assert len(load_game(record).rulings) == 1


@pytest.mark.parametrize(("name", "code"), [("cut.jpg", "damaged_file"), ("none.jpg", "missing_file")])
def test_rulings_before_a_bad_last_file_are_exported(record, tmp_path, name, code):
    (tmp_path / "cut.jpg").write_bytes(PHOTOS[1].read_bytes()[:5000])
    status, answer = run_json("referee", PHOTOS[0], tmp_path / name, "--export", record)
    assert (status, answer["error"]["code"]) == (4, code)
    assert str(record) in answer["error"]["message"]
    assert [ruling.verdict for ruling in load_game(record).rulings] == ["start"]


def test_a_bad_file_alone_writes_nothing(record, tmp_path):
    assert run("referee", tmp_path / "none.jpg", "--export", record)[0] == 4
    assert not record.exists()


def test_wrong_usage_is_refused_before_any_photo_is_judged(record, tmp_path):
    save_game(opening(), record)
    photo = tmp_path / "photo.png"
    Image.new("RGB", (9, 9)).save(photo)
    for arguments, cause in [
        ((PHOTOS[0], "--export", "game.pdf"), "game.pdf names no format"),
        ((photo, "--export", tmp_path / "." / "photo.png", "--overwrite"), "is being read"),
        ((PHOTOS[0], record), "A record goes first"),
        ((record, PHOTOS[0], "--starting-dots", 4), "began with 3 dots"),
    ]:
        status, printed = run("referee", *arguments)
        assert status == 2 and cause in printed and "Start" not in printed
