from itertools import combinations_with_replacement, islice

import numpy as np
import pytest
import shapely

from sprouts_scan import InputError, check_route, find_route
from sprouts_scan.polyline import resample
from sprouts_scan.routing.finding import route_for_move
from sprouts_scan.rules.moves import Move, legal_moves, play, same_position
from sprouts_scan.rules.position import Corner
from sprouts_scan.simulator.play import random_turn, starting_board
from tests.routing.drawings import drawing_from, photographed, position_with, random_drawing

# A loop at A through D holds B, and C is outside. A has a third line, so only D is on both sides.
WALLED = drawing_from(
    [(300, 500), (500, 500), (900, 500), (700, 500), (100, 500), (100, 300)],
    [(0, 3, [(500, 300)]), (3, 0, [(500, 700)]), (0, 4, []), (4, 5, [])],
)


def funnel(gap):
    """B can be reached from A only through a slit this wide and 400 px long."""
    upper = [(300, 500 - gap / 2), (700, 500 - gap / 2), (800, 300)]
    lower = [(800, 700), (700, 500 + gap / 2), (300, 500 + gap / 2)]
    places = [(100, 500), (800, 500), (250, 300), (250, 700), (950, 500)]
    return drawing_from(places, [(2, 4, upper), (4, 3, lower)])


def assert_clear_of_ink(drawing, path, a, b):
    """By plain geometry, and not by the route check."""
    curve = shapely.LineString(path)
    assert np.allclose(path[[0, -1]], drawing.places[[a, b]], atol=0.01)
    body = curve - shapely.MultiPoint(drawing.places[[a, b]]).buffer(0.5)
    assert body.is_simple
    assert not any(body.intersects(shapely.LineString(line.path)) for line in drawing.lines)
    assert shapely.Polygon(drawing.sheet_corners).contains(curve)


def routes_checked(seed, most):
    """Asks about every closed pair, and about this many open ones. Returns how many of each, and the tight."""
    drawing, rng = random_drawing(seed), np.random.default_rng(seed)
    open_pairs = drawing.position.open_pairs()
    closed = [p for p in combinations_with_replacement(range(len(drawing.dots)), 2) if p not in open_pairs]
    chosen, tight = [open_pairs[i] for i in rng.permutation(len(open_pairs))[:most]], 0
    for a, b in closed + chosen:
        answer = find_route(drawing, drawing.dots[a].label, drawing.dots[b].label)
        assert answer.possible == ((a, b) in chosen), (seed, a, b)
        if not answer.possible:
            assert answer.full_dots or (answer.walls and answer.regions), (seed, a, b)
            continue
        assert answer.path is not None, (seed, a, b)
        check = check_route(drawing, answer.to_json()["path"])
        assert (check.legal, check.start, check.end) == (True, answer.start, answer.end), (seed, a, b)
        assert_clear_of_ink(drawing, answer.path, a, b)
        tight += answer.tight
    moves = list(islice(legal_moves(drawing.position), 300))
    for index in rng.permutation(len(moves))[:1]:
        assert_makes(drawing, moves[index])
    return len(chosen), len(closed), tight


def assert_makes(drawing, move):
    path = route_for_move(drawing, move)
    assert path is not None, move
    made = position_with(drawing, path, move.start.dot, move.end.dot)
    assert same_position(made, play(drawing.position, move)), move
    assert check_route(drawing, path).legal, move


@pytest.mark.parametrize("seed", range(12))
def test_routes_agree_with_the_open_pairs(seed):
    assert sum(routes_checked(seed, 2)) > 0


@pytest.mark.slow
def test_routes_agree_with_the_open_pairs_on_hundreds_of_positions():
    routes, refusals, tight = np.sum([routes_checked(seed, 3) for seed in range(100, 400)], axis=0)
    print(f"300 positions: {routes} routes, {tight} of them tight, and {refusals} refusals")
    assert tight > 20


def test_open_paper_gives_a_straight_line_in_the_direction_asked():
    answer = find_route(drawing_from([(200, 500), (800, 500)]), "b", " A")
    assert answer.message == "Yes, B can reach A."
    assert answer.path[0].tolist() == pytest.approx([800, 500])
    assert np.abs(answer.path[:, 1] - 500).max() < 15


@pytest.mark.parametrize("ends", ["AC", "AA"])
def test_a_route_is_smooth_and_keeps_away_from_other_dots(ends):
    drawing = drawing_from([(200, 500), (500, 500), (800, 500)])
    path = resample(find_route(drawing, *ends).path, 4)
    steps = np.diff(path @ [1, 1j])
    assert np.degrees(np.abs(np.angle(steps[1:] / steps[:-1]))).max() < 20
    assert np.hypot(*(path - (500, 500)).T).min() > 40


