"""Whole simulated films."""

import io

import av
import numpy as np
import pytest

from sprouts_scan import Referee, judge_video, load_game, save_game
from sprouts_scan.benchmark.videos import Tally, measure_file
from sprouts_scan.simulator.filming import write_video
from sprouts_scan.sources.frames import glimpse_of
from sprouts_scan.watching.order import in_order_seen
from tests import films
from tests.referee.test_referee import TWO_MOVES, E
from tests.sheets import ONE_MOVE, START, A, B, C, D, View, dots, label_at, line


def counts_of(film, path):
    measure_file(path, film, tally := Tally())
    return +tally.counts


def test_a_game_with_a_foul_a_late_dot_and_two_quick_moves():
    assert counts_of(*films.game_with_a_foul()) == {
        "moves": 5,
        "moves found": 5,
        "fouls": 1,
        "fouls called": 1,
        "erasures noticed": 1,
        "moves with no pause, in order": 2,
    }


def test_a_camera_in_the_hand_resting_hands_and_a_sheet_turned_round():
    film, path = films.filmed("half drawn", "hand on it", "turned round", "hand beside", hand_held=True)
    assert counts_of(film, path) == {"moves": 5, "moves found": 5}


def test_the_library_gives_times_progress_and_a_record(tmp_path):
    (film, path), shares = films.plain_game(), []
    referee = judge_video(path, Referee(misere=True), progress=shares.append)
    assert referee.result.winner == films.winner_of(film).other
    assert shares == sorted(shares) and shares[0] < 0.2 and shares[-1] > 0.8
    assert all(
        0 <= r.time_s - span.drawn_s < 2 for r, span in zip(referee.rulings, film.acting.spans, strict=True)
    )
    save_game(referee, tmp_path / "game.json")
    assert load_game(tmp_path / "game.json").to_json() == referee.to_json()


def test_a_damaged_video_is_judged_as_far_as_it_goes():
    with (
        av.open(films.plain_game()[1]) as source,
        av.open(copy := io.BytesIO(), "w", "matroska") as container,
    ):
        stream = container.add_stream_from_template(source.streams.video[0])
        for packet in filter(lambda packet: packet.size, source.demux()):
            packet.stream = stream
            container.mux(packet)
    referee = judge_video(io.BytesIO(copy.getvalue()[: copy.tell() // 2]))
    assert referee.moves and referee.result.state == "unresolved"
    assert "damaged at 0:" in referee.rulings[-1].doubts[0].message


@pytest.mark.parametrize(
    ("inks", "verdicts"),
    [
        ([dots()], ["unresolved"]),
        ([START, START + line(A, E, C)], ["start", "unresolved"]),
        ([dots(A, B), START, ONE_MOVE], ["start", "start", "legal"]),
    ],
    ids=["no game", "ends in a move", "dots one by one"],
)
def test_how_a_video_begins_and_ends(inks, verdicts, tmp_path):
    hand = np.full((720, 720, 3), 90, np.uint8)
    write_video(tmp_path / "a.mp4", (one for ink in inks for one in [hand, *[View().pixels(ink)] * 9]), 6)
    assert [ruling.verdict for ruling in judge_video(tmp_path / "a.mp4").rulings] == verdicts


@pytest.mark.parametrize(("between", "first"), [(ONE_MOVE, D), (START + line(A, E, C), E), (START, None)])
def test_two_moves_are_put_in_the_order_that_a_glimpse_shows(between, first):
    view, referee = View(), Referee()
    referee.judge(view.photo(START))
    photo = view.photo(TWO_MOVES)
    ruling = in_order_seen(referee.judge(photo), photo, [glimpse_of(view.pixels(between))])
    game = Referee(rulings=[referee.rulings[0], ruling]).game
    assert (ruling.in_order, game.reconstructed) == (bool(first), not first)
    assert [move.to_json() for move in ruling.moves] == [move.to_json() for move in game.moves]
    assert not first or label_at(ruling.drawing, view.at(first)) == ruling.moves[0].new


def test_a_move_in_the_very_last_frame_counts(tmp_path):
    hand = np.full((720, 720, 3), 90, np.uint8)
    write_video(tmp_path / "a.mp4", [*[View().pixels(START)] * 6, hand, View().pixels(ONE_MOVE)], 6)
    assert len(judge_video(tmp_path / "a.mp4").moves) == 1
