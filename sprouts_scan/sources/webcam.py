"""Frames from a webcam or a document camera."""

import time
from collections.abc import Iterator
from queue import Queue
from threading import Event, Thread

import cv2

from sprouts_scan.errors import InputError
from sprouts_scan.sources.frames import FRAMES_PER_S, Frame

# Asked for; a camera gives the nearest that it has. Without asking, most give 640 x 480.
WANTED_SIZE_PX = (1920, 1080)
# Frames that come while one is judged wait their turn, so that no hand passes unseen. This bounds their memory.
WAITING_FRAMES = 4 * FRAMES_PER_S


def webcam_frames(number: int) -> Iterator[Frame]:
    """Raises `InputError` if the camera cannot be opened, or stops."""
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    camera = cv2.VideoCapture(number)
    if not camera.isOpened():
        advice = "Close other programs that use it, allow this one to, or try another --camera."
        raise InputError("no_camera", f"Camera {number} cannot be opened. {advice}")
    camera.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE_PX[0])
    camera.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE_PX[1])
    frames, stop = Queue[Frame | None](), Event()
    reader = Thread(target=_read, args=(camera, frames, stop), daemon=True)
    reader.start()
    try:
        yield from iter(frames.get, None)
    finally:
        stop.set()
        reader.join()
    raise InputError("no_camera", f"Camera {number} has stopped. Check its cable, and start again.")


def _read(camera: cv2.VideoCapture, frames: Queue[Frame | None], stop: Event) -> None:
    began_s, due_s = time.monotonic(), 0.0
    try:
        while not stop.is_set() and camera.grab():
            time_s = time.monotonic() - began_s
            if time_s >= due_s and frames.qsize() < WAITING_FRAMES:
                due_s = max(due_s + 1 / FRAMES_PER_S, time_s)
                if (picture := camera.retrieve()[1]) is not None:
                    frames.put(Frame.of(picture, time_s))
    finally:
        camera.release()
        frames.put(None)
