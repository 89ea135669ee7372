"""Which photos a record holds already."""

import os
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from sprouts_scan.game.ruling import Ruling, last_accepted
from sprouts_scan.referee.findings import Reason
from sprouts_scan.sources.pages import Page, pages_of


def is_ruling_on(ruling: Ruling, page: Page) -> bool:
    """By content, since many players give every photo the same name. By name if the ruling has no digest."""
    if ruling.digest:
        return ruling.digest == page.digest
    # This kind of path splits at either slash, so the record may come from any system.
    if PureWindowsPath(ruling.photo).name != page.titled(page.path.name):
        return False
    if any(doubt.code == Reason.UNREADABLE_FILE for doubt in ruling.doubts):
        return page.digest is None
    if os.path.isfile(ruling.photo):  # noqa: PTH113 (Path raises on bad names)
        return pages_of([Path(ruling.photo)])[0].digest == page.digest
    return True


def held_in_folder(pages: Sequence[Page], rulings: Sequence[Ruling]) -> list[Page]:
    return [page for page in pages if any(is_ruling_on(ruling, page) for ruling in rulings)]


def held_of_named(pages: Sequence[Page], rulings: Sequence[Ruling]) -> list[Page]:
    """Files that are named are all judged, unless they repeat the whole record first, as `*.jpg` does."""
    repeats = len(pages) >= max(2, len(rulings)) and all(map(is_ruling_on, rulings, pages, strict=False))
    return list(pages[: len(rulings)]) if repeats else []


def before_last_accepted(pages: Sequence[Page], rulings: Sequence[Ruling]) -> list[Page]:
    """The pages that come before the one which gave the record its position."""
    last = last_accepted(rulings)
    return list(pages[: next((at for at, page in enumerate(pages) if last and is_ruling_on(last, page)), 0)])
