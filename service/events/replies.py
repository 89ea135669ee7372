"""What the organiser's screen is told."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from sprouts_scan.game.ruling import Verdict
from sprouts_scan.game.schema import Model, Reply
from sprouts_scan.rules.position import Player


class EventSummary(Reply):
    id: str
    name: str
    created: datetime


class EventList(Reply):
    events: list[EventSummary] = Field(description="The latest first. New matches join that one.")
    link: str | None = Field(description="What the class's QR code holds. Null if no phone can get in.")


class TableState(BaseModel):
    """`starter`, `to_move` and `winner` index `players`, and are about the latest round."""

    match: str
    number: int = 0
    revision: int
    updated: datetime
    players: tuple[str, str]
    score: tuple[int, int]
    round: int
    state: Literal["waiting", "playing", "foul", "stuck", "over"]
    message: str = Field(description="The foul or the doubt.")
    moves: int | None = Field(description="Null until a photo is accepted.")
    starter: int
    to_move: int | None
    winner: int | None


class PileGame(BaseModel):
    page: int
    sheet: str
    sheet_number: int | None
    revision: int = Field(description="That of the sheet.")
    has_photo: bool
    game: int | None = Field(description="Null for a page on which none was found.")
    verdict: Verdict
    moves: int | None
    winner: Player | None
    players: tuple[str, str]
    note: str
    needs_a_look: bool


class PileState(Reply):
    id: str
    name: str
    page_count: int
    pages_read: int
    reading: bool = Field(description="If not, and pages are missing, send the file again to go on.")
    failure: str | None
    blank_pages: list[int]
    rules_pages: list[int]
    games: list[PileGame]


class Standing(Model):
    rank: int
    name: str
    won: int
    lost: int


class EventState(EventSummary):
    tables: list[TableState]
    piles: list[PileState]
    standings: list[Standing]
    shared_names: list[str] = Field(description="At two tables at once, and so perhaps two people's.")
