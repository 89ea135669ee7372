"""`sprouts-scan review`."""

from pathlib import Path
from typing import Annotated

import typer

from sprouts_scan.cli import options
from sprouts_scan.cli.exports import check_target, identities
from sprouts_scan.cli.output import Status, print_json, progress_bar, say, status_of
from sprouts_scan.errors import InputError
from sprouts_scan.export.formats import PICTURE_SUFFIXES
from sprouts_scan.export.opening import open_game
from sprouts_scan.export.saving import check_replaceable
from sprouts_scan.files import write_atomically


def review(
    record: Annotated[
        str,
        typer.Argument(
            metavar="RECORD", help='A JSON record, a notation file, a photo, or notation such as "3+ 1(4)2".'
        ),
    ],
    misere: options.Misere = False,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="What the search has not proved by then is not known.")
    ] = 30,
    picture: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw the winning moves on the sheet, as .svg or .png."),
    ] = None,
    overwrite: options.Overwrite = False,
    game: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Which game, if the photo or file has several.")
    ] = None,
    starting_dots: options.StartingDots = None,
    crop: options.Crop = None,
    as_json: options.Json = False,
) -> Status:
    """Say who was winning after each move, and where a win was thrown away."""
    from sprouts_scan.export.reviewing import review_game
    from sprouts_scan.notation import NotatedGame
    from sprouts_scan.solver import Progress

    if picture:
        check_target(picture, PICTURE_SUFFIXES, identities([Path(record)]))
        if not overwrite:
            check_replaceable(picture)
    opened = open_game(record, number=game, starting_dots=starting_dots, crop=options.parse_crop(crop))
    if picture and isinstance(opened, NotatedGame):
        raise InputError("bad_option", "Notation has no geometry. --picture needs a JSON record or a photo.")
    with progress_bar() as bar:
        task = bar.add_task("Searching", total=None)

        def show(now: Progress) -> None:
            text = f"Searching: {now.searched:,} positions, {now.elapsed_s:.0f} of {time_limit:g} s"
            bar.update(task, description=text, completed=now.done, total=now.total)

        result = review_game(opened, misere=misere, time_limit_s=time_limit, progress=show)
    written = []
    if picture and result.search:
        write_atomically(picture, result.picture(picture.suffix))
        written.append(str(picture))
    if as_json:
        print_json(result.to_json() | ({"exports": written} if written else {}))
    else:
        say("\n".join(result.sentences() + [f"Wrote {name}." for name in written]))
    return status_of([result.game.verdict])
