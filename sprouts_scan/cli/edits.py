"""`--edit` and `--example`: corrections as they are typed, and the labelled example that they make."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sprouts_scan.errors import InputError

if TYPE_CHECKING:
    from sprouts_scan.game.edits import Edit
    from sprouts_scan.game.ruling import Scan, ScannedGame
    from sprouts_scan.sources.photo import Photo

Edits = Annotated[
    list[str] | None,
    typer.Option(
        "--edit",
        metavar="ACTION[:X,Y,...]",
        help="Correct the reading of the last photo: pick, add-dot, remove-dot, add-line, remove-line, wipe, "
        "accept, take-back, result:first, result:second or undo. Repeatable.",
    ),
]
Example = Annotated[
    Path | None, typer.Option(metavar="FILE.zip", help="Write the photo and the game as a labelled example.")
]


def parse_edits(texts: list[str] | None, earlier: Sequence[Edit] = ()) -> list[Edit]:
    """All of a photo's edits: those that it has, and then these."""
    edits = list(earlier)
    for text in texts or ():
        if text != "undo":
            edits.append(_parse(text))
        elif not edits:
            raise InputError("bad_option", "This photo has no edit to undo.")
        else:
            edits.pop()
    return edits


def _parse(text: str) -> Edit:
    from sprouts_scan.game.codes import Action
    from sprouts_scan.game.edits import Edit
    from sprouts_scan.rules.position import Player

    name, _, rest = (part.strip() for part in text.partition(":"))
    try:
        action = Action(name.replace("-", "_"))
        if action is Action.RESULT:
            return Edit(action, winner=Player(rest))
        numbers = [float(number) for number in rest.replace(",", " ").split()]
        return Edit(action, list(zip(numbers[::2], numbers[1::2], strict=True)))
    except ValueError:
        actions = ", ".join(action.replace("_", "-") for action in Action)
        message = (
            f"--edit takes an action and its places, as in add-dot:812,640, or result:first, not {text!r}."
        )
        raise InputError("bad_option", f"{message} The actions are {actions} and undo.") from None


def corrected_game(found: Scan, photo: Photo, edits: list[Edit]) -> ScannedGame:
    """The scan's one game, or the one that an edit picks or draws, as these edits leave it."""
    from sprouts_scan.cli.opening import pick_game
    from sprouts_scan.game.ruling import ScannedGame
    from sprouts_scan.referee.editing import edited
    from sprouts_scan.referee.picking import opening

    is_read = found.games and not any(edit.action == "pick" for edit in edits)
    reading = pick_game(found.games, None).as_ruling() if is_read else opening(found)
    return ScannedGame.of(edited(reading, edits, photo), photo.size, misere=found.misere)


def write_example(path: Path, found: Scan, photo: Photo, *, overwrite: bool) -> str:
    import cv2

    from sprouts_scan.cli.opening import pick_game
    from sprouts_scan.export.example import JPEG_QUALITY, example_file
    from sprouts_scan.files import write_atomically

    if path.exists() and not overwrite:
        raise InputError("would_overwrite", f"{path} exists. Choose another name, or pass --overwrite.")
    jpeg = cv2.imencode(".jpg", photo.sharper().pixels, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
    write_atomically(path, example_file(pick_game(found.games, None).as_ruling(), jpeg.tobytes()))
    return str(path)
