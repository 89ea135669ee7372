"""A match as it is stored, and the rules of the table that need no photo."""

from datetime import datetime
from enum import StrEnum
from typing import ClassVar, Literal

from pydantic import BaseModel, Field

from sprouts_scan.game.ruling import Verdict
from sprouts_scan.game.schema import Position, Result, Ruling
from sprouts_scan.rules.position import Player
from sprouts_scan.rules.violations import Violation

from ..errors import Refusal, not_found
from ..store import Document, new_id, now


class Ending(StrEnum):
    WON = "won"
    RESIGNED = "resigned"
    UNRESOLVED = "unresolved"


class Fate(StrEnum):
    STANDS = "stands"
    TAKEN_BACK = "taken_back"
    OVERRULED = "overruled"


Confirmation = Literal["dots", "starter"]
"""What the players are asked: whether the starting dots are rightly counted, or who made the first move."""


class Entry(BaseModel):
    """One ruling in a round's timeline. Those that no longer stand stay in it, as the record."""

    id: str = Field(default_factory=new_id)
    time: datetime = Field(default_factory=now)
    photo_id: str
    photo_size: tuple[int, int] = Field(description="The width and height that its places refer to.")
    ruling: Ruling
    result: Result
    fate: Fate = Fate.STANDS
    corrects: str | None = Field(None, description="The entry that the players replaced with this one.")
    stands: Position | None = Field(
        None, description="If a legal move came before a foul: the position after it."
    )
    asks: Confirmation | None = None
    began: int | None = Field(None, description="Who made the first move, as the players said at this point.")

    @property
    def position(self) -> Position | None:
        """What was accepted of this photo."""
        return self.ruling.position if self.ruling.verdict.accepted else self.stands

    @property
    def is_entered(self) -> bool:
        """Whether its result is one that the players entered by hand."""
        return bool(self.ruling.edits and self.ruling.edits[-1].winner)

    @property
    def begins_a_move(self) -> bool:
        rubbed_out = any(foul.code == Violation.INK_REMOVED for foul in self.ruling.violations)
        return self.ruling.verdict in (Verdict.LEGAL, Verdict.ILLEGAL) and not rubbed_out


class Upload(BaseModel):
    """What tells a repeated upload from a new one."""

    photo_id: str
    digest: str
    key: str | None


class Reopening(BaseModel):
    """A round that was over, and so open to review, went on."""

    time: datetime = Field(default_factory=now)
    outcome: Ending
    after: str | None = Field(description="The entry of the timeline that it follows.")


class Round(BaseModel):
    number: int
    entries: list[Entry] = []
    declared: Ending | None = None
    """Set when the players close the round themselves."""
    resigned: int | None = None
    reopenings: list[Reopening] = []
    due_to_start: int | None = None
    """Null in the first round, and in those of earlier releases."""
    misere: bool | None = None
    """Set if the match's rules were changed after this round."""

    @property
    def starter(self) -> int:
        said = (entry.began for entry in reversed(self.standing))
        return next(seat for seat in (*said, self.due_to_start, (self.number - 1) % 2) if seat is not None)

    @property
    def to_confirm(self) -> Confirmation | None:
        """A count of dots is confirmed by playing on as well. Moves that nobody saw made never are."""
        for entry in () if self.declared else reversed(self.standing):
            if entry.began is not None or entry.is_entered:
                break
            if entry.asks == "starter" or (entry.asks and entry is self.last):
                return entry.asks
            if entry.ruling.verdict is Verdict.START:
                break
        return None

    def seat_of(self, player: Player) -> int:
        return self.starter if player is Player.FIRST else 1 - self.starter

    @property
    def standing(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.fate is Fate.STANDS]

    @property
    def last(self) -> Entry | None:
        return next(reversed(self.standing), None)

    @property
    def accepted(self) -> Entry | None:
        """The entry that holds the position now."""
        return next((entry for entry in reversed(self.standing) if entry.position), None)

    @property
    def position(self) -> Position | None:
        return self.accepted.position if self.accepted else None

    @property
    def to_move(self) -> int:
        position = self.position
        return self.seat_of(Player.of_move(position.moves_played + 1 if position else 1))

    @property
    def winner(self) -> int | None:
        if self.declared:
            return None if self.resigned is None else 1 - self.resigned
        player = self.last and self.last.result.winner
        return self.seat_of(player) if player and not self.to_confirm else None

    @property
    def outcome(self) -> Ending | None:
        return self.declared or (None if self.winner is None else Ending.WON)

    @property
    def last_move_is_final(self) -> bool:
        """Whether the last photo holds a move after which the next was begun, if only as a foul."""
        last = self.last
        if last is None or not last.ruling.moves:
            return False
        later = self.entries[self.entries.index(last) + 1 :]
        return any(entry.fate is Fate.TAKEN_BACK and entry.begins_a_move for entry in later)

    def require_open(self) -> None:
        if self.outcome:
            message = f"Round {self.number} is over. Start the next round, or undo to reopen this one."
            raise Refusal(409, "round_over", message)

    def confirm(self, starter: int | None) -> None:
        if not (self.to_confirm and self.last):
            raise Refusal(409, "nothing_to_confirm", "This round has nothing that waits to be confirmed.")
        if self.to_confirm == "dots":
            self.last.asks = None
        elif starter is None:
            raise Refusal(422, "bad_field", "starter: Say who made the first move on this sheet.")
        self.last.began = starter

    def undo(self, *, misread: bool = False) -> None:
        """Reverses the last thing that happened: a closing, saying who began, a correction or a photo."""
        last, outcome = self.last, self.outcome
        if self.declared:
            self.declared = self.resigned = None
        elif last is None:
            raise Refusal(409, "nothing_to_undo", "Nothing has happened in this round yet.")
        elif last.began is not None and not (misread or last.is_entered):
            last.began = None
        elif self.last_move_is_final and not misread:
            message = "The next move has begun, so this one can no longer be taken back."
            raise Refusal(409, "next_move_begun", message)
        elif misread:
            last.fate = Fate.OVERRULED
        elif last.corrects:
            for reopening in self.reopenings:
                reopening.after = last.corrects if reopening.after == last.id else reopening.after
            self.entries.remove(last)
            self.entry(last.corrects).fate = Fate.STANDS
        else:
            last.fate = Fate.TAKEN_BACK
        if outcome and not self.outcome:
            after = self.entries[-1].id if self.entries else None
            self.reopenings.append(Reopening(outcome=outcome, after=after))

    def close(self, outcome: Ending, player: int | None = None) -> None:
        if outcome is Ending.WON:
            if self.outcome is not Ending.WON:
                message = "Only a photo with no move left wins a round. Close it as resigned or unresolved."
                raise Refusal(409, "not_won", message)
            return
        self.require_open()
        if outcome is Ending.RESIGNED:
            self.resigned = self.to_move if player is None else player
        self.declared = outcome

    def entry(self, entry_id: str) -> Entry:
        return next(entry for entry in self.entries if entry.id == entry_id)


