"""The answer for a stack of sheets: what became of each page, and the totals."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sprouts_scan.errors import InputError
from sprouts_scan.game.ruling import JSON_FORMAT, Scan, ScannedGame


@dataclass
class ScannedPage:
    """It has a reading and an error too if only its export failed."""

    photo: str
    page: int
    found: Scan | None = None
    error: InputError | None = None

    @property
    def games(self) -> tuple[ScannedGame, ...]:
        return self.found.games if self.found else ()

    def to_json(self) -> dict[str, Any]:
        entry = {"format": JSON_FORMAT, "photo": self.photo, "page": self.page}
        return (
            entry
            | (self.found.to_json() if self.found else {})
            | (self.error.to_json() if self.error else {})
        )


def stack_json(pages: Sequence[ScannedPage]) -> dict[str, Any]:
    return {"format": JSON_FORMAT, "scans": [page.to_json() for page in pages], "summary": totals(pages)}


def totals(pages: Sequence[ScannedPage]) -> dict[str, int]:
    verdicts = Counter(game.verdict.value for page in pages for game in page.games)
    return {
        "photos": len(pages),
        "games": verdicts.total(),
        **{verdict: verdicts[verdict] for verdict in ("legal", "illegal", "unresolved")},
        "no_game": sum(page.found is not None and not page.games for page in pages),
        "errors": sum(page.error is not None for page in pages),
    }
