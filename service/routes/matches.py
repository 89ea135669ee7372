"""The routes that create, read and change matches."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Body, Form, Header, Response, UploadFile
from fastapi.concurrency import run_in_threadpool

from ..matches import play
from ..matches.model import Ending, Match
from ..replies import MatchList, MatchState, MatchSummary, PhotoRuling, Withdrawal
from ..requests import Answers, Change, Closing, Confirming, Edits, MatchRules, NewMatch, Overruling, Undo
from .common import Id, Limit, Offset, Omitted, Running, Service, UploadKey, bytes_of, name_of

router = APIRouter(prefix="/api/matches", tags=["matches"])


async def _change(service: Running, match_id: str, seen: Change, edit: Callable[[Match], None]) -> MatchState:
    """A change that needs no image work, and so no place in the queue."""

    def save() -> MatchState:
        match = play.load_match(service.store, match_id, seen.revision)
        edit(match)
        service.store.save(match)
        return MatchState.of(match)

    async with service.pool.turn(match_id):
        return await run_in_threadpool(save)


@router.post("", status_code=201)
def create_match(
    service: Service, request: Annotated[NewMatch, Body(default_factory=NewMatch)]
) -> MatchState:
    match = Match(**dict(request))
    service.store.save(match)
    return MatchState.of(match)


@router.get("")
def list_matches(service: Service, limit: Limit = 50, offset: Offset = 0) -> MatchList:
    """The most recently played come first."""
    return MatchList(matches=[MatchSummary.of(match) for match in service.store.latest(Match, limit, offset)])


@router.get("/{match_id}", response_model=MatchState, responses={304: {"description": "It has not changed."}})
def read_match(
    service: Service, match_id: Id, response: Response, if_none_match: Annotated[str, Header()] = ""
) -> MatchState | Response:
    """The ETag is the revision in quotes, which makes polling cheap."""
    if if_none_match == f'"{service.store.revision(Match, match_id)}"':
        return Response(status_code=304, headers={"ETag": if_none_match})
    match = service.store.load(Match, match_id)
    response.headers["ETag"] = f'"{match.revision}"'
    return MatchState.of(match)


@router.delete("/{match_id}", status_code=204)
async def delete_match(service: Service, match_id: Id) -> None:
    """Deletes the match and its photos for good."""
    async with service.pool.turn(match_id):
        await run_in_threadpool(service.store.delete, Match, match_id)


@router.post("/{match_id}/photos")
async def add_photo(
    service: Service,
    match_id: Id,
    photo: UploadFile,
    revision: Annotated[int | Omitted, Form()] = None,
    key: UploadKey = None,
) -> PhotoRuling:
    """Rule on the next photo. The ruling is on disk before it is sent.

    An upload with an `Idempotency-Key` seen before does not count again. Nor, without a key, do the very
    bytes of a photo that stands in this round.
    """

    def judge() -> PhotoRuling:
        match, entry, repeated = play.add_photo(
            service.store, match_id, bytes_of(photo), name_of(photo), key=key, revision=revision
        )
        return PhotoRuling(ruling=entry.ruling, repeated=repeated, match=MatchState.of(match))

    return await service.pool.run_in_turn(match_id, judge)


@router.delete("/{match_id}/photos/uploads/{key}")
async def withdraw_photo(service: Service, match_id: Id, key: Id) -> Withdrawal:
    """Take back the photo sent with this `Idempotency-Key`, for a client that never heard if it arrived."""

    def withdraw() -> Withdrawal:
        match = play.load_match(service.store, match_id)
        if withdrawn := match.withdraw(key):
            service.store.save(match)
        return Withdrawal(withdrawn=withdrawn, match=MatchState.of(match))

    async with service.pool.turn(match_id):
        return await run_in_threadpool(withdraw)


@router.post("/{match_id}/undo")
async def undo(
    service: Service, match_id: Id, request: Annotated[Undo, Body(default_factory=Undo)]
) -> MatchState:
    """Reverse the last photo, correction, closing or start of a round. A move stands once the next begins."""
    return await _change(service, match_id, request, lambda match: match.undo(misread=request.misread))


@router.post("/{match_id}/answers")
async def answer(service: Service, match_id: Id, request: Answers) -> MatchState:
    """Correct the last photo's reading by answering questions about spots on it."""
    return await service.pool.run_in_turn(
        match_id, lambda: MatchState.of(play.answer(service.store, match_id, request))
    )


@router.post("/{match_id}/edits")
async def edit_last_photo(service: Service, match_id: Id, request: Edits) -> MatchState:
    """Correct the last photo's reading. `undo` reverses one such request."""
    return await service.pool.run_in_turn(
        match_id, lambda: MatchState.of(play.edit(service.store, match_id, request))
    )


@router.post("/{match_id}/confirm")
async def confirm(
    service: Service, match_id: Id, request: Annotated[Confirming, Body(default_factory=Confirming)]
) -> MatchState:
    """Answer the round's `to_confirm`: the dots are rightly counted, or this player began the sheet."""
    return await _change(service, match_id, request, lambda match: match.current.confirm(request.starter))


@router.post("/{match_id}/rules")
async def change_match_rules(service: Service, match_id: Id, request: MatchRules) -> MatchState:
    """Score this round and later ones as misère, or as normal play."""
    return await _change(service, match_id, request, lambda match: match.score_as(misere=request.misere))


@router.post("/{match_id}/overrule")
async def overrule(service: Service, match_id: Id, request: Overruling) -> MatchState:
    """Correct the last photo's reading by tracing its moves, or by marking the starting dots."""
    return await service.pool.run_in_turn(
        match_id, lambda: MatchState.of(play.overrule(service.store, match_id, request))
    )


@router.post("/{match_id}/close")
async def close_round(service: Service, match_id: Id, request: Closing) -> MatchState:
    """End the round as resigned or unresolved. A round with no move left is won without being closed."""
    return await _change(
        service,
        match_id,
        request,
        lambda match: match.current.close(Ending(request.outcome), request.player),
    )


@router.post("/{match_id}/rounds")
async def start_next_round(
    service: Service, match_id: Id, request: Annotated[Change, Body(default_factory=Change)]
) -> MatchState:
    """The other player starts it, and the last round becomes final."""
    return await _change(service, match_id, request, Match.start_next_round)
