"""What the service answers, beyond the objects of `game.schema`."""

from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, Field

from sprouts_scan.game import schema
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.ruling import Verdict
from sprouts_scan.game.schema import Reply
from sprouts_scan.rules.position import Player

from .matches.model import Confirmation, Ending, Entry, Match, Reopening, Round


class Health(Reply):
    status: Literal["ok"] = "ok"
    queue: int = Field(description="Requests for image work that are running or waiting.")


class RoundState(BaseModel):
    """`starter`, `to_move` and `winner` index the match's `players`."""

    number: int
    starter: int
    to_move: int | None
    outcome: Ending | None = Field(description="Null while the round is being played.")
    winner: int | None
    accepted: str | None = Field(description="The entry that holds the position; questions refer to it.")
    last_move_is_final: bool = Field(description="The next move had begun, so it cannot be taken back.")
    timeline: list[Entry]
    reopenings: list[Reopening]
    starting_dots: int | None = Field(description="As its sheet shows; null until a photo is accepted.")
    misere: bool
    to_confirm: Confirmation | None = Field(description="While this is `starter`, the round does not score.")

    @classmethod
    def of(cls, match: Match, played: Round) -> Self:
        return cls(
            number=played.number,
            starter=played.starter,
            to_move=None if played.outcome else played.to_move,
            outcome=played.outcome,
            winner=played.winner,
            accepted=played.accepted.id if played.accepted else None,
            last_move_is_final=played.last_move_is_final,
            timeline=played.entries,
            reopenings=played.reopenings,
            starting_dots=played.position.starting_dots if played.position else None,
            misere=match.is_misere(played),
            to_confirm=played.to_confirm,
        )


class MatchSummary(Reply):
    id: str
    revision: int = Field(description="Goes up with every change.")
    created: datetime
    updated: datetime
    players: tuple[str, str]
    starting_dots: int | None
    misere: bool
    hints: bool
    score: tuple[int, int]
    round: int = Field(description="The number of the latest round.")

    @classmethod
    def of(cls, match: Match) -> Self:
        rounds = [RoundState.of(match, played) for played in match.rounds]
        return cls.model_validate(
            dict(match) | {"score": match.score, "round": len(rounds), "rounds": rounds}
        )


class MatchState(MatchSummary):
    rounds: list[RoundState]


class MatchList(Reply):
    matches: list[MatchSummary]


class PhotoRuling(Reply):
    ruling: schema.Ruling
    repeated: bool = Field(description="This upload had been judged before, and did not count again.")
    match: MatchState


class Withdrawal(Reply):
    withdrawn: bool = Field(description="False if no photo with that key stood.")
    match: MatchState


class MatchRecord(MatchState):
    records: list[dict[str, object]] = Field(description="The game record of each round.")


class Lines(Reply):
    """The curves of a position, in the order of its `edges`."""

    lines: list[schema.Curve]

    @classmethod
    def of(cls, drawing: Drawing | None) -> Self:
        return cls(lines=[line.path.tolist() for line in (drawing.lines if drawing else ())])


class Invitation(Reply):
    link: str | None = Field(description="Null unless the service is shared on a LAN.")


class GameOutcome(BaseModel):
    verdict: Verdict
    winner: Player | None


class SheetSummary(Reply):
    id: str
    created: datetime
    games: int
    page: int | None = Field(description="Null unless its file has several pages.")
    misere: bool
    results: list[GameOutcome]
    has_photo: bool


class SheetList(Reply):
    sheets: list[SheetSummary]


class SheetState(Reply):
    id: str
    revision: int
    created: datetime
    photo_size: tuple[int, int]
    misere: bool
    scan: schema.Scan
    page: int
    pages: list[str | None] = Field(description="The sheet of each page of its file; null if it was deleted.")
