"""Digitized sheets, one for each page. They are kept, so that a reload or a second download needs no second upload."""

from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from typing import ClassVar

from pydantic import Field

from sprouts_scan.errors import InputError
from sprouts_scan.game import schema
from sprouts_scan.game.history import Game
from sprouts_scan.game.ruling import Finding, Ruling, Scan, Verdict
from sprouts_scan.referee.findings import Reason
from sprouts_scan.sources.photo import Photo
from sprouts_scan.sources.picture_file import PictureFile

from .attachments import photo_attachment, ruling_attachment, stored_ruling
from .errors import not_found
from .store import Document, Store, new_id

PHOTO_ID = "sheet"


class Sheet(Document):
    kind: ClassVar[str] = "sheet"

    photo_size: tuple[int, int]
    misere: bool
    scan: schema.Scan
    pages: tuple[str, ...] = ()
    """The sheets of all the pages of its file, if that has several."""
    upload_key: str | None = None
    versions: list[list[str]] = Field(default_factory=list)
    """For each game, the names of its stored rulings: the reading, then one for each correction. Empty until the first."""

    def versions_of(self, number: int) -> list[str]:
        if not 1 <= number <= len(self.scan.games):
            raise not_found("game")
        return self.versions[number - 1] if self.versions else [str(number)]

    @property
    def page(self) -> int:
        return self.pages.index(self.id) + 1 if self.pages else 1

    def score_as(self, *, misere: bool) -> None:
        for game in self.scan.games if misere != self.misere else ():
            if game.result.winner and not (game.edits and game.edits[-1].winner):
                game.result.winner = game.result.winner.other
        self.misere = misere


def sheet_ids(file: PictureFile, options: str, upload_key: str | None) -> list[str]:
    """One for each page. A repeated upload gets the same ones, and so is kept once."""
    seed = upload_key or new_id()
    return [sha256(repr((seed, options, file.digest(page))).encode()).hexdigest()[:32] for page in file.pages]


def keep_page(
    store: Store,
    ids: list[str],
    page: int,
    name: str,
    read: Callable[[], tuple[Photo, Scan]],
    key: str | None = None,
) -> None:
    """A bad page among several is kept as a sheet that says so, and has no photo."""
    if store.holds(Sheet, ids[page - 1]):
        return
    try:
        photo, scan = read()
        size, attachments = photo.size, photo_attachment(PHOTO_ID, photo)
    except InputError as error:
        if len(ids) == 1:
            raise
        scan, size, attachments = (
            Scan(name, (), (Finding(Reason.UNREADABLE_FILE.value, error.message),)),
            (0, 0),
            {},
        )
    for number, game in enumerate(scan.games, 1):
        attachments |= ruling_attachment(str(number), game.as_ruling(scan.photo))
    sheet = Sheet(
        id=ids[page - 1],
        photo_size=size,
        misere=scan.misere,
        scan=schema.Scan.model_validate(scan),
        pages=tuple(ids) if len(ids) > 1 else (),
        upload_key=key,
    )
    store.save(sheet, attachments)


def ruling_of(store: Store, sheet: Sheet, version: str) -> Ruling:
    # Earlier releases stored the scan's verdict "legal", where a game's first ruling says "start".
    stored = stored_ruling(store, sheet.id, version)
    return replace(
        stored, photo="photo", verdict=Verdict.START if stored.verdict.accepted else stored.verdict
    )


def game_of(store: Store, sheet: Sheet, number: int) -> Game:
    return Game.from_rulings([ruling_of(store, sheet, sheet.versions_of(number)[-1])], misere=sheet.misere)