@pytest.mark.parametrize(("gap", "tight"), [(40, False), (6, True), (0.5, True)])
def test_a_narrow_gap_is_threaded_down_its_middle_with_a_warning(gap, tight):
    answer = find_route(funnel(gap), "A", "B")
    path = resample(answer.path, 5)
    assert np.abs(path[np.abs(path[:, 0] - 500) < 150, 1] - 500).max() < gap / 8
    assert answer.tight == tight == ("too tight for a pencil" in answer.message)
    assert check_route(funnel(gap), answer.path).legal
    assert answer.tight_at is None or 280 < answer.tight_at[0] < 720


def test_a_long_roomy_way_beats_a_short_tight_one():
    places = [(500, 300), (500, 700), (200, 500), (492, 500), (508, 500), (800, 500)]
    answer = find_route(drawing_from(places, [(2, 3, []), (4, 5, [])]), "A", "B")
    assert not answer.tight
    assert np.abs(answer.path[:, 0] - 500).max() > 300


def test_a_route_stays_in_the_photo_and_off_other_marks():
    doodle = np.array([(500.0, 0), (500, 120)])
    path = find_route(drawing_from([(300, 15), (700, 15)], strays=(doodle,)), "A", "B").path
    assert path.min() >= 0
    assert not shapely.LineString(path).intersects(shapely.LineString(doodle))


def test_a_corner_between_lines_that_run_together_can_be_entered():
    places = [(200, 500), (500, 500), (800, 500)]
    drawing = drawing_from(places, [(0, 2, [(230, 500), (500, 300)]), (2, 0, [(500, 700), (230, 500)])])
    answer = find_route(drawing, "A", "B")
    assert answer.tight
    assert check_route(drawing, answer.path).legal


def test_a_no_names_the_full_dot():
    answer = find_route(WALLED, "B", "A")
    assert (answer.possible, answer.full_dots, answer.path) == (False, ("A",), None)
    assert answer.message == "No: A already has three lines, and a dot can take no more."
    assert "a loop would add two more" in find_route(WALLED, "D", "D").message


def test_a_no_names_the_walls_and_shades_both_sides():
    answer = find_route(WALLED, "B", "C")
    assert answer.message == "No: the two lines between A and D wall B off from C."
    shades = {shade.dot: shapely.Polygon(shade.outline, shade.holes) for shade in answer.regions}
    assert shades["B"].area == pytest.approx(80_000)
    assert shades["C"].contains(shapely.Point(900, 500))
    assert not shades["C"].intersection(shades["B"]).area


def test_any_move_left():
    assert find_route(WALLED).message.startswith("Yes, a move is left: ")
    assert find_route(WALLED, "B").start == "B"
    assert find_route(drawing_from([(500, 500)])).end == "A"
    over = drawing_from(
        [(300, 500), (700, 500), (500, 500)],
        [(0, 1, [(500, 300)]), (1, 0, [(500, 700)]), (0, 2, []), (2, 1, [])],
    )
    answer = find_route(over)
    assert answer.possible is False
    assert answer.message == "No move is left: only C can take another line, and a move needs two ends."
    assert [shade.dot for shade in answer.regions] == ["C", "C"]
    assert "no other dot" in find_route(over, "C").message


def test_an_unknown_label_is_named():
    with pytest.raises(InputError, match=r"no dot 'Z'\. The dots of this game are A, B, C, D, E and F"):
        find_route(WALLED, "A", "Z")


@pytest.mark.parametrize("enclosed", [(), (1,), (3,), (1, 3), (2, 4), (1, 2, 3, 4)])
def test_a_loop_encloses_exactly_the_dots_asked_for(enclosed):
    row = drawing_from([(200 + 150 * index, 500) for index in range(5)])
    assert_makes(row, Move(Corner(0, None), Corner(0, None), frozenset(enclosed)))


def test_every_move_of_a_position_is_drawn_exactly():
    places = [(300, 500), (700, 500), (500, 300), (500, 700), (500, 500)]
    drawing = drawing_from(places, [(0, 4, []), (4, 1, [])])
    moves = [move for move in legal_moves(drawing.position) if move.start.dot == 0]
    assert len(moves) == 18
    for move in moves:
        assert_makes(drawing, move)


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 60))]
)
def test_a_cut_shares_out_scattered_pieces_as_asked(seed):
    rng = np.random.default_rng(seed)
    board = starting_board(rng, 9)
    for _ in range(seed % 3):
        board = board.after(random_turn(rng, board))
    drawing = photographed(rng, board)
    cuts = [move for move in legal_moves(drawing.position) if move.enclosed]
    assert_makes(drawing, cuts[rng.integers(len(cuts))])
