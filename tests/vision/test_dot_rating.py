"""What tells a dot from a flaw of the paper or a speck of other ink."""

from dataclasses import replace

import numpy as np
import pytest
from sprouts_scan.models.blemishes import blemished

from sprouts_scan import scan
from sprouts_scan.referee.search import SCRIBBLED
from sprouts_scan.vision import dot_rating
from sprouts_scan.vision.dot_rating import tints_of
from sprouts_scan.vision.dots import propose_dots
from sprouts_scan.vision.fine_pass import view_of
from tests.referee.test_scanning import FINISHED
from tests.sheets import ONE_MOVE, PENCIL, A, B, C, View, as_photo, dots

BLUE = replace(PENCIL, tint=(0.65, 0.25, 0.15), width_mm=0.7)


def read_with_a_blemish(seed):
    view = View(seed)
    on_line, rng = np.array([view.at((-16, -32))]), np.random.default_rng(seed)
    (game,) = scan(as_photo(blemished(rng, view.pixels(ONE_MOVE), on_line, np.empty((0, 2)), 6.5))).games
    return game.verdict, len(game.drawing.dots)


def test_a_hole_a_crease_or_a_shadow_under_a_line_is_never_counted_and_seldom_asked_about():
    readings = [read_with_a_blemish(seed) for seed in range(10)]
    assert set(readings) <= {("legal", 4), ("unresolved", 4)}
    assert readings.count(("legal", 4)) >= 8


def test_no_blemish_is_laid_beside_a_dot():
    paper, on_line = np.full((64, 64, 3), 200, np.uint8), np.array([[32.0, 32.0]])
    beside, away = (
        blemished(np.random.default_rng(1), paper, on_line, on_line + gap_px, 6) for gap_px in (10, 100)
    )
    assert (beside == paper).all() and away.min() < 180


def test_a_tint_tells_pens_apart_and_not_how_hard_they_were_pressed():
    view = view_of(View().photo(dots(A, tool=BLUE) + dots(B, tool=replace(BLUE, pressure=0.5)) + dots(C)))
    left_to_right = sorted(view.dots[:3], key=lambda dot: dot.place[0])
    firm, pencil, light = tints_of(left_to_right, view.normalised)
    assert np.abs(firm - light).sum() < np.abs(firm - pencil).sum() / 2


@pytest.mark.parametrize(("reach_px", "erased"), [(6, False), (40, True)])
def test_only_a_scribble_that_reaches_beyond_a_dot_erases_it(reach_px, erased):
    view = view_of(View().photo(dots(A, B, C)))
    place, coarse = view.dots[0].place, view.maps.coarse.copy()
    y, x = 4 * np.indices(coarse.shape[:2])
    coarse[np.hypot(x - place[0], y - place[1]) < reach_px] = 0.95
    proposed = propose_dots(view.maps._replace(coarse=coarse), view.ink)
    assert (max(dot.scribbled for dot in proposed) > SCRIBBLED) == erased


@pytest.mark.parametrize(("maps_logit", "patch_logit", "most"), [(-1, -3, -1), (-3, -2, -2), (-2, 1, 9.5)])
def test_the_classifier_cannot_overrule_both_networks_on_a_games_line(
    monkeypatch, maps_logit, patch_logit, most
):
    view = view_of(View().photo(FINISHED))
    mark, *others = view.proposed
    doubted = replace(mark, logit=(maps_logit + patch_logit) / 2, dissent=patch_logit - maps_logit)
    monkeypatch.setattr(dot_rating, "classify", lambda name, features: np.full(len(features), 9.5))
    rated = dot_rating.rate_dots([doubted, *others], view.maps, view.ink, view.paper, view.normalised)
    assert min(dot.logit for dot in rated) == most
