"""The JSON record: all that a referee knows, so that it can carry on later."""

import json
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError

from sprouts_scan.errors import InputError
from sprouts_scan.export.history import history_of
from sprouts_scan.export.stored import StoredRecord, StoredRuling
from sprouts_scan.game.ruling import Ruling
from sprouts_scan.referee.referee import Referee

RECORD_KIND = "sprouts-scan record"
RECORD_FORMAT = 1

_Model = TypeVar("_Model", bound=BaseModel)


def dump_record(referee: Referee) -> bytes:
    """One line for each field and each ruling. `summary` is for readers, and is not loaded."""
    head = {
        "kind": RECORD_KIND,
        "format": RECORD_FORMAT,
        "starting_dots": referee.starting_dots,
        "misere": referee.misere,
        "crop": referee.crop and [round(value) for value in referee.crop],
        "players": referee.players,
        "resigned": referee.resigned,
        "summary": history_of(referee).to_json(),
    }
    rows = "".join(f'"{key}": {json.dumps(value)},\n' for key, value in head.items())
    rulings = ",\n".join(json.dumps(ruling_to_data(r), separators=(",", ":")) for r in referee.rulings)
    return f'{{\n{rows}"rulings": [\n{rulings}\n]}}\n'.encode()


def load_record(data: bytes, name: str = "The record") -> Referee:
    """Raises `InputError` with the code `bad_record` or `newer_record`. `name` is for its message."""
    return record_from_data(parse_json(data, name), name)


def parse_json(data: bytes, name: str) -> Any:
    if not data.strip():
        raise InputError("bad_record", f"{name} is empty. Judge the photos again to rebuild it.")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise _damaged(name, f"it is not complete JSON: {error}") from None


def record_from_data(content: Any, name: str) -> Referee:
    if isinstance(content, dict) and "records" in content:
        message = f"{name} is a whole match. Give it to review, where --game N --export FILE.json takes one round out of it."
        raise InputError("bad_record", message)
    if not isinstance(content, dict) or content.get("kind") != RECORD_KIND:
        message = f"{name} is not a game record. One is written by --export FILE.json, not by --json."
        raise InputError("bad_record", message)
    version = content.get("format")
    if not isinstance(version, int) or version < 1:
        raise _damaged(name, "it has no format number")
    if version > RECORD_FORMAT:
        raise InputError(
            "newer_record",
            f"{name} is in format {version}, and this release reads up to {RECORD_FORMAT}. "
            "Update sprouts-scan to open it.",
        )
    stored = checked(StoredRecord, content, name)
    rulings = [ruling.restored() for ruling in stored.rulings]
    referee = Referee(
        starting_dots=stored.starting_dots,
        misere=stored.misere,
        crop=stored.crop,
        rulings=rulings,
        players=stored.players,
        resigned=stored.resigned,
    )
    try:
        history_of(referee)
    except InputError:
        raise _damaged(name, "its dots and lines make no series of moves") from None
    return referee


def ruling_to_data(ruling: Ruling) -> dict[str, Any]:
    """Plain data for JSON, with every number at full precision."""
    return {"format": RECORD_FORMAT} | _plain(ruling)


def ruling_from_data(data: dict[str, Any]) -> Ruling:
    return checked(StoredRuling, data, "The stored ruling").restored()


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return value.value if isinstance(value, Enum) else value


def checked(model: type[_Model], content: object, name: str) -> _Model:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise _damaged(name, f"{'.'.join(map(str, first['loc']))}: {cause}") from None


def _damaged(name: str, cause: str) -> InputError:
    return InputError(
        "bad_record", f"{name} is damaged ({cause}). Use a copy, or judge the photos again to rebuild it."
    )
