"""What the referee says: verdicts, moves, fouls, doubts and results."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sprouts_scan.game.drawing import Answer, Drawing, Question
from sprouts_scan.rules.position import Player

JSON_FORMAT = 1


class Verdict(StrEnum):
    START = "start"
    LEGAL = "legal"
    NO_CHANGE = "no_change"
    ILLEGAL = "illegal"
    UNRESOLVED = "unresolved"

    @property
    def accepted(self) -> bool:
        return self not in (Verdict.ILLEGAL, Verdict.UNRESOLVED)


class State(StrEnum):
    IN_PROGRESS = "in_progress"
    FINISHED = "finished"
    UNRESOLVED = "unresolved"


@dataclass(frozen=True)
class Finding:
    """A violation or a doubt. Where the players could settle it with an `Answer`, `question` says which."""

    code: str
    message: str
    x: float | None = None
    y: float | None = None
    question: Question | None = None

    def to_json(self) -> dict[str, Any]:
        x, y = (None if value is None else round(value, 1) for value in (self.x, self.y))
        return {"code": self.code, "message": self.message, "x": x, "y": y, "question": self.question}


@dataclass(frozen=True)
class Move:
    """Move `number`, counted from 1, joined the dots labelled `start` and `end` and added `new`."""

    number: int
    start: str
    end: str
    new: str

    @property
    def player(self) -> Player:
        return Player.of_move(self.number)

    def to_json(self) -> dict[str, Any]:
        ends = {"from": self.start, "to": self.end, "new": self.new}
        return ends | {"player": self.player, "number": self.number}


@dataclass(frozen=True)
class Result:
    state: State
    winner: Player | None = None

    @staticmethod
    def of(drawing: Drawing, *, misere: bool) -> Result:
        winner = drawing.position.winner(misere=misere)
        return Result(State.FINISHED if winner else State.IN_PROGRESS, winner)

    def to_json(self) -> dict[str, Any]:
        return {"state": self.state, "winner": self.winner}


@dataclass(frozen=True)
class Ruling:
    """The ruling on one photo of a sequence.

    `answers` are those that the players gave about this photo, and `overruled` says that they set the
    reading aside altogether. When several moves arrive at once, their order is one of the legal ones.
    `digest` is that of the photo, by which a record knows that it holds it.
    """

    photo: str
    verdict: Verdict
    drawing: Drawing | None = None
    moves: tuple[Move, ...] = ()
    violations: tuple[Finding, ...] = ()
    doubts: tuple[Finding, ...] = ()
    answers: tuple[Answer, ...] = ()
    overruled: bool = False
    digest: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "photo": self.photo,
            "verdict": self.verdict,
            "moves": [move.to_json() for move in self.moves],
            "violations": [violation.to_json() for violation in self.violations],
            "doubts": [doubt.to_json() for doubt in self.doubts],
            "position": self.drawing and self.drawing.to_json(),
            "answers": [vars(answer) for answer in self.answers],
            "overruled": self.overruled,
        }


@dataclass(frozen=True)
class ScannedGame:
    """One game on a scanned sheet. The verdict is legal, illegal or unresolved.

    The dots of a legal game are labelled in a reconstructed order of birth.
    """

    verdict: Verdict
    drawing: Drawing
    result: Result
    violations: tuple[Finding, ...] = ()
    doubts: tuple[Finding, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "violations": [violation.to_json() for violation in self.violations],
            "doubts": [doubt.to_json() for doubt in self.doubts],
            "position": self.drawing.to_json(),
            "result": self.result.to_json(),
        }


@dataclass(frozen=True)
class Scan:
    """Everything read from one photo. `split_guessed`: the games lie so close that they might be one."""

    photo: str
    games: tuple[ScannedGame, ...]
    doubts: tuple[Finding, ...] = ()
    split_guessed: bool = False
    misere: bool = False

    def to_json(self) -> dict[str, Any]:
        return {
            "format": JSON_FORMAT,
            "photo": self.photo,
            "doubts": [doubt.to_json() for doubt in self.doubts],
            "split_guessed": self.split_guessed,
            "games": [game.to_json() for game in self.games],
        }
