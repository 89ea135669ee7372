"""The JSON record: all that is known of a photographed game, so that a referee can carry on with it."""

import json
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, PositiveInt, RootModel, ValidationError

from sprouts_scan.errors import InputError
from sprouts_scan.game.arrays import FARTHEST_PX
from sprouts_scan.game.drawing import Backdrop, Drawing
from sprouts_scan.game.history import Game
from sprouts_scan.game.ruling import Ruling
from sprouts_scan.polyline import Box
from sprouts_scan.rules.position import Player

RECORD_KIND = "sprouts-scan record"
RECORD_FORMAT = 1


def _is_whole(backdrop: Backdrop) -> bool:
    try:
        return bool(backdrop.levels.size and np.linalg.det(backdrop.from_photo))
    except OSError, SyntaxError, ValueError:
        return False


def _flaw_in(drawing: Drawing) -> str | None:
    if any(not 0 <= end < len(drawing.dots) for line in drawing.lines for end in (line.start, line.end)):
        return "a line ends at a dot that is not there"
    if len({dot.label for dot in drawing.dots}) < len(drawing.dots):
        return "two dots have the same label"
    if any(max(abs(dot.x), abs(dot.y), abs(dot.radius_px)) > FARTHEST_PX for dot in drawing.dots):
        return "a dot lies far outside the photo"
    if not all(_is_whole(each) for each in (drawing.backdrop, drawing.refused) if each):
        return "the picture of the earlier ink is damaged"
    if min(drawing.photo_size) < 1:
        return "photo_size is not positive"
    return None if np.linalg.det(drawing.to_sheet) else "to_sheet cannot be inverted"


def _sound(ruling: Ruling) -> Ruling:
    if ruling.verdict.accepted and not (ruling.drawing and ruling.drawing.dots):
        raise ValueError("an accepted ruling has no drawing")
    if ruling.drawing and (flaw := _flaw_in(ruling.drawing)):
        raise ValueError(flaw)
    labels = [dot.label for dot in ruling.drawing.dots] if ruling.drawing else []
    if any(move.new not in labels for move in ruling.moves):
        raise ValueError("a move's new dot is not in the drawing")
    return ruling


class _StoredRuling(RootModel):
    """The fields of `Ruling` and of its parts are the stored format, so a new one needs a default."""

    model_config = ConfigDict(allow_inf_nan=False)

    root: Annotated[Ruling, AfterValidator(_sound)]


class _Options(BaseModel):
    starting_dots: PositiveInt | None
    misere: bool
    crop: Box | None
    players: tuple[str, str] | None = None
    resigned: Player | None = None


class _Record(_Options):
    rulings: list[_StoredRuling]


def record_to_data(game: Game) -> dict[str, Any]:
    """`summary` is for other programs, and is not loaded."""
    if game.positions and not game.rulings:
        message = "A .json record holds rulings on photos, and notation has none. Export it as .txt."
        raise InputError("bad_option", message)
    options = _Options(
        starting_dots=game.given_starting_dots,
        misere=game.misere,
        crop=game.crop,
        players=game.players,
        resigned=game.resigned,
    )
    head = {"kind": RECORD_KIND, "format": RECORD_FORMAT} | options.model_dump()
    return head | {"summary": game.to_json(), "rulings": [ruling_to_data(one) for one in game.rulings]}


def dump_record(game: Game) -> bytes:
    """One line for each field and each ruling."""
    head = record_to_data(game)
    rulings = ",\n".join(json.dumps(ruling, separators=(",", ":")) for ruling in head.pop("rulings"))
    rows = "".join(f'"{key}": {json.dumps(value)},\n' for key, value in head.items())
    return f'{{\n{rows}"rulings": [\n{rulings}\n]}}\n'.encode()


def load_record(data: bytes, name: str = "The record") -> Game:
    """Raises `InputError` with the code `bad_record` or `newer_record`. `name` is for its message."""
    return record_from_data(parse_json(data, name), name)


def parse_json(data: bytes, name: str) -> Any:
    if not data.strip():
        raise InputError("bad_record", f"{name} is empty. Judge the photos again to rebuild it.")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise _damaged(name, f"it is not complete JSON: {error}") from None


def record_from_data(content: Any, name: str) -> Game:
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
    stored = checked(_Record, content, name)
    try:
        return Game.from_rulings(
            [ruling.root for ruling in stored.rulings],
            misere=stored.misere,
            players=stored.players,
            resigned=stored.resigned,
            starting_dots=stored.starting_dots,
            crop=stored.crop,
        )
    except InputError:
        raise _damaged(name, "its dots and lines make no series of moves") from None


def ruling_to_data(ruling: Ruling) -> dict[str, Any]:
    """Plain data for JSON, with every number at full precision."""
    # The reader leaves NumPy's own numbers in some fields, which pydantic passes on but warns of.
    data = _StoredRuling.model_construct(ruling).model_dump(
        mode="json", fallback=np.generic.item, warnings=False
    )
    return {"format": RECORD_FORMAT} | data


def ruling_from_data(data: dict[str, Any]) -> Ruling:
    return checked(_StoredRuling, data, "The stored ruling").root


def checked[Model: BaseModel](model: type[Model], content: object, name: str) -> Model:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise _damaged(name, f"{'.'.join(map(str, first['loc']))}: {cause}") from None
    except InputError as error:
        raise _damaged(name, error.message) from None


def _damaged(name: str, cause: str) -> InputError:
    return InputError(
        "bad_record", f"{name} is damaged ({cause}). Use a copy, or judge the photos again to rebuild it."
    )
