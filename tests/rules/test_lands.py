import pytest

from sprouts_scan.notation import parse_game
from sprouts_scan.rules.lands import lands_of, lives_of, split_lands
from sprouts_scan.rules.moves import legal_moves, play
from sprouts_scan.solver.choices import distinct_moves
from tests.rules.games import random_game


@pytest.mark.parametrize(
    ("text", "lands"),
    [
        ("3+", ("0.0.0",)),
        ("3+ 1(4)2", ("0.1A1A",)),
        ("3+ 1(4)1[2]", ("0.AB/0.AB",)),
        ("4+ 1(5)1[2] 1(6@3)5", ("0", "0.0.2")),
        ("1+ 1(2)1 1(3)2", ()),
    ],
)
def test_spelling(text, lands):
    assert lands_of(parse_game(text).positions[-1]) == lands


def test_lives_count_each_dot_once():
    assert lives_of("0.1A1A.BC/2BC") == 3 + 2 + 2 + 1 + 1 + 2


def test_a_region_is_mirrored_only_as_a_whole():
    assert split_lands("12A1A.12B1B") == split_lands("A1A21.B1B21")
    assert split_lands("12A1A.12B1B") != split_lands("12A1A.B1B21")


@pytest.mark.parametrize("seed", range(3))
def test_distinct_moves_lose_no_game(seed):
    for position in random_game(5, seed):
        every, distinct = (
            {lands_of(play(position, move)) for move in moves(position)}
            for moves in (legal_moves, distinct_moves)
        )
        assert distinct == every
