"""The routes that digitize a finished sheet."""

from collections.abc import Generator
from functools import partial
from typing import Annotated

from fastapi import APIRouter, File, Response

from sprouts_scan.export.formats import MEDIA_TYPES, export

from ..attachments import stored_jpeg
from ..replies import SheetList, SheetState, SheetSummary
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
            keep_page(service.store, ids, page, file.name, partial(form.read, file, page))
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


@router.get("/{sheet_id}/photo", **file_route("image/jpeg"))
def read_sheet_photo(service: Service, sheet_id: Id) -> Response:
    return unchanging(stored_jpeg(service.store, sheet_id, PHOTO_ID), "image/jpeg")


@router.get("/{sheet_id}/games/{number}/export", **EXPORT_ROUTE)
async def export_game(
    service: Service, sheet_id: Id, number: Number, format: Format = Format.JSON
) -> Response:
    def write() -> bytes:
        sheet = service.store.load(Sheet, sheet_id)
        return export(game_of(service.store, sheet, number), f".{format}")

    data = await service.pool.run(write)
    return download(data, f"sprouts-game-{number}.{format}", MEDIA_TYPES[f".{format}"])
