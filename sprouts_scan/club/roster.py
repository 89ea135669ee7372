"""Who played each game, from a table that the organiser typed, or from the results with names filled in."""

import codecs
import csv
import io
import re
from dataclasses import dataclass
from pathlib import PureWindowsPath

from sprouts_scan.club.names import checked_name, told_apart
from sprouts_scan.club.results import NOBODY, Origin
from sprouts_scan.club.table import unmarked
from sprouts_scan.errors import InputError
from sprouts_scan.rules.position import Player

_SEPARATORS = ",;\t"
_NUMBERED = ("sheet", "page", "game")
_SHORT_HEADINGS = {"first": "first_player", "second": "second_player"}
# Spreadsheets may write a whole number with a fraction of zeros.
_WHOLE_NUMBER = re.compile(r"([0-9]{1,9})([.,]0*)?")


@dataclass(frozen=True)
class Pairing:
    """One row. It is for every game that agrees with what it gives of the photo, page, sheet and game."""

    line: int
    photo: str
    sheet: int | None
    page: int | None
    game: int | None
    players: tuple[str, str]
    winner: Player | None

    def is_for(self, origin: Origin) -> bool:
        # By the file's name alone, so that the command may be run from another folder.
        is_its_file = not self.photo or PureWindowsPath(self.photo).name == PureWindowsPath(origin.photo).name
        return is_its_file and all(getattr(self, key) in (None, getattr(origin, key)) for key in _NUMBERED)


def read_roster(data: bytes, name: str) -> list[Pairing]:
    """The rows that give a name or a winner. Raises `InputError` if the file is no such table."""
    text = re.sub(r"\Asep=.\r?\n", "\n", decoded(data))
    heading = text.lstrip().partition("\n")[0]
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=max(_SEPARATORS, key=heading.count))
    try:
        rows = [(reader.line_num, row) for row in reader if any(map(str.strip, row))]
    except csv.Error:
        rows = []
    columns = [re.sub(r"\W+", "_", cell.strip().lower()) for cell in (rows[0][1] if rows else ())]
    columns = [_SHORT_HEADINGS.get(column, column) for column in columns]
    if not ({*_SHORT_HEADINGS.values()} <= {*columns} and {"sheet", "page", "photo"} & {*columns}):
        needed = "sheet (or page, or photo), first_player and second_player"
        raise InputError("bad_names", f"{name} must be a CSV file whose first row has the columns {needed}.")
    pairings = []
    for line, row in rows[1:]:
        try:
            pairings.append(_pairing(line, dict(zip(columns, map(unmarked, row), strict=False))))
        except InputError as error:
            raise InputError("bad_names", f"{name}, line {line}: {error.message}") from None
    return [one for one in pairings if one.players != NOBODY or one.winner]


def pairing_for(origin: Origin, roster: list[Pairing]) -> Pairing | None:
    """Raises `InputError` if two rows say different things about this game."""
    found = [one for one in roster if one.is_for(origin)]
    if not found:
        return None
    # Files in different folders can have one name.
    first, *others = [one for one in found if one.photo == origin.photo] or found
    for other in others:
        if (other.players, other.winner) != (first.players, first.winner):
            message = f"Lines {first.line} and {other.line} of the names are both for {origin.title.lower()}."
            raise InputError("bad_names", f"{message} Delete one, or add a column that tells them apart.")
    return first


def decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        # What Excel's plain "CSV" is in Western Europe and the Americas.
        return data.decode("cp1252", "replace")


def _pairing(line: int, cells: dict[str, str]) -> Pairing:
    given = {column: cell.strip() for column, cell in cells.items() if cell.strip()}
    sheet, page, game = (_number(column, given.get(column)) for column in _NUMBERED)
    first, second = (checked_name(given[key]) if key in given else "" for key in _SHORT_HEADINGS.values())
    winner = given.get("winner", "").lower()
    if winner not in ("", *Player):
        raise InputError("bad_names", f"The winner is first, second or empty, not {winner[:20]!r}.")
    if (first or second or winner) and not (sheet or page or "photo" in given):
        raise InputError("bad_names", "It does not say which sheet, page or photo it is for.")
    players = told_apart((first, second))
    return Pairing(
        line, given.get("photo", ""), sheet, page, game, players, Player(winner) if winner else None
    )


def _number(column: str, cell: str | None) -> int | None:
    if cell is None:
        return None
    if not (found := _WHOLE_NUMBER.fullmatch(cell)):
        raise InputError("bad_names", f"The {column} must be a number, not {cell[:20]!r}.")
    return int(found[1])
