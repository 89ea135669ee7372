"""What is done when the first look at a photo, or at an earlier one, left something out."""

from dataclasses import replace

import numpy as np
import pytest

from sprouts_scan import Referee, scan
from sprouts_scan.judging.leftovers import overlooked_line, overlooked_move
from sprouts_scan.seeing import look as looking
from sprouts_scan.seeing.choices import no_knowledge
from sprouts_scan.seeing.conditions import Conditions
from sprouts_scan.seeing.reading import read
from sprouts_scan.simulator import writing
from tests.judging.test_referee import TWO_MOVES
from tests.judging.test_scanning import FINISHED
from tests.sheets import MIDDLE, ONE_MOVE, PENCIL, START, A, B, C, View, dots, label_at, line

A_TO_C = START + line(A, (-20, 10), C) + dots((-20, 10))


def start_without_c(*, mark_seen):
    view = View(1)
    ruling = Referee().judge(view.photo(START))
    drawing = ruling.drawing
    kept = [dot for dot in drawing.dots if dot.label != label_at(drawing, view.at(C))]
    kept = tuple(replace(dot, label=label) for dot, label in zip(kept, "AB", strict=True))
    strays = (np.array([view.at(C)]),) * mark_seen
    return replace(ruling, drawing=replace(drawing, dots=kept, strays=strays))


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


def test_a_given_number_of_starting_dots_is_never_changed():
    referee = Referee(starting_dots=2, rulings=[start_without_c(mark_seen=True)])
    assert referee.judge(View(1).photo(ONE_MOVE)).drawing.position.starting_dots == 2


def doubt_when_only_one_move_is_read(ink):
    look = looking.look_at(View().photo(ink))
    sketch = read(look.evidence, no_knowledge).sketch
    low = View().at((0, -10))[1]
    above = (look.to_view @ [0, low, 1])[1]
    strokes = [index for index, stroke in enumerate(sketch.strokes) if stroke.path[:, 1].max() < above]
    kept = [dot for dot, degree in enumerate(sketch.degrees()) if degree < 2 or sketch.places[dot, 1] < above]
    part = sketch.part(kept, strokes)
    assert (len(part.places), len(part.strokes)) == (4, 2)
    return overlooked_move(part, Conditions(look, part.places), look.evidence.dot_width_px)


def test_ink_that_was_left_out_between_two_live_dots_is_a_doubt():
    assert doubt_when_only_one_move_is_read(TWO_MOVES).reason == "faint_line"


def test_a_letter_beside_a_dot_is_no_move():
    letter = writing.write(np.random.default_rng(1), "K", MIDDLE + C + (6, 0), 4, 0, PENCIL)
    assert doubt_when_only_one_move_is_read(ONE_MOVE + letter) is None


def test_a_line_that_the_glance_lost_is_followed_by_the_close_look(monkeypatch):
    found = looking.ink_patches

    def without_the_lower_part(*args):
        patches = found(*args)
        return patches._replace(boxes=[(x, y, w, h - 130) for x, y, w, h in patches.boxes])

    monkeypatch.setattr(looking, "ink_patches", without_the_lower_part)
    ink = dots(A, B, (-30, 10)) + line(A, (-30, 10), (-20, 40), (20, 40), B)
    (game,) = scan(View().photo(ink)).games
    assert (game.verdict, len(game.drawing.lines)) == ("legal", 2)


def test_a_plain_line_that_was_left_out_between_full_dots_is_a_doubt():
    look = looking.look_at(View().photo(FINISHED))
    sketch = read(look.evidence, no_knowledge).sketch
    conditions, width = Conditions(look, sketch.places), look.evidence.dot_width_px
    assert overlooked_line(sketch, conditions, width) is None
    without_one = sketch.part(list(range(6)), list(range(7)))
    assert overlooked_line(without_one, conditions, width).reason == "faint_line"


def test_two_noughts_in_a_grid_are_no_start():
    grid = [line((at, -22), (at, 22)) + line((-22, at), (22, at)) for at in (-7, 7)]
    games = scan(View().photo(sum(grid, dots((0, -15), (-15, 15), style="ring", radius=3)))).games
    assert all(game.verdict == "unresolved" for game in games)
