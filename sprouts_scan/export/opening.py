"""Opens a game from wherever people keep one: a record, a match, notation or a photo."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sprouts_scan.errors import InputError
from sprouts_scan.files import read_file
from sprouts_scan.sources.kinds import kind_of

if TYPE_CHECKING:
    from sprouts_scan.export.match import PlayedMatch
    from sprouts_scan.notation import NotatedGame
    from sprouts_scan.referee.referee import Referee
    from sprouts_scan.sources.photo import Photo
    from sprouts_scan.vision.resampling import Box

_FILE_NAME = re.compile(r"[^#\n]*(\.[a-z]{3,8}|[/\\][^#\n]*)|\D+", re.IGNORECASE)
_HEADER_AND_MOVE = re.compile(r"\s*[0-9]+[+-].*[0-9]\([0-9]+\)[0-9]", re.DOTALL)

_Game = TypeVar("_Game")


def load_game(path: str | os.PathLike[str]) -> Referee:
    """The referee of a JSON record, ready for the next photo. Raises `InputError` for a bad file."""
    from sprouts_scan.export.record import load_record

    return load_record(read_file(Path(path)), os.fspath(path))


def open_game(
    source: str,
    *,
    number: int | None = None,
    page: int | None = None,
    starting_dots: int | None = None,
    crop: Box | None = None,
) -> Referee | NotatedGame | PlayedMatch:
    """`source` is a file's name, or else notation. `number` picks one of several games or rounds, from 1."""
    is_typed = _HEADER_AND_MOVE.match(source) or not _FILE_NAME.fullmatch(source)
    if is_typed and not os.path.exists(source):  # noqa: PTH110 (Path raises on long text)
        return from_notation(source, number)
    data = read_file(Path(source))
    if not data:
        raise InputError("empty_file", f"{source} is empty.")
    if kind_of(data):
        from sprouts_scan.sources.photo import chosen_page
        from sprouts_scan.sources.picture_file import PictureFile

        return _from_photo(chosen_page(PictureFile(data, source), page), number, starting_dots, crop)
    if source.lower().endswith(".json") or _begins_like_json(data):
        return _from_json(data, source, number)
    return from_notation(data, number)


def from_notation(text: str | bytes, number: int | None) -> NotatedGame:
    from sprouts_scan.notation import parse_game, parse_games
    from sprouts_scan.notation.lexer import read_games

    return _pick(parse_games(text) if len(read_games(text)) > 1 else [parse_game(text)], number)


def _begins_like_json(data: bytes) -> bool:
    return data[:64].decode(json.detect_encoding(data), "ignore").lstrip().startswith("{")


def _from_json(data: bytes, name: str, number: int | None) -> Referee | PlayedMatch:
    from sprouts_scan.export.match import is_match, match_from_data
    from sprouts_scan.export.record import parse_json, record_from_data

    content = parse_json(data, name)
    if not is_match(content):
        return _pick([record_from_data(content, name)], number)
    match = match_from_data(content, name)
    return match if number is None else _pick(match.rounds, number)


def _from_photo(photo: Photo, number: int | None, starting_dots: int | None, crop: Box | None) -> Referee:
    from sprouts_scan.export.history import as_referee
    from sprouts_scan.game.ruling import Ruling, Verdict
    from sprouts_scan.referee.referee import Referee
    from sprouts_scan.referee.scanning import scan

    found = scan(photo, starting_dots=starting_dots, crop=crop)
    if not found.games:
        return Referee(rulings=[Ruling(photo.name, Verdict.UNRESOLVED, doubts=found.doubts)])
    return as_referee(_pick(found.games, number), photo=photo.name, digest=photo.digest)


def _pick(games: Sequence[_Game], number: int | None) -> _Game:
    if number is None and len(games) > 1:
        raise InputError("bad_option", f"There are {len(games)} games here. Pick one with --game N.")
    if number is not None and not 1 <= number <= len(games):
        raise InputError("bad_option", f"There is no game {number} here: the last is game {len(games)}.")
    return games[(number or 1) - 1]
