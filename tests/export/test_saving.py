import os

import pytest
from PIL import Image

from sprouts_scan import InputError, Referee, Ruling, Verdict, load_game, save_game
from sprouts_scan.export.formats import MEDIA_TYPES
from tests.game.games import DOUBT, fouled, opening, opening_drawing, record_of, refereed


def test_a_game_that_goes_on_replaces_its_own_files(tmp_path):
    files = [tmp_path / "new" / f"game{suffix}" for suffix in MEDIA_TYPES]
    save_game(opening(1), *files)
    earlier = [file.read_bytes() for file in files]
    save_game(fouled(), *files)
    assert all(file.read_bytes() != old for file, old in zip(files, earlier, strict=True))
    assert sorted(files) == sorted((tmp_path / "new").iterdir())


def test_a_better_reading_of_the_same_photo_replaces_a_refusal(tmp_path):
    save_game(Referee(rulings=[Ruling("0.jpg", Verdict.UNRESOLVED, doubts=(DOUBT,))]), tmp_path / "game.json")
    save_game(opening(0), tmp_path / "game.json")
    assert load_game(tmp_path / "game.json").drawing


@pytest.mark.parametrize(
    ("name", "old"),
    [
        ("game.json", record_of(fouled())),
        ("game.json", record_of(Referee(rulings=refereed(0).rulings[:1]))),
        ("game.json", record_of(Referee(rulings=[Ruling("0.jpg", Verdict.START, opening_drawing(1))]))),
        ("game.json", record_of(opening(1))[:-9]),
        ("game.json", b'{"kind": "sprouts-scan record", "format": 2}'),
        ("game.txt", b"3+ 1(4)2"),
        ("game.png", None),
    ],
    ids=["longer", "another game", "same photo name", "damaged", "newer", "typed notation", "photo"],
)
def test_nothing_is_written_if_something_would_be_lost(tmp_path, name, old):
    file = tmp_path / name
    file.write_bytes(old) if old else Image.new("RGB", (9, 9)).save(file)
    before = file.read_bytes()
    with pytest.raises(InputError, match="--overwrite") as caught:
        save_game(opening(), tmp_path / "game.svg", file)
    assert caught.value.code == "would_overwrite"
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], before)
    save_game(opening(), file, overwrite=True)
    assert file.read_bytes() != before


def test_a_full_disk_leaves_the_old_record_whole(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    file = tmp_path / "game.json"
    save_game(opening(1), file)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match="No space left"):
        save_game(opening(2), file)
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], record_of(opening(1)))
