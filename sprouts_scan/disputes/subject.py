"""The position that a dispute is about: a game on a photo, or the last accepted one of a record."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sprouts_scan.errors import InputError
from sprouts_scan.files import read_file
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.ruling import Finding, Ruling, Scan, ScannedGame, Verdict
from sprouts_scan.referee.scanning import scan
from sprouts_scan.sources.kinds import kind_of
from sprouts_scan.sources.photo import Photo, chosen_page
from sprouts_scan.sources.picture_file import PictureFile
from sprouts_scan.vision.resampling import Box


@dataclass(frozen=True)
class Subject:
    """Questions can be answered only if `verdict` is an accepted one. If not, `note` and `doubts` say why.

    `photo` opens the photo that the drawing lies in.
    """

    verdict: Verdict
    drawing: Drawing | None
    photo: Callable[[], Photo]
    note: str = ""
    doubts: tuple[Finding, ...] = ()

    def checked(self, photo: Photo) -> Photo:
        return _fitting(photo, self.drawing)


def open_subject(
    path: Path,
    *,
    number: int | None = None,
    page: int | None = None,
    starting_dots: int | None = None,
    crop: Box | None = None,
) -> Subject:
    """`number` picks one of several games on a photo, counted from 1 as `scan` lists them."""
    data = read_file(path)
    if not kind_of(data) and (path.suffix.lower() == ".json" or data.lstrip().startswith(b"{")):
        if crop or starting_dots or number not in (None, 1):
            raise InputError(
                "bad_option", "--crop, --game and --starting-dots are for a photo, not a record."
            )
        return _from_record(data, path)
    photo = chosen_page(PictureFile(data, str(path)), page)
    return _from_scan(scan(photo, starting_dots=starting_dots, crop=crop), number, lambda: photo)


def _from_scan(found: Scan, number: int | None, photo: Callable[[], Photo]) -> Subject:
    games = found.games
    if not games:
        return Subject(Verdict.UNRESOLVED, None, photo, _cannot_judge(found.doubts), found.doubts)
    if number is not None and not 1 <= number <= len(games):
        raise InputError("bad_option", f"There is no game {number} here: the last is game {len(games)}.")
    if number is None and len(games) > 1:
        middles = (game.drawing.places.mean(0) for game in games if game.drawing.dots)
        places = "; ".join(f"{index} at {x:.0f}, {y:.0f}" for index, (x, y) in enumerate(middles, 1))
        note = f"There are {len(games)} games on this sheet ({places}). Pick one with --game N or --crop."
        return Subject(Verdict.UNRESOLVED, None, photo, note, (Finding("crowded", note),))
    return _ruled(games[(number or 1) - 1], photo)


def _from_record(data: bytes, path: Path) -> Subject:
    from sprouts_scan.export.record import load_record

    rulings = load_record(data, str(path)).rulings
    if not rulings:
        raise InputError("bad_record", f"{path} holds no ruling yet. Judge a photo first.")
    ruling = next((ruling for ruling in reversed(rulings) if ruling.verdict.accepted), rulings[-1])
    replaced = ruling is not rulings[-1] and ruling.photo == rulings[-1].photo

    def photo() -> Photo:
        # A record names its photos as they were given, and is often kept beside them.
        name = Path(re.sub(r" page [0-9]+$", "", ruling.photo))
        files = (name, path.parent / name, path.parent / name.name)
        file = next((file for file in files if file.is_file()), None)
        if file is None or replaced:
            raise InputError(
                "missing_file", f"The record's photo {ruling.photo} is gone. Give it with --photo."
            )
        opened = PictureFile.open(file)
        page = next((page for page in opened.pages if opened.digest(page) == ruling.digest), 1)
        return _fitting(chosen_page(opened, page), ruling.drawing)

    if ruling is rulings[-1]:
        return _ruled(ruling, photo)
    return Subject(
        ruling.verdict, ruling.drawing, photo, "This is for the last accepted photo, not the latest."
    )


def _ruled(ruling: Ruling | ScannedGame, photo: Callable[[], Photo]) -> Subject:
    if ruling.verdict.accepted:
        return Subject(ruling.verdict, ruling.drawing, photo)
    findings = ruling.violations + ruling.doubts
    note = _cannot_judge(findings, illegal=ruling.verdict is Verdict.ILLEGAL)
    return Subject(ruling.verdict, ruling.drawing, photo, note, findings)


def _cannot_judge(findings: tuple[Finding, ...], *, illegal: bool = False) -> str:
    opening = "The game has a foul, so no route is given." if illegal else "The photo cannot be judged."
    return " ".join([opening, *dict.fromkeys(finding.message for finding in findings)])


def _fitting(photo: Photo, drawing: Drawing | None) -> Photo:
    if drawing and tuple(photo.size) != tuple(drawing.photo_size):
        width, height = drawing.photo_size
        message = f"{photo.name} is not the photo of this position, which is {width} x {height} pixels."
        raise InputError("bad_option", message)
    return photo
