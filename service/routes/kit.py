"""The route that prints the kit."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from sprouts_scan.kit import kit_pdf
from sprouts_scan.vision.kit_layout import MAX_SHEET_NUMBER

from ..requests import MAX_STARTING_DOTS
from .common import Omitted, Service, download, file_route

# A ream of paper, and a few seconds of work. `first_number` goes on from there.
MAX_SHEETS = 500

router = APIRouter(tags=["stateless"])


@router.get("/api/kit.pdf", **file_route("application/pdf"))
async def print_kit(
    service: Service,
    starting_dots: Annotated[int, Query(ge=1, le=MAX_STARTING_DOTS)] = 3,
    paper: Literal["a4", "letter"] = "a4",
    sheets: Annotated[int | Omitted, Query(ge=1, le=MAX_SHEETS, description="With numbers.")] = None,
    first_number: Annotated[int, Query(ge=1, le=MAX_SHEET_NUMBER)] = 1,
    rules: bool = True,
) -> Response:
    """Game sheets, each followed by the rules and the degree record, to print at 100% scale."""
    pdf = await service.pool.apart().run(
        lambda: kit_pdf(
            starting_dots=starting_dots, paper=paper, sheets=sheets, first_number=first_number, rules=rules
        )
    )
    numbers = f"-sheets-{first_number}-to-{first_number + sheets - 1}" if sheets else ""
    return download(pdf, f"sprouts-kit-{starting_dots}-dots-{paper}{numbers}.pdf", "application/pdf")
