"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from sprouts_scan.errors import InputError

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Misere = Annotated[bool, typer.Option("--misere", help="Whoever makes the last move loses.")]
StartingDots = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="How many dots a game began with.")
]
Crop = Annotated[
    str | None, typer.Option(metavar="X,Y,W,H", help="The game to read, in pixels of the upright photo.")
]
PageNumber = Annotated[
    int | None, typer.Option("--page", min=1, metavar="N", help="Which page, if a PDF or TIFF has several.")
]
GameNumber = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Which game, if the sheet has several.")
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
        help="Write the game as .json (the record), .svg, .png, .html, .graphml or .txt; with scan, also all games as one .csv. Repeatable.",
    ),
]
Overwrite = Annotated[
    bool,
    typer.Option(
        "--overwrite", help="Replace a file even if sprouts-scan did not write it, or it holds another game."
    ),
]
Degrees = Annotated[
    bool, typer.Option("--degrees", help="Add each dot's lines and whose turn it is, move by move.")
]


def parse_crop(text: str | None) -> tuple[int, int, int, int] | None:
    if text is None:
        return None
    try:
        x, y, width, height = (round(float(part)) for part in text.split(","))
    except ValueError, OverflowError:
        raise InputError("bad_option", f"--crop takes four numbers, X,Y,W,H, not {text!r}.") from None
    return x, y, width, height
