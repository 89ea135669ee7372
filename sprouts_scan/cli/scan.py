"""`sprouts-scan scan`."""

from pathlib import Path
from typing import Annotated

import typer

from sprouts_scan.cli import options
from sprouts_scan.cli.output import Status, print_json, say, status_of
from sprouts_scan.cli.pictures import PictureWriter


def scan(
    photo: Annotated[Path, typer.Argument(metavar="PHOTO", help="A photo of the sheet.")],
    starting_dots: options.StartingDots = None,
    misere: options.Misere = False,
    crop: options.Crop = None,
    annotate: options.Annotate = None,
    stages: options.Stages = None,
    as_json: options.Json = False,
) -> Status:
    """Read every game on one photo."""
    from sprouts_scan import sentences
    from sprouts_scan.judging import scanning
    from sprouts_scan.photo import Photo

    box, opened = options.parse_crop(crop), Photo.open(photo)
    found = scanning.scan(opened, starting_dots=starting_dots, misere=misere, crop=box)
    PictureWriter(annotate, stages).write(opened, found, box)
    if as_json:
        print_json(found.to_json())
    else:
        for number, game in enumerate(found.games, 1):
            lines = [*sentences.describe_game(game), f"Degrees: {sentences.degree_record(game.drawing)}"]
            say(f"Game {number}  " + "\n        ".join(lines))
        for doubt in found.doubts:
            say(sentences.describe_finding(doubt))
    return status_of(game.verdict for game in found.games)
