"""Referees simulated films, and counts what was found and how soon."""

import time
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from sprouts_scan.benchmark.accuracy import STARTING_DOTS, grade_strictly
from sprouts_scan.game.ruling import Ruling, Verdict
from sprouts_scan.polyline import distances
from sprouts_scan.referee.referee import Referee
from sprouts_scan.simulator.acting import Span
from sprouts_scan.simulator.filming import FPS, SIZE_PX, Film, write_video
from sprouts_scan.simulator.scoring import Grade
from sprouts_scan.simulator.sequences import Shot, SimulatedGame
from sprouts_scan.sources.video import opened_video
from sprouts_scan.watching.calling import Status, is_unfinished
from sprouts_scan.watching.watcher import Watcher

FULL_HD_PX = (1920, 1080)
PHONE_FPS = 30
# A ruling gives its time in hundredths.
ROUNDING_S = 0.01


@dataclass
class Tally:
    """`delays_s` are from a hand's leaving to its ruling, had the film been live."""

    counts: Counter[str] = field(default_factory=Counter)
    delays_s: list[float] = field(default_factory=list)
    filmed_s: float = 0.0
    spent_s: float = 0.0


def fresh_film(seed: int, size_px: tuple[int, int] = SIZE_PX, fps: int = FPS) -> Film:
    """Every other one is hand-held, and two in three are on ruled paper."""
    game = SimulatedGame(seed, "everyday", STARTING_DOTS[seed % len(STARTING_DOTS)], size_px)
    game.page = replace(game.page, ruling=("plain", "lined", "squared")[seed % 3])
    return Film(game, hand_held=bool(seed % 2), fps=fps)


def measure(film: Film, tally: Tally) -> None:
    with TemporaryDirectory() as folder:
        write_video(path := Path(folder) / "game.mp4", film.frames(), film.fps)
        measure_file(path, film, tally)


def measure_file(path: Path, film: Film, tally: Tally) -> None:
    referee, watcher, ready_s, began = Referee(), Watcher("film"), [], time.perf_counter()
    with opened_video(path) as video:
        for frame in video.frames():
            looked = time.perf_counter()
            if watcher.is_due(frame) and watcher.look(referee).status is Status.RULED:
                ready_s.append(frame.time_s + time.perf_counter() - looked)
    tally.spent_s += time.perf_counter() - began
    tally.filmed_s += len(film.cameras) / film.fps
    _count(list(zip(referee.rulings, ready_s, strict=True)), film, tally)


def _count(rulings: list[tuple[Ruling, float]], film: Film, tally: Tally) -> None:
    spans, counts, heard = film.acting.spans, tally.counts, list[Span]()
    counts.update("fouls" if span.moment.cause else "moves" for span in spans[1:])
    for ruling, ready_s in rulings:
        time_s = (ruling.time_s or 0) + ROUNDING_S
        span = [span for span in spans if span.drawn_s <= time_s][-1]
        if ruling.verdict is Verdict.UNRESOLVED:
            counts["doubts"] += 1
            continue
        if ruling.verdict is Verdict.ILLEGAL:
            is_true = span.moment.cause and time_s < span.erased_s and span not in heard
            is_named = span.moment.cause in {violation.code for violation in ruling.violations}
            called = "fouls called" if is_named else "fouls called by another name"
            counts[called if is_true else "false or repeated fouls"] += 1
            counts["moves found"] += len(ruling.moves) * bool(is_true)
        else:
            counts.update(_accepted(ruling, span, film))
        # An unfinished move is meant to be called late.
        if span.clear_s and span not in heard and not is_unfinished(ruling):
            tally.delays_s.append(ready_s - span.clear_s)
        heard.append(span)


def _accepted(ruling: Ruling, span: Span, film: Film) -> Counter[str]:
    camera, board = film.cameras[int(((ruling.time_s or 0) + ROUNDING_S) * film.fps)], span.moment.board
    shot = Shot(np.empty(0, np.uint8), ruling.verdict.value, board, camera)
    if grade_strictly(ruling, shot) is not Grade.RIGHT or not ruling.drawing:
        return Counter({"wrong positions": 1})
    counts = Counter({"moves found": len(ruling.moves)})
    counts["erasures noticed"] = int(ruling.verdict is Verdict.NO_CHANGE and bool(span.moment.cause))
    if len(ruling.moves) > 1:
        born = ruling.drawing.places[-len(ruling.moves) :]
        order = [distances(camera.to_photo(board.dots), place).argmin() for place in born]
        said = (
            "order not seen"
            if not ruling.in_order
            else "in order"
            if order == sorted(order)
            else "out of order"
        )
        counts[f"moves with no pause, {said}"] = len(ruling.moves)
    return counts
