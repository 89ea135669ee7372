"""What `route` is asked about: a game on a photo or in a record, and the photo to draw the answer on."""

import re
from pathlib import Path

from sprouts_scan.errors import InputError
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.history import Game
from sprouts_scan.game.ruling import Scan, last_accepted
from sprouts_scan.sources.kinds import kind_of
from sprouts_scan.sources.photo import Photo, chosen_page
from sprouts_scan.sources.picture_file import PictureFile


def is_record(data: bytes, path: Path) -> bool:
    return not kind_of(data) and (path.suffix.lower() == ".json" or data.lstrip().startswith(b"{"))


def recorded_game(data: bytes, path: Path) -> Game:
    from sprouts_scan.game.record import load_record

    game = load_record(data, str(path))
    if not game.rulings:
        raise InputError("bad_record", f"{path} holds no ruling yet. Judge a photo first.")
    return game


def which_game(found: Scan) -> str:
    middles = (game.drawing.places.mean(0) for game in found.games if game.drawing.dots)
    places = "; ".join(f"{index} at {x:.0f}, {y:.0f}" for index, (x, y) in enumerate(middles, 1))
    return f"There are {len(found.games)} games on this sheet ({places}). Pick one with --game N or --crop."


def recorded_photo(game: Game, record: Path) -> Photo:
    """The one that holds the position. A record names its photos as they were given, and often lies beside them."""
    latest = game.rulings[-1]
    ruling = last_accepted(game.rulings) or latest
    name = Path(re.sub(r" page [0-9]+$", "", ruling.photo))
    files = (name, record.parent / name, record.parent / name.name)
    file = next((file for file in files if file.is_file()), None)
    if file is None or (ruling is not latest and ruling.photo == latest.photo):
        raise InputError("missing_file", f"The record's photo {ruling.photo} is gone. Give it with --photo.")
    opened = PictureFile.open(file)
    return chosen_page(
        opened, next((page for page in opened.pages if opened.digest(page) == ruling.digest), 1)
    )


def check_fits(photo: Photo, drawing: Drawing | None) -> None:
    if drawing and tuple(photo.size) != tuple(drawing.photo_size):
        width, height = drawing.photo_size
        message = f"{photo.name} is not the photo of this position, which is {width} x {height} pixels."
        raise InputError("bad_option", message)
