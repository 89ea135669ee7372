"""Repeated uploads, two phones on one match, and a full queue."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

from sprouts_scan import Referee
from tests.service import game
from tests.service.tables import Table, ok, refusal, upload


def at_once(*jobs):
    with ThreadPoolExecutor(len(jobs)) as threads:
        return [future.result() for future in [threads.submit(job) for job in jobs]]


def test_a_repeated_upload_counts_once(client):
    table = Table(client, 1)
    seen = table.state["revision"]
    first, second = at_once(*[lambda: ok(table.send(2, "key", revision=seen))] * 2)
    assert first["ruling"] == second["ruling"] and first["repeated"] != second["repeated"]
    assert ok(table.send(2))["repeated"]
    assert refusal(table.send(3, "key")) == (409, "key_reused")
    table.post("undo")
    assert ok(table.send(2, "key"))["repeated"]
    assert table.record == [("start", "stands"), ("legal", "taken_back")]


def test_two_phones_cannot_both_act_on_what_they_saw(client):
    table = Table(client, 0)
    both = at_once(lambda: table.play(1), lambda: table.play("1 again"))
    assert sorted(both) == [["legal"], ["no_change"]]
    seen = table.state["revision"]
    answers = at_once(*[lambda: table.post("undo", revision=seen)] * 2)
    assert sorted(answer.status_code for answer in answers) == [200, 409]
    assert (
        refusal(table.send(2, revision=seen)) == refusal(table.post("route", revision=seen)) == (409, "stale")
    )
    assert [fate for _, fate in table.record] == ["stands", "stands", "taken_back"]


def test_polling_an_unchanged_match_sends_nothing(client):
    table = Table(client)
    headers = {"If-None-Match": table.get().headers["etag"]}
    assert client.get(table.path, headers=headers).status_code == 304
    table.post("close", outcome="resigned")
    assert ok(client.get(table.path, headers=headers))["score"] == [0, 1]


def test_a_full_queue_answers_503_while_the_rest_stays_responsive(connect, monkeypatch):
    client, release, judge = connect(workers=1, queue_limit=2), threading.Event(), Referee.judge
    tables = [Table(client) for _ in range(3)]
    game.photo(0)
    monkeypatch.setattr(Referee, "judge", lambda *arguments: release.wait() and judge(*arguments))
    with ThreadPoolExecutor(2) as threads:
        waiting = [threads.submit(table.play, 0) for table in tables[:2]]
        try:
            while ok(client.get("/healthz"))["queue"] < 2 and not any(one.done() for one in waiting):
                time.sleep(0.01)
            for response in (tables[2].send(0), client.post("/api/scan", files=[upload(0)])):
                assert refusal(response) == (503, "busy") and int(response.headers["retry-after"]) > 0
            assert tables[0].record == []
        finally:
            release.set()
    assert [one.result() for one in waiting] == [["start"]] * 2
    assert ok(client.get("/healthz"))["queue"] == 0
