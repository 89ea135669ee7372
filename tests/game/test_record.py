import base64
import json
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from sprouts_scan import Answer, Finding, InputError, Question, Referee, Ruling, Verdict, load_game
from sprouts_scan.game.drawing import Backdrop
from sprouts_scan.game.record import load_record, ruling_from_data, ruling_to_data
from tests.game.games import fouled, opening, record_of, refereed


def assert_same(a, b):
    if is_dataclass(a):
        assert type(a) is type(b)
        for field in fields(a):
            assert_same(getattr(a, field.name), getattr(b, field.name))
    elif isinstance(a, tuple):
        assert isinstance(b, tuple)
        for pair in zip(a, b, strict=True):
            assert_same(*pair)
    else:
        assert np.array_equal(a, b)


BACKDROP = Backdrop(np.eye(3), base64.b64encode(cv2.imencode(".jpg", np.eye(64, dtype=np.uint8))[1]).decode())


def test_a_damaged_backdrop_is_named():
    last = refereed(1).rulings[-1]
    damaged = replace(
        last, drawing=replace(last.drawing, backdrop=replace(BACKDROP, jpeg=BACKDROP.jpeg[40:]))
    )
    with pytest.raises(InputError, match="picture of the earlier ink is damaged"):
        load_record(record_of(Referee(rulings=[damaged])))


def test_every_field_comes_back_exactly():
    referee = refereed(1)
    last, answer = referee.rulings[-1], Answer(Question.TOUCH, 1 / 3, 2.5, yes=False)
    drawing = replace(
        last.drawing,
        lines=tuple(replace(line, confidence=np.float32(0.7), traced=True) for line in last.drawing.lines),
        answers=(answer,),
        strays=(np.array([[1.5, 2 / 7]]),),
        backdrop=BACKDROP,
        refused=BACKDROP,
        dismissed=(np.array([[3.0, 4.0], [5.0, 6.0]]),),
    )
    doubt = Finding("crowded", "Do these lines touch?", 3.25, 4.0, Question.TOUCH)
    rulings = (
        *referee.rulings[:-1],
        replace(last, drawing=drawing, answers=(answer,), overruled=True),
        Ruling("caf\udce9 é\n.jpg", Verdict.UNRESOLVED, doubts=(doubt,)),
    )
    loaded = load_record(
        record_of(Referee(starting_dots=3, misere=True, crop=(1, 2, 30, 40), rulings=rulings))
    )
    assert (loaded.given_starting_dots, loaded.misere, loaded.crop) == (3, True, (1, 2, 30, 40))
    assert_same(rulings, tuple(loaded.rulings))
    for ruling in rulings:
        assert_same(ruling, ruling_from_data(json.loads(json.dumps(ruling_to_data(ruling)))))


def test_a_record_of_format_1_opens():
    referee = load_game(Path(__file__).with_name("record-format-1.json"))
    assert [ruling.verdict for ruling in referee.rulings] == ["start", "legal", "legal", "illegal"]
    assert referee.drawing.degrees == {"A": 3, "B": 1, "C": 0, "D": 2, "E": 2}
    assert referee.rulings[-1].violations[0].code == "crossing"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_saved_again_by_an_editor_opens(encoding):
    text = json.dumps(json.loads(record_of(opening())), indent=2, sort_keys=True).replace("\n", "\r\n")
    assert_same(tuple(load_record(text.encode(encoding)).rulings), tuple(opening().rulings))


def test_a_newer_record_asks_for_an_update():
    with pytest.raises(InputError, match=r"format 2.*Update") as caught:
        load_record(json.dumps({"kind": "sprouts-scan record", "format": 2}).encode())
    assert caught.value.code == "newer_record"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "is empty"),
        (record_of(opening())[:-40], "not complete JSON"),
        (b"\xff\xd8\xff\xe0", "not complete JSON"),
        (b"[" * 100_000, "not complete JSON"),
        (b"[]", "not a game record"),
        (json.dumps(opening().to_json()).encode(), "not by --json"),
    ],
    ids=range(6),
)
def test_other_files_are_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=cause) as caught:
        load_record(data)
    assert caught.value.code == "bad_record"


@pytest.mark.parametrize(
    ("keys", "value", "cause"),
    [
        (["verdict"], "fine", "rulings.2.verdict"),
        (["drawing"], None, "has no drawing"),
        (["drawing", "lines", 0, "end"], 9, "dot that is not there"),
        (["drawing", "lines", 0, "end"], 2, "no series of moves"),
        (["drawing", "lines", 0, "path"], [[1, 2]], "path"),
        (["drawing", "dots", 0, "x"], float("nan"), "finite"),
        (["drawing", "dots", 0, "x"], 1e30, "outside the photo"),
        (["drawing", "dots", 0, "label"], "B", "same label"),
        (["drawing", "to_sheet"], [[0] * 3] * 3, "inverted"),
    ],
)
def test_damage_inside_a_record_is_named(keys, value, cause):
    content = json.loads(record_of(fouled()))
    part = content["rulings"][2]
    for key in keys[:-1]:
        part = part[key]
    part[keys[-1]] = value
    with pytest.raises(InputError, match=f"game.json is damaged.*{cause}"):
        load_record(json.dumps(content).encode(), "game.json")
