import random

import pytest

from sprouts_scan.errors import InputError
from sprouts_scan.notation import parse_game, parse_games
from tests.notation.records import RECORDS

TIDY = "5- 1(6)1[2-4] 1(7@5)6 II"


@pytest.mark.parametrize(
    "text",
    [
        "  5 -\t1 ( 6 ) 1 [ 2 - 4 ]  1 (7 @ 5) 6  ii \n\n",
        "5-\r\n1(6)1[4, 2,3,]\r\n1(7@5)6\r\nII\r\n\x1a",
        "5-\r1(6)1[2 3 4]\r1(7@5)6[]\rII",
        f"```txt\n{TIDY}\n```",
        "5-1(6)1[2;3;4]1(7@5)6II",
        "5-, 1. 1(6)1[2-4]; 2) 1(7@5)6, II.",
        "\ufeff“5\u2212\xa01(6)1[2\u20134]\u200b 1\uff087@5\uff096 \u2161”",
        "# Café\n5- 1(6)1[2-4] # a loop\n1(7@5)6 II\n# the end",
        *(TIDY.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        "# Café\n5\u2013 1(6)1[2\u20134] 1(7@5)6 II".encode("cp1252"),
    ],
)
def test_text_as_typed_or_saved(text):
    game, tidy = parse_game(text), parse_game(TIDY)
    assert (game.positions, game.misere, game.result) == (tidy.positions, True, "second")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no game"),
        ("# only a remark", "holds no game"),
        ("3 1(4)2", 'Line 1: found "3" where a game should begin'),
        ("\nClub night\n3+", "Line 2: .* Put # before a title"),
        ("0+", "from 1 to 200 dots"),
        ("999999+", "from 1 to 200 dots"),
        ("3+ 1(4)2\n1(5", r'Move 2, "1\(5" on line 2'),
        ("3+ 1(4)2 1(5)1[3", "Move 2, "),
        ("3+ 1(4)21(5)1", "Move 1, "),
        ("3+ 1(4)1[3-2]", "Move 1, .*the list"),
        ("3+ 1(4)1[2-999999999]", "Move 1, .*the list"),
        ("3+ 1(4)2 I 1(5)1", "where a game should begin"),
        ("3+\n4+", "2 games, the second on line 2"),
        (b"\xff\xd8\xff\xe0\x00\x10JFIF", "where a game should begin"),
        pytest.param(" " * 1_000_001, "longer than", id="huge"),
    ],
)
def test_unreadable_text(text, message):
    with pytest.raises(InputError, match=message):
        parse_game(text)


def test_comments_go_with_their_games():
    first, second = parse_games("# Reconstructed\n2+ # unresolved\n\n# illegal: a crossing\n3-\n# last")
    assert (first.reconstructed, first.unresolved, first.illegal) == (True, True, False)
    assert (second.reconstructed, second.illegal) == (False, True)
    assert second.comments == ("illegal: a crossing", "last")


def test_damaged_text_is_replayed_or_refused():
    source = random.Random(0)
    refused = 0
    for _ in range(200):
        text = list(RECORDS["A1"])
        text[source.randrange(len(text))] = source.choice("0123456789()[]@!,-+ I#\n")
        try:
            parse_game("".join(text))
        except InputError:
            refused += 1
    assert refused > 100
