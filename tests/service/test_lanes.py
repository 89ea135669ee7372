"""No table holds up another, and work that nobody waits for is not done."""

import io
import json
import signal
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import httpx
import psutil
import pytest
from PIL import Image
from sprouts_scan.service import app, limits, searches
from sprouts_scan.service.benchmark.load import FORM_TYPE, form_of
from sprouts_scan.service.benchmark.process import served
from sprouts_scan.service.routes import stateless

from sprouts_scan import kit_pdf
from sprouts_scan.sources.decoding_cost import decoding_bytes
from tests.pictures import noise, saved
from tests.service import game
from tests.service.planted import three_games
from tests.service.tables import Table, ok, refusal, until, upload

SMALL = saved(noise(), "JPEG")


class Reader:
    """Notes each photo that it is given, and stays on those called "slow" until it is released."""

    def __init__(self):
        self.read, self.release = [], threading.Event()

    def __call__(self, photo, **options):
        self.read.append(photo.name)
        if photo.name == "slow":
            assert self.release.wait(60)
        return three_games(photo)


@pytest.fixture
def reader(monkeypatch):
    monkeypatch.setattr(app, "scan", three_games)
    monkeypatch.setattr(stateless, "scan", reader := Reader())
    return reader


def queue_of(client):
    return ok(client.get("/healthz"))["queue"]


def send(client, data, name):
    return client.post("/api/scan", files=[upload(data, name=name)])


@contextmanager
def asking(port, line, body=b"", *, held_back=0):
    """A request on a connection of its own, which is closed afterwards whether it was answered or not."""
    head = f"{line} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {FORM_TYPE}\r\nContent-Length: {len(body)}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", port), 60) as connection:
        connection.sendall(head.encode() + body[: len(body) - held_back])
        yield connection


def answer_on(connection):
    head, _, body = connection.makefile("rb").read().partition(b"\r\n\r\n")
    return int(head.split()[1]), json.loads(body)


def test_large_pictures_go_one_at_a_time_beside_the_photos(reader, connect, monkeypatch):
    monkeypatch.setattr(limits, "DECODING_BUDGET_BYTES", 1_000_000)
    client, large = connect(workers=1), saved(Image.new("L", (500, 500)), "PNG")
    with ThreadPoolExecutor(2) as threads:
        waiting = [threads.submit(send, client, large, "slow") for _ in range(2)]
        until(lambda: queue_of(client) == 2 and reader.read)
        assert send(client, SMALL, "small").is_success and reader.read == ["slow", "small"]
        reader.release.set()
    assert all(one.result().is_success for one in waiting)


def test_what_a_picture_costs_is_told_from_its_header():
    def cost(image, kind, **options):
        return decoding_bytes(io.BytesIO(saved(image, kind, **options)))

    wide = Image.new("L", (16_000, 100))
    assert cost(wide, "PNG") == cost(wide, "JPEG", progressive=True) == 32 * cost(wide, "JPEG") == 12_800_000
    assert cost(noise(), "PDF") is None and decoding_bytes(io.BytesIO(b"\xff\xd8 and no more")) == 0


def test_a_waiting_photo_whose_phone_has_left_is_not_read(reader, connect):
    client = connect(workers=1)
    with ThreadPoolExecutor(1) as threads:
        threads.submit(send, client, SMALL, "slow")
        until(lambda: reader.read)
        with asking(client.base_url.port, "POST /api/scan", form_of(SMALL)):
            until(lambda: queue_of(client) == 2)
        until(lambda: queue_of(client) == 1)
        reader.release.set()
    assert send(client, SMALL, "next").is_success and reader.read == ["slow", "next"]


def test_a_stalled_upload_is_ended(reader, connect, monkeypatch):
    monkeypatch.setattr(limits, "STALL_LIMIT_S", 0.2)
    with asking(connect().base_url.port, "POST /api/scan", form_of(SMALL), held_back=50) as connection:
        status, answer = answer_on(connection)
    assert (status, answer["error"]["code"], reader.read) == (408, "request_timeout", [])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process.")
def test_ctrl_c_answers_every_upload_truly_and_says_nothing(tmp_path, capfd):
    with served(tmp_path, "--workers", "1") as server, ThreadPoolExecutor(6) as threads:
        client = httpx.Client(base_url=f"http://127.0.0.1:{server.port}", timeout=120, trust_env=False)
        tables, _ = [Table(client) for _ in range(6)], game.photo(1)
        with closing(client), asking(server.port, "POST /api/scan", form_of(SMALL), held_back=50) as stalled:
            sent = [threads.submit(table.send, 1) for table in tables]
            until(lambda: queue_of(client) >= 5)
            server.process.send_signal(signal.SIGINT)
            assert answer_on(stalled)[1]["error"]["code"] == "busy"
            answers = [one.result() for one in sent]
        assert server.process.wait(60) == 0
    assert capfd.readouterr().err == ""
    assert {refusal(one) for one in answers if not one.is_success} == {(503, "busy")}
    stored = [any(tmp_path.glob(f"{table.id}-*.jpg")) for table in tables]
    assert stored == [one.is_success for one in answers] and any(stored)


def test_a_client_gets_only_the_rulings_that_are_new_to_it_and_compressed(client):
    table = Table(client, 0, 1)
    whole, (first, _) = table.get(), table.round["timeline"]
    assert whole.headers["content-encoding"] == "gzip"
    client.headers["Known-Entry"] = first["id"]
    expected = whole.json()
    del expected["rounds"][0]["timeline"][0]["ruling"]
    assert table.state == expected
    after = ok(table.send(2))["match"]["rounds"][0]["timeline"]
    assert ["ruling" in entry for entry in after] == [False, True, True]
    assert "ruling" in ok(table.get("export"))["rounds"][0]["timeline"][0]
    client.headers["Known-Entry"] = "one that was undone"
    assert all("ruling" in entry for entry in table.round["timeline"])


def test_a_search_holds_no_photo_worker_and_ends_when_its_phone_leaves(connect, monkeypatch):
    monkeypatch.setattr(searches, "TIME_LIMIT_S", 600)
    # On a busy machine the easy review must still end in the quick lane, or it would wait behind the hard one.
    monkeypatch.setattr(searches, "QUICK_LIMIT_S", 8)
    client, others = connect(workers=1), psutil.Process().children()
    hard, easy = Table(client, starting_dots=20, hints=True), Table(client, 0, hints=True)
    assert hard.play(kit_pdf(starting_dots=20, rules=False)) == ["start"]
    with asking(client.base_url.port, f"GET {hard.path}/hint"):
        until(lambda: searching(others))
        assert easy.play(1) == ["legal"]
        review = ok(easy.get("rounds/1/review"))
        processes = searching(others)
    until(lambda: not all(process.is_running() for process in processes))
    monkeypatch.setattr(searches, "_in_process", None)
    assert ok(easy.get("rounds/1/review")) == review and len(review["moves"]) == 1


def searching(others):
    return [process for process in psutil.Process().children() if process not in others]