class Match(Document):
    kind: ClassVar[str] = "match"

    players: tuple[str, str]
    starting_dots: int | None
    misere: bool
    hints: bool
    rounds: list[Round] = Field(default_factory=lambda: [Round(number=1)])
    uploads: list[Upload] = Field(default_factory=list)

    @property
    def current(self) -> Round:
        return self.rounds[-1]

    @property
    def score(self) -> tuple[int, int]:
        winners = [played.winner for played in self.rounds]
        return winners.count(0), winners.count(1)

    def round(self, number: int) -> Round:
        if not 1 <= number <= len(self.rounds):
            raise not_found("round")
        return self.rounds[number - 1]

    def start_next_round(self) -> None:
        if self.current.outcome is None:
            message = f"Round {self.current.number} is still being played. Finish or close it first."
            raise Refusal(409, "round_not_over", message)
        self.rounds.append(Round(number=len(self.rounds) + 1, due_to_start=1 - self.current.starter))

    def is_misere(self, played: Round) -> bool:
        return self.misere if played.misere is None else played.misere

    def score_as(self, *, misere: bool) -> None:
        """From the current round on. Earlier rounds are final."""
        for played in self.rounds[:-1]:
            played.misere = self.is_misere(played)
        for entry in self.current.entries if misere != self.is_misere(self.current) else ():
            if entry.result.winner and not entry.is_entered:
                entry.result.winner = entry.result.winner.other
        self.misere, self.current.misere = misere, None

    def undo(self, *, misread: bool = False) -> None:
        """In a later round with nothing in its record, the last thing that happened is its start."""
        playing = self.current
        if playing.number > 1 and not (playing.entries or playing.declared or playing.reopenings):
            self.rounds.pop()
            self.misere, self.current.misere = self.is_misere(self.current), None
        else:
            playing.undo(misread=misread)

    def withdraw(self, key: str) -> bool:
        """Takes back the photo that was uploaded with this key. False if none stands."""
        photo_ids = {upload.photo_id for upload in self.uploads if upload.key == key}
        standing = [
            entry for played in self.rounds for entry in played.standing if entry.photo_id in photo_ids
        ]
        if not standing:
            return False
        if standing[-1] is not self.current.last or standing[-1].corrects or self.current.declared:
            raise Refusal(409, "next_move_begun", "Play has gone on since that photo. Use Undo to go back.")
        standing[-1].began = None
        self.current.undo()
        return True

    def entry_repeated_by(self, digest: str, key: str | None) -> Entry | None:
        """The ruling already given on this upload: known by its key, or without one by its bytes."""
        if key:
            same = [upload for upload in self.uploads if upload.key == key]
            if same and same[0].digest != digest:
                raise Refusal(409, "key_reused", "This Idempotency-Key was already used for another photo.")
            entries = [entry for played in self.rounds for entry in played.entries]
        else:
            same = [upload for upload in self.uploads if upload.digest == digest]
            entries = self.current.standing
        photo_ids = {upload.photo_id for upload in same}
        return next((entry for entry in reversed(entries) if entry.photo_id in photo_ids), None)
