import pytest

from sprouts_scan.errors import InputError
from sprouts_scan.notation import parse_game, parse_games
from sprouts_scan.rules.position import Position, same_position
from tests.notation.records import RECORDS
from tests.rules.games import join

TWO_WAYS = "5+ 1(6)2 3(7)4 1(8)1 3(9)3 6(10)7"
"""Two lines with a loop at one end are joined at their middles: the loops may face each other or not."""


def live_regions(text):
    position = parse_game(text).positions[-1]
    return sorted([dot + 1 for dot in position.live_dots(region)] for region in position.regions)


@pytest.mark.parametrize("name", RECORDS)
def test_published_records_replay(name):
    game = parse_game(RECORDS[name])
    assert game.positions[-1].moves_played == RECORDS[name].count("(")
    assert not game.positions[-1].is_over
    assert game.ambiguous_moves == ((11,) if name == "A13" else ())


def test_bare_start():
    game = parse_game("3+")
    assert (game.positions, game.misere, game.result) == ((Position.start(3),), False, None)
    assert game.labels == ("1", "2", "3")


def test_list_names_the_dots_cut_off():
    expected = join(join(Position.start(3), 0, 1), 0, 0, 2)
    assert same_position(parse_game("3+ 1(4)2 1(5)1[2,3]").positions[-1], expected)
    assert live_regions("3+ 1(4)2 1(5)1[3]") == [[2, 4, 5], [3, 5]]
    assert live_regions("3+ 1(4)2 1(5)1") == [[2, 3, 4, 5], [5]]


def test_smallest_side_holds_the_list():
    assert [3, 14] in live_regions(RECORDS["C3"])


def test_region_is_the_empty_one_unless_named():
    assert live_regions("2+ 1(3)1 1(4)3") == [[2], [4], [4]]
    assert live_regions("2+ 1(3)1 1(4@2)3") == [[], [2, 4], [4]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3+ 1(4)2 1(6)3", r"Move 2, 1\(6\)3: the new dot must be number 5"),
        ("3+ 1(4)7", "Move 1, .*no dot 7"),
        ("3+ 0(4)1", "Move 1, .*no dot 0"),
        ("3+ 1(4)2 1(5)1 1(6)3", "Move 3, .*dot 1 already has three lines"),
        ("3+ 1(4)2 4(5)4", "Move 2, .*a loop would add two more"),
        ("3+ 1(4)1[2] 2(5)3", "Move 2, .*a line lies between dots 2 and 3"),
        ("3+ 1(4)1[2] 2(5@3)2", "Move 2, .*cannot reach dot 3"),
        ("3+ 1(4)2[3]", "Move 1, .*cuts off the listed dots"),
        ("1+ 1(2)1 1(3)2 I", "Move 2, .*the second player wins"),
        ("# sides: 1=9/9\n3+ 1(4)2", "Move 1, .*Delete that line"),
    ],
)
def test_error_names_the_move(text, message):
    with pytest.raises(InputError, match=message):
        parse_game(text)


def test_error_in_a_file_of_games_names_the_line():
    with pytest.raises(InputError, match=r"Game on line 2\. Move 1"):
        parse_games("3+ 1(4)2\n3+ 1(5)2")


def test_readings_that_play_differently_are_not_guessed():
    with pytest.raises(InputError, match=r"Move 5, .*different games") as caught:
        parse_game(TWO_WAYS)
    assert caught.value.code == "ambiguous_notation"


def test_exclamation_mark_is_accepted_only_where_it_changes_nothing():
    assert live_regions("3+ 1(4)2 4!(5)3") == live_regions("3+ 1(4)2 4(5)3")
    with pytest.raises(InputError, match=r'Move 5, .*"!" are unconfirmed'):
        parse_game(TWO_WAYS + "!")
