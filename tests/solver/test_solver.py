import pytest

from sprouts_scan.notation import parse_game
from sprouts_scan.rules.moves import play
from sprouts_scan.rules.position import Position
from sprouts_scan.solver import Solver
from tests.notation.records import RECORDS
from tests.rules.games import join, random_game
from tests.solver.brute_force import evaluate

NO_HURRY_S = 3600
"""Results must not depend on how busy the machine is."""

# W: the first player wins. Normal play from Applegate, Jacobson and Sleator (1991), misère from OEIS A164950.
NORMAL, MISERE = "LLWWWLLLWWW", "WLLLWWL"

# WGOSA's 2007 table: the nimber after a first loop with i bare dots on one side and j on the other.
LOOP_NIMBERS = {0: [1, 2, 2, 0, 2, 2], 1: [0, 0, 2, 1, 1], 2: [0, 2, 1], 3: [1]}


def case(*values, slow):
    return pytest.param(*values, marks=[pytest.mark.slow] if slow else [])


def assert_solver_agrees(values):
    normal, misere = Solver(time_limit_s=NO_HURRY_S), Solver(misere=True, time_limit_s=NO_HURRY_S)
    for position, nimber, wins_misere in values:
        assert (normal.winner(position) is position.to_move) == (nimber > 0)
        assert normal.nimber(position) == nimber
        assert (misere.winner(position) is position.to_move) == wins_misere


@pytest.mark.parametrize(
    ("dots", "misere"),
    [case(dots, False, slow=dots > 7) for dots in range(1, 12)]
    + [case(dots, True, slow=dots > 5) for dots in range(1, 8)],
)
def test_published_outcomes(dots, misere):
    winner = Solver(misere=misere, time_limit_s=NO_HURRY_S).winner(Position.start(dots))
    assert winner == {"W": "first", "L": "second"}[(MISERE if misere else NORMAL)[dots - 1]]


@pytest.mark.parametrize(
    ("inside", "outside", "nimber"),
    [case(i, j, n, slow=i + j > 3) for i, row in LOOP_NIMBERS.items() for j, n in enumerate(row, i)],
)
def test_published_nimbers(inside, outside, nimber):
    position = join(Position.start(1 + inside + outside), 0, 0, *range(1, inside + 1))
    assert Solver(time_limit_s=NO_HURRY_S).nimber(position) == nimber


@pytest.mark.parametrize(
    ("name", "mover_wins"),
    [
        case(name, name == "A4", slow=name in ("A4", "A6"))
        for name in ("A1", "A2", "A3", "A4", "A5", "A6", "C3")
    ],
)
def test_published_records(name, mover_wins):
    position = parse_game(RECORDS[name]).positions[-1]
    expected = position.to_move if mover_wins else position.to_move.other
    assert Solver(time_limit_s=NO_HURRY_S).winner(position) is expected


def test_brute_force_agrees_on_every_position_of_the_three_dot_game():
    seen = {}
    assert evaluate(Position.start(3), seen).nimber > 0
    assert_solver_agrees(seen.values())


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_brute_force_agrees_on_endgames_of_larger_games(seed):
    seen = {}
    evaluate(random_game(6, seed)[-7], seen)
    assert_solver_agrees(seen.values())


@pytest.mark.parametrize("misere", [False, True])
def test_winning_move_exists_exactly_in_won_positions(misere):
    solver = Solver(misere=misere, time_limit_s=NO_HURRY_S)
    for position in random_game(5, seed=2)[:-1]:
        move = solver.winning_move(position)
        assert (move is not None) == (solver.winner(position) is position.to_move)
        assert move is None or solver.winner(play(position, move)) is position.to_move


def test_out_of_time_is_not_known():
    solver, start = Solver(time_limit_s=0), Position.start(3)
    assert (solver.winner(start), solver.nimber(start), solver.winning_move(start)) == (None, None, None)


def test_little_memory_slows_the_search_and_less_stops_it():
    roomy, tight = (Solver(time_limit_s=NO_HURRY_S, memory_limit_mb=limit) for limit in (100, 0.4))
    assert roomy.winner(Position.start(6)) == tight.winner(Position.start(6)) == "second"
    assert tight.searched > roomy.searched
    assert Solver(time_limit_s=NO_HURRY_S, memory_limit_mb=0.05).winner(Position.start(6)) is None


def test_huge_game_is_not_known():
    assert Solver(time_limit_s=NO_HURRY_S).winner(Position.start(200)) is None


def test_wrong_use_is_refused():
    with pytest.raises(ValueError, match="time limit"):
        Solver(time_limit_s=float("nan"))
    with pytest.raises(ValueError, match="normal play"):
        Solver(misere=True).nimber(Position.start(1))
