from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.position import Player, Position, same_position
from tests.rules.games import join, random_game

A, B, C, D, E = range(5)


def test_worked_opening():
    position = join(Position.start(3), A, B)
    assert position.degrees == (1, 1, 0, 2)
    assert position.edges == ((A, D), (D, B))
    assert position.open_pairs() == [(A, A), (A, B), (A, C), (A, D), (B, B), (B, C), (B, D), (C, C), (C, D)]
    position = join(position, A, A)
    assert position.degrees == (3, 1, 0, 2, 2)
    assert (position.starting_dots, position.moves_played, position.to_move) == (3, 2, Player.FIRST)


def test_a_loop_walls_live_dots_apart():
    pairs = join(Position.start(3), A, A, B).open_pairs()
    assert (B, C) not in pairs
    assert {(A, B), (A, C), (B, D), (C, D)} <= set(pairs)


def test_game_ends_with_spare_degree_left():
    looped = join(Position.start(1), A, A)
    assert looped.winner() is None
    end = random_game(1, seed=0)[-1]
    assert end.is_over and end.open_pairs() == [] and end.lives(2) == 1
    assert end.winner() is Player.SECOND
    assert end.winner(misere=True) is Player.FIRST


def test_players_alternate():
    assert [Player.of_move(number) for number in (1, 2, 3)] == ["first", "second", "first"]
    assert Player.FIRST.other is Player.SECOND and Player.SECOND.other is Player.FIRST


def test_graph_keeps_parallel_edges_and_bare_dots():
    graph = join(Position.start(2), A, A).graph()
    assert graph.number_of_edges(A, C) == 2
    assert dict(graph.degree) == {A: 2, B: 0, C: 2}


def test_illegal_map_is_described():
    loops = [(A, A, [(1, 1), (1, -1)]), (A, A, [(-1, 1), (-1, -1)])]
    position = embed([(0, 0), (0, 5)], [*loops, (A, B, [])])
    assert position.degrees == (5, 1)
    assert position.open_pairs() == [(B, B)]
    assert len(position.regions) == 3


def test_same_position_ignores_edge_order_but_not_sides():
    start = Position.start(3)
    assert same_position(join(start, A, B), join(start, B, A))
    assert same_position(join(start, A, A, B), join(start, A, A, C))
    assert not same_position(join(start, A, A, B), join(start, A, A))
