"""The routes that answer the players' questions. Places are in the round's last accepted photo."""

from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Body
from fastapi.concurrency import run_in_threadpool

from sprouts_scan.game import schema
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.routing import checking, finding

from ..matches import advice
from ..matches.play import load_match
from ..matches.records import accepted_drawing
from ..requests import Change, ProposedRoute, RouteQuestion
from .common import Id, Number, Running, Service

router = APIRouter(prefix="/api/matches/{match_id}", tags=["questions"])


def _drawing(service: Running, match_id: str, seen: Change) -> Drawing:
    match = load_match(service.store, match_id, seen.revision)
    return accepted_drawing(service.store, match, match.current)


@router.post("/route", response_model=schema.Route)
async def find_route(
    service: Service, match_id: Id, request: Annotated[RouteQuestion, Body(default_factory=RouteQuestion)]
) -> dict[str, Any]:
    """Can these two dots be joined? Without dots: is any move left?"""
    return await service.pool.run(
        lambda: finding.find_route(_drawing(service, match_id, request), request.start, request.end).to_json()
    )


@router.post("/route-check", response_model=schema.RouteCheck)
async def check_route(service: Service, match_id: Id, request: ProposedRoute) -> dict[str, Any]:
    """Would this curve be legal?"""
    return await service.pool.run(
        lambda: checking.check_route(_drawing(service, match_id, request), np.array(request.points)).to_json()
    )


@router.get("/hint")
async def hint(service: Service, match_id: Id) -> advice.Hint:
    """A winning move, if there is one. Only in a match created with hints on."""
    match = await run_in_threadpool(load_match, service.store, match_id)
    advice.require_hintable(match)
    question = advice.question_about(match, match.current, "hint")
    return await service.searches.answer(
        service.pool, question, lambda: advice.hint_search(service.store, match)
    )


@router.get("/rounds/{number}/review")
async def review_round(service: Service, match_id: Id, number: Number) -> advice.RoundReview:
    """Who was winning after each move. Only once the round is over, unless hints are on."""
    match = await run_in_threadpool(load_match, service.store, match_id)
    advice.require_reviewable(match, played := match.round(number))
    question = advice.question_about(match, played, "review")
    return await service.searches.answer(
        service.pool, question, lambda: advice.review_search(service.store, match, played)
    )
