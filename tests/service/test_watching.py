"""The routes of hands-free play, and HTTPS."""

import json
import ssl

import cv2
import httpx
import pytest
from sprouts_scan.service.benchmark.process import served
from sprouts_scan.service.certificate import CERTIFICATE_FILE, lasting_certificate

from sprouts_scan.cli.main import main
from tests import films
from tests.referee.test_referee import TWO_MOVES, E
from tests.referee.test_scanning import FINISHED
from tests.service.tables import Table, ok, refusal, upload
from tests.sheets import ONE_MOVE, START, A, C, View, line


def jpeg(ink):
    return cv2.imencode(".jpg", View().pixels(ink))[1].tobytes()


def look(table, ink, glimpses=(), **fields):
    files = [upload(jpeg(ink), "frames")] * 2 + [upload(jpeg(one), "glimpses") for one in glimpses]
    return table.client.post(f"{table.path}/looks", files=files, data={"rested_s": 0.5} | fields)


def verdicts(table):
    return [entry["ruling"]["verdict"] for entry in table.state["rounds"][-1]["timeline"]]


def test_only_frames_that_are_ruled_on_are_kept(client, tmp_path):
    table, no_dot = Table(client), START + line(A, E, C)
    looks = [ok(look(table, ink))["look"] for ink in (START, START, no_dot)]
    assert [one["status"] for one in looks] == ["ruled", "unchanged", "held"]
    assert (
        ok(look(table, no_dot, rested_s=6, held=json.dumps(looks[-1]["held"])))["look"]["status"] == "ruled"
    )
    assert verdicts(table) == ["start", "illegal"] and len(list((tmp_path / "data").glob("*.jpg"))) == 2
    assert ok(look(table, no_dot, insist=True))["look"]["status"] == "ruled"


def test_glimpses_are_asked_for_only_to_order_several_moves(client):
    table = Table(client)
    assert ok(look(table, START, has_glimpses=True))["look"]
    assert ok(look(table, TWO_MOVES, has_glimpses=True))["look"] is None and verdicts(table) == ["start"]
    assert ok(look(table, TWO_MOVES, [ONE_MOVE]))["look"]["reading"]["in_order"]


def test_fresh_dots_after_a_won_round_start_the_next(client):
    table = Table(client)
    ok(look(table, FINISHED))
    table.post("confirm", starter=0)
    assert [ok(look(table, ink))["match"]["round"] for ink in (FINISHED, START)] == [1, 2]
    assert verdicts(table) == ["start"]


def test_bad_looks_are_refused(client):
    table = Table(client)
    assert refusal(look(table, START, revision=99)) == (409, "stale")
    for fields in ({"held": "{"}, {"held": "[1]"}, {"rested_s": "nan"}, {"time_s": -1}):
        assert refusal(look(table, START, **fields)) == (422, "bad_field")
    sent = client.post(f"{table.path}/looks", files=[upload(b"no picture", "frames")], data={"rested_s": 1})
    assert refusal(sent) == (415, "not_an_image")


def test_a_video_in_a_match_and_by_itself(client, tmp_path):
    (film, video), table = films.plain_game(), Table(client)
    files = [upload(video.read_bytes(), "video")]
    assert ok(client.post(f"{table.path}/video", files=files))["rounds"][0]["outcome"] == "won"
    assert len(list((tmp_path / "data").glob("*.jpg"))) == len(verdicts(table)) == 6
    assert ok(table.get("video"))["share_read"] is None
    assert refusal(client.post(f"{table.path}/video", files=files)) == (409, "round_over")
    assert refusal(client.post(f"{table.path}/video", files=[upload(jpeg(START), "video")])) == (
        415,
        "not_a_video",
    )
    alone = ok(client.post("/api/referee", files=[upload(video.read_bytes(), "photos")]))
    assert alone["result"]["winner"] == films.winner_of(film)


def test_a_video_past_the_limit_is_refused(connect):
    table = Table(connect(max_video_bytes=1000))
    sent = table.client.post(f"{table.path}/video", files=[upload(bytes(1_100_000), "video")])
    assert refusal(sent) == (413, "too_large")


def test_the_certificate_is_kept_until_the_address_changes(tmp_path):
    prints = [
        lasting_certificate(tmp_path, [host]).fingerprint
        for host in ("10.0.0.2", "10.0.0.2", "10.0.0.3", "10.0.0.2")
    ]
    assert prints[0] == prints[1] != prints[2] == prints[3]
    assert (tmp_path / CERTIFICATE_FILE).stat().st_mode & 0o077 == 0
    (tmp_path / CERTIFICATE_FILE).write_text("damaged")
    assert lasting_certificate(tmp_path, ["10.0.0.2"]).fingerprint not in prints


def test_the_users_own_certificate(tmp_path):
    own = lasting_certificate(tmp_path / "own", ["127.0.0.1"])
    with served(tmp_path / "data", "--certificate", str(own.file)) as server:
        trusting = ssl.create_default_context(cafile=own.file)
        assert server.link.startswith("https://127.0.0.1")
        assert httpx.get(f"{server.link}healthz", verify=trusting, trust_env=False, timeout=60).is_success
    assert not (tmp_path / "data" / CERTIFICATE_FILE).exists()


@pytest.mark.parametrize(
    ("option", "words"), [("--certificate", "cannot serve HTTPS"), ("--certificate-key", "needs the")]
)
def test_a_certificate_that_cannot_serve_is_explained(option, words, tmp_path, capsys):
    (tmp_path / "a.pem").write_text("no certificate")
    assert main(["serve", option, str(tmp_path / "a.pem"), "--data-dir", str(tmp_path)]) == 2
    assert words in capsys.readouterr().err
