"""What the commands print, and the status that they exit with."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.progress import Progress

    from sprouts_scan.game.degrees import DegreeRow
    from sprouts_scan.sources.folders import Skipped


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


def extras(**fields: object) -> dict[str, Any]:
    """Fields of `schema.Extras`, to be added to a result's own."""
    from sprouts_scan.game.schema import Extras

    return Extras.model_validate(fields).to_json()


def printable(text: str) -> str:
    """File names may hold control characters, which a terminal would obey."""
    return "".join(char if char.isprintable() or char == "\n" else "?" for char in text)


def say(text: str) -> None:
    print(printable(text))


def say_skipped(skipped: Iterable[Skipped]) -> None:
    for one in skipped:
        say(f"Skipped: {one.message}")


def say_table(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say(indent + "  ".join(map(str.ljust, row, widths, strict=False)).rstrip())


def say_degrees(rows: list[DegreeRow], indent: str = "") -> None:
    from sprouts_scan.game.degrees import degree_table

    if rows:
        say_table(degree_table(rows), indent)
    if any(row.reconstructed for row in rows):
        say(f"{indent}* Reconstructed: one legal order of moves, not necessarily the one played.")


def with_progress[Item](items: Sequence[Item], description: str) -> Iterator[Item]:
    """The items, with a bar on standard error while there are many and a person is watching."""
    if len(items) < PROGRESS_FROM or not sys.stderr.isatty():
        yield from items
        return
    with progress_bar() as progress:
        yield from progress.track(items, description=description)


def progress_bar() -> Progress:
    """On standard error. It shows only in a terminal, and is gone when the work is done."""
    from rich.console import Console
    from rich.progress import Progress

    return Progress(
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not sys.stderr.isatty(),
    )
