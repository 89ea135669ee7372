"""The answers to a dispute. All places are pixels of the upright photo."""

from dataclasses import dataclass
from typing import Any

from sprouts_scan.game.ruling import JSON_FORMAT, Finding
from sprouts_scan.polyline import Place, Points


@dataclass(frozen=True, eq=False)
class Shade:
    """Paper that a curve from the dot labelled `dot` can reach: inside `outline` and outside `holes`."""

    dot: str
    outline: Points
    holes: tuple[Points, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"dot": self.dot, "outline": _listed(self.outline), "holes": [_listed(h) for h in self.holes]}


@dataclass(frozen=True, eq=False)
class Wall:
    """A line that keeps two dots apart."""

    start: str
    end: str
    path: Points

    def to_json(self) -> dict[str, Any]:
        return {"from": self.start, "to": self.end, "path": _listed(self.path)}


@dataclass(frozen=True, eq=False)
class RouteAnswer:
    """Whether a move exists. `possible` is None when the photo cannot be judged, and `doubts` say why.

    A yes has a `path` from `start` to `end`, unless the gap is narrower than the photo shows. `tight_at`
    is where a pencil would not fit. A no has the `full_dots`, or the `walls` and `regions`, to blame.
    """

    possible: bool | None
    message: str
    start: str | None = None
    end: str | None = None
    path: Points | None = None
    tight: bool = False
    tight_at: Place | None = None
    full_dots: tuple[str, ...] = ()
    walls: tuple[Wall, ...] = ()
    regions: tuple[Shade, ...] = ()
    doubts: tuple[Finding, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return _shared_json(self, self.possible) | {
            "full_dots": list(self.full_dots),
            "walls": [wall.to_json() for wall in self.walls],
            "regions": [region.to_json() for region in self.regions],
        }


@dataclass(frozen=True, eq=False)
class RouteCheck:
    """The ruling on a curve not yet drawn. `legal` is None when the photo cannot be judged.

    `path` is the curve as judged, carried on to the centres of `start` and `end`. An end that reaches
    no dot is None.
    """

    legal: bool | None
    message: str
    start: str | None = None
    end: str | None = None
    path: Points | None = None
    tight: bool = False
    tight_at: Place | None = None
    violations: tuple[Finding, ...] = ()
    doubts: tuple[Finding, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return _shared_json(self, self.legal) | {
            "legal": self.legal,
            "violations": [violation.to_json() for violation in self.violations],
        }


def _shared_json(answer: RouteAnswer | RouteCheck, possible: bool | None) -> dict[str, Any]:
    return {
        "format": JSON_FORMAT,
        "possible": possible,
        "message": answer.message,
        "from": answer.start,
        "to": answer.end,
        "path": _listed(answer.path),
        "tight": answer.tight,
        "tight_at": answer.tight_at and [round(value, 1) for value in answer.tight_at],
        "doubts": [doubt.to_json() for doubt in answer.doubts],
    }


def _listed(path: Points | None) -> list[list[float]]:
    # Hundredths, so that a route through a gap of one pixel is still legal when it is read back.
    return [] if path is None else path.round(2).tolist()
