"""The routes of the organiser's screen: events, their tables and their results."""

import tempfile
import zipfile
from collections.abc import Generator, Iterator
from hashlib import sha256
from typing import IO, Annotated

from fastapi import APIRouter, Header, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from sprouts_scan.club import table
from sprouts_scan.club.results import GameResult
from sprouts_scan.club.site import site_files
from sprouts_scan.files import cause_of
from sprouts_scan.render.results import thumbnail_of

from ..admission import Admission
from ..errors import not_found
from ..events.games import event_games
from ..events.model import Event, all_events, load_event
from ..events.replies import EventList, EventState, EventSummary
from ..matches.model import Match
from ..matches.records import game_of
from ..names import Name, Players
from ..qr_codes import code_svg
from ..requests import Request
from ..store import Store, StoreFailure
from .access import ORGANISER_ONLY
from .common import Id, Running, Service, download, file_route, file_stem, unchanging

_CHUNK_BYTES = 2**18

router = APIRouter(prefix="/api", tags=["events"], dependencies=ORGANISER_ONLY)


class Naming(Request):
    name: Name


class Renaming(Request):
    players: Players


def _class_link(service: Running) -> str | None:
    settings = service.settings
    return Admission(settings).class_link() if settings.key and settings.shared_address else None


@router.get("/events")
def list_events(service: Service) -> EventList:
    events = [EventSummary.model_validate(one) for one in all_events(service.store)]
    return EventList(events=events, link=_class_link(service))


@router.post("/events", status_code=201)
def start_event(service: Service, request: Naming) -> EventSummary:
    """Matches that start from now on belong to it. Earlier events stay as they are."""
    all_events(service.store)
    service.store.save(event := Event(name=request.name))
    return EventSummary.model_validate(event)


@router.get("/class-code.svg", **file_route("image/svg+xml"))
def read_class_code(service: Service) -> Response:
    """The QR code that lets a phone in."""
    if (link := _class_link(service)) is None:
        raise not_found("code")
    return Response(code_svg(link), media_type="image/svg+xml")


@router.get("/events/{event_id}", response_model=EventState, responses={304: {"description": "No change."}})
def read_event(service: Service, event_id: Id, if_none_match: Annotated[str, Header()] = "") -> Response:
    """Every table, every pile and the standings, with an ETag for polling."""
    body = service.board.state(load_event(service.store, event_id), {*service.readings}).model_dump_json()
    headers = {"ETag": f'"{sha256(body.encode()).hexdigest()[:16]}"'}
    if if_none_match == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(body, 200, headers, "application/json")


@router.post("/events/{event_id}/name")
def rename_event(service: Service, event_id: Id, request: Naming) -> EventSummary:
    event = load_event(service.store, event_id)
    event.name = request.name
    service.store.save(event)
    return EventSummary.model_validate(event)


@router.get("/events/{event_id}/results.csv", **file_route(table.MEDIA_TYPE))
async def export_results(service: Service, event_id: Id) -> Response:
    """A row for each round of a match and each game of a pile."""

    def write() -> Response:
        event = load_event(service.store, event_id)
        results = (GameResult.of(one.game, one.origin) for one in event_games(service.store, event.id))
        return download(table.table_file(results), f"{file_stem(event)}-results.csv", table.MEDIA_TYPE)

    return await service.pool.apart().run(write)


@router.get("/events/{event_id}/site.zip", **file_route("application/zip"))
async def export_site(service: Service, event_id: Id, photos: bool = False) -> Response:
    """A static site with the standings and a replay of every game."""
    event, pool = await run_in_threadpool(load_event, service.store, event_id), service.pool.apart()
    with pool.place():
        archive = await pool.work_in_steps(_zipped(service.store, event, photos=photos))
    headers = {"Content-Disposition": f'attachment; filename="{file_stem(event)}-site.zip"'}
    return StreamingResponse(_chunks(archive), 200, headers, "application/zip")


def _zipped(store: Store, event: Event, *, photos: bool) -> Generator[None, None, IO[bytes]]:
    """On disk, since the photos of a long afternoon need not fit in memory."""
    try:
        file = tempfile.TemporaryFile()  # noqa: SIM115 (it outlives this function)
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in site_files(event.name, event_games(store, event.id, photos=photos)):
                archive.writestr(name, data)
                yield
    except OSError as error:
        raise StoreFailure(cause_of(error)) from error
    return file


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk


@router.get("/matches/{match_id}/drawing", **file_route("image/svg+xml"))
def read_match_drawing(service: Service, match_id: Id, revision: int) -> Response:
    """The latest round, without a caption. `revision` only gives each state an address of its own."""
    match = service.store.load(Match, match_id)
    return unchanging(thumbnail_of(game_of(service.store, match, match.current)), "image/svg+xml")


@router.post("/matches/{match_id}/players", status_code=204)
async def rename_players(service: Service, match_id: Id, request: Renaming) -> None:
    """Mends a name, or tells two people apart. It holds for every round."""

    def rename() -> None:
        match = service.store.load(Match, match_id)
        match.players = request.players
        service.store.save(match)

    async with service.pool.turn(match_id):
        await run_in_threadpool(rename)
