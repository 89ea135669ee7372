"""The accepted drawing is found again, however the phone is held."""

import pytest

from sprouts_scan import Referee
from tests.sheets import View, dots, line

LOOP = dots((-70, -95), (-55, -120)) + line((-70, -95), (-85, -112), (-55, -120), (-50, -100), (-70, -95))
FORK = (
    dots((10, 40), (45, 30), (50, 70), (15, 75))
    + line((10, 40), (25, 22), (45, 30), (66, 48), (50, 70))
    + line((45, 30), (30, 55), (15, 75), (30, 88), (50, 70))
)


@pytest.mark.parametrize("seed", [1, 4, 6, 9, 10])
def test_a_game_in_two_distant_parts_is_found_between_two_steep_views(seed):
    referee = Referee()
    for each in (seed, seed + 50):
        view = View(each, px_per_mm=3.6, size=(1100, 1100), centre=(-5, -20), tilt_deg=38)
        referee.judge(view.photo(LOOP + FORK))
    assert [ruling.verdict for ruling in referee.rulings] == ["start", "no_change"]
