"""What the commands print, and the status that they exit with."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import Any, TypeVar

_Item = TypeVar("_Item")

# A bar for fewer photos than this would only flicker.
PROGRESS_FROM = 3


class Status(IntEnum):
    IN_ORDER = 0
    ILLEGAL = 1
    USAGE = 2
    UNRESOLVED = 3
    BAD_FILE = 4


def status_of(verdicts: Iterable[str]) -> Status:
    """A foul outranks a doubt. No verdict at all means that no game was found."""
    seen = set(verdicts)
    if "illegal" in seen:
        return Status.ILLEGAL
    return Status.UNRESOLVED if not seen or "unresolved" in seen else Status.IN_ORDER


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value))


def printable(text: str) -> str:
    """File names may hold control characters, which a terminal would obey."""
    return "".join(char if char.isprintable() or char == "\n" else "?" for char in text)


def say(text: str) -> None:
    print(printable(text))


def with_progress(items: Sequence[_Item], description: str) -> Iterator[_Item]:
    """The items, with a bar on standard error while there are many and a person is watching."""
    if len(items) < PROGRESS_FROM or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as progress:
        yield from progress.track(items, description=description)
