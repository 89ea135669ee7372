"""Puts the service together."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

import cv2
import numpy as np
from fastapi import Depends, FastAPI
from fastapi.middleware.gzip import GZipMiddleware

from sprouts_scan.referee.scanning import scan
from sprouts_scan.sources.photo import Photo

from .abridging import Abridging
from .errors import report_errors
from .events.board import Board
from .guard import Guard
from .limits import BodyLimit
from .pool import Pool, Workers
from .routes import (
    access,
    disputes,
    events,
    kit,
    matches,
    page,
    piles,
    questions,
    records,
    sheets,
    stateless,
    watching,
)
from .routes.common import ERRORS, Running
from .searches import Searches
from .settings import Settings
from .store import Store

# Nearly all that the best level saves, in a third of the time.
GZIP_LEVEL = 5


def create_app(settings: Settings) -> FastAPI:
    """Opens the store at once, and raises `InputError` if it cannot."""
    workers = Workers(settings.workers, settings.queue_limit)
    store = Store(settings.data_folder)
    running = Running(settings, store, Pool(workers), Searches(settings.queue_limit), Board(store), {}, {})

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        await running.pool.work(_warm_up)
        # What is loaded by now stays, so the collection after each job need not go through it.
        gc.freeze()
        yield
        gc.unfreeze()
        workers.stopping.set()
        await asyncio.gather(*running.readings.values())
        workers.close()
        running.store.close()

    app = FastAPI(
        title="sprouts-scan",
        summary="A referee for the pencil game Sprouts that works from phone photos.",
        version=version("sprouts-scan"),
        lifespan=lifespan,
        responses=ERRORS,
        generate_unique_id_function=lambda route: route.name,
        # FastAPI's own viewers load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
    )
    app.state.running, app.state.workers = running, workers
    for routes in (kit, stateless, page):
        app.include_router(routes.router)
    for routes in (access, matches, watching, questions, records, sheets, disputes, events, piles):
        app.include_router(routes.router, dependencies=[Depends(access.require_holder)])
    report_errors(app)
    app.add_middleware(Abridging)
    app.add_middleware(GZipMiddleware, compresslevel=GZIP_LEVEL)
    app.add_middleware(BodyLimit, settings=settings, stop=workers.stopping)
    app.add_middleware(Guard, settings=settings)
    return app


def _warm_up() -> None:
    """Loads the network, so that /healthz means what it says and the first move is as quick as the rest."""
    paper = np.full((240, 320, 3), 235, np.uint8)
    for x in (100, 220):
        cv2.circle(paper, (x, 120), 5, (40, 40, 40), -1)
    scan(Photo("warm-up", paper, (320, 240)))
