"""Settling a dispute from one photo, with no match."""

from itertools import pairwise

import numpy as np
import pytest

from sprouts_scan.polyline import resample
from tests.service.planted import photo_of_three_games
from tests.service.tables import ok, refusal, upload

pytestmark = pytest.mark.usefixtures("planted_scan")


def test_each_game_of_a_sheet_takes_questions(client):
    games = (
        f"/api/sheets/{ok(client.post('/api/sheets', files=[upload(photo_of_three_games())]))['id']}/games"
    )
    assert [ok(client.post(f"{games}/{n}/route"))["possible"] for n in (1, 2, 3)] == [True, False, None]
    route = ok(client.post(f"{games}/1/route", json={"from": "a", "to": "b"}))
    assert ok(client.post(f"{games}/1/route-check", json={"points": route["path"]}))["legal"]
    assert [len(ok(client.get(f"{games}/{n}/lines"))["lines"]) for n in (1, 2, 3)] == [2, 4, 1]
    assert refusal(client.post(f"{games}/4/route")) == (404, "not_found")
    assert refusal(client.post(f"{games}/1/route", json={"from": "Q"})) == (422, "bad_option")


def test_a_dispute_is_settled_on_a_small_phone(new_phone):
    def trace(*places):
        points = phone.on_photo(np.vstack([resample(np.array(leg, float), 40) for leg in pairwise(places)]))
        phone.gesture([[{"x": x, "y": y}] for x, y in points])

    phone = new_phone(size=(320, 568)).scan_code()
    phone.tap("Settle a dispute")
    phone.sees("whose turn")
    phone.fits("dispute-intake")
    phone.photograph(photo_of_three_games())
    phone.sees("3 games found")
    phone.fits("dispute-pick")
    phone.page.touchscreen.tap(*phone.on_photo([(250, 200)])[0])
    phone.sees("Second player’s turn", "a move is left")  # noqa: RUF001
    phone.shows(".curve.route")
    phone.fits("dispute-turn")

    for card in ("From C to", "Loop at C: no"):
        phone.page.touchscreen.tap(*phone.on_photo([(250, 200)])[0] + (7, 7))
        phone.sees(card)
    phone.shows(".ring.bad")
    phone.tap("Try a curve")
    trace((100, 200), (250, 120), (400, 200))
    phone.sees("That is allowed")
    phone.shows(".ring.unsure", 0)
    trace((100, 200), (180, 120), (320, 196.5), (350, 130), (400, 200))
    phone.sees("too tight")
    phone.shows(".ring.unsure")
    trace((100, 200), (170, 130), (320, 130), (320, 270), (400, 200))
    phone.sees("That would be a foul", "crosses")
    phone.fits("dispute-foul")

    phone.tap("Game 2")
    phone.page.reload()
    phone.sees("No move is left", "It is the first player’s turn, so the second player wins.")  # noqa: RUF001
    phone.fits("dispute-over")
    phone.tap("Join two dots?")
    phone.sees("Tap two dots")
    phone.tap("Any move left?")
    phone.sees("No move is left")
    phone.tap("Game 3")
    phone.sees("A rule was broken", "no new dot")
    phone.fits("dispute-illegal")
