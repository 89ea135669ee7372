"""What clients send."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StrictBool

from sprouts_scan.club.names import UNNAMED
from sprouts_scan.errors import InputError
from sprouts_scan.game.codes import Action
from sprouts_scan.game.drawing import Question
from sprouts_scan.game.edits import Edit
from sprouts_scan.polyline import length
from sprouts_scan.rules.position import Player

from .names import Players

# More dots than this do not fit on a sheet that one photo can show.
MAX_STARTING_DOTS = 50
# A finger's trace across a phone has a few hundred points.
MAX_TRACE_POINTS = 2000
# Twice round the largest photo. The work of checking a curve grows with its length.
MAX_TRACE_LENGTH_PX = 120_000
# Beyond the long side of any photo that is accepted in practice.
MAX_COORDINATE_PX = 100_000
# Enough to trace a large game from nothing. Each request carries out all of a photo's edits again.
MAX_EDITS = 100


def _drawable(trace: list[tuple[float, float]]) -> list[tuple[float, float]]:
    if length(np.array(trace).reshape(-1, 2)) > MAX_TRACE_LENGTH_PX:
        raise ValueError(f"a curve may be at most {MAX_TRACE_LENGTH_PX} pixels long")
    return trace


def _number_only(value: object) -> object:
    if isinstance(value, bool | str):
        raise ValueError("a number is needed")
    return value


# Not strict mode, which refuses 3.0, though JSON makes no difference between that and 3.
_NUMBER = BeforeValidator(_number_only)
Label = Annotated[str, Field(pattern=r"^[A-Za-z]{1,3}$"), AfterValidator(str.upper)]
Coordinate = Annotated[float, Field(gt=-MAX_COORDINATE_PX, lt=MAX_COORDINATE_PX, strict=True)]
Place = tuple[Coordinate, Coordinate]
Trace = Annotated[list[Place], Field(min_length=2, max_length=MAX_TRACE_POINTS), AfterValidator(_drawable)]
Seat = Annotated[int, Field(ge=0, le=1, description="An index into the match's `players`."), _NUMBER]


class Request(BaseModel):
    # A misspelt field is an error, not a silent default.
    model_config = ConfigDict(extra="forbid")


class NewMatch(Request):
    players: Players = Field(UNNAMED, description="The first starts round 1.")
    starting_dots: Annotated[int, Field(ge=1, le=MAX_STARTING_DOTS), _NUMBER] | None = Field(
        3, description="The number to expect, or null for none. Each round has as many as its sheet shows."
    )
    misere: StrictBool = False
    hints: StrictBool = Field(False, description="Whether winning moves may be asked for during play.")


class Change(Request):
    revision: Annotated[int, _NUMBER] | None = Field(
        None, description="The revision last seen. If the match has moved on, the answer is 409."
    )


class Undo(Change):
    misread: StrictBool = Field(
        False, description="Both players say the photo was misread, so it may go though play went on."
    )


class SpotAnswer(Request):
    question: Question
    x: Coordinate
    y: Coordinate
    yes: StrictBool


class Answers(Change):
    answers: list[SpotAnswer] = Field(min_length=1, max_length=20)


class TracedMove(Request):
    path: Trace
    new_dot: Place | None = None


class Overruling(Change):
    moves: list[TracedMove] = Field([], max_length=10, description="None at all: nothing has changed.")
    dots: list[Place] = Field([], max_length=MAX_STARTING_DOTS, description="On a round's first photo.")


class SentEdit(Request):
    action: Action
    places: Annotated[list[Place], Field(max_length=MAX_TRACE_POINTS), AfterValidator(_drawable)] = []
    reach_px: Annotated[Coordinate, Field(gt=0)] | None = Field(
        None, description="How far a place may lie from what is meant. By default, two widths of a dot."
    )
    winner: Player | None = Field(None, description="With the action `result`.")


class Edits(Change):
    edits: list[SentEdit] = Field(min_length=1, max_length=MAX_EDITS)

    def after(self, earlier: Sequence[Edit]) -> list[Edit]:
        if len(earlier) + len(self.edits) > MAX_EDITS:
            raise InputError("too_large", f"A reading takes at most {MAX_EDITS} edits. Undo some first.")
        return [*earlier, *(Edit(**dict(one)) for one in self.edits)]


class Confirming(Change):
    starter: Seat | None = Field(
        None, description="Who made the first move. Needed if the sheet holds moves."
    )


class MatchRules(Change):
    misere: StrictBool


class Closing(Change):
    outcome: Literal["won", "resigned", "unresolved"]
    player: Seat | None = Field(None, description="Who resigns. By default, the player to move.")


class RouteQuestion(Change):
    """Two labels, or none to ask whether any move is left."""

    start: Label | None = Field(None, alias="from")
    end: Label | None = Field(None, alias="to")


class ProposedRoute(Change):
    points: Trace


class SheetRules(Request):
    misere: StrictBool
