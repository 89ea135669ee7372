"""Writes exports to files, but never over a photo or a game that would be lost."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from sprouts_scan.errors import InputError
from sprouts_scan.export.formats import MEDIA_TYPES, export
from sprouts_scan.files import MAX_BYTES, known_suffix, read_file, write_atomically
from sprouts_scan.maker import is_own_export
from sprouts_scan.sources.kinds import kind_of_file

if TYPE_CHECKING:
    from sprouts_scan.game.history import Game, GameSource
    from sprouts_scan.game.ruling import Ruling

# Two readings of one photo, on different machines or with another crop, put a dot this close.
SAME_PLACE_PX = 4.0


def save_game(
    game: GameSource,
    *paths: str | os.PathLike[str],
    misere: bool = False,
    overwrite: bool = False,
) -> None:
    """Export anything that `Game.of` takes to each path, in the format of its suffix, atomically.

    `misere` is for a game that does not name its rules itself. A referee always names them.

    Unless `overwrite` is set, nothing is written if a photo, a text that someone else wrote, or a record
    that this game does not continue would be replaced: that raises `InputError`, `would_overwrite`.
    """
    from sprouts_scan.game.history import Game, Refereeing

    saved = Game.of(game)
    if misere and not isinstance(game, Refereeing):
        saved = replace(saved, misere=True)
    files = [Path(path) for path in paths]
    for file in files:
        known_suffix(file.suffix, MEDIA_TYPES)
        if not overwrite:
            check_replaceable(file, saved)
    # The record first: it is the one file that cannot be made again from the others.
    for file in sorted(files, key=lambda file: file.suffix.lower() != ".json"):
        write_atomically(file, export(saved, file.suffix))


def check_replaceable(path: Path, game: Game | None = None) -> None:
    """Raises `InputError` if writing this game there would lose something."""
    if not os.path.isfile(path):  # noqa: PTH113 (Path raises on bad names)
        return
    if path.suffix.lower() == ".json":
        loss = _lost_record(read_file(path), game)
    else:
        loss = None if is_own_export(path) else _lost_file(path)
    if loss:
        raise InputError("would_overwrite", f"{path} holds {loss}. Choose another name, or pass --overwrite.")


def _lost_file(path: Path) -> str | None:
    if kind := kind_of_file(path):
        return f"{kind.value} that was not written by sprouts-scan"
    is_blank = path.stat().st_size <= MAX_BYTES and not read_file(path).strip()
    return None if is_blank else "something that was not written by sprouts-scan"


def _lost_record(old: bytes, game: Game | None) -> str | None:
    from sprouts_scan.game.record import load_record

    if not old.strip():
        return None
    try:
        earlier = load_record(old)
    except InputError:
        return "something other than a record that this release can read"
    rulings = game.rulings if game else ()
    if len(earlier.rulings) > len(rulings) or not all(map(_lives_on, earlier.rulings, rulings, strict=False)):
        return "rulings that this run does not have (to play on, give the record before the new photos)"
    if game and (earlier.resigned not in (None, game.resigned) or (earlier.players and not game.players)):
        return "names or a resignation that this run does not have"
    return None


def _lives_on(old: Ruling, new: Ruling) -> bool:
    """By what was read, since many players give every photo the same name. A refusal is lost with no harm.

    So is a reading that the players have corrected.
    """
    if (old.edits or new.edits) and old.digest and old.digest == new.digest:
        return True
    if not old.verdict.accepted or old.drawing is None:
        return Path(old.photo).name == Path(new.photo).name
    if not new.verdict.accepted or new.drawing is None or len(new.drawing.dots) != len(old.drawing.dots):
        return False
    return bool(abs(new.drawing.places - old.drawing.places).max() <= SAME_PLACE_PX)
