"""How an event stands. The screen asks every few seconds, so only what has changed is worked out again."""

import threading
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sprouts_scan.club.names import identity, told_apart
from sprouts_scan.club.results import NOBODY, GameResult, Origin, standings
from sprouts_scan.game.ruling import Verdict

from ..matches.model import Match
from ..matches.records import game_of
from ..sheets import Sheet
from ..store import Store
from .games import games_on, unless_deleted
from .model import Event, Pile, PilePage
from .replies import EventState, PileGame, PileState, Standing, TableState

_STATE_AFTER = {None: "waiting", Verdict.ILLEGAL: "foul", Verdict.UNRESOLVED: "stuck"}


@dataclass(frozen=True)
class _SheetRead:
    revision: int
    has_photo: bool
    results: list[GameResult]
    doubt: str


class Board:
    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._earlier: dict[tuple[str, str], Any] = {}
        self._current: dict[tuple[str, str], Any] = {}

    def state(self, event: Event, being_read: Collection[str]) -> EventState:
        with self._lock:
            self._earlier, self._current = self._current, {}
            tables, results = self._tables(event)
            piles = self._piles(event, being_read, results)
        _mark_repeated_sheets([game for pile in piles for game in pile.games])
        return EventState(
            **dict(event),
            tables=tables,
            piles=piles,
            standings=[Standing.model_validate(one) for one in standings(results)],
            shared_names=_shared_names(tables),
        )

    def _kept[Value](self, document_id: str, changed: str, work_out: Callable[[Store, str], Value]) -> Value:
        key = document_id, changed
        self._current[key] = (
            self._earlier[key] if key in self._earlier else work_out(self._store, document_id)
        )
        return self._current[key]

    def _tables(self, event: Event) -> tuple[list[TableState], list[GameResult]]:
        tables, results = [], []
        for number, change in enumerate(self._store.last_changes(Match, event.id).items(), 1):
            with unless_deleted():
                table, finished = self._kept(*change, _table)
                tables.append(table.model_copy(update={"number": number}))
                results += finished
        return tables, results

    def _piles(self, event: Event, being_read: Collection[str], results: list[GameResult]) -> list[PileState]:
        piles: list[Pile] = []
        for pile_id in self._store.last_changes(Pile, event.id):
            with unless_deleted():
                piles.append(self._store.load(Pile, pile_id))
        changes, states = self._store.last_changes(Sheet) if piles else {}, []
        for pile in piles:
            games = []
            for index, page in enumerate(pile.pages, 1):
                with unless_deleted():
                    if page.sheet in changes:
                        read = self._kept(page.sheet, changes[page.sheet], _sheet)
                        named = [replace(one, players=_players(page, one)) for one in read.results]
                        games += _pile_games(index, page, replace(read, results=named))
                        results += named
            states.append(pile_state(pile, games, reading=pile.id in being_read))
        return states


def pile_state(pile: Pile, games: list[PileGame], *, reading: bool) -> PileState:
    pages = list(enumerate(pile.pages, 1))
    return PileState(
        **dict(pile),
        pages_read=len(pages),
        reading=reading,
        blank_pages=[index for index, page in pages if page.passed_over == "blank"],
        rules_pages=[index for index, page in pages if page.passed_over == "rules"],
        games=games,
    )


def _table(store: Store, match_id: str) -> tuple[TableState, list[GameResult]]:
    match = store.load(Match, match_id)
    playing = match.current
    last, position = playing.last, playing.position
    findings = [*last.ruling.doubts, *last.ruling.violations] if last and not playing.outcome else []
    message = findings[0].message if findings else ""
    state = "over" if playing.outcome else _STATE_AFTER.get(last.ruling.verdict if last else None, "playing")
    if playing.to_confirm == "starter":
        state, message = "stuck", "The sheet holds moves already. The players must say who began."
    table = TableState.model_validate(
        dict(match)
        | {
            "match": match.id,
            "players": told_apart(match.players),
            "score": match.score,
            "round": playing.number,
            "state": state,
            "message": message,
            "moves": position and position.moves_played,
            "starter": playing.starter,
            "to_move": None if playing.outcome else playing.to_move,
            "winner": playing.winner,
        }
    )
    won = [played for played in match.rounds if played.winner is not None]
    return table, [GameResult.of(game_of(store, match, played), Origin(played.number)) for played in won]


def _sheet(store: Store, sheet_id: str) -> _SheetRead:
    sheet = store.load(Sheet, sheet_id)
    results = [GameResult.of(game, Origin(number)) for number, game in enumerate(games_on(store, sheet), 1)]
    doubt = " ".join(one.message for one in sheet.scan.doubts)
    return _SheetRead(sheet.revision, any(sheet.photo_size), results, doubt)


def _players(page: PilePage, result: GameResult) -> tuple[str, str]:
    return page.players.get(result.origin.game, NOBODY)


def _pile_games(index: int, page: PilePage, read: _SheetRead) -> list[PileGame]:
    row = partial(
        PileGame,
        page=index,
        sheet=page.sheet or "",
        sheet_number=page.number,
        revision=read.revision,
        has_photo=read.has_photo,
    )
    nothing = GameResult(Origin(0), Verdict.UNRESOLVED, None, None, None, note=read.doubt)
    return [
        row(
            game=one.origin.game or None,
            verdict=one.verdict,
            moves=one.moves,
            winner=one.winner,
            players=one.players,
            note=one.note,
            needs_a_look=one.needs_a_look,
        )
        for one in read.results or [nothing]
    ]


def _mark_repeated_sheets(games: list[PileGame]) -> None:
    """Both count, since a second print run can have the same numbers."""
    counts = Counter(number for _, number in {(game.sheet, game.sheet_number) for game in games})
    for game in games:
        if game.sheet_number and counts[game.sheet_number] > 1:
            game.note = f"Another page has this number: was it scanned twice? {game.note}".strip()
            game.needs_a_look = True


def _shared_names(tables: list[TableState]) -> list[str]:
    names = [name for table in tables if table.state != "over" for name in table.players if identity(name)]
    counts = Counter(map(identity, names))
    return list({identity(name): name for name in names if counts[identity(name)] > 1}.values())
