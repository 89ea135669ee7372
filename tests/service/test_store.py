"""What is stored: it lasts, it is versioned, and it holds no metadata."""

import io
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sprouts_scan.service.attachments import reopened
from sprouts_scan.service.errors import Refusal
from sprouts_scan.service.matches.model import Match
from sprouts_scan.service.store import FILE_NAME, Store

from sprouts_scan import InputError
from tests.service import game
from tests.service.tables import Table, ok, upload

MATCH = {"players": ("a", "b"), "starting_dots": 3, "misere": False, "hints": False}


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())


def test_photos_lose_their_metadata_and_keep_their_frame(client, tmp_path):
    upright, file, exif = (
        Image.open(io.BytesIO(game.photo(1))).crop((0, 30, 720, 690)),
        io.BytesIO(),
        Image.Exif(),
    )
    exif[0x0112], exif[0x010F] = 6, "private maker"
    exif.get_ifd(0x8825)[0x0012] = "private place"
    upright.rotate(90, expand=True).save(file, "JPEG", exif=exif, comment="private note", xmp=b"private xmp")
    sent = file.getvalue() + b"private video"
    table = Table(client, sent)
    (entry,), sheet = table.round["timeline"], ok(client.post("/api/sheets", files=[upload(sent)]))
    for served in (table.get(f"photos/{entry['photo_id']}"), client.get(f"/api/sheets/{sheet['id']}/photo")):
        image = Image.open(io.BytesIO(served.content))
        assert b"private" not in served.content and not image.getexif()
        assert np.abs(np.asarray(image, float) - np.asarray(upright)).mean() < 3
    assert entry["photo_size"] == [720, 660] and b"private" not in on_disk(tmp_path / "data")


def test_a_reduced_copy_reopens_in_the_frame_of_the_upload():
    photo = reopened(game.photo(0), "huge.jpg", (14400, 14400))
    assert photo.size == photo.sharper().size == (14400, 14400)


def test_deleting_a_match_leaves_nothing_of_it_on_disk(client, tmp_path):
    table = Table(client, 0, players=["forget me", "b"])
    assert b"forget me" in on_disk(tmp_path / "data")
    client.delete(table.path)
    assert not any(trace in on_disk(tmp_path / "data") for trace in (b"forget me", b"JFIF"))


def test_two_processes_cannot_overwrite_each_other(tmp_path):
    with closing(Store(tmp_path)) as one, closing(Store(tmp_path)) as other:
        one.save(match := Match(**MATCH))
        copy = other.load(Match, match.id)
        one.save(match)
        with pytest.raises(Refusal, match="moved on"):
            other.save(copy, {"photo/x": b"x"})
        with pytest.raises(Refusal, match="no such photo"):
            one.attachment(match.id, "photo/x")


def test_a_store_of_version_1_opens(connect, tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(Path(__file__).with_name("store-version-1.sqlite3"), tmp_path / "data" / FILE_NAME)
    client = connect()
    (listed,) = ok(client.get("/api/matches"))["matches"]
    path = f"/api/matches/{listed['id']}"
    match = ok(client.get(f"{path}/export"))
    assert (match["score"], [one["outcome"] for one in match["rounds"]]) == ([0, 1], ["resigned", None])
    assert [entry["fate"] for entry in match["rounds"][1]["timeline"]] == ["overruled", "stands"]
    assert ok(client.post(f"{path}/route"))["possible"]
    (sheet,) = ok(client.get("/api/sheets"))["sheets"]
    assert "2+ 1(3)2" in client.get(f"/api/sheets/{sheet['id']}/games/1/export?format=txt").text


def test_a_newer_or_damaged_store_is_refused_and_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        database.execute("PRAGMA user_version = 99")
    for content, cause in ((on_disk(tmp_path), "newer"), (b"not a database " * 99, "cannot be opened")):
        (tmp_path / FILE_NAME).write_bytes(content)
        with pytest.raises(InputError, match=cause):
            Store(tmp_path)
        assert on_disk(tmp_path) == content
