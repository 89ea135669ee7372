"""The page with a fake camera, and with a video."""

from contextlib import ExitStack, closing

import av
import pytest
from sprouts_scan.service.benchmark.process import served

from tests import films
from tests.service.phone import Phone
from tests.service.running import HOST

# Chromium here has no voices and no loudspeaker, so what would be heard is written down.
_LISTENING = """
window.heard = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [{ lang: "en-GB", localService: false }, { lang: "en-GB", localService: true }];
speechSynthesis.speak = ({ text, voice }) => text && heard.push(voice.localService ? text : "SENT AWAY");
OscillatorNode.prototype.start = () => heard.push("tick");
OscillatorNode.prototype.stop = () => null;
"""
# The fake camera plays its file in a loop, so the last frame stays for longer than any test waits.
_STAYING_S = 40


def camera_file(video, path):
    with av.open(video) as source, path.open("wb") as file:
        width, height = films.SIZE_PX
        file.write(f"YUV4MPEG2 W{width} H{height} F{films.FPS}:1 Ip A1:1 C420jpeg\n".encode())
        frames = [b"FRAME\n" + frame.to_ndarray().tobytes() for frame in source.decode(video=0)]
        file.writelines([*frames[:1] * films.FPS, *frames, *frames[-1:] * _STAYING_S * films.FPS])
    return path


@pytest.fixture
def phone_over(launch, tmp_path):
    """A phone whose camera shows this video."""
    with ExitStack() as stack:

        def make(video, site, **options):
            fake = f"--use-file-for-fake-video-capture={camera_file(video, tmp_path / 'camera.y4m')}"
            browser = launch(fake, "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")
            phone = Phone(stack.enter_context(closing(browser)), site, **options)
            phone.page.add_init_script(_LISTENING)
            stack.callback(lambda: phone.faults and pytest.fail(str(phone.faults)))
            return phone

        yield make
    (tmp_path / "camera.y4m").unlink()


def name_of_winner(film):
    return {"first": "Blue", "second": "Plum"}[films.winner_of(film)]


def test_a_whole_game_with_no_tap_after_the_start(phone_over, client, tmp_path):
    film, video = films.game_with_a_foul()
    phone = phone_over(video, site := f"http://localhost:{client.base_url.port}")
    phone.page.goto(site)
    phone.start_match().tap("Watch the table")
    phone.sees("Ready to play")
    phone.shows(".aim .good", 3)
    phone.fits("live-start")
    phone.sees("Not allowed", "crosses")
    phone.shows(".live .ring.bad")
    phone.fits("live-foul")
    phone.sees(f"{name_of_winner(film)} wins round 1")
    phone.fits("live-end")

    heard = phone.page.evaluate("heard")
    spoken = [sound.split(".")[0] for sound in heard if sound != "tick"]
    assert spoken == ["Ready to play", "Not allowed", f"{name_of_winner(film)} wins round 1"]
    assert "tick" in heard
    (match,) = client.get("/api/matches").json()["matches"]
    timeline = client.get(f"/api/matches/{match['id']}").json()["rounds"][0]["timeline"]
    assert len(list((tmp_path / "data").glob("*.jpg"))) == len(timeline)
    assert [entry["ruling"]["verdict"] for entry in timeline].count("illegal") == 1


def test_a_whole_game_over_https_and_muted(phone_over, tmp_path):
    film, video = films.plain_game()
    with served(tmp_path / "data", "--https", "--lan", "--host", "127.0.0.1", "--allow-host", HOST) as server:
        phone = phone_over(video, f"https://{HOST}:{server.port}", ignore_https_errors=True)
        phone.page.goto(server.link.replace("127.0.0.1", HOST))
        phone.page.evaluate("sessionStorage.setItem('sprouts-muted', true)")
        phone.start_match().tap("Watch the table")
        phone.sees(f"{name_of_winner(film)} wins round 1")
        assert phone.page.evaluate("heard") == []
        assert [cookie["secure"] for cookie in phone.context.cookies()] == [True]

        phone.tap("More")
        phone.pick("Correct the reading")
        phone.shows(".editor")
        phone.page.go_back()
        phone.shows(".live video")
        phone.tap("Stop watching")
        phone.shows(".live video", 0)


def test_over_http_the_page_explains_why_it_cannot_watch(new_phone):
    phone = new_phone().scan_code().start_match()
    phone.tap("Watch the table")
    phone.sees("--https", "take a photo", within="dialog")
    phone.pick("OK")
    phone.photograph(0)
    phone.sees("Ready to play")


def test_a_video_from_the_first_screen(new_phone):
    film, video = films.plain_game()
    phone = new_phone().scan_code()
    phone.page.get_by_label("First player").fill("Blue")
    phone.page.get_by_label("Second player").fill("Plum")
    phone.fits("home-video")
    with phone.page.expect_file_chooser() as chooser:
        phone.tap("Referee a video")
    chooser.value.set_files(video)
    phone.sees(f"{name_of_winner(film)} wins round 1")
