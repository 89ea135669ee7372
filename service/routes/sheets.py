"""The routes that digitize a finished sheet."""

from typing import Annotated

from fastapi import APIRouter, File, Response

from sprouts_scan.export.formats import MEDIA_TYPES, export

from ..attachments import stored_jpeg
from ..shapes.replies import SheetList, SheetState, SheetSummary
from ..sheets import PHOTO_ID, Sheet, game_of, keep_sheet
from ..store import new_id
from .common import (
    EXPORT_ROUTE,
    Format,
    Id,
    Limit,
    Number,
    Offset,
    Service,
    UploadKey,
    download,
    file_route,
    unchanging,
)
from .stateless import ScanForm

router = APIRouter(prefix="/api/sheets", tags=["sheets"])


@router.post("", status_code=201)
async def digitize_sheet(
    service: Service, form: Annotated[ScanForm, File()], key: UploadKey = None
) -> SheetState:
    """Scan a photo and keep the result, so that its games can be exported. A repeated upload is kept once."""
    sheet = await service.pool.run_in_turn(
        key or new_id(), lambda: keep_sheet(service.store, *form.read(), key)
    )
    return SheetState.model_validate(dict(sheet))


@router.get("")
def list_sheets(service: Service, limit: Limit = 50, offset: Offset = 0) -> SheetList:
    sheets = service.store.latest(Sheet, limit, offset)
    return SheetList(
        sheets=[SheetSummary(id=one.id, created=one.created, games=len(one.scan.games)) for one in sheets]
    )


@router.get("/{sheet_id}")
def read_sheet(service: Service, sheet_id: Id) -> SheetState:
    return SheetState.model_validate(dict(service.store.load(Sheet, sheet_id)))


@router.delete("/{sheet_id}", status_code=204)
def delete_sheet(service: Service, sheet_id: Id) -> None:
    service.store.delete(Sheet, sheet_id)


@router.get("/{sheet_id}/photo", **file_route("image/jpeg"))
def read_sheet_photo(service: Service, sheet_id: Id) -> Response:
    return unchanging(stored_jpeg(service.store, sheet_id, PHOTO_ID), "image/jpeg")


@router.get("/{sheet_id}/games/{number}/export", **EXPORT_ROUTE)
async def export_game(
    service: Service, sheet_id: Id, number: Number, format: Format = Format.JSON
) -> Response:
    def write() -> bytes:
        sheet = service.store.load(Sheet, sheet_id)
        return export(game_of(service.store, sheet, number), f".{format}", misere=sheet.misere)

    data = await service.pool.run(write)
    return download(data, f"sprouts-game-{number}.{format}", MEDIA_TYPES[f".{format}"])
