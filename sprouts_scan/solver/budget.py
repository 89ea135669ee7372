"""The time and memory that a search may use."""

import time
from collections.abc import Callable

_REPORT_EVERY_S = 0.1
"""Often enough for a progress display to look alive."""

_BYTES_PER_ENTRY = 250
"""One stored option or result: twice the size measured on 12 dots, as larger games have longer texts."""

_WIDEST_SHARE = 0.1
"""Of the memory, what one position's options may take: each level of the search holds such a list."""


class OutOfBudgetError(Exception):
    """The search must stop without an answer."""


class Budget:
    def __init__(
        self, time_limit_s: float, memory_limit_mb: float, report: Callable[[], None] | None
    ) -> None:
        if not (time_limit_s >= 0 and memory_limit_mb > 0):
            raise ValueError("The time limit must be zero or more, and the memory limit more than zero.")
        self.max_entries = memory_limit_mb * 1e6 / _BYTES_PER_ENTRY
        self._report = report
        self._began_s = self._next_report_s = time.monotonic()
        self._deadline_s = self._began_s + time_limit_s

    @property
    def elapsed_s(self) -> float:
        return time.monotonic() - self._began_s

    def check_time(self) -> None:
        now_s = time.monotonic()
        if now_s >= self._deadline_s:
            raise OutOfBudgetError
        if self._report and now_s >= self._next_report_s:
            self._next_report_s = now_s + _REPORT_EVERY_S
            self._report()

    def check_width(self, options: int) -> None:
        if options > _WIDEST_SHARE * self.max_entries:
            raise OutOfBudgetError
