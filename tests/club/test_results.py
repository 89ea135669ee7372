"""Names, standings, and the table that carries them to a spreadsheet and back."""

import codecs
import csv
import io

import pytest

from sprouts_scan import InputError, Player, Verdict
from sprouts_scan.club.names import checked_name, identity, told_apart
from sprouts_scan.club.results import GameResult, Origin, standings
from sprouts_scan.club.roster import pairing_for, read_roster
from sprouts_scan.club.table import table_file


def result(first, second, winner="first", photo="pile.pdf"):
    origin = Origin(1, photo, 1, 7)
    return GameResult(origin, Verdict.LEGAL, 3, 7, winner and Player(winner), players=(first, second))


@pytest.mark.parametrize(
    "name",
    ["", " \xa0", "\u200b", "\u3164", "\u2800 \u2800", "\u200d\ufe0f", "\u0301", "a\u202eb", "a\0", "a" * 41],
)
def test_what_cannot_be_seen_is_no_name(name):
    with pytest.raises(InputError):
        checked_name(name)


@pytest.mark.parametrize("name", ["Zoë", "李", "نیک\u200cپی", "👩\u200d🔬", "O'Neil-Ó", "7"])
def test_real_names_are_kept_as_they_are(name):
    assert checked_name(f" {name} ") == name


def test_equal_names_are_told_apart_once():
    for twin in ("Sam", "SAM", "Sam\u200b", "S\ufe0fam"):
        pair = told_apart(("Sam", twin))
        assert pair == ("Sam", f"{twin} (2)") == told_apart(pair)
    assert told_apart(("Zoe", "Zoë")) == ("Zoe", "Zoë") and identity("Zoe\u0308") == identity("ZOË")
    long = "W" * 36 + " (2)"
    assert told_apart((long, long)) == (long, "W" * 36 + " (3)")


def test_standings_join_one_persons_games_and_share_ranks():
    games = [("Ana", "Ben"), ("ana", "Cy"), ("Di", ""), ("Player 1", "Player 2"), ("Ben", "Di", None)]
    found = standings(result(*game) for game in games)
    assert [(one.rank, one.name, one.won, one.lost) for one in found] == [
        (1, "Ana", 2, 0),
        (2, "Di", 1, 0),
        (3, "Ben", 0, 1),
        (3, "Cy", 0, 1),
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\uff1d1", "a;=1", 'a;"=1', 'Zoë, "Z"'])
def test_no_text_becomes_a_formula_and_all_of_it_comes_back(text):
    data = table_file([result(text, "Ben", photo=text)])
    assert data.startswith(codecs.BOM_UTF8) and data.count(b"\r\n") == 2
    for separator in ",;":
        for row in csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=separator):
            assert not [cell for cell in row if cell.lstrip('"').startswith(tuple("=+-@\uff1d"))]
    (pairing,) = read_roster(data, "results.csv")
    assert (pairing.photo, pairing.players) == (text, (text, "Ben"))


@pytest.mark.parametrize(
    "data",
    [
        "sheet,first_player,second_player\n7,Zoë,Ben".encode(),
        "Sheet;First player;Second player\r\n7,0;Zoë;Ben\r\n;;\r\n".encode("cp1252"),
        "page\tfirst\tsecond\r\n1\t Zoë \tBen\r\n".encode("utf-16"),
        "sep=;\r\nphoto;first;second;class\r\nC:\\scans\\pile.pdf;Zoë;Ben;4b".encode("utf-8-sig"),
        "sheet,first,second\r7,Zoë,Ben\r".encode(),
    ],
)
def test_names_are_read_as_spreadsheets_save_them(data):
    roster = read_roster(data, "names.csv")
    assert pairing_for(Origin(1, "in/pile.pdf", 1, 7), roster).players == ("Zoë", "Ben")
    assert pairing_for(Origin(1, "other.pdf", 2, 8), roster) is None


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ("seven,a,b", "line 2: The sheet must be a number"),
        ("7,a,b\n,c,d", "line 3: It does not say which"),
        ("7,\u200b,b", "visible"),
        ("7,a,b,Ana", "first, second or empty"),
        ("7,a,b\n7,c,d", "Lines 2 and 3"),
    ],
)
def test_a_fault_in_the_names_is_placed(rows, fault):
    with pytest.raises(InputError, match=fault):
        pairing_for(Origin(1, sheet=7), read_roster(f"sheet,first,second,winner\n{rows}".encode(), "n.csv"))


@pytest.mark.parametrize("data", [b"", b"PK\x03\x04\0\xff", b"Ana,Ben\nCy,Di"])
def test_a_file_that_is_no_table_of_names_is_explained(data):
    with pytest.raises(InputError, match="first row has the columns"):
        read_roster(data, "names.csv")
