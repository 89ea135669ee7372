import shutil

import pytest
from PIL import Image

from sprouts_scan import save_game
from tests.cli.running import PHOTOS, TRUTH, run, run_json
from tests.game.games import opening


@pytest.mark.parametrize(
    ("arguments", "winning"),
    [
        (["3+"], "first"),
        (["2+"], "second"),
        (["3-"], "second"),
        (["3+", "--misere"], "second"),
        (["3+" + " " * 5000 + "1(4)1 # from notes.txt, 1/2"], "second"),
        (["12+", "--time-limit", 0], None),
    ],
)
def test_typed_notation(arguments, winning):
    status, answer = run_json("review", *arguments)
    assert (status, answer["format"], answer["winning"]) == (0, 1, winning)


def test_notation_keeps_its_numbers_as_labels():
    assert "A winning move was a loop at 1, with 2 on one side" in run("review", "3+ 1(4)1")[1]


def test_a_record_and_its_notation_get_the_same_review(tmp_path):
    save_game(opening(), tmp_path / "game.json", tmp_path / "game.txt")
    shutil.copy(tmp_path / "game.json", tmp_path / "unnamed")
    reviews = [run_json("review", tmp_path / name)[1] for name in ("game.json", "game.txt", "unnamed")]
    winners = [[move["winning"] for move in review["moves"]] for review in reviews]
    assert len(winners[0]) == 2 and winners[0] == winners[1] == winners[2]


def test_a_photo_is_reviewed_without_blame(tmp_path):
    status, answer = run_json("review", PHOTOS[-1], "--picture", tmp_path / "review.png")
    assert (status, answer["winning"], answer["reconstructed"]) == (0, TRUTH["winner"], True)
    assert {move["threw_away_win"] for move in answer["moves"]} == {None}
    assert Image.open(tmp_path / "review.png").format == "PNG"


def test_a_blank_photo_gets_no_winner(tmp_path):
    Image.new("RGB", (400, 300), "white").save(tmp_path / "blank.png")
    status, answer = run_json("review", tmp_path / "blank.png")
    assert (status, answer["winning"]) == (3, None)


def test_one_of_several_games_is_picked_by_number(tmp_path):
    (file := tmp_path / "games.txt").write_text("3+\n2+\n")
    assert run_json("review", file, "--game", 2)[1]["winning"] == "second"
    assert run("review", file) == (2, "sprouts-scan: There are 2 games here. Pick one with --game N.\n")
    assert run("review", file, "--game", 3)[0] == 2


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["2024-01-05.json"], 4, "does not exist"),
        ([""], 4, "holds no game"),
        (["3+ 1(4)9"], 4, "Move 1, 1(4)9"),
        (["3+", "--time-limit", "nan"], 2, "time limit"),
        (["3+", "--export", "game.json"], 2, "notation has none"),
        (["3+", "--picture", "review.gif"], 2, ".svg, .png"),
    ],
)
def test_bad_input_names_its_cause(arguments, status, cause):
    found, answer = run_json("review", *arguments)
    assert found == status and cause in answer["error"]["message"]


def test_notation_is_drawn(tmp_path):
    files = [tmp_path / name for name in ("game.html", "review.svg")]
    status, answer = run_json("review", "3+ Blue/Plum 1(4)1?", "--export", files[0], "--picture", files[1])
    assert (status, answer["players"], answer["exports"]) == (0, ["Blue", "Plum"], list(map(str, files)))
    picture = files[1].read_text("utf-8")
    assert picture.count(">winning<") == 2 and "too little room" not in picture
