"""The players put a reading right with a finger that misses, and the rules judge what they make of it."""

from dataclasses import replace

import numpy as np
import pytest

from sprouts_scan import Drawing, Edit, Finding, InputError, Referee, Ruling, Verdict, load_game, save_game
from sprouts_scan.polyline import distances, heading, resample, unit
from sprouts_scan.referee.editing import edited
from sprouts_scan.vision.fine_pass import view_of
from tests.referee.test_scanning import FINISHED
from tests.sheets import ONE_MOVE, START, A, B, C, D, View, codes, dots, label_at, line, shifted

E, F, BLOT = (-20, 10), (30, 5), (-8, 20)
FIRST_CURVE = (A, (-16, -32), D, (18, -33), B)
TWO_MOVES = ONE_MOVE + line(A, E, C) + dots(E)
NEXT_MOVE = line(B, F, C) + dots(F)
VIEW = View(2)
# A game fills half as many pixels on a phone's screen as in these photos.
MISS_PX = 20
MISSES = [MISS_PX * heading(angle) for angle in np.arange(0.3, 2 * np.pi, np.pi / 3)]


def at(action, *places, miss=(0, 0)):
    return Edit(action, [np.add(VIEW.at(place), miss) for place in places], reach_px=1.6 * MISS_PX)


def traced(*through, miss):
    """Off to one side all the way, and on past its last dot."""
    path = resample(np.array([VIEW.at(place) for place in through]), 10) + miss
    return Edit("add_line", [*path, path[-1] + MISS_PX * unit(path[-1] - path[-2])], reach_px=1.6 * MISS_PX)


@pytest.fixture(scope="module")
def one_move():
    return Referee().judge(View(1).photo(ONE_MOVE))


@pytest.fixture(scope="module")
def misread():
    """Edits a reading of `TWO_MOVES` that has only so many of its dots and lines."""
    photo = VIEW.photo(TWO_MOVES)
    true, view = Referee().judge(photo), view_of(photo)

    def edit(dots, lines, *edits, doubts=()):
        drawing = replace(true.drawing, dots=true.drawing.dots[:dots], lines=true.drawing.lines[:lines])
        reading = replace(true, verdict=Verdict.UNRESOLVED, drawing=drawing, doubts=doubts)
        return edited(reading, edits, photo, view=view)

    edit.true = true.drawing
    return edit


def lies_on(drawing: Drawing, true: Drawing):
    ink = np.vstack([resample(one.path, 1) for one in true.lines])
    off = [distances(ink, point).min() for one in drawing.lines for point in resample(one.path, 3)]
    return len(drawing.lines) == len(true.lines) and np.percentile(off, 95) < 4


@pytest.mark.parametrize("miss", MISSES[1::2])
def test_a_game_can_be_traced_from_nothing_and_lands_on_its_ink(misread, miss):
    ruling = misread(0, 0, traced(*FIRST_CURVE, miss=miss), traced(A, E, C, miss=-miss))
    assert (ruling.verdict, ruling.overruled, ruling.drawing.position.moves_played) == ("start", True, 2)
    assert all(label_at(ruling.drawing, VIEW.at(place)) for place in (A, B, C, D, E))
    assert lies_on(ruling.drawing, misread.true)


@pytest.mark.parametrize("miss", MISSES[::2])
def test_a_dot_can_be_removed_and_added_again_and_a_line_traced_twice_counts_once(misread, miss):
    without = at("remove_dot", E, miss=miss)
    assert misread(5, 4, without).verdict == "illegal"
    ruling = misread(5, 4, without, at("add_dot", E, miss=-miss), traced(A, E, C, miss=miss))
    assert ruling.verdict == "start" and lies_on(ruling.drawing, misread.true)
    assert label_at(ruling.drawing, VIEW.at(E))


def test_a_doubt_stays_until_its_place_is_corrected_or_the_reading_is_accepted(misread):
    doubts = (Finding("faint_line", "A line?", *VIEW.at(BLOT)),)
    elsewhere = at("wipe", (50, 40))
    assert codes(misread(5, 4, elsewhere, doubts=doubts).doubts) == ["faint_line"]
    for edit in (at("wipe", BLOT), Edit("accept")):
        assert misread(5, 4, elsewhere, edit, doubts=doubts).verdict == "start"


def test_a_rub_takes_a_move_and_leaves_the_dots_that_other_lines_need(misread):
    drawing = misread(5, 4, at("wipe", *FIRST_CURVE)).drawing
    assert sorted(drawing.degrees.values()) == [1, 1, 2] and label_at(drawing, VIEW.at(A))
    assert codes(
        misread(5, 4, at("wipe", (-50, -50), (50, -50), (50, 50), (-50, 50), (-50, -50))).doubts
    ) == ["no_game"]


