"""Nothing is passed over: not a faint move, nor a dot that an earlier photo left out."""

from dataclasses import replace

import numpy as np
import pytest

from sprouts_scan import Referee, scan
from sprouts_scan.simulator import writing
from sprouts_scan.simulator.marks import Ink
from tests.referee.test_referee import TWO_MOVES
from tests.referee.test_scanning import FINISHED
from tests.sheets import MIDDLE, ONE_MOVE, PENCIL, START, A, B, C, View, dots, label_at, line, rate_dot

A_TO_C = START + line(A, (-20, 10), C) + dots((-20, 10))


def start_without_c(*, mark_seen):
    view = View(1)
    ruling = Referee().judge(view.photo(START))
    drawing = ruling.drawing
    kept = [dot for dot in drawing.dots if dot.label != label_at(drawing, view.at(C))]
    kept = tuple(replace(dot, label=label) for dot, label in zip(kept, "AB", strict=True))
    strays = (np.array([view.at(C)]),) * mark_seen
    backdrop = drawing.backdrop if mark_seen else None
    return replace(ruling, drawing=replace(drawing, dots=kept, strays=strays, backdrop=backdrop))


@pytest.mark.parametrize("ink", [A_TO_C, ONE_MOVE], ids=["joined", "still bare"])
def test_a_starting_dot_that_was_taken_for_a_stray_mark_is_counted_once_it_is_plain(ink):
    referee = Referee(rulings=[start_without_c(mark_seen=True)])
    ruling = referee.judge(View(1).photo(ink))
    position = ruling.drawing.position
    assert (ruling.verdict, position.starting_dots, position.moves_played) == ("start", 3, 1)
    assert referee.judge(View(2).photo(TWO_MOVES)).verdict == "legal"


def test_a_dot_that_the_first_photo_did_not_show_is_a_doubt():
    view = View(1)
    ruling = Referee(rulings=[start_without_c(mark_seen=False)]).judge(view.photo(ONE_MOVE))
    (doubt,) = ruling.doubts
    assert doubt.code == "unclear_dot"
    assert (doubt.x, doubt.y) == pytest.approx(view.at(C), abs=10)


def test_two_moves_through_a_dot_that_was_left_out_are_no_curve_with_an_extra_dot(monkeypatch):
    referee, view = Referee(rulings=[start_without_c(mark_seen=True)]), View(1)
    rate_dot(monkeypatch, view.at(C), 8)
    ink = START + line(A, (-20, 10), (-8, 27), C, (16, 27), (30, 5), B) + dots((-20, 10), (30, 5))
    assert referee.judge(view.photo(ink)).verdict != "illegal"


def test_a_given_number_of_starting_dots_is_never_changed():
    referee = Referee(starting_dots=2, rulings=[start_without_c(mark_seen=True)])
    assert referee.judge(View(1).photo(ONE_MOVE)).drawing.position.starting_dots == 2


def test_a_move_that_is_too_faint_to_follow_is_never_passed_over():
    referee = Referee()
    referee.judge(View(1).photo(ONE_MOVE))
    faint = [replace(mark, left=0.12) for mark in line(A, (-20, 10), C).marks]
    ruling = referee.judge(View(2).photo(ONE_MOVE + Ink(faint) + dots((-20, 10))))
    assert ruling.verdict in ("legal", "unresolved")


def test_a_bold_line_that_just_misses_its_dot_is_not_called_faint():
    referee = Referee()
    referee.judge(View(1).photo(ONE_MOVE))
    ruling = referee.judge(View(2).photo(ONE_MOVE + line(B, (30, 5), (11, 20), (9, 33)) + dots((30, 5))))
    assert "Close the gap" in ruling.doubts[0].message


@pytest.mark.parametrize("seed", range(1, 4))
@pytest.mark.parametrize(("left", "verdict"), [(0.6, "legal"), (1.0, "unresolved")])
def test_a_finished_game_is_held_back_by_a_stray_line_only_if_that_is_as_dark_as_its_own(left, verdict, seed):
    stray = Ink([replace(mark, left=left) for mark in line((-50, -9), (50, -9)).marks])
    assert [game.verdict for game in scan(View(seed).photo(FINISHED + stray)).games] == [verdict]


def test_a_letter_beside_a_dot_is_no_move():
    referee = Referee()
    referee.judge(View(1).photo(ONE_MOVE))
    letter = writing.write(np.random.default_rng(1), "K", MIDDLE + C + (6, 0), 4, 0, PENCIL)
    assert referee.judge(View(2).photo(ONE_MOVE + letter)).verdict == "no_change"


def test_a_line_that_strays_far_from_all_dots_is_read_whole():
    ink = dots(A, B, (-30, 10)) + line(A, (-30, 10), (-20, 70), (20, 70), B)
    (game,) = scan(View().photo(ink)).games
    assert (game.verdict, len(game.drawing.lines)) == ("legal", 2)


def test_two_noughts_in_a_grid_are_no_start():
    grid = [line((at, -22), (at, 22)) + line((-22, at), (22, at)) for at in (-7, 7)]
    games = scan(View().photo(sum(grid, dots((0, -15), (-15, 15), style="ring", radius=3)))).games
    assert all(game.verdict == "unresolved" for game in games)


@pytest.mark.parametrize("left", [0.15, 0.25])
def test_a_move_whose_line_and_dot_are_both_pale_is_never_no_change(left):
    referee = Referee()
    referee.judge(View(1).photo(ONE_MOVE))
    pale = Ink([replace(mark, left=left) for mark in (line(A, (-20, 10), C) + dots((-20, 10))).marks])
    assert referee.judge(View(2).photo(ONE_MOVE + pale)).verdict in ("legal", "unresolved")


def test_bare_dots_beside_an_unfinished_game_are_not_surely_a_game_of_their_own():
    played = dots(A, B) + line(A, (0, -34), B) + dots((0, -34))
    found = scan(View(px_per_mm=3.5).photo(played + dots((-20, 75), (20, 75))))
    assert found.split_guessed or [len(game.drawing.dots) for game in found.games] == [5]


def test_a_bold_stroke_that_leads_nowhere_is_not_called_faint():
    referee = Referee()
    referee.judge(View().photo(ONE_MOVE))
    ruling = referee.judge(View().photo(ONE_MOVE + line(A, (-20, 10))))
    (finding,) = ruling.doubts + ruling.violations
    assert "faint" not in finding.message


def test_large_letters_among_the_starting_dots_leave_them_a_game():
    rng, places = np.random.default_rng(1), (A, B, C, (0, -4), (-32, 22))
    letters = [
        writing.write(rng, name, MIDDLE + at + (7, 2), 8, 0, PENCIL)
        for name, at in zip("AEKMZ", places, strict=True)
    ]
    (game,) = scan(View().photo(sum(letters, dots(*places)))).games
    assert len(game.drawing.dots) == 5


def test_bare_dots_that_stretch_to_fit_the_first_moves_dot_are_laid_on_themselves():
    start = dots((-45, 0), (30, -2), (29, 22))
    referee = Referee()
    referee.judge(View().photo(start))
    ruling = referee.judge(View().photo(start + line((30, -2), (32, 3), (29, 22)) + dots((32, 3.5))))
    assert (ruling.verdict, len(ruling.moves)) == ("legal", 1)
