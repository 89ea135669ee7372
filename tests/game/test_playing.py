"""Games with no photo: listing moves, playing them and solving."""

import pytest

from sprouts_scan import Game, InputError, Referee, degree_record, find_route, review_game
from sprouts_scan.notation import parse_game
from sprouts_scan.rules.position import same_position
from tests.game.games import exported, opening, refereed


@pytest.mark.parametrize(("dots", "count"), [(1, 1), (2, 3), (3, 9)])
def test_the_opening_moves_are_the_pairs_and_each_way_to_loop(dots, count):
    assert len(list(Game.start(dots).legal_moves())) == count


@pytest.mark.parametrize(
    ("dots", "misere", "winner"),
    [(2, False, "second"), (3, False, "first"), (1, True, "first"), (3, True, "second")],
)
def test_following_the_solution_wins_as_published(dots, misere, winner):
    game = Game.start(dots, misere=misere)
    while not game.result.winner:
        solution = game.solve()
        assert solution.winner == winner and (solution.move is not None) == (game.to_move == winner)
        game = game.play(solution.move or next(game.legal_moves()))
    assert game.result.winner == winner and game.labels[dots] == "ABCD"[dots]


def test_with_no_time_nothing_is_guessed():
    assert Game.start(6).solve(time_limit_s=0).winner is None


def test_a_move_in_notation_plays_as_the_listed_move_does():
    game = Game.of("3+ 1(4)2")
    for move in game.legal_moves():
        written = parse_game(f"3+ 1(4)2 {move.notation}").positions[-1]
        assert same_position(game.play(move.notation).position, written)
        assert game.play(move).position.open_pairs() == written.open_pairs()
    assert len(game.moves) == 1 and game.play("1(5)3").labels == tuple("12345")


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ("2(5)3", "a line lies between"),
        ("1(9)2", "must be number 5"),
        ("", "exactly one move"),
        ("1(5)2 2(6)2", "exactly one move"),
        (next(Game.start(3).legal_moves()), "another position"),
    ],
)
def test_an_illegal_move_is_refused_with_the_cause(move, words):
    with pytest.raises(InputError, match=words):
        Game.of("3+ 1(4)1[2]").play(move)


@pytest.mark.parametrize("seed", range(3))
def test_a_photographed_game_can_be_played_on_and_is_then_laid_out(seed):
    before = Referee(rulings=refereed(seed).rulings[:4], players=("Blue", "Plum")).game
    after = before.play(next(before.legal_moves()))
    assert after.moves[:-1] == before.moves and after.labels[-1] == "G"
    assert all(map(same_position, after.positions, before.positions, strict=False))
    assert all(words in exported(after, ".svg") for words in (b"Laid out", b"Blue"))
    assert b"# Dots: 1=A" in exported(after, ".txt")


def test_notation_is_taken_wherever_a_game_is():
    text = "3+ 1(4)1[2]"
    assert degree_record(text)[-1].degrees == {"1": 2, "2": 0, "3": 0, "4": 2}
    assert (find_route(text, "2", "3").possible, find_route(text, "2", "4").possible) == (False, True)
    assert review_game(Game.of(text)).winning == Game.of(text).solve().winner == "first"


def test_a_game_with_no_position_has_no_moves_to_offer():
    with pytest.raises(InputError, match="no position"):
        Referee().game.solve()
    assert find_route(Referee()).possible is None


def test_graphs_carry_labels_and_places():
    referee = opening()
    assert referee.drawing.position.graph().nodes[3] == {"label": "D", "x": 500, "y": 300}
    graph = referee.game.graph()
    assert graph.nodes["D"].items() >= {"x": 500, "y": 300, "degree": 2, "move": 1, "player": "first"}.items()
    assert graph.number_of_edges() == 4 and graph["A"]["E"][2]["path"].tolist()[1] == [200, 200]
    assert sorted(Game.of("2+ 1(3)2").graph().edges()) == [("1", "3"), ("2", "3")]
