import json
import shutil
import time

import av
import cv2
import pytest

from sprouts_scan import load_game
from sprouts_scan.cli import watch
from sprouts_scan.cli.main import main
from sprouts_scan.sources import arrivals, webcam
from tests import films
from tests.cli.running import PHOTOS, TRUTH, run, run_json


def test_a_video_with_exports_and_annotated_frames(tmp_path):
    film, video = films.plain_game()
    status, answer = run_json("referee", video, "--export", tmp_path / "game.json", "--annotate", tmp_path)
    assert (status, answer["result"]["winner"]) == (0, films.winner_of(film))
    assert len(list(tmp_path.glob("game-0m*s.annotated.jpg"))) == len(answer["rulings"]) == 6
    assert [r.time_s for r in load_game(tmp_path / "game.json").rulings] == [
        r["time_s"] for r in answer["rulings"]
    ]


def test_a_bad_video_is_an_error(tmp_path):
    (tmp_path / "cut.mp4").write_bytes(films.plain_game()[1].read_bytes()[:50_000])
    status, answer = run_json("referee", tmp_path / "cut.mp4")
    assert (status, answer["error"]["code"]) == (4, "damaged_file")


class FakeCamera:
    """Plays a film at once, and keeps the time that it would have taken."""

    def __init__(self, path):
        with av.open(path) as video:
            self.frames = [frame.to_ndarray(format="bgr24") for frame in video.decode(video=0)]
        self.count = 0

    def monotonic(self):
        return self.count / films.FPS * 1.001

    def grab(self):
        self.count += 1
        return self.count <= len(self.frames)

    def retrieve(self):
        return True, self.frames[self.count - 1]

    def isOpened(self):
        return bool(self.frames)

    def set(self, *_):
        pass

    release = set


@pytest.fixture
def camera(monkeypatch):
    fake = FakeCamera(films.plain_game()[1])
    monkeypatch.setattr(cv2, "VideoCapture", lambda number: fake)
    monkeypatch.setattr(webcam, "time", fake)
    monkeypatch.setattr(webcam, "WAITING_FRAMES", len(fake.frames))
    return fake


def test_a_camera_is_watched_until_the_game_is_over(camera):
    status, said = run("watch")
    assert status == 0 and said.count("Legal.") == 5 and "Game over after 5 moves" in said


def test_a_camera_that_stops_loses_no_ruling(camera, tmp_path):
    del camera.frames[len(camera.frames) // 2 :]
    status, said = run("watch", "--export", tmp_path / "game.json")
    assert status == 4 and "Camera 0 has stopped" in said
    assert len(load_game(tmp_path / "game.json").moves) == said.count("Legal.") > 0


def test_a_missing_camera_is_explained(camera):
    camera.frames.clear()
    status, said = run("watch", "--camera", 2)
    assert status == 4 and "Camera 2 cannot be opened" in said


def test_a_folder_is_watched_stopped_and_resumed(tmp_path, monkeypatch, capsys):
    (folder := tmp_path / "phone").mkdir()
    record, coming = str(tmp_path / "game.json"), list(PHOTOS[:2])

    class Clock:
        monotonic = time.monotonic

        @staticmethod
        def sleep(_):
            if not coming:
                raise KeyboardInterrupt
            shutil.copy(coming.pop(0), folder)

    monkeypatch.setattr(watch, "time", Clock)
    monkeypatch.setattr(arrivals, "UNCHANGED_S", 0)
    assert main(["watch", str(folder), "--export", record]) == 0
    assert "Move 1" in capsys.readouterr().out
    coming += PHOTOS[2:]
    assert main(["watch", record, str(folder), "--export", record, "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (len(answer["rulings"]), answer["result"]["winner"]) == (len(PHOTOS), TRUTH["winner"])


def test_wrong_usage(tmp_path):
    assert run("watch", tmp_path, "--camera", 1)[0] == 2
    assert "is not a folder" in run("watch", PHOTOS[0])[1]
    assert run("referee", films.plain_game()[1], "--edit", "accept")[0] == 2
