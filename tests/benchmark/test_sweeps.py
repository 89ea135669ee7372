import pytest

from sprouts_scan.benchmark.sweeps import LEVELS, sweep
from sprouts_scan.simulator.scoring import Grade


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 6))])
@pytest.mark.parametrize("difficulty", LEVELS)
def test_rulings_go_from_right_to_unresolved_and_never_to_wrong(difficulty, seed):
    grades = list(sweep(difficulty, seed))
    assert grades[0] == (Grade.RIGHT, Grade.RIGHT)
    assert grades[-1] == (Grade.UNRESOLVED, Grade.UNRESOLVED)
    assert Grade.WRONG not in {grade for pair in grades for grade in pair}
