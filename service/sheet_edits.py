"""The players' corrections to the games of a kept sheet."""

from sprouts_scan.export.example import example_file
from sprouts_scan.game import schema
from sprouts_scan.game.ruling import Finding, Ruling, ScannedGame, Verdict
from sprouts_scan.referee.editing import edited
from sprouts_scan.referee.findings import Reason
from sprouts_scan.referee.picking import NO_DOTS

from .attachments import reopened, ruling_attachment, stored_jpeg
from .errors import Refusal
from .requests import Change, Edits
from .sheets import PHOTO_ID, Sheet, ruling_of
from .store import Store, new_id

# The first version of a game that the reader did not find. Nothing is stored under it.
_NOT_READ = ""
_NOTHING = Ruling("photo", Verdict.UNRESOLVED, doubts=(Finding(Reason.NO_GAME.value, NO_DOTS),))


def edit_game(store: Store, sheet_id: str, number: int, request: Edits) -> None:
    """The number after the sheet's last game adds one."""
    sheet = _load(store, sheet_id, request)
    if number == len(sheet.scan.games) + 1:
        sheet.versions.append([_NOT_READ])
        sheet.scan.games.append(_as_scanned(_NOTHING, sheet))
    versions = sheet.versions_of(number)
    read, last = (ruling_of(store, sheet, name) if name else _NOTHING for name in (versions[0], versions[-1]))
    photo = reopened(stored_jpeg(store, sheet.id, PHOTO_ID), sheet.scan.photo, sheet.photo_size)
    ruling = edited(read, request.after(last.edits), photo)
    versions.append(new_id())
    sheet.scan.games[number - 1] = _as_scanned(ruling, sheet)
    store.save(sheet, ruling_attachment(versions[-1], ruling))


def undo_edit(store: Store, sheet_id: str, number: int, seen: Change) -> None:
    sheet = _load(store, sheet_id, seen)
    versions = sheet.versions_of(number)
    if len(versions) == 1:
        raise Refusal(409, "nothing_to_undo", "This game is as it was read.")
    versions.pop()
    if versions == [_NOT_READ]:
        del sheet.versions[number - 1], sheet.scan.games[number - 1]
    else:
        sheet.scan.games[number - 1] = _as_scanned(ruling_of(store, sheet, versions[-1]), sheet)
    store.save(sheet)


def example_of(store: Store, sheet: Sheet, number: int) -> bytes:
    ruling = ruling_of(store, sheet, sheet.versions_of(number)[-1])
    return example_file(ruling, stored_jpeg(store, sheet.id, PHOTO_ID))


def _load(store: Store, sheet_id: str, seen: Change) -> Sheet:
    sheet = store.load(Sheet, sheet_id)
    if seen.revision not in (None, sheet.revision):
        raise Refusal(
            409, "stale", "The sheet has changed, perhaps on another phone. Look at it and try again."
        )
    sheet.versions = [sheet.versions_of(number + 1) for number in range(len(sheet.scan.games))]
    return sheet


def _as_scanned(ruling: Ruling, sheet: Sheet) -> schema.ScannedGame:
    return schema.ScannedGame.model_validate(ScannedGame.of(ruling, sheet.photo_size, misere=sheet.misere))
