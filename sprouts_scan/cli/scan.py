"""`sprouts-scan scan`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from sprouts_scan.cli import options
from sprouts_scan.cli.edits import Edits, Example, corrected_game, parse_edits, write_example
from sprouts_scan.cli.exports import Exporter, check_target
from sprouts_scan.cli.output import Status, print_json, say_skipped, status_of, with_progress
from sprouts_scan.cli.pictures import PictureWriter
from sprouts_scan.errors import InputError


def scan(
    photos: Annotated[
        list[Path],
        typer.Argument(metavar="PHOTO", help="A photo, a PDF or a TIFF, several, or a folder of them."),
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
    game: options.GameNumber = None,
    edit: Edits = None,
    example: Example = None,
) -> Status:
    """Read every game on a photo, or on each of a stack of them."""
    from sprouts_scan.cli import scan_report
    from sprouts_scan.referee import scanning
    from sprouts_scan.sources.folders import listing_of
    from sprouts_scan.sources.pages import pages_of
    from sprouts_scan.sources.photo import page_of

    box, edits, listing = options.parse_crop(crop), parse_edits(edit), listing_of(photos)
    exporter, pictures = Exporter(export, listing.files, overwrite=overwrite), PictureWriter(annotate, stages)
    pages = pages_of(listing.files)
    # A folder is a stack even if it holds one photo, so that a script always gets the same shape.
    is_stack = len(pages) > 1 or listing.files != photos
    if game and is_stack:
        raise InputError("bad_option", "--game picks a game on one photo, not in a folder or several pages.")
    if (edits or example) and is_stack:
        raise InputError(
            "bad_option", "--edit and --example are for one photo, not a folder or several pages."
        )
    if example:
        check_target(example, [".zip"], exporter.photos)
    sheets = []
    for page in with_progress(pages, "Scanning"):
        sheet = scan_report.Sheet(str(page.path), page.number, title=page.titled(str(page.path)))
        sheets.append(sheet)
        try:
            photo = page_of(page.open(), page.number)
            sheet.found = found = scanning.scan(photo, starting_dots=starting_dots, misere=misere, crop=box)
            whole = found
            if game and found.games:
                from sprouts_scan.cli.opening import pick_game

                sheet.found = found = replace(found, games=(pick_game(found.games, game),))
                sheet.first_number = game
            if edits:
                corrected = corrected_game(found, photo, edits)
                sheet.found = whole = found = replace(
                    found, games=(corrected,), doubts=(), split_guessed=False
                )
            pictures.write(page, photo, whole, box)
            if example and found.games:
                sheet.written.append(write_example(example, found, photo, overwrite=overwrite))
            for number, scanned in enumerate(found.games if export else (), 1):
                from sprouts_scan.game.history import Game

                ruling = scanned.as_ruling(sheet.title, page.digest)
                played = Game.from_rulings([ruling], misere=misere, starting_dots=starting_dots, crop=box)
                parts = [page.stem] * is_stack + [str(number)] * (len(found.games) > 1)
                sheet.written += exporter.write(played, *parts)
        except InputError as error:
            if not is_stack:
                raise
            # Without its traceback, which would keep the file's bytes in memory.
            sheet.error = InputError(error.code, error.message)
        if not as_json:
            scan_report.say_sheet(sheet, named=is_stack, degrees=degrees, exporting=bool(export or example))
    if as_json:
        print_json(scan_report.scans_json(sheets, listing.skipped, is_stack=is_stack, degrees=degrees))
    elif is_stack:
        say_skipped(listing.skipped)
        scan_report.say_summary(sheets)
    if any(sheet.error for sheet in sheets):
        return Status.BAD_FILE
    return status_of(verdict for sheet in sheets for verdict in sheet.verdicts or ["unresolved"])
