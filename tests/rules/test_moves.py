from itertools import combinations, pairwise

import pytest

from sprouts_scan.rules.moves import Move, find_move, legal_moves, play, same_position, sides
from sprouts_scan.rules.position import Corner, Position
from tests.rules.games import join, live_shape, random_game


def explore(position, seen):
    """The lengths that the rest of the game can have, and whether the player to move wins."""
    key = live_shape(position)
    if key not in seen:
        results = [explore(play(position, move), seen) for move in legal_moves(position)]
        assert position.is_over == (not results)
        lengths = {length + 1 for rest, _ in results for length in rest} or {0}
        seen[key] = lengths, any(not wins for _, wins in results)
    return seen[key]


@pytest.mark.parametrize(("dots", "first_player_wins"), [(1, False), (2, False), (3, True)])
def test_complete_enumeration(dots, first_player_wins):
    assert explore(Position.start(dots), {}) == (set(range(2 * dots, 3 * dots)), first_player_wins)


def test_opening_moves_are_counted_once():
    # Six joins, and at each of four dots the four ways to part three dots into two groups.
    results = [play(Position.start(4), move) for move in legal_moves(Position.start(4))]
    assert len(results) == 6 + 4 * 4
    assert not any(same_position(a, b) for a, b in combinations(results, 2))


def test_nested_loops_reach_only_their_neighbours():
    position = join(join(Position.start(4), 0, 0, 1, 2), 1, 1, 2)
    joins = {pair for pair in position.open_pairs() if pair[0] != pair[1]}
    assert joins == {(0, 3), (3, 4), (0, 4), (0, 1), (0, 5), (1, 4), (4, 5), (1, 5), (1, 2), (2, 5)}


@pytest.mark.parametrize("seed", range(10))
def test_random_games_obey_euler_and_their_moves_are_found_again(seed):
    for before, after in pairwise(random_game(6, seed)):
        pieces = sum(map(len, after.regions)) - len(after.regions) + 1
        assert after.dot_count - len(after.edges) + len(after.regions) == 1 + pieces
        assert same_position(play(before, find_move(before, after)), after)


def test_no_move_leads_to_an_unrelated_position():
    start = Position.start(3)
    assert find_move(start, start) is None
    assert find_move(join(start, 0, 0, 1), join(join(start, 0, 0), 1, 2)) is None


def test_illegal_moves_are_refused():
    walled = join(Position.start(3), 0, 0, 1)
    with pytest.raises(ValueError, match="line lies between"):
        play(walled, Move(Corner(1, None), Corner(2, None)))
    with pytest.raises(ValueError, match="fourth line"):
        play(walled, Move(Corner(0, 0), Corner(0, 0)))
    with pytest.raises(ValueError, match="no corner"):
        play(walled, Move(Corner(0, None), Corner(1, None)))


def test_sides_of_a_move():
    line = join(Position.start(4), 0, 1)
    assert sides(line, Move(Corner(0, 0), Corner(1, 3), frozenset({2}))) == ({2, 4}, {3, 4})
    assert sides(line, Move(Corner(0, 0), Corner(0, 0))) == ({1, 4}, {2, 3})
    assert sides(line, Move(Corner(0, 0), Corner(2, None))) is None
