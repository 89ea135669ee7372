import numpy as np
import pytest

from sprouts_scan.polyline import distances, project
from sprouts_scan.seeing.light import PAPER_LEVEL, even_out
from sprouts_scan.seeing.look import look_at
from sprouts_scan.simulator.page import Page
from tests.sheets import ONE_MOVE, A, B, C, View

PAGE_CORNERS = np.array([(-105, -148), (105, -148), (105, 149), (-105, 149)])


@pytest.mark.parametrize("seed", [1, 2])
def test_a_tilted_sheet_is_found_and_laid_flat(seed):
    view = View(seed, tilt_deg=28, px_per_mm=2.6, size=(1200, 1200))
    look = look_at(view.photo(ONE_MOVE, Page(table="wood")))
    assert max(distances(look.sheet_corners, view.at(corner)).min() for corner in PAGE_CORNERS) < 20
    a, b, c = project(look.to_view, [view.at(dot) for dot in (A, B, C)])
    true_ratio = np.hypot(*np.subtract(A, B)) / np.hypot(*np.subtract(A, C))
    assert np.hypot(*(a - b)) / np.hypot(*(a - c)) == pytest.approx(true_ratio, rel=0.06)


def test_a_close_up_needs_no_edges():
    look = look_at(View(1).photo(ONE_MOVE, shadow=0.5))
    assert look.sheet_corners is None
    assert sum(spot.odds > 0 for spot in look.spots) == 4


def test_a_hard_shadow_is_evened_out():
    picture = np.full((200, 300, 3), 220, np.uint8)
    picture[:, 150:] = 90
    picture[100:102] //= 2
    evened = even_out(picture)
    assert evened[50, [40, 260], 0].tolist() == [PAPER_LEVEL] * 2
    assert evened[100, [40, 260], 0] == pytest.approx(PAPER_LEVEL / 2, abs=10)
