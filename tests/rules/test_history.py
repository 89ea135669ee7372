import random

import pytest

from sprouts_scan.rules.history import Birth, birth_order, find_move_order, replay
from sprouts_scan.rules.moves import find_move, same_position
from sprouts_scan.rules.position import Corner, Position
from tests.rules.games import random_game


def renumbered(position, numbers):
    edges = tuple((numbers[a], numbers[b]) for a, b in position.edges)
    regions = tuple(
        tuple(tuple(Corner(numbers[dot], dart) for dot, dart in walk) for walk in region)
        for region in position.regions
    )
    return Position(position.dot_count, edges, regions)


def reachable_by_trial(edges):
    """Try every dot with two lines as the last one born."""
    ends = [dot for edge in edges for dot in edge]
    return not edges or any(
        reachable_by_trial([edge for edge in edges if dot not in edge])
        for dot in set(ends)
        if ends.count(dot) == 2 and (dot, dot) not in edges
    )


@pytest.mark.parametrize("seed", range(10))
def test_dots_numbered_by_birth_give_back_the_game(seed):
    game = random_game(5, seed)
    rebuilt = replay(game[-1], find_move_order(game[-1].dot_count, game[-1].edges))
    assert all(same_position(a, b) and a.edges == b.edges for a, b in zip(game, rebuilt, strict=True))


@pytest.mark.parametrize(("dots", "seed"), [(3, 0), (3, 1), (4, 2), (6, 3), (9, 4), (30, 5)])
def test_shuffled_dots_get_a_legal_order(dots, seed):
    end = random_game(dots, seed)[-1]
    end = renumbered(end, random.Random(seed).sample(range(end.dot_count), end.dot_count))
    births = find_move_order(end.dot_count, end.edges)
    game = replay(end, births)
    assert game[0] == Position.start(dots)
    assert all(map(find_move, game, game[1:], strict=False))
    assert same_position(renumbered(game[-1], birth_order(end.dot_count, births)), end)


def test_agrees_with_trial_and_error_on_random_graphs():
    source = random.Random(0)
    answers = []
    for _ in range(400):
        count = source.randint(2, 10)
        ends = source.sample(list(range(count)) * 3, 3 * count)
        edges = [(a, b) for a, b in zip(ends[::2], ends[1::2], strict=False) if a != b]
        edges = edges[: len(edges) // 2 * 2 - source.choice([0, 0, 2])]
        answers.append(reachable_by_trial(edges))
        assert (find_move_order(count, edges) is not None) == answers[-1], edges
    assert 50 < sum(answers) < 350


@pytest.mark.parametrize(
    "edges",
    [
        [(0, 1)],
        [(0, 1), (2, 3)],
        [(0, 0), (0, 1)],
        [(0, 1), (0, 2), (0, 3), (0, 4)],
        [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)],
    ],
    ids=["no new dot", "two lines without dots", "loop without a dot", "fourth line", "no last dot"],
)
def test_unreachable_drawings(edges):
    assert find_move_order(5, edges) is None


def test_new_ink_on_old_dots():
    assert find_move_order(5, [(3, 4), (0, 3), (4, 2), (3, 1)], old_dots=3) == [
        Birth(0, 1, 3, (1, 3)),
        Birth(3, 2, 4, (0, 2)),
    ]
    assert find_move_order(3, [], old_dots=3) == []
    assert find_move_order(4, [], old_dots=3) is None
    assert find_move_order(4, [(0, 1), (1, 3)], old_dots=3) is None
