"""The games of an event: the rounds of its matches, and what is on the pages of its piles."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from sprouts_scan.club.results import Origin
from sprouts_scan.club.site import Published
from sprouts_scan.game.history import Game
from sprouts_scan.sources.photo import Photo

from .. import sheets
from ..attachments import stored_jpeg
from ..errors import Refusal
from ..matches import records
from ..matches.model import Match
from ..store import Store
from .model import Pile


@contextmanager
def unless_deleted() -> Iterator[None]:
    """A table may delete its match while the event is being gone through."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code != "not_found":
            raise


def games_on(store: Store, sheet: sheets.Sheet) -> list[Game]:
    return [sheets.game_of(store, sheet, number) for number in range(1, len(sheet.scan.games) + 1)]


def event_games(store: Store, event_id: str, *, photos: bool = False) -> Iterator[Published]:
    """One at a time. A round that has not begun is no game, nor is one of which nobody has said who began it."""

    def photo(document_id: str, photo_id: str) -> Photo | None:
        return Photo.from_bytes(stored_jpeg(store, document_id, photo_id)) if photos else None

    for table, match_id in enumerate(store.last_changes(Match, event_id), 1):
        with unless_deleted():
            match = store.load(Match, match_id)
            begun = (one for one in match.rounds if one.standing or one.outcome)
            for played in (one for one in begun if one.to_confirm != "starter"):
                shown = played.accepted or played.last
                game, origin = records.game_of(store, match, played), Origin(played.number, table=table)
                yield Published(game, origin, photo(match.id, shown.photo_id) if shown else None)
    for pile_id in store.last_changes(Pile, event_id):
        with unless_deleted():
            pile = store.load(Pile, pile_id)
            for index, page in enumerate(pile.pages, 1):
                with unless_deleted():
                    sheet_id = page.sheet or ""
                    for number, game in enumerate(games_on(store, store.load(sheets.Sheet, sheet_id)), 1):
                        named = replace(game, players=page.players.get(number))
                        origin = Origin(number, pile.name, index, page.number)
                        yield Published(named, origin, photo(sheet_id, sheets.PHOTO_ID))
