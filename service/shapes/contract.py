"""The objects that the command line prints too. The library builds them; these only describe them."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from sprouts_scan.game.drawing import Question
from sprouts_scan.game.ruling import State, Verdict
from sprouts_scan.rules.position import Player

Point = Annotated[list[float], Field(min_length=2, max_length=2)]


class Shared(BaseModel):
    # Fields that the library adds pass through.
    model_config = ConfigDict(extra="allow")


class Problem(Shared):
    code: str
    message: str


class Error(Shared):
    format: Literal[1]
    error: Problem


class Dot(Shared):
    label: str
    x: float
    y: float
    degree: int


class Position(Shared):
    starting_dots: int
    moves_played: int
    dots: list[Dot]
    edges: list[tuple[str, str]]
    open_pairs: list[tuple[str, str]]


class Finding(Shared):
    code: str
    message: str
    x: float | None
    y: float | None
    question: Question | None = Field(None, description="What the players could answer to settle it.")


class Answer(Shared):
    question: Question
    x: float
    y: float
    yes: bool


class Ends(Shared):
    start: str = Field(alias="from")
    end: str = Field(alias="to")


class Move(Ends):
    new: str
    player: Player
    number: int


class Result(Shared):
    state: State
    winner: Player | None


class Ruling(Shared):
    photo: str
    verdict: Verdict
    moves: list[Move]
    violations: list[Finding]
    doubts: list[Finding]
    position: Position | None
    answers: list[Answer]
    overruled: bool


class Rulings(Shared):
    format: Literal[1]
    rulings: list[Ruling]
    result: Result


class ScannedGame(Shared):
    verdict: Verdict
    violations: list[Finding]
    doubts: list[Finding]
    position: Position
    result: Result


class Scan(Shared):
    format: Literal[1]
    photo: str
    doubts: list[Finding]
    split_guessed: bool
    games: list[ScannedGame]


class FailedPage(Error):
    photo: str
    page: int


class ScannedPage(Scan):
    page: int


class Stack(Shared):
    """What a PDF or a TIFF of several pages gives."""

    format: Literal[1]
    scans: list[ScannedPage | FailedPage]
    summary: dict[str, int]


class Region(Shared):
    dot: str | None
    outline: list[Point]
    holes: list[list[Point]]


class Wall(Ends):
    path: list[Point]


class Route(Shared):
    format: Literal[1]
    possible: bool | None
    path: list[Point]
    message: str
    tight: bool = Field(description="Legal, but too tight for a pencil.")
    full_dots: list[str]
    walls: list[Wall]
    regions: list[Region]


class RouteCheck(Shared):
    format: Literal[1]
    path: list[Point]
    tight: bool
    legal: bool | None
    message: str
    violations: list[Finding]


class WinningMove(Ends):
    path: list[Point] | None = Field(description="The curve, if there is room on the sheet to draw one.")


class ReviewedMove(Move):
    winning: Player | None
    threw_away_win: bool | None
    instead: WinningMove | None
    reconstructed: bool


class Review(Shared):
    format: Literal[1]
    to_move: Player
    winning: Player | None
    winning_at_start: Player | None
    moves: list[ReviewedMove]
    winning_move: WinningMove | None
    sentences: list[str]
