import networkx
import numpy as np
import pytest

from sprouts_scan.rules.embedding import OUTER_REGION, embed, region_outlines
from sprouts_scan.rules.moves import Move, find_move, same_position
from sprouts_scan.rules.position import Corner, Position
from tests.rules.games import join


def ring(left, right, radius):
    """Two half circles round the origin, between dots at (-radius, 0) and (radius, 0)."""
    angles = np.linspace(np.pi, 0, 30)
    half = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return [(left, right, half), (right, left, -half)]


NESTED_DOTS = [(-20, 0), (-10, 0), (0, 0), (30, 0), (20, 0), (10, 0)]
NESTED_CURVES = ring(0, 4, 20) + ring(1, 5, 10)


def test_bare_dots():
    assert embed([(0, 0), (1, 1)], []) == Position.start(2)
    assert embed([], []).is_over


def test_nested_loops_match_the_same_moves_on_the_rules():
    position = embed(NESTED_DOTS, NESTED_CURVES)
    assert same_position(position, join(join(Position.start(4), 0, 0, 1, 2), 1, 1, 2))
    assert position.live_dots(position.regions[OUTER_REGION]) == [0, 3, 4]


def test_outlines_list_the_outside_edge_first():
    outlines = region_outlines(embed(NESTED_DOTS, NESTED_CURVES), NESTED_DOTS, NESTED_CURVES)
    radii = [[round(np.hypot(*line.T).mean()) for line in region] for region in outlines]
    assert radii == [[20, 30], [20, 10], [10, 0]]
    assert all(np.array_equal(line[0], line[-1]) for region in outlines for line in region)


def test_enclosed_dots_lie_left_of_the_curve_on_the_page():
    dots = [(0, 0), (20, 0), (10, 5), (10, 0), (10, 10)]
    line = [(0, 3, []), (3, 1, [])]
    before = embed(dots[:4], line)
    after = embed(dots, [*line, (0, 4, [(0, 10)]), (4, 1, [(20, 10)])])
    assert find_move(before, after) == Move(Corner(0, 0), Corner(1, 3), frozenset({2}))


@pytest.mark.parametrize("flip", [1, -1])
def test_lines_that_leave_a_dot_together_are_ordered_where_they_part(flip):
    dots = np.array([(0, 0), (9, -5), (9, 5), (-9, 0)]) * (1, flip)
    together = embed(dots, [(0, 1, [(2, 0), (4, 0)]), (0, 2, [(2, 0), (4, 0)]), (0, 3, [])])
    assert together == embed(dots, [(0, 1, []), (0, 2, []), (0, 3, [])])


@pytest.mark.parametrize("seed", range(20))
def test_crossing_curves_still_give_a_well_formed_map(seed):
    source = np.random.default_rng(seed)
    curves = [(*source.integers(8, size=2), source.random((5, 2))) for _ in range(7)]
    position = embed(source.random((8, 2)), curves)
    corners = [corner for region in position.regions for walk in region for corner in walk]
    assert sorted(dart for _, dart in corners if dart is not None) == list(range(14))
    assert {dot for dot, dart in corners if dart is None} == set(networkx.isolates(position.graph()))
