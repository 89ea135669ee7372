"""Reads a pile into sheets, one page at a time."""

from functools import cache
from hashlib import sha256

from sprouts_scan.club.pile import PageSort, sort_page
from sprouts_scan.errors import InputError
from sprouts_scan.game.ruling import Scan
from sprouts_scan.referee.scanning import scan
from sprouts_scan.sources.photo import Photo, page_of
from sprouts_scan.sources.picture_file import PictureFile

from ..errors import Refusal
from ..sheets import Sheet, keep_page, sheet_ids
from ..store import Store
from .model import Pile, PilePage


def open_pile(
    store: Store, event_id: str, file: PictureFile, *, starting_dots: int | None, misere: bool
) -> Pile:
    """The same file is the same pile, so that sending it again finishes it and counts nothing twice."""
    pile_id = sha256(f"{event_id} {file.digest(1)}".encode()).hexdigest()[:32]
    if not store.holds(Pile, pile_id):
        pile = Pile(
            id=pile_id, name=file.name, page_count=len(file.pages), starting_dots=starting_dots, misere=misere
        )
        store.save(pile, event=event_id)
    pile = store.load(Pile, pile_id)
    if (pile.starting_dots, pile.misere) != (starting_dots, misere):
        message = f"{pile.name} is in this event already, read by other rules. Delete it first."
        raise Refusal(409, "pile_exists", message)
    return pile


def read_page(store: Store, pile: Pile, file: PictureFile, page: int) -> PilePage:
    photo, ids = cache(lambda: page_of(file, page)), sheet_ids(file, "", pile.id)
    try:
        sort = sort_page(photo(), in_pile=pile.page_count > 1)
    except InputError:
        # `keep_page` meets the same fault, and keeps a sheet that names it.
        sort = PageSort()
    if sort.passed_over:
        return PilePage(passed_over=sort.passed_over)

    def read() -> tuple[Photo, Scan]:
        return photo(), scan(photo(), starting_dots=pile.starting_dots, misere=pile.misere)

    keep_page(store, ids, page, file.name, read, pile.id)
    return PilePage(sheet=ids[page - 1], number=sort.number)


def delete_pile(store: Store, pile_id: str) -> None:
    """The sheets go first, so that a failure leaves a pile to delete again."""
    store.revision(Pile, pile_id)
    for sheet_id in store.ids_with(Sheet, "upload_key", pile_id):
        store.delete(Sheet, sheet_id)
    store.delete(Pile, pile_id)
