"""The answer for a stack of sheets: what became of each page, and the totals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from sprouts_scan.errors import InputError
from sprouts_scan.game.presenting import Reported
from sprouts_scan.game.ruling import Scan, ScannedGame

if TYPE_CHECKING:
    from sprouts_scan.game import schema

PassedOver = Literal["blank", "rules"]


@dataclass
class ScannedPage:
    """It has a reading and an error too if only its export failed."""

    photo: str
    page: int
    found: Scan | None = None
    error: InputError | None = None
    sheet_number: int | None = None
    passed_over: PassedOver | None = None

    @property
    def games(self) -> tuple[ScannedGame, ...]:
        return self.found.games if self.found else ()

    def as_schema(self) -> schema.ScannedPage | schema.FailedPage:
        from sprouts_scan.game import schema

        if self.found:
            return schema.ScannedPage(
                **dict(self.found.as_schema()),
                page=self.page,
                sheet_number=self.sheet_number,
                passed_over=self.passed_over,
            )
        return schema.FailedPage.model_validate(self)


def alone(page: dict[str, Any]) -> dict[str, Any]:
    """A page's JSON as the answer for one photo: that of its `Scan`, and the sheet's number if it has one."""
    left_out = (
        ("page", "passed_over") if page.get("sheet_number") else ("page", "passed_over", "sheet_number")
    )
    return {name: value for name, value in page.items() if name not in left_out}


@dataclass(frozen=True)
class Stack(Reported):
    _schema_name = "Stack"

    pages: Sequence[ScannedPage]

    @property
    def scans(self) -> list[schema.ScannedPage | schema.FailedPage]:
        return [page.as_schema() for page in self.pages]

    @property
    def summary(self) -> dict[str, int]:
        verdicts = Counter(game.verdict.value for page in self.pages for game in page.games)
        return {
            "photos": len(self.pages),
            "games": verdicts.total(),
            **{verdict: verdicts[verdict] for verdict in ("legal", "illegal", "unresolved")},
            "no_game": sum(
                page.found is not None and not (page.games or page.passed_over) for page in self.pages
            ),
            "passed_over": sum(page.passed_over is not None for page in self.pages),
            "errors": sum(page.error is not None for page in self.pages),
        }
