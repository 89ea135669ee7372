"""Opens a game from wherever people keep one: a record, a match, notation or a photo."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

from sprouts_scan.errors import InputError
from sprouts_scan.files import read_file
from sprouts_scan.game.history import Game
from sprouts_scan.game.ruling import Scan
from sprouts_scan.notation import parse_game, parse_games
from sprouts_scan.notation.lexer import read_games
from sprouts_scan.polyline import Box
from sprouts_scan.sources.kinds import kind_of

_FILE_NAME = re.compile(r"[^#\n]*(\.[a-z]{3,8}|[/\\][^#\n]*)|\D+", re.IGNORECASE)
_HEADER_AND_MOVE = re.compile(r"\s*[0-9]+[+-].*[0-9]\([0-9]+\)[0-9]", re.DOTALL)


def open_game(
    source: str,
    *,
    number: int | None = None,
    page: int | None = None,
    starting_dots: int | None = None,
    crop: Box | None = None,
) -> Game | list[Game]:
    """`source` is a file's name, or else notation. `number` picks one of several games or rounds, from 1.

    A match of which no round is picked gives the list of its rounds.
    """
    is_typed = _HEADER_AND_MOVE.match(source) or not _FILE_NAME.fullmatch(source)
    if is_typed and not os.path.exists(source):  # noqa: PTH110 (Path raises on long text)
        return _from_notation(source, number)
    data = read_file(Path(source))
    if not data:
        raise InputError("empty_file", f"{source} is empty.")
    if kind_of(data):
        from sprouts_scan.referee.scanning import scan
        from sprouts_scan.sources.photo import chosen_page
        from sprouts_scan.sources.picture_file import PictureFile

        photo = chosen_page(PictureFile(data, source), page)
        return game_on(scan(photo, starting_dots=starting_dots, crop=crop), number, photo.digest)
    if source.lower().endswith(".json") or _begins_like_json(data):
        return _from_json(data, source, number)
    return _from_notation(data, number)


def game_on(found: Scan, number: int | None, digest: str | None) -> Game:
    if not found.games:
        return Game.of(found)
    return Game.from_rulings([pick_game(found.games, number).as_ruling(found.photo, digest)])


def _from_notation(text: str | bytes, number: int | None) -> Game:
    return Game.of(pick_game(parse_games(text) if len(read_games(text)) > 1 else [parse_game(text)], number))


def _begins_like_json(data: bytes) -> bool:
    return data[:64].decode(json.detect_encoding(data), "ignore").lstrip().startswith("{")


def _from_json(data: bytes, name: str, number: int | None) -> Game | list[Game]:
    from sprouts_scan.game.match import is_match, rounds_from_data
    from sprouts_scan.game.record import parse_json, record_from_data

    content = parse_json(data, name)
    if not is_match(content):
        return pick_game([record_from_data(content, name)], number)
    rounds = rounds_from_data(content, name)
    return rounds if number is None else pick_game(rounds, number)


def pick_game[Item](games: Sequence[Item], number: int | None) -> Item:
    if number is None and len(games) > 1:
        raise InputError("bad_option", f"There are {len(games)} games here. Pick one with --game N.")
    if number is not None and not 1 <= number <= len(games):
        raise InputError("bad_option", f"There is no game {number} here: the last is game {len(games)}.")
    return games[(number or 1) - 1]
