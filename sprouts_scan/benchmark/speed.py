"""Times the referee on 12 megapixel photos, against the time that OpenCV takes to decode them."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from sprouts_scan.referee.referee import Referee
from sprouts_scan.simulator.page import A4_MM
from sprouts_scan.simulator.play import play_out, starting_board
from sprouts_scan.simulator.sequences import Shot, SimulatedGame
from sprouts_scan.stopwatch import stage_seconds

PHOTO_SIZE_PX = (3024, 4032)
LARGE_GAME_STARTING_DOTS = 9


@dataclass(frozen=True)
class Timing:
    """Seconds. `photos` is in the order of the game; the others are medians over it."""

    photos: list[float]
    stages: dict[str, float]
    imread: float
    dots: int


def time_game(seed: int) -> Timing:
    game = SimulatedGame(seed, "everyday", 3, PHOTO_SIZE_PX)
    return _time_shots(game.shots(fouls=(), mishaps=()))


def time_large_game(seed: int) -> Timing:
    """The last photos of a game that fills the page with about 30 dots."""
    game = SimulatedGame(seed, "everyday", 1, PHOTO_SIZE_PX)
    # It is played as far as there is room. Few so large can be played to their end.
    board = play_out(game.rng, starting_board(game.rng, LARGE_GAME_STARTING_DOTS))
    game.board = board.moved(1.0, (np.array(A4_MM) - board.size_mm) / 2)
    inks, turns = game.ink_by_turn(), len(game.board.turns)
    return _time_shots(
        game.shoot(inks[n], "legal", game.board.rewound(n)) for n in range(turns - 3, turns + 1)
    )


def _time_shots(shots: Iterable[Shot]) -> Timing:
    with TemporaryDirectory() as folder:
        files = []
        for number, shot in enumerate(shots):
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
    medians = {stage: median(spent) for stage, spent in stages.items()}
    return Timing(photos, medians, median(decodes), len(referee.drawing.dots) if referee.drawing else 0)
