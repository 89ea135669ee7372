"""One quick use of each dependency. CI also runs these on the oldest versions that pyproject.toml allows."""

import io

import cv2
import networkx
import pillow_heif
from PIL import Image
from sprouts_scan.service.certificate import lasting_certificate
from sprouts_scan.service.lan import lan_addresses

from sprouts_scan import Photo, judge_video, kit_pdf, scan
from sprouts_scan.simulator.filming import write_video
from tests.cli.running import PHOTOS, run, run_json
from tests.pictures import noise, of_pages, saved
from tests.service.running import running
from tests.service.tables import Table, ok, refusal, upload


def test_every_decoder():
    pillow_heif.from_pillow(image := noise((480, 64))).save(heic := io.BytesIO())
    files = [
        heic.getvalue(),
        saved(image, "JPEG")[:-2],
        *(saved(image, kind) for kind in ("AVIF", "WEBP", "PNG")),
    ]
    files += [of_pages([image, image], kind) for kind in ("TIFF", "PDF")]
    assert [photo.size for data in files for photo in Photo.pages(data)] == [(480, 64)] * 9


def test_the_commands(tmp_path):
    record, graph, picture = (tmp_path / name for name in ("game.json", "game.graphml", "review.png"))
    status, answer = run_json("referee", *PHOTOS[:2], "--export", record, "--export", graph)
    assert (status, answer["rulings"][1]["verdict"]) == (0, "legal")
    assert networkx.read_graphml(graph).graph["misere"] is False
    assert run_json("route", record)[1]["possible"]
    assert run("review", "3+ 1(4)1", "--picture", picture)[0] == 0 and Image.open(picture).width > 1000
    assert run_json("scan", "--no-such-option")[1]["error"]["code"] == "bad_option"


def test_a_video(tmp_path):
    write_video(tmp_path / "game.mov", [cv2.imread(str(PHOTOS[0]))] * 6, 6)
    assert [ruling.verdict for ruling in judge_video(tmp_path / "game.mov").rulings] == ["start"]


def test_the_certificate(tmp_path):
    assert len({lasting_certificate(tmp_path, ["localhost", "::1"]).fingerprint for _ in range(2)}) == 1


def test_the_kit():
    (game,) = scan(Photo.from_bytes(kit_pdf(starting_dots=4), page=1)).games
    assert game.drawing.position.starting_dots == 4


def test_the_service(tmp_path):
    with running(tmp_path, key="a key") as client:
        photo = PHOTOS[0].read_bytes()
        assert ok(client.post("/api/scan", files=[upload(photo)], data={"misere": "true"}))["games"]
        assert ok(client.post("/api/sheets", files=[upload(photo)]))["page"] == 1
        assert ok(client.post("/api/referee", files=[upload(photo, "photos")]))["rulings"]
        assert refusal(client.post("/api/scan")) == (422, "bad_field")
        table = Table(client, photo)
        assert ok(table.get("export"))["records"] and "<svg" in table.get("invitation.svg").text
        look = {"rested_s": 1, "held": '{"faults": [], "lines": [[0, 1]]}'}
        assert ok(client.post(f"{table.path}/looks", files=[upload(photo, "frames")], data=look))["look"]
        table.post("close", outcome="resigned")
        assert ok(table.get("rounds/1/review"))["winning"] == "second"
        assert (
            client.get("/api/kit.pdf?sheets=2").is_success
            and ok(client.get("/api/events/first"))["standings"] == []
        )
        assert "/api/scan" in ok(client.get("/openapi.json"))["paths"]
    assert "127.0.0.1" not in lan_addresses()