def test_a_line_traced_across_another_is_a_crossing(misread):
    across = traced(C, (-2, -10), (-14, -48), (10, -52), (40, -45), B, miss=0)
    ruling = misread(5, 4, across, at("add_dot", (10, -52)))
    assert codes(ruling.violations) == ["crossing"]


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (at("remove_dot", (50, 40)), "no dot there"),
        (at("remove_line", (50, 40)), "no line there"),
        (at("add_dot", B), "a dot there already"),
        (at("add_line", B, (60, 40)), "from a dot to a dot"),
        (Edit("add_line", [(-9e4, 0), (9e4, 9e4)]), "from a dot to a dot"),
        (Edit("pick", [(1, 1)]), "Draw a ring round it"),
        (Edit("take_back"), "no move to take back"),
    ],
)
def test_an_edit_that_misses_says_so(misread, edit, said):
    with pytest.raises(InputError, match=said):
        misread(5, 4, edit)


@pytest.mark.parametrize(
    "given",
    [
        ("erase",),
        ("add_dot",),
        ("add_dot", (1, 2)),
        ("wipe", [(1, "x")]),
        ("wipe", [(1, np.nan)]),
        ("result",),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(given):
    with pytest.raises(InputError, match="edit"):
        Edit(*given)


@pytest.mark.parametrize(
    ("ink", "edits"),
    [
        pytest.param(
            ONE_MOVE + line(A, E, C), [at("add_dot", E, miss=MISSES[0])], id="a dot too faint to see"
        ),
        pytest.param(TWO_MOVES + dots(BLOT), [at("remove_dot", BLOT, miss=MISSES[1])], id="a blot"),
        pytest.param(
            ONE_MOVE + line(A, (-24, -2)), [at("add_dot", E), traced(A, E, C, miss=0)], id="dot first"
        ),
        pytest.param(
            TWO_MOVES + line(B, (50, -30), (52, -55)),
            [at("wipe", (42, -27), (50, -30), (52, -55))],
            id="a slip",
        ),
    ],
)
def test_edits_are_kept_in_the_record_and_bind_later_photos(one_move, ink, edits, tmp_path):
    referee = Referee(rulings=[one_move])
    ruling = referee.judge(VIEW.photo(ink), edits=edits)
    assert (ruling.verdict, [move.new for move in ruling.moves]) == ("legal", ["E"]), ruling
    save_game(referee, tmp_path / "game.json")
    referee = load_game(tmp_path / "game.json")
    assert referee.rulings[-1].edits == tuple(edits)
    assert [move.new for move in referee.judge(View(4).photo(ink + NEXT_MOVE)).moves] == ["F"]


def test_a_starting_dot_can_be_removed_or_added_and_stays_so():
    referee, ink = Referee(), dots((45, 25))
    drawing = referee.judge(VIEW.photo(START + ink), edits=[at("remove_dot", (45, 25))]).drawing
    assert len(drawing.dots) == 3
    assert referee.judge(View(3).photo(ONE_MOVE + ink)).drawing.position.starting_dots == 3
    ruling = referee.judge(VIEW.photo(ONE_MOVE + ink), edits=[at("add_dot", (45, 25))])
    assert (ruling.verdict, ruling.drawing.position.starting_dots) == ("start", 4)
    assert referee.judge(View(4).photo(TWO_MOVES + ink)).drawing.position.starting_dots == 4


def test_one_of_several_games_is_picked_by_a_tap_or_a_ring():
    view = View(px_per_mm=4, size=(760, 1100))
    photo = view.photo(shifted(FINISHED, (0, -70), 0.8) + shifted(FINISHED, (10, 54), 0.8))
    for places in ([(0, -70)], [(-50, -115), (50, -115), (50, -20), (-50, -20)]):
        drawing = Referee().judge(photo, edits=[Edit("pick", [view.at(one) for one in places])]).drawing
        assert drawing.position.moves_played == 4 and drawing.places[:, 1].max() < view.at((0, 0))[1]


def test_a_result_can_be_entered_by_hand_and_every_export_says_so(tmp_path):
    referee = Referee()
    referee.judge(View().photo(dots()), edits=[Edit("result", winner="second")])
    assert (referee.result.state, referee.result.winner) == ("finished", "second")
    files = [tmp_path / f"game.{suffix}" for suffix in ("json", "txt", "svg", "html", "graphml")]
    save_game(referee, *files)
    assert load_game(files[0]).result.winner == "second"
    assert all("by hand" in file.read_text() for file in files[1:])


def test_a_line_that_passes_close_by_a_dot_with_no_room_does_not_end_there(misread):
    brushing = (C, (0, 12), (-18.4, 10), (-10, -8), A)
    reading, photo = Ruling("", Verdict.START, misread.true), VIEW.photo(TWO_MOVES + line(*brushing))
    drawing = edited(reading, [traced(*brushing, miss=0)], photo).drawing
    assert len(drawing.lines) == 5 and drawing.degrees[label_at(drawing, VIEW.at(E))] == 2
