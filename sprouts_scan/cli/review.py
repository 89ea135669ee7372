"""`sprouts-scan review`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sprouts_scan.cli import options
from sprouts_scan.cli.exports import Exporter, check_target, identities
from sprouts_scan.cli.output import Status, extras, print_json, progress_bar, say, status_of
from sprouts_scan.errors import InputError
from sprouts_scan.export.formats import PICTURE_SUFFIXES
from sprouts_scan.export.saving import check_replaceable
from sprouts_scan.files import write_atomically

if TYPE_CHECKING:
    from sprouts_scan.game.history import Game
    from sprouts_scan.review.reviewing import GameReview


def review(
    record: Annotated[
        str,
        typer.Argument(
            metavar="RECORD",
            help='A JSON record, a downloaded match, a notation file, a photo, or notation such as "3+ 1(4)2".',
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
    export: options.Export = None,
    overwrite: options.Overwrite = False,
    game: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Which game or round, if there are several.")
    ] = None,
    page: options.PageNumber = None,
    starting_dots: options.StartingDots = None,
    crop: options.Crop = None,
    as_json: options.Json = False,
) -> Status:
    """Say who was winning after each move, and where a win was thrown away."""
    from sprouts_scan.cli.opening import open_game

    exporter = Exporter(export, [Path(record)], overwrite=overwrite)
    if picture and picture in exporter.targets:
        raise InputError("bad_option", f"--picture and --export both name {picture}.")
    if picture:
        _check_picture(picture, record, overwrite)
    opened = open_game(
        record, number=game, page=page, starting_dots=starting_dots, crop=options.parse_crop(crop)
    )
    is_match, games = (True, opened) if isinstance(opened, list) else (False, [opened])
    results, written = [], []
    for number, one in enumerate(games, 1):
        one = replace(one, misere=one.misere or misere)
        parts = [str(number)] * (len(games) > 1)
        written += exporter.write(one, *parts)
        results.append(result := _searched(one, time_limit))
        if picture and result.search:
            file = picture.with_stem("-".join([picture.stem, *parts]))
            _check_picture(file, record, overwrite)
            write_atomically(file, result.picture(file.suffix))
            written.append(str(file))

    # A match is often downloaded when its next round has been started but has no photo yet.
    played = [result for result in results if result.search] or results
    if is_match:
        lines = [line for at, one in enumerate(results, 1) for line in (f"Round {at}", *_indented(one))]
    else:
        lines = results[0].sentences()
    if as_json:
        rounds = [one.as_schema() for one in results] if is_match else []
        print_json(played[-1].to_json() | extras(rounds=rounds, exports=written))
    else:
        say("\n".join(lines + [f"Wrote {name}." for name in written]))
    return status_of(result.game.verdict for result in played)


def _check_picture(picture: Path, record: str, overwrite: bool) -> None:
    check_target(picture, PICTURE_SUFFIXES, identities([Path(record)]))
    if not overwrite:
        check_replaceable(picture)


def _indented(result: GameReview) -> list[str]:
    return [f"  {sentence}" for sentence in result.sentences()]


def _searched(game: Game, time_limit_s: float) -> GameReview:
    from sprouts_scan.review.reviewing import review_game
    from sprouts_scan.solver import Progress

    with progress_bar() as bar:
        task = bar.add_task("Searching", total=None)

        def show(now: Progress) -> None:
            text = f"Searching: {now.searched:,} positions, {now.elapsed_s:.0f} of {time_limit_s:g} s"
            bar.update(task, description=text, completed=now.done, total=now.total)

        return review_game(game, time_limit_s=time_limit_s, progress=show)
