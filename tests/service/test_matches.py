"""A match follows the paper rules."""

import json

import pytest

from sprouts_scan.game.record import load_record
from tests.service.game import FOUL_CURVE, THIRD_CURVE, D, E, places
from tests.service.tables import Table, ok, refusal


def test_turns_fouls_rounds_and_the_score(client):
    table = Table(client, 2, players=[" Blue ", "'); DROP TABLE documents; --"])
    assert table.state["players"] == ["Blue", "'); DROP TABLE documents; --"]
    for sheet, verdict, to_move in ((3, "legal", 1), ("3 and a foul", "illegal", 1), (4, "legal", 0)):
        assert (table.play(sheet), table.round["to_move"]) == ([verdict], to_move)
    assert refusal(table.post("rounds")) == (409, "round_not_over")
    assert refusal(table.post("close", outcome="won")) == (409, "not_won")
    table.play(5)
    assert (table.round["outcome"], table.round["to_move"], table.state["score"]) == ("won", None, [1, 0])
    assert refusal(table.send(0)) == (409, "round_over")
    assert ok(table.post("close", outcome="won"))["score"] == [1, 0]

    assert ok(table.post("rounds"))["rounds"][1]["to_move"] == 1
    assert [played["outcome"] for played in ok(table.post("undo"))["rounds"]] == ["won"]
    ok(table.post("rounds"))
    assert "last round" in ok(table.send(5))["ruling"]["doubts"][0]["message"]
    assert ok(table.post("close", outcome="unresolved"))["score"] == [1, 0]
    assert ok(table.post("rounds"))["rounds"][2]["to_move"] == 0
    assert ok(table.post("close", outcome="resigned"))["score"] == [1, 1]
    assert ok(table.post("undo"))["score"] == [1, 0]
    assert ok(table.post("close", outcome="resigned", player=1))["score"] == [2, 0]


def test_in_misere_the_last_move_loses_whoever_started(client):
    table = Table(client, misere=True)
    table.post("close", outcome="unresolved")
    table.post("rounds")
    table.play(4, 5)
    assert (table.round["starter"], table.state["score"]) == (1, [1, 0])
    assert ok(table.post("undo"))["score"] == [0, 0] and table.round["to_move"] == 1


def test_a_move_can_be_taken_back_until_the_next_begins(client):
    table = Table(client, 1, 2, "blurred")
    for _ in range(2):
        ok(table.post("undo"))
    assert table.round["to_move"] == 1 and table.play(2, 3) == ["legal", "legal"]
    ok(table.post("undo"))
    assert refusal(table.post("undo")) == (409, "next_move_begun")
    ok(table.post("undo", misread=True))
    assert [fate for _, fate in table.record] == ["stands", *["taken_back"] * 2, "overruled", "taken_back"]


def test_an_answer_corrects_the_reading_and_later_photos_respect_it(client):
    table = Table(client, 1, "2 without its dot")
    ((x, y),) = places("2 without its dot", D)
    ok(table.post("answers", answers=[{"question": "dot", "x": x, "y": y, "yes": True}]))
    assert table.play(3) == ["legal"]
    assert table.record == [("start", "stands"), ("illegal", "overruled"), *[("legal", "stands")] * 2]
    _, wrong, right, _ = ok(table.get("export"))["rounds"][0]["timeline"]
    assert right["corrects"] == wrong["id"] and right["ruling"]["answers"][0]["yes"]


def test_a_traced_move_overrules_the_reading_unless_it_is_illegal(client):
    sheet = "3 half drawn"
    table = Table(client)
    assert refusal(table.post("overrule")) == (409, "nothing_to_correct")
    assert refusal(table.post("undo")) == (409, "nothing_to_undo")
    table.play(2)
    assert refusal(table.post("overrule", moves=[{"path": [[1, 1], [9, 9]]}])) == (409, "no_position")
    table.play(sheet)
    before = table.state
    assert refusal(table.post("overrule", moves=[{"path": places(sheet, *FOUL_CURVE)}])) == (
        422,
        "illegal_trace",
    )
    assert table.state == before
    move = {"path": places(sheet, *THIRD_CURVE), "new_dot": places(sheet, E)[0]}
    ok(table.post("overrule", moves=[move]))
    assert load_record(table.get("rounds/1/export").content).rulings[-1].overruled
    assert table.round["to_move"] == 1
    assert ok(table.post("undo"))["rounds"] == before["rounds"]


def test_questions_are_answered_but_nothing_is_given_away_during_play(client):
    table = Table(client)
    assert refusal(table.post("route")) == (409, "no_position")
    table.play(3)
    route = ok(table.post("route"))
    assert route["possible"] and ok(table.post("route-check", points=route["path"]))["legal"]
    assert (
        ok(table.post("route", **{"from": route["from"].lower(), "to": route["from"]}))["possible"] is False
    )
    assert ok(table.post("route-check", points=places(3, *FOUL_CURVE)))["violations"][0]["code"] == "crossing"
    assert refusal(table.post("route", **{"from": "A", "to": "Z"}))[0] == 422
    assert refusal(table.post("route-check", points=[[0, 0], [90_000, 0]] * 500)) == (422, "bad_field")
    assert refusal(table.get("hint")) == refusal(table.get("rounds/1/review")) == (403, "hints_off")

    table.play(4, 5)
    moves = ok(table.get("rounds/1/review"))["moves"]
    assert [move["threw_away_win"] for move in moves] == [None, None, None, True, False]
    assert len(moves[3]["instead"]["path"]) > 2


def test_with_hints_on_a_winning_move_is_drawn(client):
    table = Table(client, 3, hints=True)
    hint = ok(table.get("hint"))
    assert hint["winning"] == 1 and ok(table.post("route-check", points=hint["move"]["path"]))["legal"]
    table.play(4)
    assert ok(table.get("hint"))["winning"] == 0


def test_a_round_exports_in_every_format_and_says_when_it_was_left_unresolved(client):
    table = Table(client, 1, 2)
    marks = {"svg": b"<svg", "png": b"PNG", "html": b"<html", "graphml": b"<graphml", "txt": b"2+"}
    for suffix, mark in marks.items():
        response = table.get("rounds/1/export", format=suffix)
        assert mark in response.content and "attachment" in response.headers["content-disposition"]
    assert refusal(table.get("rounds/2/export")) == (404, "not_found")
    table.post("close", outcome="unresolved")
    (record,) = ok(table.get("export"))["records"]
    assert load_record(json.dumps(record).encode()).result.state == "unresolved"


@pytest.mark.parametrize("outcome", [None, "unresolved"])
def test_a_round_without_photos_is_exported_or_refused_plainly(client, outcome):
    table = Table(client)
    table.post("close", outcome=outcome)
    for suffix in ("json", "svg", "png", "html", "graphml", "txt"):
        assert table.get("rounds/1/export", format=suffix).status_code in (200, 422)


def test_matches_are_listed_latest_first_and_can_be_deleted(client):
    older, newer = Table(client), Table(client)
    older.post("close", outcome="resigned")
    listed = ok(client.get("/api/matches"))["matches"]
    assert [(match["id"], match["score"]) for match in listed] == [(older.id, [0, 1]), (newer.id, [0, 0])]
    assert client.delete(older.path).status_code == 204
    assert refusal(older.get()) == refusal(older.send(0)) == (404, "not_found")
    assert len(ok(client.get("/api/matches"))["matches"]) == 1
