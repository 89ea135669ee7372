"""No reading is a dead end: the editor and the referee's second thoughts, on the page and over HTTP."""

import io
import json
import zipfile

import numpy as np
import pytest
from PIL import Image

from sprouts_scan.game.record import load_record
from sprouts_scan.polyline import distances
from tests.service import game
from tests.service.game import A, B, C, D, places
from tests.service.tables import Table, ok, refusal, upload

FIRST_CURVE = (A, (-24, -25), C, (24, -25), B)
# Each is 10 px off.
MISSES = [(10, 0), (-6, 8), (-6, -8)]


@pytest.fixture
def phone(new_phone):
    return new_phone(size=(320, 568)).scan_code()


def test_the_number_of_dots_comes_from_the_sheet_and_a_rubbed_out_move_is_taken_back(phone):
    phone.start_match()
    phone.photograph("three dots")
    phone.sees("3 dots. Is that right?")
    phone.fits("count")
    phone.tap("No, correct it")
    phone.edit("Remove", places("three dots", game.SPECK), MISSES[0])
    phone.sees("Legal as shown", "2 dots")
    phone.tap("Done")
    phone.tap("Yes, 2 dots")
    phone.sees("2 dots. Blue to move.")
    phone.photograph(2)
    phone.sees("2 legal moves", "In some order")
    assert "drew" not in phone.page.inner_text(".card")
    phone.photograph("3 and a foul")
    phone.sees("A move, then a foul", "Blue drew", "Then Plum fouled")
    phone.fits("move-then-foul")
    phone.photograph("2 again")
    phone.sees("Move 3 is gone")
    phone.fits("rubbed-out")
    phone.tap("Take back move 3")
    phone.sees("Taken back", "Blue to move")
    phone.tap("More")
    phone.pick("Correct the reading")
    phone.tap("More")
    phone.fits("other-ways")
    phone.pick("Enter the result by hand", "Plum won")
    phone.sees("Plum wins round 1!", "by hand")


def test_a_played_sheet_scores_only_once_the_players_say_who_began(phone):
    phone.start_match()
    phone.photograph(5)
    phone.sees("Who began?")
    phone.shows("[aria-label='score 0']", 2)
    phone.fits("who-began")
    phone.tap("Plum began")
    phone.sees("Plum wins round 1!")
    phone.tap("More")
    phone.pick("Score as misère", "Change the rules")
    phone.sees("Blue wins round 1!", "loses in misère")
    phone.tap("Start round 2")
    phone.sees("Blue will move first")


def test_a_sheet_is_put_right_with_a_finger_that_misses(phone):
    sheet = "2 without its dot"
    phone.tap("Digitize a sheet")
    phone.photograph(sheet)
    phone.tap("Correct the reading")
    phone.tap("Accept as shown")
    phone.sees("Not legal as shown", "No series of legal moves")
    phone.shows("button.answer", 0)
    phone.edit("Pick the game", places(sheet, (-50, -45), (50, -45), (50, 45), (-50, 45), (-50, -45)))
    phone.edit("Add", places(sheet, D), MISSES[1])
    phone.sees("Legal as shown", "2 dots, 2 moves")
    phone.edit("Remove", places(sheet, FIRST_CURVE[1]), MISSES[2])
    phone.shows(".curve.read", 3)
    phone.edit("Remove", places(sheet, *FIRST_CURVE[2:]), MISSES[0])
    phone.shows(".curve.read", 2)
    phone.edit("Add", places(sheet, A, (0, 0)))
    phone.sees("That did not work", "from a dot to a dot")
    phone.edit("Add", places(sheet, *FIRST_CURVE), MISSES[1])
    phone.sees("Legal as shown", "2 dots, 2 moves")
    phone.edit("Remove", places(sheet, C), MISSES[2])
    phone.sees("Not legal as shown")
    phone.fits("sheet-editor")
    phone.page.reload()
    phone.tap("Undo")
    phone.sees("Legal as shown")
    phone.tap("Done")
    phone.sees("Not finished yet", "As the players corrected it.")
    phone.fits("corrected-sheet")
    phone.tap("Download")
    example = zipfile.ZipFile(io.BytesIO(phone.download("Labelled example")))
    (truth,) = json.loads(example.read("truth.json"))["games"]
    assert len(truth["dots"]) == 4
    assert all(distances(np.array(truth["dots"]), place).min() < 5 for place in places(sheet, A, B, C))
    assert not Image.open(example.open(truth["photo"])).getexif()
    phone.tap("Any move left?")
    phone.sees("First player")
    phone.fits("corrected-dispute")


def test_a_round_has_as_many_dots_as_its_sheet_and_a_whole_game_in_one_photo_is_confirmed(client):
    table = Table(client, "three dots", starting_dots=2)
    assert (table.round["starting_dots"], table.round["to_confirm"]) == (3, "dots")
    assert ok(table.post("confirm"))["rounds"][0]["to_confirm"] is None
    assert refusal(table.post("confirm")) == (409, "nothing_to_confirm")
    table.post("close", outcome="unresolved")
    table.post("rounds")
    table.play(0)
    assert ok(table.send(5))["match"]["score"] == [0, 0]
    assert refusal(table.post("confirm")) == (422, "bad_field")
    assert ok(table.post("confirm", starter=0))["score"] == [1, 0]
    assert ok(table.post("undo"))["score"] == [0, 0]
    assert ok(table.post("confirm", starter=1))["score"] == [0, 1]
    assert [played["misere"] for played in ok(table.post("rules", misere=True))["rounds"]] == [False, True]


def test_a_photo_of_a_rubbed_out_move_does_not_make_it_too_late_to_take_that_back(client):
    table = Table(client, 1, 2, "1 again")
    for _ in range(2):
        ok(table.post("undo"))
    assert [fate for _, fate in table.record] == ["stands", "taken_back", "taken_back"]


def test_a_game_that_the_reader_did_not_find_can_be_added_decided_and_undone(client):
    sheet = ok(client.post("/api/sheets", files=[upload(1)]))
    path = f"/api/sheets/{sheet['id']}"

    def post(action, number, **fields):
        return client.post(f"{path}/games/{number}/{action}", json=fields)

    dots = [{"action": "add_dot", "places": [place]} for place in game.places(1, (-30, 40), (30, 40))]
    assert refusal(post("edits", 3, edits=dots)) == (404, "not_found")
    assert refusal(post("edits", 2, edits=dots, revision=7)) == (409, "stale")
    assert refusal(post("edits", 2, edits=[{"action": "add_line"}])) == (422, "bad_option")
    assert ok(post("edits", 2, edits=dots))["scan"]["games"][1]["position"]["starting_dots"] == 2
    ok(post("edits", 2, edits=[{"action": "result", "winner": "first"}]))
    assert (
        ok(client.post(f"{path}/rules", json={"misere": True}))["scan"]["games"][1]["result"]["winner"]
        == "first"
    )
    (ruling,) = load_record(client.get(f"{path}/games/2/export").content).rulings
    assert [edit.action for edit in ruling.edits] == ["add_dot", "add_dot", "result"]
    ok(post("undo", 2))
    assert ok(post("undo", 2))["scan"] == sheet["scan"]
    assert refusal(post("undo", 1)) == (409, "nothing_to_undo")
