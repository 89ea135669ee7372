"""Tables that play at people's pace against a real server, while reviews that cannot be finished run beside them."""

import json
import random
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from sprouts_scan.kit import kit_pdf

from .load import FORM_TYPE, STARTING_DOTS, Load, Run, Turn, form_of, simulated
from .process import served

MOVE_EVERY_S = (20.0, 40.0)
# As often as the phone page and the organiser's screen ask.
POLL_EVERY_S = 1.5
# The solver uses all of its time on a game from this many dots.
HARD_DOTS = 12


@dataclass
class Afternoon:
    load: Load
    reviews: int = 0
    most_memory_mb: float = 0.0
    """Resident, of the server and its search processes together."""


def measure_afternoon(
    *,
    tables: int,
    duration_s: float,
    side_px: int,
    games: int,
    reviewers: int = 2,
    move_every_s: tuple[float, float] = MOVE_EVERY_S,
) -> Afternoon:
    scripts = [simulated(seed, side_px) for seed in range(games)]
    with tempfile.TemporaryDirectory() as folder, served(Path(folder)) as server:
        process = psutil.Process(server.process.pid)
        room = _Room(Run(server.port, process), move_every_s)
        room.run.call("GET", "/healthz")
        began = time.perf_counter()
        with ThreadPoolExecutor(tables + reviewers + 1) as threads:
            people = [threads.submit(room.play, table, scripts[table % games]) for table in range(tables)]
            people += [threads.submit(room.review) for _ in range(reviewers)]
            people.append(threads.submit(room.watch))
            try:
                while time.perf_counter() - began < duration_s and not any(one.done() for one in people):
                    room.run.check_health()
                    room.figures.most_memory_mb = max(room.figures.most_memory_mb, _memory_mb(process))
            finally:
                room.over.set()
        for person in people:
            person.result()
        room.run.load.elapsed_s = time.perf_counter() - began
    return room.figures


def _memory_mb(server: psutil.Process) -> float:
    total = 0
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


class _Room:
    def __init__(self, run: Run, move_every_s: tuple[float, float]) -> None:
        self.run, self.over, self.figures = run, threading.Event(), Afternoon(run.load)
        self._move_every_s, self._lock = move_every_s, threading.Lock()

    def play(self, table: int, script: list[Turn]) -> None:
        """The tables do not all begin at once. Each reviews its game when that is over."""
        chance = random.Random(table)
        due_s = time.monotonic() + chance.uniform(0, self._move_every_s[0])
        while True:
            path = self._new_match(starting_dots=STARTING_DOTS)
            for turn in script:
                self._poll_until(due_s, path)
                if self.over.is_set():
                    return
                due_s = time.monotonic() + chance.uniform(*self._move_every_s)
                self.run.upload(f"{path}/photos", turn)
            self._review(path)

    def review(self) -> None:
        """Always of a new match, since a finished review is kept."""
        form = form_of(kit_pdf(starting_dots=HARD_DOTS, rules=False))
        while not self.over.is_set():
            path = self._new_match(starting_dots=HARD_DOTS)
            self.run.call("POST", f"{path}/photos", form, FORM_TYPE)
            self._review(path)

    def watch(self) -> None:
        while not self.over.wait(POLL_EVERY_S):
            self.run.call("GET", "/api/events/first")

    def _new_match(self, starting_dots: int) -> str:
        fields = json.dumps({"starting_dots": starting_dots, "hints": True}).encode()
        return f"/api/matches/{self.run.call('POST', '/api/matches', fields)['id']}"

    def _review(self, path: str) -> None:
        self.run.call("GET", f"{path}/rounds/1/review")
        with self._lock:
            self.figures.reviews += 1

    def _poll_until(self, due_s: float, path: str) -> None:
        unchanged: dict[str, str] = {}
        while (left_s := due_s - time.monotonic()) > 0 and not self.over.wait(min(left_s, POLL_EVERY_S)):
            if match := self.run.call("GET", path, headers=unchanged):
                unchanged = {"If-None-Match": f'"{match["revision"]}"'}
