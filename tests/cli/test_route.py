import json

import cv2
import numpy as np
import pytest

from sprouts_scan import Finding, Referee, Ruling, Scan, ScannedGame, Verdict, save_game
from sprouts_scan.cli.main import main
from sprouts_scan.game.ruling import Result, State
from sprouts_scan.vision.kit_layout import Layout
from tests.kit.sheets import PX_PER_MM, game_sheet
from tests.routing.drawings import drawing_from

RING = drawing_from(
    [(300, 500), (500, 500), (900, 900), (700, 500)], [(0, 3, [(500, 300)]), (3, 0, [(500, 700)])]
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("blank.jpg", np.full((1000, 1000), 230, np.uint8))
    save_game(Referee(rulings=[Ruling("blank.jpg", Verdict.START, RING)]), "game.json")
    return tmp_path


@pytest.fixture
def route(capsys):
    def run(*arguments):
        status = main(["route", *arguments, "--json"])
        return status, json.loads(capsys.readouterr().out)

    return run


def test_a_route_on_a_photo_passes_the_check_and_is_drawn(route, folder):
    layout = Layout("a4", 3)
    cv2.imwrite("sheet.png", game_sheet(layout))
    status, answer = route("sheet.png", "a", "C", "--picture", "answer.jpg")
    assert (status, answer["format"], answer["possible"]) == (0, 1, True)
    assert np.array(answer["path"])[[0, -1]] / PX_PER_MM == pytest.approx(layout.dots[[0, 2]], abs=1)
    status, check = route("sheet.png", "--check", json.dumps(answer["path"]), "--picture", "answer.jpg")
    assert (status, check["legal"], check["from"], check["to"]) == (0, True, "A", "C")
    assert cv2.imread("answer.jpg") is not None


def test_a_record_stands_in_for_the_photo(route, capsys):
    status, answer = route("game.json", "B", "C", "--picture", "no.jpg")
    assert (status, answer["possible"], len(answer["walls"]), answer["exports"]) == (0, False, 2, ["no.jpg"])
    assert main(["route", "game.json", "--check", "500,500 900,900"]) == 1
    assert "crosses the line between A and D" in capsys.readouterr().out


def test_a_record_answers_for_its_last_accepted_photo(route, folder):
    blurred = Ruling("later.jpg", Verdict.UNRESOLVED, doubts=(Finding("blurred", "Blurred."),))
    save_game(Referee(rulings=[Ruling("gone.jpg", Verdict.START, RING), blurred]), "later.json")
    assert "last accepted photo" in route("later.json")[1]["message"]
    assert route("later.json", "--picture", "a.jpg")[1]["error"]["code"] == "missing_file"
    assert route("later.json", "--picture", "a.jpg", "--photo", "blank.jpg")[0] == 0


def test_possible_is_null_when_the_photo_cannot_be_judged(route):
    status, answer = route("blank.jpg", "A", "B")
    assert (status, answer["possible"], answer["path"]) == (3, None, [])
    assert answer["doubts"][0]["message"] in answer["message"]


def test_several_games_must_be_picked_from(route, monkeypatch):
    foul = (Finding("crossing", "The curve crosses itself."),)
    games = (
        ScannedGame(Verdict.LEGAL, RING, Result(State.IN_PROGRESS)),
        ScannedGame(Verdict.ILLEGAL, RING, Result(State.IN_PROGRESS), foul),
    )
    monkeypatch.setattr("sprouts_scan.referee.scanning.scan", lambda *_, **__: Scan("", games))
    answers = [route("blank.jpg", *picked) for picked in ((), ("--game", "1"), ("--game", "2"))]
    assert [(status, answer["possible"]) for status, answer in answers] == [(3, None), (0, True), (1, None)]
    assert "2 games" in answers[0][1]["message"]
    assert route("blank.jpg", "--game", "3")[0] == 2


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["game.json", "A", "Q"], 2, "no dot 'Q'"),
        (["game.json", "--check", "1,2 3"], 2, "--check takes"),
        (["game.json", "--check", "1,2 nan,4"], 2, "inside the photo"),
        (["game.json", "A", "--check", "1,2 3,4"], 2, "not both"),
        (["game.json", "--crop", "0,0,50,50"], 2, "not a record"),
        (["blank.jpg", "--picture", "blank.jpg", "--overwrite"], 2, "is being read"),
        (["game.json", "--picture", "blank.jpg", "--overwrite"], 2, "is being read"),
        (["missing.jpg"], 4, "does not exist"),
    ],
)
def test_mistakes_are_explained_and_lose_nothing(route, folder, arguments, status, words):
    before = (folder / "blank.jpg").read_bytes()
    code, answer = route(*arguments)
    assert (code, words in answer["error"]["message"]) == (status, True)
    assert (folder / "blank.jpg").read_bytes() == before
