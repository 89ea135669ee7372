"""Many tables play simulated games at once against a real server, while its health and memory are watched."""

import json
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import psutil

from sprouts_scan.simulator.sequences import SimulatedGame, position_of

from .process import served

STARTING_DOTS = 3
HEALTH_EVERY_S = 0.1
_BOUNDARY = "a-boundary-that-no-photo-holds"
FORM_TYPE = f"multipart/form-data; boundary={_BOUNDARY}"
_FORM_HEAD = f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="photo"; filename="a.jpg"\r\n\r\n'


@dataclass(frozen=True)
class Turn:
    """One upload, and the ruling that it should get."""

    form: bytes
    verdict: str
    moves_played: int
    open_pairs: int

    def agrees_with(self, ruling: dict[str, Any]) -> bool:
        if ruling["verdict"] != self.verdict:
            return False
        position = ruling["position"]
        return (position["moves_played"], len(position["open_pairs"])) == (self.moves_played, self.open_pairs)


@dataclass
class Load:
    right: int = 0
    refused: int = 0
    """Uploads that got a 503 and were sent again."""
    elapsed_s: float = 0.0
    upload_s: list[float] = field(default_factory=list)
    health_s: list[float] = field(default_factory=list)
    memory_mb: dict[int, float] = field(default_factory=dict)
    """The server's resident memory after each count of photos."""


def measure(*, tables: int, photos: int, side_px: int, games: int) -> Load:
    scripts = [simulated(seed, side_px) for seed in range(games)]
    with tempfile.TemporaryDirectory() as folder, served(Path(folder)) as server:
        run = Run(server.port, psutil.Process(server.process.pid))
        run.call("GET", "/healthz")
        began = time.perf_counter()
        with ThreadPoolExecutor(tables) as threads:
            playing = [
                threads.submit(run.play, scripts[table % games], len(range(table, photos, tables)))
                for table in range(tables)
            ]
            while not all(table.done() for table in playing):
                run.check_health()
        for table in playing:
            table.result()
        run.load.elapsed_s = time.perf_counter() - began
    return run.load


def form_of(photo: bytes) -> bytes:
    return _FORM_HEAD.encode() + photo + f"\r\n--{_BOUNDARY}--\r\n".encode()


def simulated(seed: int, side_px: int) -> list[Turn]:
    game, turns = SimulatedGame(seed, "tidy", STARTING_DOTS, (side_px * 3 // 4, side_px)), []
    for shot in game.shots(fouls=(), mishaps=()):
        position = position_of(shot.board)
        turns.append(
            Turn(form_of(shot.jpeg), shot.verdict, position.moves_played, len(position.open_pairs()))
        )
    return turns


class Run:
    def __init__(self, port: int, server: psutil.Process) -> None:
        self._port, self._server = port, server
        self._lock = threading.Lock()
        self.load = Load()

    def call(
        self,
        method: str,
        path: str,
        body: bytes = b"",
        content_type: str = "application/json",
        headers: dict[str, str] | None = None,
    ) -> Any:
        """The answer, or None if it has not changed."""
        while True:
            with closing(HTTPConnection("127.0.0.1", self._port)) as connection:
                connection.request(method, path, body, {"Content-Type": content_type, **(headers or {})})
                response = connection.getresponse()
                answer = json.loads(response.read() or b"null")
            if response.status < 400:
                return answer
            if response.status != 503:
                raise RuntimeError(f"{path} answered {response.status}: {answer}")
            with self._lock:
                self.load.refused += 1
            time.sleep(int(response.headers["Retry-After"]))

    def check_health(self) -> None:
        began = time.perf_counter()
        self.call("GET", "/healthz")
        self.load.health_s.append(time.perf_counter() - began)
        time.sleep(HEALTH_EVERY_S)

    def play(self, script: list[Turn], photos: int) -> None:
        """One table, which starts a new match whenever its game ends."""
        for done in range(0, photos, len(script)):
            match = self.call("POST", "/api/matches", json.dumps({"starting_dots": STARTING_DOTS}).encode())
            for turn in script[: photos - done]:
                self.upload(f"/api/matches/{match['id']}/photos", turn)

    def upload(self, path: str, turn: Turn) -> None:
        began = time.perf_counter()
        answer = self.call("POST", path, turn.form, FORM_TYPE)
        with self._lock:
            self.load.upload_s.append(time.perf_counter() - began)
            self.load.right += turn.agrees_with(answer["ruling"])
            self.load.memory_mb[len(self.load.upload_s)] = self._server.memory_info().rss / 1e6
