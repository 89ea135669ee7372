"""`sprouts-scan referee`."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sprouts_scan.cli import options
from sprouts_scan.cli.edits import Edits, parse_edits
from sprouts_scan.cli.exports import Exporter, identities
from sprouts_scan.cli.output import Status, print_json, status_of, with_progress
from sprouts_scan.cli.pictures import PictureWriter
from sprouts_scan.cli.referee_video import is_video, referee_videos
from sprouts_scan.cli.resumed import referee_for, split_record
from sprouts_scan.errors import InputError

if TYPE_CHECKING:
    from sprouts_scan.series.run import Run


def referee(
    photos: Annotated[
        list[Path],
        typer.Argument(
            metavar="PHOTO",
            help="Photos in order, a folder of them, or a video. With a .json record first, its game goes on.",
        ),
    ],
    starting_dots: options.StartingDots = None,
    misere: options.Misere = False,
    crop: options.Crop = None,
    export: options.Export = None,
    overwrite: options.Overwrite = False,
    degrees: options.Degrees = False,
    annotate: options.Annotate = None,
    stages: options.Stages = None,
    as_json: options.Json = False,
    edit: Edits = None,
) -> Status:
    """Rule on a game from one photo per move, or from a video."""
    from sprouts_scan.cli import referee_report
    from sprouts_scan.series.game import judge_series
    from sprouts_scan.series.resuming import is_ruling_on
    from sprouts_scan.sources.folders import listing_of
    from sprouts_scan.sources.pages import pages_of

    record, given = split_record(photos)
    listing = listing_of(given)
    exporter = Exporter(export, listing.files, overwrite=overwrite)
    start = referee_for(record, starting_dots, misere, options.parse_crop(crop), takes_more=bool(given))
    if is_video(given):
        if edit:
            advice = "Give the video to the page, or go on from the record with a photo."
            raise InputError("bad_option", f"--edit corrects a photo, not a video. {advice}")
        pictures = PictureWriter(annotate, stages)
        return referee_videos(given, start, exporter, pictures, degrees=degrees, as_json=as_json)
    pages = pages_of(listing.files)
    if edit and not pages:
        raise InputError("bad_option", "--edit needs the photo that it corrects. Give it after the record.")
    is_again = edit and start.rulings and is_ruling_on(start.rulings[-1], pages[-1])
    edits = parse_edits(edit, start.rulings.pop().edits if is_again else ())
    series = judge_series(
        start,
        pages,
        has_folder=listing.files != given,
        may_reorder=len(given) == 1,
        watch=partial(with_progress, description="Judging"),
        edits=edits,
    )
    run = series.run
    if run.error and not run.pages:
        raise run.error
    # Nothing is printed until it is saved, so that no ruling is seen and then lost.
    written = _save(run, exporter)
    _write_pictures(run, PictureWriter(annotate, stages))
    skipped = [
        one for one in listing.skipped if not (record and identities([one.file]) == identities([record]))
    ]
    skipped += series.skipped
    if not as_json:
        referee_report.say_rulings(series, skipped)
    if run.error:
        saved = f" The rulings before it are in {', '.join(written)}." if written else ""
        raise InputError(run.error.code, run.error.message + saved)
    if as_json:
        print_json(referee_report.series_json(series, skipped, written, degrees))
    else:
        referee_report.say_result(series, written, degrees)
    return status_of(ruling.verdict for ruling in run.referee.rulings[-1:])


def _save(run: Run, exporter: Exporter) -> list[str]:
    try:
        return exporter.write(run.referee)
    except InputError as refusal:
        if run.error is None:
            raise
        message = f"{run.error.message} The rulings before it are not saved: {refusal.message}"
        raise InputError(run.error.code, message) from None


def _write_pictures(run: Run, pictures: PictureWriter) -> None:
    from sprouts_scan.series.run import photo_of

    crop = None if run.start.drawing else run.start.crop
    for page, ruling in zip(run.pages, run.rulings, strict=True) if pictures.wanted else ():
        try:
            photo = photo_of(page)
        except InputError:
            continue  # Its ruling says so.
        pictures.write(page.stem, photo, ruling, crop)
        crop = None if ruling.verdict.accepted else crop
