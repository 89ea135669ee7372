"""The arguments that several commands share."""

import re
from pathlib import Path
from typing import Annotated

import typer

from sprouts_scan.errors import InputError

PHOTO_SUFFIXES = {".jpg", ".jpeg", ".heic", ".heif", ".png", ".webp", ".tif", ".tiff"}

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Misere = Annotated[bool, typer.Option("--misere", help="Whoever makes the last move loses.")]
StartingDots = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="How many dots a game began with.")
]
Crop = Annotated[
    str | None, typer.Option(metavar="X,Y,W,H", help="The game to read, in pixels of the upright photo.")
]
Annotate = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Write each photo here with its ruling drawn on it.")
]
Stages = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Write a picture of each stage of reading here.")
]


def parse_crop(text: str | None) -> tuple[int, int, int, int] | None:
    if text is None:
        return None
    try:
        x, y, width, height = (round(float(part)) for part in text.split(","))
    except (ValueError, OverflowError):
        raise InputError("bad_option", f"--crop takes four numbers, X,Y,W,H, not {text!r}.") from None
    return x, y, width, height


def photo_files(paths: list[Path]) -> list[Path]:
    """Files as given, and each folder's photos in natural order: 2.jpg before 10.jpg."""
    files: list[Path] = []
    for path in paths:
        files += _photos_in(path) if path.is_dir() else [path]
    return files


def _photos_in(folder: Path) -> list[Path]:
    try:
        photos = [
            p for p in folder.iterdir() if p.suffix.lower() in PHOTO_SUFFIXES and not p.name.startswith(".")
        ]
    except OSError as error:
        raise InputError("unreadable_file", f"{folder} cannot be read: {error.strerror}.") from None
    if not photos:
        raise InputError("missing_file", f"{folder} holds no JPEG, HEIC, PNG, WebP or TIFF photos.")
    return sorted(photos, key=_natural)


def _natural(path: Path) -> list[str | int]:
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
