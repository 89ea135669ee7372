import pytest

from sprouts_scan.errors import InputError
from sprouts_scan.notation import parse_game
from sprouts_scan.rules.moves import Move, corner_pairs, play
from sprouts_scan.solver import describe, review
from sprouts_scan.solver.reviewing import spell_out
from tests.rules.games import random_game
from tests.solver.brute_force import evaluate


@pytest.mark.parametrize("misere", [False, True])
def test_blame_and_remedies_agree_with_brute_force(misere):
    seen = {}

    def winner(position):
        value = evaluate(position, seen)
        return position.to_move if (value.wins_misere if misere else value.nimber) else position.to_move.other

    for seed in range(8):
        positions = random_game(3, seed)[2:]
        result = review(positions, misere=misere)
        assert result.winning is positions[-1].winner(misere=misere)
        for entry, before, after in zip(result.moves, positions, positions[1:], strict=False):
            assert (entry.number, entry.winning) == (after.moves_played, winner(after))
            assert entry.threw_away_win == (winner(before) is entry.player is not winner(after))
            assert entry.threw_away_win == (entry.instead is not None)
            assert not entry.instead or winner(play(before, entry.instead.move)) is entry.player


def test_sentences_name_the_winning_move():
    result = review(parse_game("3+ 1(4)1[2]").positions, labels="1234")
    assert describe(result) == [
        "Before move 1: the first player wins with best play.",
        "Move 1, first player: a loop at 1, new dot 4. The first player wins with best play.",
        "The second player is to move: the first player wins with best play.",
    ]
    result = review(parse_game("3+ 1(4)1").positions)
    assert "This threw away a win" in describe(result)[1]
    assert "a loop at A, with B on one side and C on the other" in describe(result)[1]


def test_a_reconstructed_order_blames_nobody():
    positions = parse_game("3+ 1(4)1").positions
    result = review(positions, reconstructed=True)
    assert [(m.winning, m.threw_away_win, m.instead) for m in result.moves] == [("second", None, None)]
    assert "reconstructed" in describe(result)[0]
    assert not any("threw" in line or "first player:" in line for line in describe(result))


def test_out_of_time_knows_only_the_end():
    positions = random_game(4, seed=0)
    result = review(positions, time_limit_s=0)
    assert result.winning is positions[-1].winner()
    assert (result.winning_at_start, result.moves[0].winning, result.moves[0].threw_away_win) == (None,) * 3
    assert "not known" in describe(result)[0]


def test_progress_counts_up_to_the_total():
    positions = random_game(3, seed=0)
    reports = []
    review(positions, progress=reports.append)
    done = [report.done for report in reports]
    assert done == sorted(done) and done[-1] == reports[-1].total == len(positions)


def test_positions_that_are_no_game_are_refused():
    with pytest.raises(InputError, match="Move 1 "):
        review(random_game(3, seed=0)[::2])
    with pytest.raises(InputError, match="no position"):
        review([])


@pytest.mark.parametrize(
    ("other", "sides"), [(6, {((5, a), (6, b)) for a in (0, 1) for b in (2, 3)}), (4, {()})]
)
def test_the_side_of_a_line_is_named_only_where_it_matters(other, sides):
    # Two lines with a loop at one end: joined at their middles, the loops may face each other or not.
    position = parse_game("5+ 1(6)2 3(7)4 1(8)1 3(9)3").positions[-1]
    moves = [Move(*pair) for pair in corner_pairs(position, 5, other)]
    assert {spell_out(position, move).clockwise_after for move in moves} == sides
