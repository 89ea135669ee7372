"""The routes that hand out what a match holds: photos, curves and exports."""

from fastapi import APIRouter, Response

from sprouts_scan.export.formats import MEDIA_TYPES, export
from sprouts_scan.game.record import record_to_data

from ..attachments import stored_jpeg, stored_ruling
from ..matches.model import Match
from ..matches.records import game_of
from ..replies import Lines, MatchRecord, MatchState
from .common import EXPORT_ROUTE, Format, Id, Number, Service, download, file_route, file_stem, unchanging

router = APIRouter(prefix="/api/matches/{match_id}", tags=["records"])


@router.get("/photos/{photo_id}", **file_route("image/jpeg"))
def read_photo(service: Service, match_id: Id, photo_id: Id) -> Response:
    """Upright and without metadata. Stretch it to the entry's `photo_size` if it is smaller."""
    return unchanging(stored_jpeg(service.store, match_id, photo_id), "image/jpeg")


@router.get("/entries/{entry_id}/lines", response_model=Lines)
def read_lines(service: Service, match_id: Id, entry_id: Id) -> Response:
    lines = Lines.of(stored_ruling(service.store, match_id, entry_id).drawing)
    return unchanging(lines.model_dump_json(), "application/json")


@router.get("/export", response_model=MatchRecord)
async def export_match(service: Service, match_id: Id) -> Response:
    """The whole match: names, score, every ruling that was overruled or taken back, and the game records."""

    def write() -> Response:
        match = service.store.load(Match, match_id)
        records = [record_to_data(game_of(service.store, match, one)) for one in match.rounds]
        whole = MatchRecord(**dict(MatchState.of(match)), records=records)
        data = whole.model_dump_json(by_alias=True).encode()
        return download(data, f"{file_stem(match)}-match.json", "application/json")

    return await service.pool.run(write)


@router.get("/rounds/{number}/export", **EXPORT_ROUTE)
async def export_round(
    service: Service, match_id: Id, number: Number, format: Format = Format.JSON
) -> Response:
    def write() -> Response:
        match = service.store.load(Match, match_id)
        data = export(game_of(service.store, match, match.round(number)), f".{format}")
        return download(data, f"{file_stem(match)}-round-{number}.{format}", MEDIA_TYPES[f".{format}"])

    return await service.pool.run(write)
