"""Runs the solver in processes of its own. In a thread it would hold the interpreter's lock against every photo."""

import asyncio
import signal
import sys
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, Protocol, TypeVar

import anyio.to_process
import psutil

from sprouts_scan.errors import out_of_memory

from .pool import Pool, Queue

# As long as a table will wait.
TIME_LIMIT_S = 10.0
# Games of up to six dots or so are solved in this time. They have a process that no long search can take.
QUICK_LIMIT_S = 1.0
# Every round of a long afternoon, at a few kilobytes each.
ANSWERS_KEPT = 500
_LOW_PRIORITY = psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else 19


class Answer(Protocol):
    @property
    def is_complete(self) -> bool: ...


_Answer = TypeVar("_Answer", bound=Answer)


class Searches:
    def __init__(self, queue_limit: int) -> None:
        self._queue = Queue(queue_limit)
        self._lanes = [(limit_s, anyio.CapacityLimiter(1)) for limit_s in (QUICK_LIMIT_S, TIME_LIMIT_S)]
        self._kept: OrderedDict[Hashable, Any] = OrderedDict()

    async def answer(self, pool: Pool, question: Hashable, search: Callable[[float], _Answer]) -> _Answer:
        """`search` takes a time limit, and must pickle. It is not run again for the same `question`."""
        with pool.place(self._queue):
            task = asyncio.create_task(self._answer(pool, question, search))
            return await pool.unless_dropped(task, task.cancel)

    async def _answer(self, pool: Pool, question: Hashable, search: Callable[[float], _Answer]) -> _Answer:
        async with pool.turn(repr(question)):
            if question not in self._kept:
                self._kept[question] = await self._searched(search)
            self._kept.move_to_end(question)
            if len(self._kept) > ANSWERS_KEPT:
                self._kept.popitem(last=False)
            return self._kept[question]

    async def _searched(self, search: Callable[[float], _Answer]) -> _Answer:
        for limit_s, lane in self._lanes:
            try:
                found = await anyio.to_process.run_sync(
                    _in_background, search, limit_s, cancellable=True, limiter=lane
                )
            except anyio.BrokenWorkerProcess:
                # The system ends a process without a word when memory runs out.
                raise out_of_memory("this game") from None
            if found.is_complete:
                break
        return found


def _in_background(search: Callable[[float], _Answer], limit_s: float) -> _Answer:
    # Ctrl+C reaches every process of the terminal. The server ends this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(psutil.Error):
        psutil.Process().nice(_LOW_PRIORITY)
    return search(limit_s)
