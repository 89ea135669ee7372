"""A video file as a stream of frames. Only a few are in memory at a time."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

import av
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.errors import InputError, wrong_type
from sprouts_scan.files import opened_file
from sprouts_scan.sources.frames import FRAMES_PER_S, GLIMPSE_SIDE_PX, Frame, fitted
from sprouts_scan.sources.kinds import Kind, kind_of_stream
from sprouts_scan.sources.photo import WORKING_SIDE_PX

# 4K, in either direction.
MAX_SIDE_PX = 4096
# Far longer than any game on one sheet.
MAX_DURATION_S = 3600
# An hour of 4K in HEVC.
MAX_VIDEO_BYTES = 12_000_000_000
# From this rate on, enough frames are left if those that no other is built on are never decoded.
AMPLE_FPS = 23
# A file that ends this much sooner than its header says was cut short.
MISSING_END_S = 1.0

# The container is named to FFmpeg, which would otherwise also open playlists, and with them other files and addresses.
_CONTAINERS = {"mov": rb"....(ftyp|moov|mdat|wide)", "matroska": rb"\x1aE\xdf\xa3"}

VideoSource = str | os.PathLike[str] | IO[bytes]


class Video:
    """Raises `InputError` at once if the file is no video, cannot be opened or is past the limits.

    While the frames are read, `share_read` grows to 1, and `damaged_at_s` becomes the time of the first damage.
    """

    def __init__(self, file: IO[bytes], name: str) -> None:
        self.name, self.share_read = name, 0.0
        self.damaged_at_s: float | None = None
        self._byte_count = file.seek(0, os.SEEK_END)
        self._container = _container_of(file, name, self._byte_count)
        self._stream = self._container.streams.best("video")
        if self._stream is None or self._stream.codec_context is None:
            raise InputError("damaged_file", f"{name} has no picture that can be read. Save it as H.264.")
        decoder = self._stream.codec_context
        self._duration_s = (self._container.duration or 0) / av.time_base
        self._check_limits(decoder.width, decoder.height, self._duration_s)
        decoder.thread_type = "AUTO"
        if (self._stream.average_rate or 0) >= AMPLE_FPS:
            decoder.skip_frame = "NONREF"
        # Damage is to be reported, not painted over.
        decoder.options = {"err_detect": "explode", "max_pixels": str(MAX_SIDE_PX**2)}
        self._start_s = (self._container.start_time or 0) / av.time_base

    def frames(self) -> Iterator[Frame]:
        """What a player shows at each tick of a steady clock, whatever the file's own frame rate."""
        tick, shown, has_frames = 0, None, False
        for time_s, following in self._decoded():
            self._check_limits(0, 0, time_s)
            while tick < time_s * FRAMES_PER_S:
                if shown:
                    has_frames = True
                    yield self._frame(shown, tick / FRAMES_PER_S)
                tick += 1
            shown = following
        if not has_frames:
            raise InputError("damaged_file", f"{self.name} is damaged: none of its frames can be read.")

    def _decoded(self) -> Iterator[tuple[float, av.VideoFrame | None]]:
        """Each sound frame with its time. None stands where damage begins, and at the end."""
        reached_s, shown_s, is_sound = 0.0, 0.0, True
        for packet in self._packets():
            if packet.pts is not None:
                ends_s = float((packet.pts + (packet.duration or 0)) * packet.time_base) - self._start_s
                reached_s = max(reached_s, ends_s)
            if packet.stream is not self._stream:
                continue
            try:
                pictures = packet.decode()
            except av.FFmpegError:
                pictures = [None]
            for picture in pictures:
                # Each frame is built on earlier ones, so damage lasts until the next key frame.
                is_sound = bool(picture and not picture.is_corrupt and (is_sound or picture.key_frame))
                if is_sound:
                    shown_s = max(shown_s, (picture.time or 0) - self._start_s)
                else:
                    self._note_damage(shown_s)
                yield shown_s, picture if is_sound else None
        if reached_s < self._duration_s - MISSING_END_S:
            self._note_damage(shown_s)
        self.share_read = 1.0
        yield reached_s, None

    def _packets(self) -> Iterator[av.Packet]:
        try:
            for packet in self._container.demux():
                self.share_read = max(self.share_read, (packet.pos or 0) / self._byte_count)
                yield packet
        except av.FFmpegError:
            self._duration_s = np.inf

    def _note_damage(self, time_s: float) -> None:
        self.damaged_at_s = time_s if self.damaged_at_s is None else self.damaged_at_s

    def _frame(self, picture: av.VideoFrame, time_s: float) -> Frame:
        stored = round(picture.width * (self._stream.sample_aspect_ratio or 1)), picture.height
        turns = round(picture.rotation / 90)

        def upright(side_px: int, kind: str) -> NDArray[np.uint8]:
            width, height = fitted(stored, side_px)
            pixels = picture.to_ndarray(width=width, height=height, format=kind, interpolation="AREA")
            return np.ascontiguousarray(np.rot90(pixels, turns))

        size = (stored[1], stored[0]) if turns % 2 else stored
        return Frame(
            time_s, size, upright(GLIMPSE_SIDE_PX, "gray"), partial(upright, WORKING_SIDE_PX, "bgr24")
        )

    def _check_limits(self, width: int, height: int, duration_s: float) -> None:
        if max(width, height) > MAX_SIDE_PX:
            message = (
                f"{self.name} has frames of {width} x {height}, and the most is 4K. Send a smaller copy."
            )
            raise InputError("too_large", message)
        if duration_s > MAX_DURATION_S:
            message = f"{self.name} is longer than {MAX_DURATION_S // 60} minutes. Cut it down to one game."
            raise InputError("too_large", message)


@contextmanager
def opened_video(source: VideoSource) -> Iterator[Video]:
    if isinstance(source, str | os.PathLike):
        with opened_file(Path(source)) as file:
            yield Video(file, os.fspath(source))
    elif hasattr(source, "seek"):
        name = getattr(source, "name", None)
        yield Video(source, name if isinstance(name, str) else "video")
    else:
        raise wrong_type("A video", "a path or an open file", source)


def _container_of(file: IO[bytes], name: str, byte_count: int) -> av.container.InputContainer:
    if not byte_count:
        raise InputError("empty_file", f"{name} is empty. Send it again.")
    if byte_count > MAX_VIDEO_BYTES:
        message = f"{name} is larger than {MAX_VIDEO_BYTES // 10**9} GB. Send a smaller copy."
        raise InputError("too_large", message)
    kind, start = kind_of_stream(file), file.read(8)
    file.seek(0)
    container = next(
        (one for one, pattern in _CONTAINERS.items() if re.match(pattern, start, re.DOTALL)), None
    )
    if kind is not Kind.VIDEO or container is None:
        what = "" if kind in (None, Kind.VIDEO) else f" {kind.value},"
        raise InputError("not_a_video", f"{name} is{what} not an MP4, MOV or WebM video. Send one of those.")
    try:
        return av.open(file, format=container)
    except av.FFmpegError, OSError:
        message = (
            f"{name} is damaged: its index is missing or broken, as after an unfinished copy. Copy it again."
        )
        raise InputError("damaged_file", message) from None
