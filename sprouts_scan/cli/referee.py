"""`sprouts-scan referee`."""

from pathlib import Path
from typing import Annotated

import typer

from sprouts_scan.cli import options
from sprouts_scan.cli.output import Status, print_json, say, status_of, with_progress
from sprouts_scan.cli.pictures import PictureWriter
from sprouts_scan.errors import InputError


def referee(
    photos: Annotated[
        list[Path], typer.Argument(metavar="PHOTO...", help="Photos in order, or a folder of them.")
    ],
    starting_dots: options.StartingDots = None,
    misere: options.Misere = False,
    crop: options.Crop = None,
    annotate: options.Annotate = None,
    stages: options.Stages = None,
    as_json: options.Json = False,
) -> Status:
    """Rule on a game from one photo per move."""
    from sprouts_scan import sentences
    from sprouts_scan.judging.referee import Referee
    from sprouts_scan.photo import Photo

    files = options.photo_files(photos)
    judge = Referee(starting_dots=starting_dots, misere=misere, crop=options.parse_crop(crop))
    pictures = PictureWriter(annotate, stages)
    for number, file in enumerate(with_progress(files, "Judging"), 1):
        try:
            photo = Photo.open(file)
        except InputError as error:
            # A bad file is only a ruling where later photos can still settle the game.
            if error.code == "missing_file" or number == len(files):
                raise
            ruling = judge.skip(str(file), error)
        else:
            first_crop = None if judge.drawing else judge.crop
            ruling = judge.judge(photo)
            pictures.write(photo, ruling, first_crop)
        if not as_json:
            lines = sentences.describe_ruling(ruling)
            if ruling.drawing and ruling.verdict in ("start", "legal"):
                lines.append(f"Degrees: {sentences.degree_record(ruling.drawing)}")
            say(f"{file.name}  " + f"\n{' ' * len(file.name)}  ".join(lines))
    if as_json:
        print_json(judge.to_json())
    else:
        say(sentences.describe_result(judge.result, judge.drawing))
    return status_of([judge.rulings[-1].verdict])
