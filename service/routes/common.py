"""What the routes share: the running parts, the fields of an upload, and how errors are described."""

import asyncio
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import Annotated, Any

from fastapi import Depends, Header, Path, Query, Request, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from pydantic.json_schema import SkipJsonSchema

from sprouts_scan.export.formats import MEDIA_TYPES
from sprouts_scan.files import MAX_BYTES
from sprouts_scan.game.schema import Error
from sprouts_scan.sources.picture_file import PictureFile
from sprouts_scan.sources.video import Video

from ..events.board import Board
from ..limits import is_bulky
from ..pool import Pool
from ..searches import Searches
from ..settings import Settings
from ..store import Document, Store

# As long as a file's name can be on common systems.
MAX_NAME_LENGTH = 255


@dataclass(frozen=True)
class Running:
    """In a route, the store and the pool are as that request's client sees them."""

    settings: Settings
    store: Store
    pool: Pool
    searches: Searches
    board: Board
    readings: dict[str, asyncio.Task[None]]
    """The piles that are being read, by id."""
    videos: dict[str, Video]
    """The videos that are being judged, by the id of their match."""


async def _running(request: Request) -> Running:
    running: Running = request.app.state.running
    is_upload = request.headers.get("content-type", "").lower().startswith("multipart/form-data")
    fields = (await request.form()).multi_items() if is_upload else []
    uploads = [value for _, value in fields if not isinstance(value, str)]
    bulky = bool(uploads) and await run_in_threadpool(is_bulky, uploads)
    pool = Pool(request.app.state.workers, partial(_departure, request), bulky=bulky)
    # A stranger, who gets only as far as /healthz, is a phone that holds nothing.
    phone = request.state.visitor.phone if request.state.visitor else ""
    return replace(running, store=running.store.seen_by(phone), pool=pool)


async def _departure(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


Service = Annotated[Running, Depends(_running)]
Id = Annotated[str, Path()]
# A form or a header has no null: an optional field is left out.
Omitted = SkipJsonSchema[None]
Number = Annotated[int, Path(ge=1, description="Counted from 1.")]
UploadKey = Annotated[
    str | Omitted,
    Header(alias="Idempotency-Key", max_length=200, description="The same for every attempt at one upload."),
]
Limit = Annotated[int, Query(ge=1, le=200)]
Offset = Annotated[int, Query(ge=0, le=10**9)]


class Format(StrEnum):
    JSON = "json"
    SVG = "svg"
    PNG = "png"
    HTML = "html"
    GRAPHML = "graphml"
    TXT = "txt"


Responses = dict[int | str, dict[str, Any]]

ERRORS: Responses = {
    "4XX": {"model": Error, "description": "The request cannot be carried out; the message says why."},
    422: {"model": Error, "description": "A field or a file cannot be used."},
    503: {"model": Error, "description": "The queue is full (see `Retry-After`), or memory ran out."},
    507: {"model": Error, "description": "The disk is full or the store is locked."},
}


def file_route(*media_types: str) -> dict[str, Any]:
    """The options of a route that answers with a file."""
    content: dict[str, Any] = {media_type: {} for media_type in media_types}
    errors = {status: {**error, "content": {"application/json": {}}} for status, error in ERRORS.items()}
    return {"response_class": Response, "responses": {200: {"content": content}, **errors}}


EXPORT_ROUTE = file_route(*MEDIA_TYPES.values())


def bytes_of(upload: UploadFile) -> bytes:
    """One byte over the limit is enough for the file to be refused."""
    return upload.file.read(MAX_BYTES + 1)


def name_of(upload: UploadFile) -> str:
    name = (upload.filename or "photo")[:MAX_NAME_LENGTH]
    return "".join(char if char.isprintable() else "?" for char in name)


def file_of(upload: UploadFile) -> PictureFile:
    return PictureFile(bytes_of(upload), name_of(upload))


def download(data: bytes, file_name: str, media_type: str) -> Response:
    """`file_name` is never users' text."""
    return Response(data, 200, {"Content-Disposition": f'attachment; filename="{file_name}"'}, media_type)


def file_stem(document: Document) -> str:
    """The day sorts downloads, and the start of the id keeps those of one day apart."""
    return f"sprouts-{document.created.astimezone():%Y-%m-%d}-{document.id[:6]}"


def unchanging(data: bytes | str, media_type: str) -> Response:
    return Response(data, 200, {"Cache-Control": "private, max-age=86400, immutable"}, media_type)
