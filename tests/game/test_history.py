import pytest

from sprouts_scan import Game, Referee, degree_record
from sprouts_scan.rules.moves import same_position
from sprouts_scan.simulator.sequences import position_of
from tests.game.games import blurred, board, fouled, opening, refereed, scanned, scanned_foul


@pytest.mark.parametrize("seed", range(3))
def test_the_last_drawing_gives_back_every_move_and_position(seed):
    referee = refereed(seed)
    history = Game.of(referee)
    assert list(history.moves) == referee.moves
    assert not history.reconstructed
    assert len(history.positions) == len(board(seed).turns) + 1
    for count, position in enumerate(history.positions):
        assert same_position(position, position_of(board(seed).rewound(count)))


@pytest.mark.parametrize(("unseen", "numbers"), [((0, 1), {1, 2}), ((3,), {3, 4}), ((0, 4), {1, 4, 5})])
def test_moves_that_no_photo_showed_alone_are_reconstructed(unseen, numbers):
    assert Game.of(refereed(0, unseen=unseen)).reconstructed_moves == numbers


@pytest.mark.parametrize("misere", [False, True])
def test_a_scanned_game_is_all_reconstructed_and_keeps_its_winner(misere):
    game = scanned(refereed(0).drawing, misere=misere)
    history = Game.of(game)
    assert history.reconstructed_moves == set(range(1, len(board(0).turns) + 1))
    assert (history.starting_dots, history.result, history.misere) == (3, game.result, misere)


@pytest.mark.parametrize(
    ("game", "verdict", "moves"),
    [
        (fouled(), "illegal", 2),
        (blurred(), "unresolved", 2),
        (scanned_foul(), "illegal", 0),
        (Referee(), "unresolved", 0),
    ],
)
def test_a_game_that_is_not_in_order_keeps_only_accepted_moves(game, verdict, moves):
    history = Game.of(game)
    assert (history.verdict, len(history.moves), history.result.winner) == (verdict, moves, None)


def test_the_degree_record_of_the_worked_opening():
    assert [(row.degrees, row.to_move) for row in degree_record(opening())] == [
        ({"A": 0, "B": 0, "C": 0}, "first"),
        ({"A": 1, "B": 1, "C": 0, "D": 2}, "second"),
        ({"A": 3, "B": 1, "C": 0, "D": 2, "E": 2}, "first"),
    ]
    assert degree_record(refereed(0))[-1].to_move is None
    assert degree_record(scanned_foul()) == []
