"""The record that may come first among a command's files, and the referee that goes on from it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sprouts_scan.errors import InputError

if TYPE_CHECKING:
    from sprouts_scan.polyline import Box
    from sprouts_scan.referee.referee import Referee


def split_record(paths: Sequence[Path]) -> tuple[Path | None, list[Path]]:
    record = paths[0] if paths and _is_record(paths[0]) else None
    given = list(paths[1:] if record else paths)
    if misplaced := next(filter(_is_record, given), None):
        raise InputError("bad_option", f"{misplaced} is no photo. A record goes first, before the photos.")
    return record, given


def _is_record(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def referee_for(
    record: Path | None, starting_dots: int | None, misere: bool, crop: Box | None, *, takes_more: bool
) -> Referee:
    """A record keeps its options, so that they need not be typed for every move."""
    from sprouts_scan.referee.referee import Referee, load_game

    saved = load_game(record) if record else Referee()
    if saved.drawing and starting_dots not in (None, found := saved.drawing.position.starting_dots):
        raise InputError("bad_option", f"The game in {record} began with {found} dots, not {starting_dots}.")
    if saved.resigned and takes_more:
        raise InputError("bad_option", f"The game in {record} was resigned, so it takes no more photos.")
    return Referee(
        starting_dots=starting_dots or saved.starting_dots,
        misere=misere or saved.misere,
        crop=crop or saved.crop,
        rulings=saved.rulings,
        players=saved.players,
        resigned=saved.resigned,
    )
