"""The commands, JSON and exit statuses that other programs rely on."""

import json

import cv2
import pytest

from sprouts_scan.cli.main import main
from tests.sheets import ONE_MOVE, START, B, C, View, line


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    (folder / "game").mkdir()
    inks = {"game/2": START, "game/10": ONE_MOVE, "foul": ONE_MOVE + line(B, (30, 5), C)}
    for name, ink in inks.items():
        cv2.imwrite(str(folder / f"{name}.jpg"), View().pixels(ink))
    cv2.imwrite(str(folder / "blurred.jpg"), View().pixels(ONE_MOVE, blur_px=9))
    (folder / "damaged.jpg").write_bytes((folder / "foul.jpg").read_bytes()[:3000])
    return folder


@pytest.fixture
def run(photos, monkeypatch, capsys):
    monkeypatch.chdir(photos)

    def run(command):
        status = main(command.split())
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in command else out + err

    return run


def test_a_folder_is_taken_in_natural_order_and_told_in_sentences(run):
    status, text = run("referee game")
    assert status == 0
    assert "10.jpg  Move 1, first player: A to B, new dot D. Legal." in text
    assert "A1 B1 C0 D2" in text
    assert "The second player is to move." in text


def test_referee_json(run):
    status, answer = run("referee game --json")
    ruling = answer["rulings"][1]
    assert (status, answer["format"], answer["result"]) == (0, 1, {"state": "in_progress", "winner": None})
    assert ruling["moves"][0].items() >= {"from": "A", "to": "B", "new": "D", "player": "first"}.items()
    position = ruling["position"]
    assert (position["starting_dots"], position["moves_played"]) == (3, 1)
    assert sorted(map(sorted, position["edges"])) == [["A", "D"], ["B", "D"]]
    assert ["D", "D"] not in position["open_pairs"]
    assert len(position["open_pairs"]) == 9
    assert (position["dots"][2]["x"], position["dots"][2]["y"]) == pytest.approx(View().at(C), abs=3)


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("scan game/10.jpg", 0),
        ("referee game foul.jpg", 1),
        ("referee game foul.jpg game/10.jpg", 0),
        ("referee game blurred.jpg", 3),
        ("scan blurred.jpg", 3),
    ],
)
def test_exit_status(run, command, status):
    assert run(f"{command} --json")[0] == run(command)[0] == status


@pytest.mark.parametrize(
    ("command", "status", "code"),
    [
        ("scan", 2, "bad_option"),
        ("scan foul.jpg --crop 1,2,3", 2, "bad_option"),
        ("scan foul.jpg --starting-dots 0", 2, "bad_option"),
        ("referee foul.jpg --no-such-option", 2, "bad_option"),
        ("scan absent.jpg", 4, "missing_file"),
        ("scan damaged.jpg", 4, "damaged_file"),
        ("referee damaged.jpg", 4, "damaged_file"),
    ],
)
def test_errors(run, command, status, code):
    exit_status, answer = run(f"{command} --json")
    assert (exit_status, answer["format"], answer["error"]["code"]) == (status, 1, code)
    assert run(command) == (status, f"sprouts-scan: {answer['error']['message']}\n")


def test_a_damaged_file_in_the_middle_does_not_stop_the_game(run):
    status, answer = run("referee game/2.jpg damaged.jpg game/10.jpg --json")
    assert (status, [ruling["verdict"] for ruling in answer["rulings"]]) == (
        0,
        ["start", "unresolved", "legal"],
    )
    assert answer["rulings"][1]["doubts"][0]["code"] == "unreadable_file"


def test_the_annotated_photo_rings_the_foul(run, tmp_path):
    _, answer = run(f"referee game foul.jpg --json --annotate {tmp_path}")
    picture, foul = cv2.imread(str(tmp_path / "foul.annotated.jpg")), answer["rulings"][-1]["violations"][0]
    zoom = picture.shape[1] / 720
    blue, _, red = picture[round(foul["y"] * zoom), round(foul["x"] * zoom) + 42].tolist()
    assert red > 180 > 60 > blue


def test_each_stage_gets_a_picture(run, tmp_path):
    run(f"scan foul.jpg --stages {tmp_path}")
    pictures = [cv2.imread(str(path)) for path in tmp_path.glob("foul.*.png")]
    assert len(pictures) == 6
    assert all(picture.std() > 1 for picture in pictures)
