"""Writes the table and the site, but never over names that were typed or files that are someone else's."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from sprouts_scan.club.results import GameResult
from sprouts_scan.club.roster import Pairing, decoded, read_roster
from sprouts_scan.club.site import SITE_FILE, Published, site_files
from sprouts_scan.club.table import COLUMNS, table_file
from sprouts_scan.errors import InputError
from sprouts_scan.files import cause_of, read_file, write_atomically
from sprouts_scan.maker import is_own_export


def earlier_rows(path: Path) -> list[Pairing]:
    """What a table at this path says of names and winners. Raises `InputError` if it is no table of ours."""
    data = read_file(path) if os.path.isfile(path) else b""  # noqa: PTH113 (Path raises on bad names)
    if not data.strip():
        return []
    if tuple(re.findall(r"\w+", next(iter(decoded(data).splitlines()), ""))) != COLUMNS:
        raise would_lose(path, "something that was not written by sprouts-scan")
    return read_roster(data, str(path))


def save_table(path: Path, results: list[GameResult], *, overwrite: bool) -> None:
    for row in () if overwrite else earlier_rows(path):
        if not _lives_on(row, [result for result in results if row.is_for(result.origin)]):
            raise would_lose(path, f"names or a winner that this run does not have, in line {row.line}")
    write_atomically(path, table_file(results))


def _lives_on(row: Pairing, results: list[GameResult]) -> bool:
    """A name may be changed, but not dropped."""
    if not results:
        return not any(row.players)
    return any(
        all(
            new or not old
            for old, new in zip((*row.players, row.winner), (*one.players, one.winner), strict=True)
        )
        for one in results
    )


def would_lose(path: Path, what: str) -> InputError:
    return InputError("would_overwrite", f"{path} holds {what}. Choose another name, or pass --overwrite.")


def files_in_the_way(folder: Path) -> list[Path]:
    """Those with the names of a site's files."""
    try:
        return [path for path in folder.iterdir() if SITE_FILE.fullmatch(path.name)]
    except FileNotFoundError:
        return []
    except (OSError, ValueError) as error:
        raise InputError("cannot_write", f"{folder} cannot be written: {cause_of(error)}.") from None


def is_own_site(folder: Path) -> bool:
    pages = [path for path in files_in_the_way(folder) if path.suffix == ".html"]
    return bool(pages) and all(map(is_own_export, pages))


def save_site(folder: Path, title: str, games: Iterable[Published]) -> None:
    """What is left of an earlier site is removed, so that no photo stays published by oversight."""
    earlier = set(files_in_the_way(folder) if is_own_site(folder) else ())
    for name, data in site_files(title, games):
        write_atomically(folder / name, data)
        earlier.discard(folder / name)
    for path in earlier:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError("cannot_write", f"{path} cannot be removed: {cause_of(error)}.") from None
