"""Adds up the time spent in each stage, when a benchmark asks for it."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_totals: ContextVar[dict[str, float] | None] = ContextVar("stage_seconds", default=None)


@contextmanager
def timed(stage: str) -> Iterator[None]:
    started = time.perf_counter()
    try:
        yield
    finally:
        if (totals := _totals.get()) is not None:
            totals[stage] += time.perf_counter() - started


@contextmanager
def stage_seconds() -> Iterator[dict[str, float]]:
    """The seconds that each stage takes while this context is open."""
    totals: dict[str, float] = defaultdict(float)
    token = _totals.set(totals)
    try:
        yield totals
    finally:
        _totals.reset(token)
