"""Who may use a match or a sheet, and the routes that pass a match on to another phone."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field

from sprouts_scan.game.schema import Reply

from ..admission import Admission
from ..errors import Refusal, not_found
from ..matches.model import Match
from ..qr_codes import code_svg
from ..replies import Invitation
from ..sheets import Sheet
from ..store import Document
from .common import Id, Omitted, Service, file_route

# All that a phone may do with another table's match. A route that is not named here is closed to it.
WATCHING_ROUTES = ("read_match", "read_photo", "read_lines")
_GUARDED: dict[str, type[Document]] = {"match_id": Match, "sheet_id": Sheet}

router = APIRouter(prefix="/api", tags=["access"])


class Access(Reply):
    organiser: bool
    can_change: bool | None = Field(description="For the match that was asked about.")


def require_holder(service: Service, request: Request) -> None:
    """A dependency of every route with a match or a sheet in its path."""
    if request.scope["route"].name in WATCHING_ROUTES:
        return
    for parameter, kind in _GUARDED.items():
        if parameter in request.path_params and not service.store.is_own(
            kind, request.path_params[parameter]
        ):
            message = f"This {kind.kind} belongs to another phone. If it is yours, ask the organiser for it."
            raise Refusal(403, "not_yours", message)


async def require_organiser(request: Request) -> None:
    if not request.state.visitor.is_organiser:
        raise Refusal(403, "organiser_only", "Only the organiser can do this.")


ORGANISER_ONLY = [Depends(require_organiser)]


@router.get("/access")
def read_access(
    service: Service, request: Request, match: Annotated[str | Omitted, Query()] = None
) -> Access:
    """What the client may do."""
    can_change = None if match is None else service.store.is_own(Match, match)
    return Access(organiser=request.state.visitor.is_organiser, can_change=can_change)


@router.get("/matches/{match_id}/invitation")
def invitation(service: Service, match_id: Id) -> Invitation:
    """The link that lets another phone in and gives it this match too."""
    service.store.revision(Match, match_id)
    if not (service.settings.key and service.settings.shared_address):
        return Invitation(link=None)
    link = Admission(service.settings).class_link(service.store.invitation(match_id))
    return Invitation(link=f"{link}#/match/{match_id}")


@router.get("/matches/{match_id}/invitation.svg", **file_route("image/svg+xml"))
def invitation_code(service: Service, match_id: Id) -> Response:
    """That link as a QR code."""
    if (link := invitation(service, match_id).link) is None:
        raise not_found("invitation")
    return Response(code_svg(link), media_type="image/svg+xml")


@router.delete("/matches/{match_id}/phones", status_code=204, dependencies=ORGANISER_ONLY)
def shut_out_phones(service: Service, match_id: Id) -> None:
    """Takes the match from every phone that has it, and ends its invitation. The next one is new."""
    service.store.revision(Match, match_id)
    service.store.shut_out(match_id)
