"""The routes that digitize a finished sheet."""

from collections.abc import Generator
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Body, File, Response
from fastapi.concurrency import run_in_threadpool

from sprouts_scan.export.formats import MEDIA_TYPES, export

from .. import sheet_edits
from ..attachments import stored_jpeg, thumbnail
from ..replies import GameOutcome, SheetList, SheetState, SheetSummary
from ..requests import Change, Edits, SheetRules
from ..sheets import PHOTO_ID, Sheet, game_of, keep_page, sheet_ids
from ..store import StoreFailure, new_id
from .common import (
    EXPORT_ROUTE,
    Format,
    Id,
    Limit,
    Number,
    Offset,
    Running,
    Service,
    UploadKey,
    download,
    file_of,
    file_route,
    file_stem,
    unchanging,
)
from .stateless import ScanForm

router = APIRouter(prefix="/api/sheets", tags=["sheets"])


@router.post("", status_code=201)
async def digitize_sheet(
    service: Service, form: Annotated[ScanForm, File()], key: UploadKey = None
) -> SheetState:
    """Scan a photo and keep the result, so that its games can be exported. A repeated upload is kept once.

    Each page of a PDF or a TIFF becomes a sheet. The answer is the first, whose `pages` names them all.
    """
    with service.pool.place():
        async with service.pool.turn(key or new_id()):
            return await service.pool.work_in_steps(_digitized(service, form, key))


def _digitized(service: Running, form: ScanForm, key: str | None) -> Generator[None, None, SheetState]:
    file = file_of(form.photo)
    ids = sheet_ids(file, form.model_dump_json(exclude={"photo"}), key)
    for page in file.pages:
        if page > 1:
            yield
        try:
            keep_page(service.store, ids, page, file.name, partial(form.read, file, page), key)
        except StoreFailure as failure:
            if page == 1:
                raise
            raise StoreFailure(failure.cause, f"The pages before page {page} are kept.") from failure
    return read_sheet(service, ids[0])


@router.get("")
def list_sheets(service: Service, limit: Limit = 50, offset: Offset = 0) -> SheetList:
    sheets = service.store.latest(Sheet, limit, offset)
    return SheetList(
        sheets=[
            SheetSummary(
                id=one.id,
                created=one.created,
                games=len(one.scan.games),
                page=one.page if one.pages else None,
                misere=one.misere,
                results=[
                    GameOutcome(verdict=game.verdict, winner=game.result.winner) for game in one.scan.games
                ],
                has_photo=any(one.photo_size),
            )
            for one in sheets
        ]
    )


@router.get("/{sheet_id}")
def read_sheet(service: Service, sheet_id: Id) -> SheetState:
    sheet = service.store.load(Sheet, sheet_id)
    pages = [one if service.store.holds(Sheet, one) else None for one in sheet.pages or [sheet.id]]
    return SheetState.model_validate(dict(sheet) | {"page": sheet.page, "pages": pages})


@router.delete("/{sheet_id}", status_code=204)
def delete_sheet(service: Service, sheet_id: Id) -> None:
    service.store.delete(Sheet, sheet_id)


@router.delete("/uploads/{key}", status_code=204)
async def withdraw_sheets(service: Service, key: Id) -> None:
    """Delete whatever was sent with this `Idempotency-Key`, for a client that never heard if it arrived."""

    def withdraw() -> None:
        for sheet_id in service.store.ids_with(Sheet, "upload_key", key):
            service.store.delete(Sheet, sheet_id)

    async with service.pool.turn(key):
        await run_in_threadpool(withdraw)


@router.post("/{sheet_id}/rules")
def change_rules(service: Service, sheet_id: Id, request: SheetRules) -> SheetState:
    """Score the sheet's games as misère, or as normal play."""
    sheet = service.store.load(Sheet, sheet_id)
    sheet.score_as(misere=request.misere)
    service.store.save(sheet)
    return read_sheet(service, sheet_id)


@router.post("/{sheet_id}/games/{number}/edits")
async def edit_game(service: Service, sheet_id: Id, number: Number, request: Edits) -> SheetState:
    """Correct a game's reading. The number after the last game adds one that the reader did not find."""

    def edit() -> SheetState:
        sheet_edits.edit_game(service.store, sheet_id, number, request)
        return read_sheet(service, sheet_id)

    return await service.pool.run_in_turn(sheet_id, edit)


@router.post("/{sheet_id}/games/{number}/undo")
def undo_edit(
    service: Service, sheet_id: Id, number: Number, request: Annotated[Change, Body(default_factory=Change)]
) -> SheetState:
    """Reverse the last request that edited this game."""
    sheet_edits.undo_edit(service.store, sheet_id, number, request)
    return read_sheet(service, sheet_id)


@router.get("/{sheet_id}/games/{number}/example", **file_route("application/zip"))
def download_example(service: Service, sheet_id: Id, number: Number) -> Response:
    """The photo without metadata and the game's truth, for `sprouts-scan benchmark --examples`."""
    sheet = service.store.load(Sheet, sheet_id)
    data = sheet_edits.example_of(service.store, sheet, number)
    return download(data, f"{file_stem(sheet)}-game-{number}-example.zip", "application/zip")


@router.get("/{sheet_id}/thumbnail", **file_route("image/jpeg"))
def read_sheet_thumbnail(service: Service, sheet_id: Id) -> Response:
    return unchanging(thumbnail(stored_jpeg(service.store, sheet_id, PHOTO_ID)), "image/jpeg")


@router.get("/{sheet_id}/photo", **file_route("image/jpeg"))
def read_sheet_photo(service: Service, sheet_id: Id) -> Response:
    return unchanging(stored_jpeg(service.store, sheet_id, PHOTO_ID), "image/jpeg")


@router.get("/{sheet_id}/games/{number}/export", **EXPORT_ROUTE)
async def export_game(
    service: Service, sheet_id: Id, number: Number, format: Format = Format.JSON
) -> Response:
    def write() -> Response:
        sheet = service.store.load(Sheet, sheet_id)
        data = export(game_of(service.store, sheet, number), f".{format}")
        return download(data, f"{file_stem(sheet)}-game-{number}.{format}", MEDIA_TYPES[f".{format}"])

    return await service.pool.run(write)
