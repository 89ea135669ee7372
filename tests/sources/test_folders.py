import os

import pytest

from sprouts_scan import InputError, kit_pdf, save_game
from sprouts_scan.sources.folders import listing_of
from tests.game.games import opening
from tests.pictures import noise, saved, taken_at

PLAIN = saved(noise(), "JPEG")


def listed(folder, files):
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return [file.name for file in listing_of([folder]).files]


IN_ORDER = {
    "a counter that rolls over": {
        "IMG_9999.JPG": taken_at("2026:12:20 15:00:00"),
        "IMG_0001.JPG": taken_at("2026:12:20 15:01:00"),
    },
    "fractions of a second": {
        "b.jpg": taken_at("2026:12:20 15:00:00", "09"),
        "a.jpg": taken_at("2026:12:20 15:00:00", "1"),
    },
    "the clocks go back": {
        "b.jpg": taken_at("2026:10:25 02:59:00", zone="+02:00"),
        "a.jpg": taken_at("2026:10:25 02:01:00", zone="+01:00"),
    },
    "one phone writes no zone": {
        "b.jpg": taken_at("2026:12:20 15:00:00", zone="-08:00"),
        "a.jpg": taken_at("2026:12:20 15:01:00"),
    },
    "twelve-hour names": dict.fromkeys(
        [
            "Image 2026-12-20 at 12.05.00 AM.jpeg",
            "Image 2026-12-20 at 11.59.00 AM.jpeg",
            "Image 2026-12-20 at 12.57.01 PM.jpeg",
            "Image 2026-12-20 at 12.57.01 PM (1).jpeg",
            "Image 2026-12-20 at 1.00.40\u202fPM.jpeg",
        ],
        PLAIN,
    ),
    "two phones": dict.fromkeys(["photo_2026-12-20_15-00-00.jpg", "IMG_20261220_150100123.jpg"], PLAIN),
    "one has no time": {
        "2.jpg": taken_at("2026:12:20 15:01:00"),
        "10.jpg": taken_at("2026:12:20 15:00:00"),
        "11.jpg": taken_at("0000:00:00 00:00:00"),
    },
}


@pytest.mark.parametrize("files", IN_ORDER.values(), ids=IN_ORDER)
def test_a_folder_is_in_the_order_of_taking(tmp_path, files):
    assert listed(tmp_path, files) == list(files)
    named = [tmp_path / name for name in reversed(files)]
    assert listing_of(named).files == named


def test_what_is_skipped_is_told_but_for_litter(tmp_path):
    save_game(opening(), tmp_path / "game.png")
    (tmp_path / "older").mkdir()
    photos = {"1.jpg": PLAIN, "2.pdf": saved(noise(), "PDF"), "3": PLAIN, "4.jpg": b""}
    others = {
        "1.annotated.jpg": PLAIN,
        "1.mov": b"\0\0\0\x14ftypqt  ",
        ".5.jpg.icloud": b"bplist",
        "kit.pdf": kit_pdf(),
        "notes.txt": b"notes",
    }
    litter = dict.fromkeys([".DS_Store", "._1.jpg", "Thumbs.db", "desktop.ini", "1.AAE"], b"x")
    assert listed(tmp_path, photos | others | litter) == list(photos)
    skipped = {one.file.name: one.message for one in listing_of([tmp_path]).skipped}
    assert skipped.keys() == {*others, "game.png", "older"}
    assert "a video" in skipped["1.mov"] and "5.jpg is still in iCloud" in skipped[".5.jpg.icloud"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="Windows has no such pipes.")
def test_a_folder_without_photos_says_what_it_holds(tmp_path):
    os.mkfifo(tmp_path / "pipe.jpg")
    with pytest.raises(InputError, match=r"holds no .* 1\.jxl is a JPEG XL image.* pipe\.jpg"):
        listed(tmp_path, {"1.jxl": b"\xff\x0a"})
