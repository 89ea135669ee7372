"""Names and resignations in every export, and games that come as notation."""

import html
import io
import json
from xml.etree import ElementTree

import networkx
import pytest
from PIL import Image

from sprouts_scan import InputError, Player, load_game, review_game, save_game
from sprouts_scan.export.formats import MEDIA_TYPES
from sprouts_scan.notation import parse_game
from tests.game.games import exported, opening

NAMES = ("Illegal <b>&#", "Zo\u00eb \u042e (2)")
RESIGNED = opening(players=NAMES, resigned=Player.FIRST)


def text_of(game, suffix):
    data = exported(game, suffix)
    if suffix == ".png":
        return Image.open(io.BytesIO(data)).text["Description"]
    return html.unescape(data.decode()) if suffix != ".txt" else data.decode()


@pytest.mark.parametrize("suffix", [suffix for suffix in MEDIA_TYPES if suffix != ".json"])
def test_every_export_has_the_names_and_the_resignation(suffix):
    text = text_of(RESIGNED, suffix)
    assert all(name in text for name in NAMES)
    assert "The first player resigned: the second player wins." in text
    assert suffix in (".png", ".txt") or b"<b>" not in exported(RESIGNED, suffix)


def test_they_are_read_back_and_not_written_over(tmp_path):
    save_game(RESIGNED, record := tmp_path / "game.json")
    loaded, notated = load_game(record), parse_game(exported(RESIGNED, ".txt"))
    assert (loaded.players, loaded.result.winner) == (notated.players, notated.result) == (NAMES, "second")
    assert json.loads(record.read_bytes())["summary"]["result"] == {"state": "finished", "winner": "second"}
    with pytest.raises(InputError, match="resignation"):
        save_game(opening(), record)


def test_graphml_booleans_are_those_of_xml():
    data = exported(opening(players=("True", "False")), ".graphml")
    texts = [element.text for element in ElementTree.fromstring(data).iter()]
    assert (texts.count("True"), texts.count("False")) == (1, 1) and "false" in texts
    graph = networkx.read_graphml(io.BytesIO(data)).graph
    assert (graph["misere"], graph["first_player"]) == (False, "True")


@pytest.mark.parametrize(("mark", "was_winning"), [("I", False), ("II", True), ("", None)])
def test_a_review_says_when_the_recorded_winner_was_not_winning(mark, was_winning):
    review = review_game(f"3+ 1(4)1 {mark}").to_json()
    assert review["recorded_winner_was_winning"] is was_winning
    assert any("was not winning" in line for line in review["sentences"]) == (was_winning is False)


def test_the_winning_move_in_notation_does_win():
    review = review_game("3+ 1(4)1").to_json()
    instead, now = review["moves"][0]["instead"]["notation"], review["winning_move"]["notation"]
    assert review_game(f"3+ {instead}").winning == "first"
    assert review_game(f"3+ 1(4)1 {now}").winning == "second"
    assert f"In notation: {instead}" in review["sentences"]


def test_notation_is_drawn_and_replayed(tmp_path):
    save_game("3+ (Blue, Plum) 1(4)1[2] 2(5)4 resigns", tmp_path / "game.svg", tmp_path / "game.html")
    drawn = ElementTree.parse(tmp_path / "game.svg").iterfind(".//{*}path[@data-move]")
    assert [path.get("data-move") for path in drawn] == ["1", "1", "2", "2"]
    page = (tmp_path / "game.html").read_text("utf-8")
    assert "Move 2, second player: 2 to 4, new dot 5." in page and "Laid out from notation" in page
    assert "First player: Blue." in page and "The first player resigned" in page
