"""The JSON that `--json`, `to_json()` and the API give. The API's description is made from it.

A model is filled from the attributes of the result of the same name, or from JSON that was stored.
"""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from sprouts_scan.game.codes import Action, Question, State, Verdict
from sprouts_scan.rules.position import Player

_TWO = Field(min_length=2, max_length=2)
_Pair = Annotated[list[str], _TWO]
_Tenths = Annotated[float, AfterValidator(lambda value: round(value, 1))]
_Confidence = Annotated[float, AfterValidator(lambda value: round(value, 3))]
_Points = list[Annotated[list[float], _TWO]]
Curve = Annotated[_Points, BeforeValidator(lambda path: np.round(path, 1).tolist())]
# Hundredths, so that a route through a gap of one pixel is still legal when it is read back.
_FineCurve = Annotated[
    _Points, BeforeValidator(lambda path: [] if path is None else np.round(path, 2).tolist())
]
_POSITION_OR_DRAWING = AliasChoices("position", "drawing")


class Model(BaseModel):
    # Each command needs only a few of the models, and building them all would slow its start.
    model_config = ConfigDict(
        from_attributes=True,
        populate_by_name=True,
        defer_build=True,
        json_schema_serialization_defaults_required=True,
    )

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True)


class Reply(Model):
    """An object that is printed or sent by itself."""

    format: Literal[1] = 1


class Problem(Model):
    code: str
    message: str


class Error(Reply):
    error: Problem


class Dot(Model):
    label: str
    x: _Tenths
    y: _Tenths
    degree: int
    confidence: _Confidence


class Position(Model):
    starting_dots: int
    moves_played: int
    dots: list[Dot]
    edges: list[_Pair]
    edge_confidences: list[_Confidence]
    open_pairs: list[_Pair]

    @model_validator(mode="before")
    @classmethod
    def _from_drawing(cls, drawing: Any) -> Any:
        if isinstance(drawing, dict | Position):
            return drawing
        position, dots = drawing.position, drawing.dots
        return {
            "starting_dots": position.starting_dots,
            "moves_played": position.moves_played,
            "dots": [
                vars(dot) | {"degree": degree} for dot, degree in zip(dots, position.degrees, strict=True)
            ],
            "edges": [(dots[a].label, dots[b].label) for a, b in position.edges],
            "edge_confidences": [line.confidence for line in drawing.lines],
            "open_pairs": drawing.open_pairs,
        }


class Finding(Problem):
    x: _Tenths | None
    y: _Tenths | None
    question: Question | None = Field(None, description="What the players could answer to settle it.")


class Answer(Model):
    question: Question
    x: float
    y: float
    yes: bool


class Edit(Model):
    action: Action
    places: Curve
    reach_px: float | None
    winner: Player | None


class _Ends(Model):
    start: str = Field(alias="from")
    end: str = Field(alias="to")


class Move(_Ends):
    new: str
    player: Player
    number: int


class Result(Model):
    state: State
    winner: Player | None


class Ruling(Model):
    photo: str
    verdict: Verdict
    moves: list[Move]
    violations: list[Finding]
    doubts: list[Finding]
    position: Position | None = Field(validation_alias=_POSITION_OR_DRAWING)
    answers: list[Answer]
    overruled: bool
    edits: list[Edit] = []
    take_back: int = Field(0, description="The photo is in order if so many moves are taken back.")
    time_s: float | None = Field(None, description="In a video, the time of the frame that was ruled on.")
    in_order: bool = Field(False, description="Its several moves were seen being drawn in this order.")


class Rulings(Reply):
    rulings: list[Ruling]
    result: Result


class ScannedGame(Model):
    verdict: Verdict
    violations: list[Finding]
    doubts: list[Finding]
    position: Position = Field(validation_alias=_POSITION_OR_DRAWING)
    result: Result
    edits: list[Edit] = []


class Scan(Reply):
    photo: str
    doubts: list[Finding]
    split_guessed: bool
    games: list[ScannedGame]


class NumberedScan(Scan):
    sheet_number: int | None = Field(None, description="The number that is printed on a sheet of the kit.")


class ScannedPage(NumberedScan):
    page: int
    passed_over: Literal["blank", "rules"] | None = None


class FailedPage(Error):
    photo: str
    page: int


class Totals(Model):
    photos: int
    games: int
    legal: int
    illegal: int
    unresolved: int
    no_game: int
    passed_over: int = 0
    errors: int


class Stack(Reply):
    """What several photos give, or a PDF or a TIFF of several pages."""

    scans: list[ScannedPage | FailedPage]
    summary: Totals


class PlayedMove(Move):
    reconstructed: bool = Field(description="No photo showed this move alone.")


class Summary(Model):
    """A game from its bare dots on."""

    verdict: Verdict
    result: Result
    starting_dots: int | None
    moves_played: int | None
    reconstructed: bool
    moves: list[PlayedMove]


class DegreeRow(Model):
    move: Move | None
    reconstructed: bool
    degrees: dict[str, int]
    to_move: Player | None


class Region(Model):
    dot: str
    outline: _FineCurve
    holes: list[_FineCurve]


class Wall(_Ends):
    path: _FineCurve


class _AboutRoute(Reply):
    possible: bool | None = Field(description="Null if the position cannot be judged; `doubts` say why.")
    message: str
    start: str | None = Field(alias="from")
    end: str | None = Field(alias="to")
    path: _FineCurve
    tight: bool = Field(description="Legal, but too tight for a pencil.")
    tight_at: Annotated[list[_Tenths], _TWO] | None
    doubts: list[Finding]


class Route(_AboutRoute):
    full_dots: list[str]
    walls: list[Wall]
    regions: list[Region]


class RouteCheck(_AboutRoute):
    legal: bool | None
    violations: list[Finding]


class AskedAbout(Model):
    """What `route` adds to either of those."""

    position: Position | None = Field(validation_alias=_POSITION_OR_DRAWING)


class DrawnMove(_Ends):
    path: Curve | None = Field(description="The curve, if there is room on the sheet to draw one.")


class WinningMove(DrawnMove):
    encloses: list[str] | None
    leaves_out: list[str] | None
    clockwise_after: dict[str, str]
    notation: str
    description: str = Field("", description="The move in words, with what tells it from others like it.")


class ReviewedMove(PlayedMove):
    winning: Player | None
    threw_away_win: bool | None
    instead: WinningMove | None


class Review(Reply):
    to_move: Player | None
    winning: Player | None
    winning_at_start: Player | None
    finished: bool
    misere: bool
    reconstructed: bool
    moves: list[ReviewedMove]
    winning_move: WinningMove | None
    verdict: Verdict
    ambiguous_moves: list[int]
    players: _Pair | None
    recorded_winner: Player | None
    recorded_winner_was_winning: bool | None
    sentences: list[str]


class Kit(Reply):
    out: str
    paper: str
    starting_dots: int


class Skipped(Model):
    file: Annotated[str, BeforeValidator(str)]
    message: str


class Extras(Model):
    """What a command adds to its object. Each field is there only if it has something to say."""

    error: Problem | None = None
    resumed: int = 0
    rounds: list[Review] = []
    exports: list[str] = []
    degree_record: list[DegreeRow] | None = None
    skipped: list[Skipped] = []
    reordered: bool = False
    new_game_at: str | None = None
    unused_names: list[int] = []

    def to_json(self) -> dict[str, Any]:
        empty = {name for name, value in self if value == type(self).model_fields[name].default}
        return self.model_dump(by_alias=True, exclude=empty)
