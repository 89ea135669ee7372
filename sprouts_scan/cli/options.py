"""The arguments that several commands share."""

import re
from pathlib import Path
from typing import Annotated

import typer

from sprouts_scan.errors import InputError
from sprouts_scan.export.saving import is_own_export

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
Export = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE",
        help="Write the game as .json (the record), .svg, .png, .html, .graphml or .txt. Repeatable.",
    ),
]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace a file even if it holds another game or a picture.")
]
Degrees = Annotated[
    bool, typer.Option("--degrees", help="Add each dot's lines and whose turn it is, move by move.")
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
        photos = [path for path in folder.iterdir() if _is_photo(path)]
    except OSError as error:
        raise InputError("unreadable_file", f"{folder} cannot be read: {error.strerror}.") from None
    if not photos:
        raise InputError("missing_file", f"{folder} holds no JPEG, HEIC, PNG, WebP or TIFF photos.")
    return sorted(photos, key=_natural)


def _is_photo(path: Path) -> bool:
    """Pictures that an earlier run left among the photos are not taken for more of them."""
    name = path.name.lower()
    if path.suffix.lower() not in PHOTO_SUFFIXES or name.startswith(".") or name.endswith(".annotated.jpg"):
        return False
    return not (name.endswith((".png", ".jpg")) and is_own_export(path))


def _natural(path: Path) -> list[str | int]:
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
