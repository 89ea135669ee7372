"""Move lines without the `sides` comment, as other programs read them."""

from itertools import combinations, pairwise

from sprouts_scan.notation import parse_game, write_game
from sprouts_scan.notation.interpretations import interpretations_of, play_key
from sprouts_scan.notation.spelling import spell
from sprouts_scan.notation.written import WrittenMove
from sprouts_scan.rules.moves import find_move, play
from tests.rules.games import random_game

BUNDLED = "3+ 1(4)1 2(5)3 1(6)3 2(7)6[3,5] {} 4(9)7 2(10)9 I"


def games_meant(position, written):
    return {play_key(play(position, reading.move)) for reading in interpretations_of(position, written)}


def every_spelling(position, move):
    a, b, dots = move.start.dot + 1, move.end.dot + 1, range(1, position.dot_count + 1)
    for reaches in (None, *(dot for dot in dots if position.lives(dot - 1))):
        for size in range(4):
            for listed in combinations(dots, size):
                yield WrittenMove(a, position.dot_count + 1, b, reaches, frozenset(listed))


def test_a_move_is_left_open_only_if_no_spelling_settles_it():
    left_open = 0
    for seed in range(60):
        for before, after in pairwise(random_game(3, seed)):
            move, wanted = find_move(before, after), {play_key(after)}
            if games_meant(before, spell(before, move)) != wanted:
                left_open += 1
                assert all(games_meant(before, one) != wanted for one in every_spelling(before, move))
    assert 0 < left_open < 40


def test_a_region_with_no_dot_of_its_own_is_named_by_a_list():
    line = BUNDLED.format("3(8)5[2,7]")
    assert write_game(parse_game(line).positions).splitlines()[-1] == line


def test_an_at_sign_that_fits_two_regions_means_the_one_with_no_dot_of_its_own():
    shared, listed, other = (
        parse_game(BUNDLED.format(move).partition(" 4(9)")[0]).positions[5]
        for move in ("3(8@2)5", "3(8)5[2,7]", "3(8@4)5")
    )
    assert play_key(shared) == play_key(listed) != play_key(other)
