"""`sprouts-scan route`."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from sprouts_scan.cli import options
from sprouts_scan.cli.exports import check_target, identities
from sprouts_scan.cli.output import Status, print_json, say, status_of
from sprouts_scan.errors import InputError
from sprouts_scan.export.saving import check_replaceable
from sprouts_scan.files import write_atomically

PICTURE_SUFFIXES = (".jpg", ".jpeg")


def route(
    source: Annotated[Path, typer.Argument(metavar="PHOTO", help="A photo of the sheet, or a .json record.")],
    start: Annotated[
        str | None, typer.Argument(metavar="[FROM]", help="A dot's label. Without one: is any move left?")
    ] = None,
    end: Annotated[
        str | None, typer.Argument(metavar="[TO]", help="Another label, or the same one for a loop.")
    ] = None,
    check: Annotated[
        str | None,
        typer.Option(metavar='"X,Y X,Y ..."', help="Judge the curve through these pixels instead."),
    ] = None,
    picture: Annotated[
        Path | None, typer.Option(metavar="FILE.jpg", help="Write the photo with the answer drawn on it.")
    ] = None,
    photo: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="With a record: its last accepted photo, if that has moved."),
    ] = None,
    overwrite: options.Overwrite = False,
    game: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Which game, if the sheet has several.")
    ] = None,
    page: options.PageNumber = None,
    starting_dots: options.StartingDots = None,
    crop: options.Crop = None,
    as_json: options.Json = False,
) -> Status:
    """Say whether two dots can still be joined, or whether a curve would be legal."""
    from sprouts_scan import disputes, sentences
    from sprouts_scan.disputes.subject import open_subject
    from sprouts_scan.sources.photo import chosen_page
    from sprouts_scan.sources.picture_file import PictureFile

    points = None if check is None else _parse_points(check)
    if points and start is not None:
        raise InputError("bad_option", "Give either the dots FROM and TO or a curve to --check, not both.")
    if picture:
        check_target(picture, PICTURE_SUFFIXES, identities([source]))
        if not overwrite:
            check_replaceable(picture)
    subject = open_subject(
        source, number=game, page=page, starting_dots=starting_dots, crop=options.parse_crop(crop)
    )

    answer: disputes.RouteAnswer | disputes.RouteCheck
    status = status_of([subject.verdict])
    if subject.drawing is None or not subject.verdict.accepted:
        kind = disputes.RouteCheck if points else disputes.RouteAnswer
        answer = kind(None, subject.note, doubts=subject.doubts)
    else:
        if points:
            answer = disputes.check_route(subject.drawing, points)
            status = Status.IN_ORDER if answer.legal else Status.ILLEGAL
        else:
            answer = disputes.find_route(subject.drawing, start, end)
        answer = replace(answer, message=f"{answer.message} {subject.note}".strip())

    if picture:
        backdrop = subject.checked(chosen_page(PictureFile.open(photo), page)) if photo else subject.photo()
        check_target(picture, PICTURE_SUFFIXES, identities([Path(backdrop.name)]))
        write_atomically(picture, disputes.draw_answer(backdrop, subject.drawing, answer))
    if as_json:
        position = subject.drawing and subject.drawing.to_json()
        print_json(
            answer.to_json() | {"position": position} | ({"exports": [str(picture)]} if picture else {})
        )
        return status
    say(answer.message)
    if answer.tight_at and not picture:
        say("The tight place is at {:.0f}, {:.0f}; --picture shows it.".format(*answer.tight_at))
    if subject.drawing and subject.verdict.accepted:
        say(f"Degrees: {sentences.degree_record(subject.drawing)}")
    if picture:
        say(f"Wrote {picture}.")
    return status


def _parse_points(text: str) -> list[tuple[float, float]]:
    """Numbers in pairs, parted by anything that people or JSON put between them."""
    try:
        numbers = [float(word) for word in re.findall(r"[^\s,;()\[\]]+", text)]
        points = list(zip(numbers[::2], numbers[1::2], strict=True))
    except ValueError:
        points = []
    if len(points) < 2:
        raise InputError("bad_option", f'--check takes two or more places, "X,Y X,Y ...", not {text[:60]!r}.')
    return points
