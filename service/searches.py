"""Runs the solver in processes of its own. In a thread it would hold the interpreter's lock against every photo."""

import asyncio
import signal
import sys
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import anyio.to_process
import psutil

from .pool import Pool, Queue, busy

type Search[Found] = Callable[[float], Found]
"""Takes a time limit in seconds. It and its answer must pickle."""

# As long as a table will wait.
TIME_LIMIT_S = 10.0
# The games that a club plays are solved in this time. They have a process that no long search can take.
QUICK_LIMIT_S = 1.0
# A search that ran out of time with less of a core than this may do better when it is asked again.
FAIR_CPU_SHARE = 0.5
# Every round of a long afternoon, at a few kilobytes each.
ANSWERS_KEPT = 500

if sys.platform == "win32":
    _LOW_PRIORITY = psutil.BELOW_NORMAL_PRIORITY_CLASS
else:
    # About a tenth of a core that a photo wants too.
    _LOW_PRIORITY = 10


class Searches:
    def __init__(self, queue_limit: int) -> None:
        self._queue = Queue(queue_limit)
        self._lanes = [(limit_s, anyio.CapacityLimiter(1)) for limit_s in (QUICK_LIMIT_S, TIME_LIMIT_S)]
        self._kept: OrderedDict[str, Any] = OrderedDict()

    async def answer[Found](self, pool: Pool, question: str, prepare: Callable[[], Search[Found]]) -> Found:
        """An answer is kept under `question`, so that must name all that it depends on."""
        with pool.place(self._queue):
            task = asyncio.create_task(self._answer(pool, question, prepare))
            return await pool.unless_dropped(task, task.cancel)

    async def _answer[Found](self, pool: Pool, question: str, prepare: Callable[[], Search[Found]]) -> Found:
        async with pool.turn(question):
            if question in self._kept:
                return self._kept[question]
            search = await asyncio.to_thread(prepare)
            for limit_s, lane in self._lanes:
                found, in_time, cpu_s = await _in_process(search, limit_s, lane)
                if in_time:
                    break
            if in_time or cpu_s >= FAIR_CPU_SHARE * limit_s:
                self._kept[question] = found
            if len(self._kept) > ANSWERS_KEPT:
                self._kept.popitem(last=False)
            return found


async def _in_process[Found](
    search: Search[Found], limit_s: float, lane: anyio.CapacityLimiter
) -> tuple[Found, bool, float]:
    """Cancelling this kills the process."""
    try:
        return await anyio.to_process.run_sync(_timed, search, limit_s, cancellable=True, limiter=lane)
    except anyio.BrokenWorkerProcess, KeyboardInterrupt:
        # The system killed it for its memory, or Ctrl+C reached it while it was starting.
        raise busy("The search was interrupted. Ask again.") from None


def _timed[Found](search: Search[Found], limit_s: float) -> tuple[Found, bool, float]:
    """The answer, whether it came within the limit, and the seconds of a core that it had."""
    # Ctrl+C reaches every process of the terminal. The server ends this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(psutil.Error):
        psutil.Process().nice(_LOW_PRIORITY)
    began_s, began_cpu_s = time.monotonic(), time.process_time()
    found = search(limit_s)
    return found, time.monotonic() - began_s < limit_s, time.process_time() - began_cpu_s
