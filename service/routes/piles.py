"""The routes that take a scanner's file into an event, and the names that are typed beside its games."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated

from fastapi import APIRouter, File, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from sprouts_scan.club.pile import name_strip_jpeg
from sprouts_scan.render.results import thumbnail_of
from sprouts_scan.sources.photo import Photo
from sprouts_scan.sources.picture_file import PictureFile

from ..attachments import stored_jpeg
from ..errors import Refusal, as_refusal, not_found
from ..events import piles
from ..events.board import pile_state
from ..events.model import Pile, load_event
from ..events.replies import PileState
from ..names import PlayersSoFar
from ..requests import MAX_STARTING_DOTS, Request
from ..sheets import PHOTO_ID, Sheet, game_of
from .access import ORGANISER_ONLY
from .common import Id, Number, Omitted, Running, Service, file_of, file_route, unchanging

router = APIRouter(prefix="/api", tags=["events"], dependencies=ORGANISER_ONLY)


class PileForm(BaseModel):
    photo: UploadFile
    starting_dots: Annotated[int, Field(ge=1, le=MAX_STARTING_DOTS)] | Omitted = None
    misere: bool = False


class Names(Request):
    players: PlayersSoFar = Field(description="The first and the second player. Empty if not known.")


@router.post("/events/{event_id}/piles", status_code=202)
async def add_pile(service: Service, event_id: Id, form: Annotated[PileForm, File()]) -> PileState:
    """The pages are read after the answer, and show in the event as they come. The same file is kept once."""

    def open_it() -> tuple[Pile, PictureFile]:
        event, file = load_event(service.store, event_id), file_of(form.photo)
        pile = piles.open_pile(
            service.store, event.id, file, starting_dots=form.starting_dots, misere=form.misere
        )
        return pile, file

    pile, file = await service.pool.apart().run(open_it)
    if pile.id not in service.readings:
        service.readings[pile.id] = asyncio.create_task(_read(service, pile.id, file))
    return pile_state(pile, [], reading=True)


async def _read(service: Running, pile_id: str, file: PictureFile) -> None:
    pool = service.pool.apart(lasting=True)

    def read_next() -> bool:
        pile = service.store.load(Pile, pile_id)
        if is_left := len(pile.pages) < pile.page_count:
            pile.pages.append(piles.read_page(service.store, pile, file, len(pile.pages) + 1))
            pile.failure = None
            service.store.save(pile)
        return is_left

    try:
        while await pool.run_in_turn(pile_id, read_next):
            pass
    except Exception as error:  # Of any type. No request is left to answer with it, so the pile keeps it.
        refusal = as_refusal(error)
        if refusal.code == "internal_error":
            logging.getLogger(__name__).exception("A pile could not be read.")
        if refusal.code != "busy":
            with suppress(Refusal):
                await _change(service, pile_id, partial(_note_failure, refusal.detail))
    finally:
        del service.readings[pile_id]


def _note_failure(message: str, pile: Pile) -> None:
    pile.failure = message


async def _change(service: Running, pile_id: str, edit: Callable[[Pile], None]) -> None:
    def save() -> None:
        edit(pile := service.store.load(Pile, pile_id))
        service.store.save(pile)

    async with service.pool.turn(pile_id):
        await run_in_threadpool(save)


@router.delete("/piles/{pile_id}", status_code=204)
async def delete_pile(service: Service, pile_id: Id) -> None:
    """Deletes the pile with its sheets and their photos, for good."""
    async with service.pool.turn(pile_id):
        await run_in_threadpool(piles.delete_pile, service.store, pile_id)


@router.post("/piles/{pile_id}/pages/{page}/games/{number}/players")
async def name_players(service: Service, pile_id: Id, page: Number, number: Number, request: Names) -> Names:
    """Answers with the names as they are kept."""

    def name(pile: Pile) -> None:
        sheet_id = pile.pages[page - 1].sheet if page <= len(pile.pages) else None
        if not sheet_id or number > len(service.store.load(Sheet, sheet_id).scan.games):
            raise not_found("game")
        pile.pages[page - 1].players[number] = request.players

    await _change(service, pile_id, name)
    return request


@router.get("/sheets/{sheet_id}/name-strip", **file_route("image/jpeg"))
async def read_name_strip(service: Service, sheet_id: Id) -> Response:
    """The head of the page, where the players wrote their names."""

    def cut() -> bytes:
        return name_strip_jpeg(Photo.from_bytes(stored_jpeg(service.store, sheet_id, PHOTO_ID)))

    return unchanging(await service.pool.apart().run(cut), "image/jpeg")


@router.get("/sheets/{sheet_id}/games/{number}/drawing", **file_route("image/svg+xml"))
def read_game_drawing(service: Service, sheet_id: Id, number: Number, revision: int) -> Response:
    """Without a caption. `revision` only gives each state of the sheet an address of its own."""
    game = game_of(service.store, service.store.load(Sheet, sheet_id), number)
    return unchanging(thumbnail_of(game), "image/svg+xml")
