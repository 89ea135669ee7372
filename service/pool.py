"""Runs image work and searches off the event loop, in lanes that do not wait for each other."""

import asyncio
from collections.abc import Awaitable, Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from weakref import WeakValueDictionary

from .errors import Refusal

# Long enough for a few places in the queue to come free.
RETRY_AFTER_S = 3


def busy(message: str) -> Refusal:
    return Refusal(503, "busy", message, {"Retry-After": str(RETRY_AFTER_S)})


def stopping() -> Refusal:
    return busy("The referee is stopping. Send this again when it is back.")


@dataclass
class Queue:
    """Used from the event loop only, so its count needs no lock."""

    limit: int
    admitted: int = 0

    @contextmanager
    def place(self) -> Iterator[None]:
        if self.admitted >= self.limit:
            raise busy("The referee is busy with other tables. Try again in a few seconds.")
        self.admitted += 1
        try:
            yield
        finally:
            self.admitted -= 1


class Lane(Queue):
    def __init__(self, name: str, threads: int, limit: int) -> None:
        super().__init__(limit)
        self.threads = ThreadPoolExecutor(threads, name)


class Workers:
    """What all requests share."""

    def __init__(self, photo_workers: int, queue_limit: int) -> None:
        self.photos = Lane("photos", photo_workers, queue_limit)
        self.bulk = Lane("bulk", 1, queue_limit)
        """Large pictures and whole piles. One at a time, since one can take most of the memory."""
        self.turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.stopping = asyncio.Event()
        """Once it is set, work that has begun is finished and the rest is refused."""

    def close(self) -> None:
        for lane in (self.photos, self.bulk):
            lane.threads.shutdown(cancel_futures=True)


async def _never() -> None:
    await asyncio.Future()


class Pool:
    """The workers as one request uses them. `departure` returns when its client has gone."""

    def __init__(
        self, workers: Workers, departure: Callable[[], Awaitable[None]] = _never, *, bulky: bool = False
    ) -> None:
        self._workers, self._departure = workers, departure
        self._lane = workers.bulk if bulky else workers.photos
        self._interruptions: list[asyncio.Future] = []

    @property
    def admitted(self) -> int:
        return self._workers.photos.admitted + self._workers.bulk.admitted

    def apart(self, *, lasting: bool = False) -> Pool:
        """For long work that no table is waiting for. If it is `lasting`, it goes on without its client."""
        return Pool(self._workers, _never if lasting else self._departure, bulky=True)

    @contextmanager
    def place(self, queue: Queue | None = None) -> Iterator[None]:
        """A place in the queue, or a 503. Whatever waits meanwhile is dropped once nobody wants it."""
        with (queue or self._lane).place():
            reasons = (self._departure(), self._workers.stopping.wait())
            self._interruptions = [asyncio.ensure_future(reason) for reason in reasons]
            try:
                yield
            finally:
                for interruption in self._interruptions:
                    interruption.cancel()

    def turn(self, match_id: str) -> asyncio.Lock:
        """Changes to one match go one at a time, and wait here so that they hold no worker."""
        return self._workers.turns.setdefault(match_id, asyncio.Lock())

    async def unless_dropped[Value](self, result: asyncio.Future[Value], drop: Callable[[], bool]) -> Value:
        """`drop` is called if nobody wants the result any more, and says whether the work could be stopped."""
        await asyncio.wait([result, *self._interruptions], return_when=asyncio.FIRST_COMPLETED)
        if not result.done() and drop():
            self._require_wanted()
        return await result

    async def work[Value](self, job: Callable[[], Value]) -> Value:
        """For a request that holds a place already. A job that has begun always ends, and is answered for."""
        self._require_wanted()
        queued = self._lane.threads.submit(job)
        result = asyncio.wrap_future(queued)
        return await self.unless_dropped(result, queued.cancel)

    async def work_in_steps[Value](
        self, steps: Generator[None, None, Value], turn: asyncio.Lock | None = None
    ) -> Value:
        """Other requests get their turn wherever `steps` yields. For a request that holds a place already.

        Steps that change a match each wait for its `turn`.
        """
        results: list[Value] = []

        def step() -> None:
            try:
                next(steps)
            except StopIteration as end:
                results.append(end.value)

        while not results:
            async with turn or nullcontext():
                await self.work(step)
        return results[0]

    async def run[Value](self, job: Callable[[], Value]) -> Value:
        with self.place():
            return await self.work(job)

    async def run_in_turn[Value](self, match_id: str, job: Callable[[], Value]) -> Value:
        with self.place():
            async with self.turn(match_id):
                return await self.work(job)

    def _require_wanted(self) -> None:
        if self._workers.stopping.is_set():
            raise stopping()
        if any(interruption.done() for interruption in self._interruptions):
            raise Refusal(
                408, "request_timeout", "The connection was closed before this request's turn came."
            )
