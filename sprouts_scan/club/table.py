"""The results as a CSV file that a spreadsheet opens as it is meant."""

import csv
import io
import unicodedata
from collections.abc import Iterable

from sprouts_scan.club.results import GameResult
from sprouts_scan.game.captions import as_text

COLUMNS = (
    *("photo", "page", "game", "sheet", "table", "verdict", "starting_dots", "moves", "misere", "winner"),
    *("first_player", "second_player", "winner_name", "note"),
)
MEDIA_TYPE = "text/csv; charset=utf-8"
# Excel reads a file as UTF-8 only if it starts with a byte order mark.
ENCODING = "utf-8-sig"

_FORMULA_STARTS = tuple("=+-@")
_TEXT_MARK = "'"


def table_file(results: Iterable[GameResult]) -> bytes:
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    text.write(",".join(COLUMNS) + writer.dialect.lineterminator)
    for one in results:
        origin = one.origin
        cells = (
            *(origin.photo, origin.page, origin.game, origin.sheet, origin.table),
            *(one.verdict, one.starting_dots, one.moves, "yes" if one.misere else "no", one.winner),
            *(*one.players, one.winner_name, one.note),
        )
        writer.writerow([_inert(cell) if isinstance(cell, str) else cell for cell in cells])
    return text.getvalue().encode(ENCODING)


def _inert(text: str) -> str:
    """Where the list separator is a semicolon, Excel starts a cell after each, whatever the quotes say."""
    parts = as_text(text).split(";")
    return ";".join(_TEXT_MARK + part if _is_formula(part) else part for part in parts)


def unmarked(cell: str) -> str:
    """The text that a cell of this table stands for."""
    parts = cell.split(";")
    return ";".join(part[1:] if part[:1] == _TEXT_MARK and _is_formula(part[1:]) else part for part in parts)


def _is_formula(text: str) -> bool:
    # Some versions of Excel take the full-width signs too.
    return unicodedata.normalize("NFKC", text).lstrip(' "').startswith(_FORMULA_STARTS)
