"""The answers to a dispute. All places are pixels of the upright photo."""

from dataclasses import dataclass, field

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.presenting import Displayed, Reported
from sprouts_scan.game.ruling import Finding
from sprouts_scan.polyline import Place, Points


@dataclass(frozen=True, eq=False)
class Shade:
    """Paper that a curve from the dot labelled `dot` can reach: inside `outline` and outside `holes`."""

    dot: str
    outline: Points = field(repr=False)
    holes: tuple[Points, ...] = field(default=(), repr=False)


@dataclass(frozen=True, eq=False)
class Wall:
    """A line that keeps two dots apart."""

    start: str
    end: str
    path: Points = field(repr=False)


@dataclass(frozen=True, eq=False)
class RouteAnswer(Reported, Displayed):
    """Whether a move exists. `possible` is None when the photo cannot be judged, and `doubts` say why.

    A yes has a `path` from `start` to `end`, unless the gap is narrower than the photo shows. `tight_at`
    is where a pencil would not fit. A no has the `full_dots`, or the `walls` and `regions`, to blame.
    `drawing` is the one that was asked about.
    """

    _schema_name = "Route"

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
    drawing: Drawing | None = None

    def __repr__(self) -> str:
        return f"<RouteAnswer possible={self.possible} {self.message!r}>"


@dataclass(frozen=True, eq=False)
class RouteCheck(Reported, Displayed):
    """The ruling on a curve not yet drawn. `legal` is None when the photo cannot be judged.

    `path` is the curve as judged, carried on to the centres of `start` and `end`. An end that reaches
    no dot is None. `drawing` is the one that was asked about.
    """

    _schema_name = "RouteCheck"

    legal: bool | None
    message: str
    start: str | None = None
    end: str | None = None
    path: Points | None = None
    tight: bool = False
    tight_at: Place | None = None
    violations: tuple[Finding, ...] = ()
    doubts: tuple[Finding, ...] = ()
    drawing: Drawing | None = None

    def __repr__(self) -> str:
        return f"<RouteCheck legal={self.legal} {self.message!r}>"

    @property
    def possible(self) -> bool | None:
        return self.legal
