import pytest

from sprouts_scan.errors import InputError
from sprouts_scan.notation import parse_game, write_game
from sprouts_scan.rules.position import Player, same_position
from tests.notation.records import RECORDS
from tests.rules.games import random_game


@pytest.mark.parametrize(("dots", "games"), [(1, 2), (2, 20), (3, 40), (5, 30), (9, 10), (30, 1)])
def test_writing_then_parsing_gives_every_position_back(dots, games):
    for seed in range(games):
        positions = random_game(dots, seed)
        misere = seed % 2 == 1
        game = parse_game(write_game(positions, misere=misere))
        assert all(same_position(a, b) for a, b in zip(positions, game.positions, strict=True))
        assert (game.misere, game.result) == (misere, positions[-1].winner(misere=misere))
        assert (game.ambiguous_moves, game.comments) == ((), ())


def test_published_record_is_written_as_published():
    game = parse_game(RECORDS["A1"])
    assert write_game(game.positions, winner=Player.SECOND) == RECORDS["A1"] + "\n"


def test_marks_are_carried():
    game = parse_game(write_game(random_game(3, 0), reconstructed=True, comments=["Two\nlines"]))
    assert game.reconstructed and game.comments[1:] == ("Two", "lines")


@pytest.mark.parametrize("mark", ["illegal", "unresolved"])
def test_a_game_that_is_not_in_order_has_no_result(mark):
    game = parse_game(write_game(random_game(3, 0), comments=[f"{mark}: see the last photo"]))
    assert getattr(game, mark) and game.result is None


@pytest.mark.parametrize("kept", [slice(0), slice(1, None), slice(None, None, 2)])
def test_incomplete_game_is_refused(kept):
    with pytest.raises(InputError):
        write_game(random_game(3, 0)[kept])
