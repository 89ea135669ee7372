"""Grades the reader on labelled examples of real games, each from its whole photo."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from sprouts_scan.errors import InputError
from sprouts_scan.export.example import EXAMPLE_FORMAT, TRUTH_NAME
from sprouts_scan.files import MAX_BYTES, read_file
from sprouts_scan.game.ruling import Scan, ScannedGame
from sprouts_scan.polyline import Place, distances
from sprouts_scan.referee.scanning import scan
from sprouts_scan.simulator.scoring import Grade, grade
from sprouts_scan.sources.photo import Photo


class _Label(BaseModel):
    photo: str
    verdict: Literal["legal", "illegal"]
    tolerance_px: float
    dots: list[Place] = Field(min_length=1)
    edges: list[tuple[int, int]]
    open_pairs: list[tuple[int, int]] = []


class _Truth(BaseModel):
    format: int = EXAMPLE_FORMAT
    games: list[_Label]


def examples_in(folder: Path) -> list[Path]:
    """The ZIP files in it, and the truth of any that were unpacked there."""
    found = sorted([*folder.rglob("*.zip"), *folder.rglob(TRUTH_NAME)])
    if not found:
        raise InputError("missing_file", f"{folder} holds no labelled example: no .zip, and no {TRUTH_NAME}.")
    return found


def grade_example(example: Path) -> Iterator[Grade]:
    """A grade for each game that it labels."""
    read = _reader_of(example)
    try:
        truth = _Truth.model_validate_json(read(TRUTH_NAME))
    except ValueError:
        raise _no_example(example, f"its {TRUTH_NAME} labels no games") from None
    if truth.format > EXAMPLE_FORMAT:
        raise InputError("newer_record", f"{example} is in a newer format. Update sprouts-scan to read it.")
    scanned = cache(lambda name: scan(Photo.from_bytes(read(name), f"{name} of {example}")))
    for label in truth.games:
        game = _game_at(scanned(label.photo), label)
        yield grade(game.to_json(), label.model_dump()) if game else Grade.UNRESOLVED


def _reader_of(example: Path) -> Callable[[str], bytes]:
    def unzipped(name: str) -> bytes:
        try:
            with zipfile.ZipFile(example) as archive, archive.open(name) as member:
                return member.read(MAX_BYTES + 1)
        except OSError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error:
            raise _no_example(example, f"{name} cannot be read from it") from None

    return unzipped if example.suffix == ".zip" else lambda name: read_file(example.parent / name)


def _game_at(found: Scan, label: _Label) -> ScannedGame | None:
    def hits(game: ScannedGame) -> int:
        return sum(any(distances(game.drawing.places, dot) <= label.tolerance_px) for dot in label.dots)

    return max(filter(hits, found.games), key=hits, default=None)


def _no_example(example: Path, cause: str) -> InputError:
    return InputError("bad_record", f"{example} is no labelled example: {cause}.")
