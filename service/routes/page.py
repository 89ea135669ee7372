"""Serves the phone page and the organiser's screen, and lets in whoever comes with a link that admits."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from ..admission import Admission, Visitor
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


def _welcome(request: Request) -> Response | None:
    """A redirect, which takes the link's secrets out of the address bar. None if there is nobody to let in."""
    known: Visitor | None = request.state.visitor
    settings, store = request.app.state.running.settings, request.app.state.running.store
    if not settings.key or (known and not request.query_params):
        return None
    welcome = RedirectResponse(request.scope["path"], 303)
    visitor = Admission(settings).admit(request, welcome, known)
    if visitor and visitor.phone and (invitation := request.query_params.get("invitation")):
        store.accept_invitation(invitation, visitor.phone)
    return welcome if visitor else None


@router.api_route("/", methods=["GET", "HEAD"])
def index(request: Request) -> Response:
    if welcome := _welcome(request):
        return welcome
    if request.state.visitor:
        return page_file("index.html")
    return page_file("locked.html", 401, {"WWW-Authenticate": "Bearer"})


@router.get("/organiser")
def organisers_screen(request: Request) -> Response:
    if welcome := _welcome(request):
        return welcome
    if request.state.visitor and request.state.visitor.is_organiser:
        return page_file("organiser.html")
    return page_file("organiser-only.html", 403)


@router.get("/page/{name}")
async def asset(name: str) -> Response:
    return page_file(name)
