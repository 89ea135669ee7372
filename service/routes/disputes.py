"""The routes that answer questions about one game of a kept sheet, which needs no match."""

from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Body

from sprouts_scan.game import schema
from sprouts_scan.game.history import Game
from sprouts_scan.routing import checking, finding

from ..replies import Lines
from ..requests import ProposedRoute, RouteQuestion
from ..sheets import Sheet, game_of
from .common import Id, Number, Running, Service

router = APIRouter(prefix="/api/sheets/{sheet_id}/games/{number}", tags=["sheets"])


def _game(service: Running, sheet_id: str, number: int) -> Game:
    return game_of(service.store, service.store.load(Sheet, sheet_id), number)


@router.get("/lines")
def read_game_lines(service: Service, sheet_id: Id, number: Number) -> Lines:
    return Lines.of(_game(service, sheet_id, number).as_read)


@router.post("/route", response_model=schema.Route)
async def find_route_on_sheet(
    service: Service,
    sheet_id: Id,
    number: Number,
    request: Annotated[RouteQuestion, Body(default_factory=RouteQuestion)],
) -> dict[str, Any]:
    """Can these two dots be joined? Without dots: is any move left?"""
    return await service.pool.run(
        lambda: finding.find_route(_game(service, sheet_id, number), request.start, request.end).to_json()
    )


@router.post("/route-check", response_model=schema.RouteCheck)
async def check_route_on_sheet(
    service: Service, sheet_id: Id, number: Number, request: ProposedRoute
) -> dict[str, Any]:
    """Would this curve be legal?"""
    return await service.pool.run(
        lambda: checking.check_route(_game(service, sheet_id, number), np.array(request.points)).to_json()
    )
