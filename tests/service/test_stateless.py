"""The routes of the contract, and what any route says to bad input."""

import json

import pytest

from sprouts_scan import Photo, Referee, scan
from tests.service import game
from tests.service.tables import ok, refusal, upload


def as_sent(answer):
    return json.loads(json.dumps(answer.to_json()))


def test_scan_returns_the_librarys_object_and_stores_nothing(client, tmp_path):
    stored = {path: path.read_bytes() for path in (tmp_path / "data").iterdir()}
    answer = ok(client.post("/api/scan", files=[upload(5)], data={"misere": "true"}))
    assert answer == as_sent(scan(Photo.from_bytes(game.photo(5), "photo.jpg"), misere=True))
    assert answer["games"][0]["result"] == {"state": "finished", "winner": "second"}
    assert {path: path.read_bytes() for path in stored} == stored


def test_referee_returns_the_librarys_object_and_passes_over_a_damaged_file(client):
    files = [upload(sheet, "photos") for sheet in (1, game.photo(2)[:900], 2)]
    answer, referee = ok(client.post("/api/referee", files=files)), Referee()
    for sheet in (1, 2):
        referee.judge(Photo.from_bytes(game.photo(sheet), "photo.jpg"))
    assert answer["rulings"].pop(1)["doubts"][0]["code"] == "unreadable_file"
    assert answer == as_sent(referee)
    assert refusal(client.post("/api/referee", files=files[1:2])) == (422, "damaged_file")


def test_a_kept_sheet_exports_each_game_until_it_is_deleted(client):
    sheet, repeated = (
        ok(client.post("/api/sheets", files=[upload("two games")], headers={"Idempotency-Key": "one"}))
        for _ in range(2)
    )
    assert sheet == repeated
    path = f"/api/sheets/{sheet['id']}"
    assert ok(client.get(path)) == sheet and ok(client.get("/api/sheets"))["sheets"][0]["games"] == 2
    records = [ok(client.get(f"{path}/games/{number}/export")) for number in (1, 2)]
    assert records[0] != records[1]
    assert refusal(client.get(f"{path}/games/3/export")) == (404, "not_found")
    assert client.delete(path).status_code == 204
    assert refusal(client.get(f"{path}/photo")) == (404, "not_found")


def test_bad_files_and_fields_are_named(client):
    def scanning(sheet, **fields):
        return refusal(client.post("/api/scan", files=[upload(sheet)], data=fields))

    assert scanning(b"") == (422, "empty_file")
    assert scanning(b"just text") == (415, "not_an_image")
    assert scanning(0, starting_dots="0") == scanning(0, crop="1,2,3") == (422, "bad_field")
    assert scanning(0, crop="9000,0,50,50") == (422, "bad_option")
    assert "photo: Field required" in client.post("/api/scan").json()["error"]["message"]
    assert refusal(client.post("/api/scan", data={"photo": "text"})) == (422, "bad_field")
    broken = client.post("/api/scan", content=b"--", headers={"Content-Type": "multipart/form-data"})
    assert refusal(broken) == (400, "bad_request")
    assert refusal(client.get("/api/scan")) == (405, "method_not_allowed")
    assert client.put("/api/matches").headers["allow"] == "POST, GET"
    assert refusal(client.get("/page/..%2Fapp.py")) == (404, "not_found")
    for body in (
        b"{",
        b"\xff",
        b"[" * 50_000,
        b'{"starting_dots": NaN}',
        b'{"players": ["\\ud800", "b"]}',
        b'{"players": [" ", "b"]}',
        b'{"players": ["a\\u001b", "b"]}',
        b'{"\\ud800": 1}',
    ):
        response = client.post("/api/matches", content=body, headers={"Content-Type": "application/json"})
        assert refusal(response)[0] in (400, 422), body[:30]


@pytest.mark.parametrize("announced", [True, False])
def test_an_upload_is_cut_off_at_the_limit(connect, announced):
    client = connect(max_photo_bytes=500_000)
    head = b'--x\r\nContent-Disposition: form-data; name="photo"; filename="a"\r\n\r\n'
    chunks = [head, *[bytes(100_000)] * 16, b"\r\n--x--\r\n"]
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    response = client.post(
        "/api/scan", content=b"".join(chunks) if announced else iter(chunks), headers=headers
    )
    assert refusal(response) == (413, "too_large")


def test_the_description_types_every_answer(client):
    description = ok(client.get("/openapi.json"))
    operations = [operation for path in description["paths"].values() for operation in path.values()]
    for operation in operations:
        assert "$ref" in operation["responses"]["4XX"]["content"]["application/json"]["schema"]
    assert len({operation["operationId"] for operation in operations}) == len(operations)
