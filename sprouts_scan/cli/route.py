"""`sprouts-scan route`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from sprouts_scan.cli import options
from sprouts_scan.cli.exports import check_target, identities
from sprouts_scan.cli.output import Status, extras, print_json, say, status_of
from sprouts_scan.errors import InputError
from sprouts_scan.export.saving import check_replaceable
from sprouts_scan.files import read_file, write_atomically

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
    game: options.GameNumber = None,
    page: options.PageNumber = None,
    starting_dots: options.StartingDots = None,
    crop: options.Crop = None,
    as_json: options.Json = False,
) -> Status:
    """Say whether two dots can still be joined, or whether a curve would be legal."""
    from sprouts_scan.cli import route_input
    from sprouts_scan.cli.opening import game_on
    from sprouts_scan.game import sentences
    from sprouts_scan.game.history import Game
    from sprouts_scan.game.ruling import Finding
    from sprouts_scan.render.route_overlay import draw_answer, draw_choice
    from sprouts_scan.routing.answers import RouteAnswer, RouteCheck
    from sprouts_scan.routing.checking import check_route
    from sprouts_scan.routing.finding import find_route
    from sprouts_scan.sources.photo import chosen_page
    from sprouts_scan.sources.picture_file import PictureFile

    points = None if check is None else _parse_points(check)
    if points and start is not None:
        raise InputError("bad_option", "Give either the dots FROM and TO or a curve to --check, not both.")
    if picture:
        check_target(picture, PICTURE_SUFFIXES, identities([source]))
        if not overwrite:
            check_replaceable(picture)
    box, data, backdrop = options.parse_crop(crop), read_file(source), None
    if route_input.is_record(data, source):
        if box or starting_dots or game not in (None, 1):
            raise InputError(
                "bad_option", "--crop, --game and --starting-dots are for a photo, not a record."
            )
        recorded = route_input.recorded_game(data, source)
        played: Game | None = recorded
    else:
        from sprouts_scan.referee.scanning import scan

        backdrop = chosen_page(PictureFile(data, str(source)), page)
        found = scan(backdrop, starting_dots=starting_dots, crop=box)
        played = None if game is None and len(found.games) > 1 else game_on(found, game, backdrop.digest)

    answer: RouteAnswer | RouteCheck
    if played is None:
        which = route_input.which_game(found)
        answer = (RouteCheck if points else RouteAnswer)(None, which, doubts=(Finding("crowded", which),))
    else:
        answer = check_route(played, points) if points else find_route(played, start, end)
    if answer.possible is None:
        status = status_of([played.last_verdict] if played else [])
    else:
        status = Status.ILLEGAL if points and not answer.possible else Status.IN_ORDER

    if picture:
        backdrop = chosen_page(PictureFile.open(photo), page) if photo else backdrop
        backdrop = backdrop or route_input.recorded_photo(recorded, source)
        route_input.check_fits(backdrop, answer.drawing)
        check_target(picture, PICTURE_SUFFIXES, identities([Path(backdrop.name)]))
        if played is None:
            write_atomically(picture, draw_choice(backdrop, found, answer.message))
        else:
            write_atomically(picture, draw_answer(backdrop, answer.drawing, answer, zoom=True))
    if as_json:
        from sprouts_scan.game.schema import AskedAbout

        added = AskedAbout.model_validate(answer).to_json() | extras(
            exports=[str(picture)] if picture else []
        )
        print_json(answer.to_json() | added)
        return status
    say(answer.message)
    if answer.tight_at and not picture:
        say("The tight place is at {:.0f}, {:.0f}; --picture shows it.".format(*answer.tight_at))
    if answer.drawing and answer.possible is not None:
        say(f"Degrees: {sentences.describe_degrees(answer.drawing)}")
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
