"""A match as a program plays it, over HTTP."""

import time

from tests.service import game


def upload(sheet, field="photo", name="photo.jpg"):
    return field, (name, sheet if isinstance(sheet, bytes) else game.photo(sheet))


def refusal(response):
    """The status and code of an answer, which must be the contract's error object."""
    body = response.json()
    assert body["format"] == 1 and body["error"]["message"], body
    return response.status_code, body["error"]["code"]


def ok(response):
    assert response.is_success, response.text
    return response.json()


def until(is_so):
    deadline_s = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline_s
        time.sleep(0.02)


class Table:
    def __init__(self, client, *sheets, **options):
        self.client = client
        self.id = ok(client.post("/api/matches", json={"starting_dots": 2} | options))["id"]
        self.path = f"/api/matches/{self.id}"
        self.play(*sheets)

    def get(self, what="", **params):
        return self.client.get(self.path + (what and f"/{what}"), params=params)

    def post(self, action, **fields):
        return self.client.post(f"{self.path}/{action}", json=fields)

    def send(self, sheet, key=None, **fields):
        headers = {"Idempotency-Key": key} if key else {}
        return self.client.post(f"{self.path}/photos", files=[upload(sheet)], data=fields, headers=headers)

    def play(self, *sheets):
        """Of a sheet that holds moves already, whoever is due to start is said to have begun it."""
        verdicts = []
        for sheet in sheets:
            reply = ok(self.send(sheet))
            verdicts.append(reply["ruling"]["verdict"])
            if (played := reply["match"]["rounds"][-1])["to_confirm"] == "starter":
                ok(self.post("confirm", starter=played["starter"]))
        return verdicts

    @property
    def state(self):
        return ok(self.get())

    @property
    def round(self):
        return self.state["rounds"][-1]

    @property
    def record(self):
        return [(entry["ruling"]["verdict"], entry["fate"]) for entry in self.round["timeline"]]
