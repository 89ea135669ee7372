"""`sprouts-scan scan`."""

from pathlib import Path
from typing import Annotated

import typer

from sprouts_scan.cli import options
from sprouts_scan.cli.edits import Edits, Example, parse_edits
from sprouts_scan.cli.exports import Exporter, check_target
from sprouts_scan.cli.output import Status, extras, print_json, say_skipped, status_of, with_progress
from sprouts_scan.cli.pictures import PictureWriter
from sprouts_scan.cli.results import Names, NameStrips, Results, Site, SitePhotos, Title
from sprouts_scan.errors import InputError
from sprouts_scan.export.formats import MEDIA_TYPES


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
    page: options.PageNumber = None,
    names: Names = None,
    name_strips: NameStrips = None,
    site: Site = None,
    site_photos: SitePhotos = False,
    title: Title = "Sprouts",
) -> Status:
    """Read every game on a photo, or on each of a stack of them."""
    from sprouts_scan.cli import scan_report
    from sprouts_scan.cli.scan_pages import PageReader
    from sprouts_scan.sources.folders import listing_of
    from sprouts_scan.sources.pages import pages_of

    box, edits, listing = options.parse_crop(crop), parse_edits(edit), listing_of(photos)
    for target in export or ():
        check_target(target, [*MEDIA_TYPES, ".csv"], set())
    tables = [target for target in dict.fromkeys(export or ()) if target.suffix.lower() == ".csv"]
    exporter = Exporter(
        [one for one in export or () if one not in tables], listing.files, overwrite=overwrite
    )
    pages = pages_of(listing.files)
    if page:
        if len(photos) > 1 or listing.files != photos:
            raise InputError("bad_option", "--page picks a page of one file, not of a folder or several.")
        pages[0].open().check_page(page)
        pages = [pages[page - 1]]
    # A folder is a stack even if it holds one photo, so that a script always gets the same shape.
    is_stack = len(pages) > 1 or listing.files != photos
    if game and is_stack:
        raise InputError("bad_option", "--game picks a game on one photo, not in a folder or several pages.")
    if (edits or example) and is_stack:
        message = (
            "--edit and --example are for one photo, not a folder or several pages. Pick one with --page N."
        )
        raise InputError("bad_option", message)
    if example:
        check_target(example, [".zip"], exporter.photos)
    results = Results(tables, site, title, site_photos, overwrite)
    results.prepare(names, exporter.photos)
    reader = PageReader(
        starting_dots=starting_dots,
        misere=misere,
        crop=box,
        game=game,
        edits=edits,
        example=example,
        is_stack=is_stack,
        exporter=exporter,
        pictures=PictureWriter(annotate, stages, name_strips),
        results=results,
    )
    sheets = []
    for one in with_progress(pages, "Scanning"):
        sheets.append(sheet := reader.read(one))
        if not as_json:
            scan_report.say_sheet(
                sheet, named=is_stack, degrees=degrees, exporting=bool(exporter.targets or example)
            )
    written = results.write()
    if as_json:
        answer = scan_report.scans_json(sheets, listing.skipped, is_stack=is_stack, degrees=degrees)
        print_json(
            answer | extras(exports=answer.get("exports", []) + written, unused_names=results.unused_lines)
        )
    else:
        if is_stack:
            say_skipped(listing.skipped)
            scan_report.say_summary(sheets)
        scan_report.say_results(written, results.unused_lines)
    if any(sheet.error for sheet in sheets):
        return Status.BAD_FILE
    kept = (sheet for sheet in sheets if not sheet.passed_over)
    return status_of(verdict for sheet in kept for verdict in sheet.verdicts or ["unresolved"])
