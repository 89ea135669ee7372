"""Times the referee on 12 megapixel photos, against the time that OpenCV takes to decode them."""

import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import cv2

from sprouts_scan.judging.referee import Referee
from sprouts_scan.simulator.sequences import SimulatedGame
from sprouts_scan.stopwatch import stage_seconds

PHOTO_SIZE_PX = (3024, 4032)


@dataclass(frozen=True)
class Timing:
    """Seconds. `photos` is in the order of the game; the others are medians over it."""

    photos: list[float]
    stages: dict[str, float]
    imread: float


def time_game(seed: int) -> Timing:
    game = SimulatedGame(seed, "everyday", 3, PHOTO_SIZE_PX)
    with TemporaryDirectory() as folder:
        files = []
        for number, shot in enumerate(game.shots(fouls=(), mishaps=())):
            files.append(Path(folder) / f"{number}.jpg")
            files[-1].write_bytes(shot.jpeg)
        return time_files(files)


def time_files(files: list[Path]) -> Timing:
    """The first two photos are judged once beforehand, so that imports and loading are not counted."""
    warming, referee = Referee(), Referee()
    for file in files[:2]:
        warming.judge(file)
    photos, decodes, stages = [], [], defaultdict(list)
    for file in files:
        started = time.perf_counter()
        cv2.imread(str(file))
        decoded = time.perf_counter()
        with stage_seconds() as seconds:
            referee.judge(file)
        photos.append(time.perf_counter() - decoded)
        decodes.append(decoded - started)
        for stage, spent in seconds.items():
            stages[stage].append(spent)
    return Timing(photos, {stage: median(spent) for stage, spent in stages.items()}, median(decodes))
