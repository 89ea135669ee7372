"""The shape of a stored record, checked on the way in. Later versions must still accept all of version 1."""

from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, model_validator

from sprouts_scan.game.drawing import Answer, Dot, Drawing, Line
from sprouts_scan.game.ruling import Finding, Move, Ruling, Verdict
from sprouts_scan.rules.position import Player

# Far outside any photo. Beyond it, tracing a line point by point would exhaust the memory.
FARTHEST_PX = 1e6

_Coordinate = Annotated[float, Field(ge=-FARTHEST_PX, le=FARTHEST_PX)]
_Place = tuple[_Coordinate, _Coordinate]
_Mark = Annotated[list[_Place], Field(min_length=1)]
_Row = tuple[float, float, float]


class _Stored(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class StoredLine(_Stored):
    start: NonNegativeInt
    end: NonNegativeInt
    path: Annotated[list[_Place], Field(min_length=2)]
    confidence: float
    traced: bool

    def restored(self) -> Line:
        return Line(self.start, self.end, np.array(self.path), self.confidence, self.traced)


class StoredDrawing(_Stored):
    dots: tuple[Dot, ...]
    lines: list[StoredLine]
    photo_size: tuple[PositiveInt, PositiveInt]
    to_sheet: tuple[_Row, _Row, _Row]
    sheet_corners: tuple[_Place, _Place, _Place, _Place] | None
    answers: tuple[Answer, ...]
    strays: list[_Mark]
    dismissed: list[_Mark]
    stray_contrasts: tuple[float, ...] = ()

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if any(max(line.start, line.end) >= len(self.dots) for line in self.lines):
            raise ValueError("a line ends at a dot that is not there")
        if len({dot.label for dot in self.dots}) < len(self.dots):
            raise ValueError("two dots have the same label")
        if any(max(abs(dot.x), abs(dot.y), abs(dot.radius_px)) > FARTHEST_PX for dot in self.dots):
            raise ValueError("a dot lies far outside the photo")
        if len(self.stray_contrasts) not in (0, len(self.strays)):
            raise ValueError("the stray marks and their contrasts differ in number")
        if not np.linalg.det(self.to_sheet):
            raise ValueError("to_sheet cannot be inverted")
        return self

    def restored(self) -> Drawing:
        return Drawing(
            dots=self.dots,
            lines=tuple(line.restored() for line in self.lines),
            photo_size=self.photo_size,
            to_sheet=np.array(self.to_sheet),
            sheet_corners=None if self.sheet_corners is None else np.array(self.sheet_corners),
            answers=self.answers,
            strays=tuple(map(np.array, self.strays)),
            dismissed=tuple(map(np.array, self.dismissed)),
            stray_contrasts=self.stray_contrasts,
        )


class StoredRuling(_Stored):
    photo: str
    verdict: Verdict
    drawing: StoredDrawing | None
    moves: tuple[Move, ...]
    violations: tuple[Finding, ...]
    doubts: tuple[Finding, ...]
    answers: tuple[Answer, ...]
    overruled: bool
    digest: str | None = None

    @model_validator(mode="after")
    def _has_what_it_accepts(self) -> Self:
        if self.verdict.accepted and not (self.drawing and self.drawing.dots):
            raise ValueError("an accepted ruling has no drawing")
        return self

    def restored(self) -> Ruling:
        fields = dict(self)
        fields["drawing"] = self.drawing and self.drawing.restored()
        return Ruling(**fields)


class StoredRecord(_Stored):
    starting_dots: PositiveInt | None
    misere: bool
    crop: tuple[int, int, int, int] | None
    rulings: list[StoredRuling]
    players: tuple[str, str] | None = None
    resigned: Player | None = None
