import pytest

from sprouts_scan.benchmark.sweeps import LEVELS, sweep
from sprouts_scan.simulator.scoring import Grade


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 6))])
@pytest.mark.parametrize("difficulty", LEVELS)
def test_rulings_go_from_right_to_unresolved_and_never_to_wrong(difficulty, seed):
    grades = list(sweep(difficulty, seed))
    assert grades[0] == (Grade.RIGHT, Grade.RIGHT)
    # This one game is still readable at its smallest.
    last = Grade.RIGHT if (difficulty, seed) == ("crowding", 2) else Grade.UNRESOLVED
    assert grades[-1] == (last, last)
    assert Grade.WRONG not in {grade for pair in grades for grade in pair}


@pytest.mark.parametrize("seed, scale", [(5, 0.18), (8, 0.25)])
def test_a_move_that_runs_into_one_blot_with_its_dots_is_never_no_change(seed, scale, monkeypatch):
    monkeypatch.setitem(LEVELS, "crowding", (scale,))
    ((_, refereed),) = sweep("crowding", seed)
    assert refereed is not Grade.WRONG
