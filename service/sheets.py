"""Digitized sheets. They are kept, so that a reload or a second download needs no second upload."""

from typing import ClassVar

from sprouts_scan.photo import Photo
from sprouts_scan.ruling import Result, Ruling, Scan, ScannedGame

from .attachments import photo_attachment, ruling_attachment, stored_ruling
from .errors import not_found
from .shapes import contract
from .store import Document, Store

PHOTO_ID = "sheet"
# An upload is repeated within moments, so its first arrival is among this many.
RECENT_SHEETS = 50


class Sheet(Document):
    kind: ClassVar[str] = "sheet"

    photo_size: tuple[int, int]
    misere: bool
    scan: contract.Scan
    upload_key: str | None = None


def keep_sheet(store: Store, photo: Photo, scan: Scan, upload_key: str | None) -> Sheet:
    read = contract.Scan(**scan.to_json())
    for earlier in store.latest(Sheet, RECENT_SHEETS, 0) if upload_key else ():
        if (earlier.upload_key, earlier.scan) == (upload_key, read):
            return earlier
    sheet = Sheet(photo_size=photo.size, misere=scan.misere, scan=read, upload_key=upload_key)
    attachments = photo_attachment(PHOTO_ID, photo)
    for number, game in enumerate(scan.games, 1):
        reading = Ruling(scan.photo, game.verdict, game.drawing, (), game.violations, game.doubts)
        attachments |= ruling_attachment(str(number), reading)
    store.save(sheet, attachments)
    return sheet


def game_of(store: Store, sheet: Sheet, number: int) -> ScannedGame:
    if not 1 <= number <= len(sheet.scan.games):
        raise not_found("game")
    reading, result = stored_ruling(store, sheet.id, str(number)), sheet.scan.games[number - 1].result
    assert reading.drawing is not None
    return ScannedGame(
        reading.verdict,
        reading.drawing,
        Result(result.state, result.winner),
        reading.violations,
        reading.doubts,
    )
