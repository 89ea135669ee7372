"""The library as a programmer meets it in a notebook."""

import inspect
import io
import re
import subprocess
import sys
from annotationlib import Format, get_annotations
from xml.dom import minidom

import numpy as np
import pytest
from PIL import Image

import sprouts_scan
from sprouts_scan import (
    Game,
    InputError,
    Photo,
    Referee,
    Scan,
    annotate,
    check_route,
    degree_record,
    draw_answer,
    find_route,
    kit_pdf,
    load_game,
    review_game,
    save_game,
    scan,
)
from sprouts_scan.game import schema
from tests.cli.running import PHOTOS
from tests.game.games import DOUBT, blurred, fouled, opening, opening_drawing, scanned, scanned_foul

ONE_GAME = Scan("sheet.jpg", (scanned(opening_drawing(), misere=True),), misere=True)
TWO_GAMES = Scan("<b>.jpg", (scanned(opening_drawing()), scanned_foul()))
BLANK = Photo("blank", np.full((1000, 1000, 3), 255, np.uint8), (1000, 1000))


def test_a_photo_is_read_alike_in_every_form():
    image = Image.open(PHOTOS[1])
    with PHOTOS[1].open("rb") as file:
        scans = [scan(photo) for photo in (PHOTOS[1], file, image, np.asarray(image.convert("L")))]
    assert [found.photo for found in scans] == [str(PHOTOS[1])] * 3 + ["photo"]
    for found in scans:
        assert found.games[0].drawing.places == pytest.approx(scans[0].games[0].drawing.places, abs=2)
    referee = Referee()
    assert [referee.judge(photo).verdict for photo in (np.asarray(Image.open(PHOTOS[0])), image)] == [
        "start",
        "legal",
    ]


def test_dir_lists_every_type_that_a_public_call_returns():
    public = [getattr(sprouts_scan, name) for name in sprouts_scan.__all__]
    members = [
        one for kind in public if inspect.isclass(kind) for name, one in vars(kind).items() if name[0] != "_"
    ]
    calls = [getattr(one, "fget", getattr(one, "func", one)) for one in public + members]
    returned = " ".join(
        get_annotations(call, format=Format.STRING).get("return", "")
        for call in map(inspect.unwrap, calls)
        if inspect.isfunction(call)
    )
    foreign = {"None", "Iterator", "MultiGraph", "Points", "Place", "Homography", "Any", "Summary", "Review"}
    assert set(re.findall(r"\b[A-Z]\w+", returned)) - foreign <= set(dir(sprouts_scan))
    assert dir(sprouts_scan) == sorted(sprouts_scan.__all__)


def test_playing_and_solving_load_no_image_library():
    code = "import sys, sprouts_scan; sprouts_scan.Game.start(2).solve(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"cv2", "PIL", "scipy", "onnxruntime", "pydantic"} & set(loaded)


@pytest.mark.parametrize(
    ("make", "said", "drawn"),
    [
        (opening, "<Referee rulings=3 in_progress>", "2 moves"),
        (lambda: Game.of("1- 1(2)1 1(3)2"), "misere winner=first>", "Laid out"),
        (opening_drawing, "<Drawing dots=5 lines=4>", "5 dots, 4 lines"),
        (lambda: opening().rulings[1], "<Ruling '1.jpg' legal A-D-B>", "A to B"),
        (lambda: fouled().rulings[-1], "illegal crossing>", "crosses"),
        (lambda: blurred().rulings[-1], "unresolved blurred>", "is blurred"),
        (scanned_foul, "<ScannedGame illegal crossing>", "Illegal"),
        (lambda: ONE_GAME, "games=[legal]", "Misère"),
        (lambda: TWO_GAMES, "games=[legal, illegal]", "Illegal"),
        (lambda: Scan("a.jpg", (), (DOUBT,)), "games=[] blurred", "is blurred"),
        (lambda: find_route(opening(), "B", "C"), "possible=True", "B can reach C"),
        (lambda: check_route(opening(), [(500, 700), (400, 200), (700, 300)]), "legal=False", "crosses"),
        (lambda: review_game("3+ 1(4)1"), "threw_away_win=[1]", "threw away a win"),
    ],
)
def test_a_result_has_a_short_repr_and_a_picture(make, said, drawn):
    result = make()
    assert said in repr(result) and len(repr(result)) < 160
    texts = minidom.parseString(result._repr_svg_()).getElementsByTagName("text")
    assert drawn in " ".join(text.firstChild.data for text in texts)


def test_what_cannot_be_drawn_shows_its_repr():
    assert Game.start(500)._repr_svg_() is None
    assert Image.open(io.BytesIO(BLANK._repr_jpeg_())).size == BLANK.size


def test_a_scan_is_taken_wherever_a_game_is(tmp_path):
    save_game(ONE_GAME, tmp_path / "game.json")
    loaded = load_game(tmp_path / "game.json")
    assert (loaded.misere, loaded.rulings[0].photo) == (True, "sheet.jpg")
    assert review_game(ONE_GAME).game.misere and len(degree_record(ONE_GAME)) == 3
    for game in (ONE_GAME, ONE_GAME.games[0], loaded, loaded.game):
        answer = find_route(game, "B", "C")
        assert check_route(game, answer.path).legal
    assert draw_answer(BLANK, loaded, answer) == draw_answer(BLANK, loaded.drawing, answer)
    assert annotate(BLANK, ONE_GAME.games[0]) == annotate(BLANK, ONE_GAME)
    assert find_route(scanned_foul()).doubts[0].code == "crossing"
    with pytest.raises(InputError, match=r"shows 2 games.*games\[0\]"):
        save_game(TWO_GAMES, tmp_path / "two.svg")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: scan(42), "A photo must be a path.*not int"),
        (lambda: Referee().judge([PHOTOS[0]]), "A photo must be.*not list"),
        (lambda: scan(io.StringIO("x")), "binary mode"),
        (lambda: scan(BLANK, starting_dots="3"), "whole number, not str"),
        (lambda: scan(BLANK, crop="1,2,3,4"), "four numbers"),
        (lambda: Referee().judge(BLANK, answers=[("dot", 1, 2, True)]), "list of Answer"),
        (lambda: Referee(players="ab"), "two names"),
        (lambda: save_game(BLANK, "game.svg"), "A game must be.*not Photo"),
        (lambda: review_game(None), "A game must be.*not NoneType"),
        (lambda: review_game("3+", time_limit_s="5"), "number of seconds"),
        (lambda: find_route(opening(), 0, 1), "label must be text"),
        (lambda: annotate(BLANK, opening()), "must be a Ruling.*not Referee"),
        (lambda: draw_answer(BLANK, None, "yes"), "find_route"),
        (lambda: Game.start(2).play(("A", "B")), "one of legal_moves"),
        (lambda: Game.start(None), "whole number"),
        (lambda: Game.start(2.5), "whole number"),
        (lambda: kit_pdf(paper=4), "paper must be"),
    ],
)
def test_a_wrong_type_is_named(call, words):
    with pytest.raises(TypeError, match=words):
        call()


def test_an_errors_json_is_that_of_the_schema():
    error = InputError("empty_file", "It is empty.")
    assert error.to_json() == schema.Error(error=error).to_json()


def test_a_scanned_game_keeps_its_rules():
    (unfinished,) = scan(PHOTOS[1], misere=True).games
    assert Game.of(unfinished).misere
