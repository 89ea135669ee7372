import io
from fractions import Fraction

import av
import numpy as np
import pytest

from sprouts_scan import InputError
from sprouts_scan.sources import video as videos
from sprouts_scan.sources.frames import FRAMES_PER_S
from sprouts_scan.sources.video import opened_video
from tests.pictures import noise, saved

SIZE = (160, 96)


def picture(count):
    """Red in the top left corner, and noise that makes each frame weigh something."""
    pixels = np.full((*SIZE[::-1], 3), 200, np.uint8)
    pixels[:32, :32], pixels[64:] = (
        (0, 0, 255),
        np.random.default_rng(count).integers(0, 255, (32, SIZE[0], 1)),
    )
    return pixels


def written(path, codec="libx264", times_s=None, *, turns=0, pixel_format="yuv420p", **container_options):
    with av.open(path, "w", container_options=container_options) as container:
        stream = container.add_stream(
            codec, 10, {"g": "10"} | ({"x265-params": "log-level=none"} if codec == "libx265" else {})
        )
        stream.cctx.width, stream.cctx.height = SIZE[:: -1 if turns % 2 else 1]
        stream.cctx.pix_fmt = pixel_format
        for count, time_s in enumerate(np.arange(60) / 10 if times_s is None else times_s):
            frame = av.VideoFrame.from_ndarray(np.rot90(picture(count), turns).copy(), "bgr24")
            frame.pts, frame.time_base = round(10 * time_s), Fraction(1, 10)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    if turns:
        data = bytearray(path.read_bytes())
        cos, sin = (round(65536 * part(turns * np.pi / 2)) for part in (np.cos, np.sin))
        matrix = data.rindex(b"tkhd") + 44
        data[matrix : matrix + 20] = np.array([cos, sin, 0, -sin, cos], ">i4").tobytes()
        path.write_bytes(data)
    return path


def read(source):
    with opened_video(source) as video:
        return video, list(video.frames())


def refusal(source):
    with pytest.raises(InputError) as raised:
        read(source)
    return raised.value.code, raised.value.message


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("a.mp4", "libx264", {}),
        ("a.mp4", "libx264", {"turns": 2}),
        ("a.mp4", "libx264", {"turns": 3, "movflags": "frag_keyframe+empty_moov"}),
        ("a.mov", "libx265", {"turns": 1, "pixel_format": "yuv420p10le"}),
        ("a.webm", "libvpx", {}),
        ("a.webm", "libvpx-vp9", {"live": "1"}),
    ],
)
def test_frames_are_as_a_player_shows_them(name, codec, options, tmp_path):
    video, frames = read(written(tmp_path / name, codec, **options))
    assert (video.damaged_at_s, video.share_read) == (None, 1)
    assert len(frames) == pytest.approx(6 * FRAMES_PER_S, abs=2)
    assert frames[9].size == SIZE and frames[9].glimpse.shape == SIZE[::-1]
    assert frames[9].pixels()[16, 16] == pytest.approx((0, 0, 255), abs=20)


def test_a_frame_stays_until_the_next_however_long_that_is(tmp_path):
    _, frames = read(written(tmp_path / "a.webm", "libvpx", [0, 0.1, 0.2, 3, 3.1]))
    assert np.diff([frame.time_s for frame in frames]) == pytest.approx(1 / FRAMES_PER_S)
    assert len({frame.glimpse.tobytes() for frame in frames if 0.3 < frame.time_s < 2.9}) == 1


@pytest.mark.parametrize(
    ("name", "codec", "options"), [("a.mp4", "libx264", {"movflags": "faststart"}), ("a.webm", "libvpx", {})]
)
def test_a_video_that_was_cut_short_is_read_as_far_as_it_goes(name, codec, options, tmp_path):
    data = written(tmp_path / name, codec, **options).read_bytes()
    video, frames = read(io.BytesIO(data[: len(data) // 2]))
    assert 1.5 < video.damaged_at_s < 4 and frames[-1].time_s == pytest.approx(video.damaged_at_s, abs=0.5)


def test_reading_goes_on_after_damage_in_the_middle(tmp_path):
    data = bytearray(written(tmp_path / "a.mp4").read_bytes())
    data[len(data) // 2 : len(data) // 2 + 8000] = bytes(8000)
    video, frames = read(io.BytesIO(data))
    assert 1.5 < video.damaged_at_s < 4 and frames[-1].time_s > 5


def test_bad_files_are_named(tmp_path):
    whole = written(tmp_path / "a.mp4").read_bytes()
    assert refusal(io.BytesIO(whole[: len(whole) // 2]))[0] == "damaged_file"
    assert refusal(io.BytesIO(b""))[0] == "empty_file"
    assert refusal(tmp_path / "none.mp4")[0] == "missing_file"
    assert refusal(tmp_path)[0] == "unreadable_file"
    assert refusal(io.BytesIO(b"ffconcat version 1.0\nfile a.mp4\n"))[0] == "not_a_video"
    assert refusal(io.BytesIO(saved(noise(), "JPEG"))) == (
        "not_a_video",
        "video is a JPEG image, not an MP4, MOV or WebM video. Send one of those.",
    )


def test_sound_alone_is_no_video(tmp_path):
    with av.open(tmp_path / "a.m4a", "w") as container:
        stream = container.add_stream("aac", 8000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 1024), np.float32), "fltp", "mono")
        frame.sample_rate = 8000
        container.mux([*stream.encode(frame), *stream.encode()])
    assert "has no picture" in refusal(tmp_path / "a.m4a")[1]


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_SIDE_PX", 100), ("MAX_DURATION_S", 5), ("MAX_VIDEO_BYTES", 1000)]
)
def test_a_video_past_a_limit_is_refused_before_any_frame(limit, value, tmp_path, monkeypatch):
    monkeypatch.setattr(videos, limit, value)
    with pytest.raises(InputError) as raised, opened_video(written(tmp_path / "a.mp4")):
        pass
    assert raised.value.code == "too_large"


def test_a_title_that_is_not_utf_8_does_no_harm(tmp_path):
    path = tmp_path / "a.mp4"
    written(path)
    data = path.read_bytes()
    assert b"Lavf" in data
    path.write_bytes(data.replace(b"Lavf", b"L\xe4\xff\xfe"))
    with opened_video(path) as video:
        assert next(video.frames())
