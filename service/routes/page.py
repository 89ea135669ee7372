"""Serves the phone page."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Response

from ..errors import not_found

# Stated here because Windows often registers .js as plain text, which browsers refuse to run.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

router = APIRouter(include_in_schema=False)


@cache
def _files() -> dict[str, bytes]:
    folder = Path(__file__).parent.parent / "page"
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix in _MEDIA_TYPES}


def page_file(name: str, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    if name not in _files():
        raise not_found("file")
    return Response(_files()[name], status, headers, _MEDIA_TYPES[Path(name).suffix])


@router.api_route("/", methods=["GET", "HEAD"])
async def index() -> Response:
    return page_file("index.html")


@router.get("/page/{name}")
async def asset(name: str) -> Response:
    return page_file(name)
