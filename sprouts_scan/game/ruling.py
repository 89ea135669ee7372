"""What the referee says: verdicts, moves, fouls, doubts and results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sprouts_scan.game.codes import Action, Question, State, Verdict
from sprouts_scan.game.drawing import Answer, Drawing
from sprouts_scan.game.edits import Edit
from sprouts_scan.game.presenting import Displayed, Reported
from sprouts_scan.polyline import Place
from sprouts_scan.rules.position import Player


@dataclass(frozen=True)
class Finding(Reported):
    """A violation or a doubt. Where the players could settle it with an `Answer`, `question` says which."""

    _schema_name = "Finding"

    code: str
    message: str
    x: float | None = None
    y: float | None = None
    question: Question | None = None

    @property
    def place(self) -> Place | None:
        return None if self.x is None or self.y is None else (self.x, self.y)


@dataclass(frozen=True)
class Move(Reported):
    """Move `number`, counted from 1, joined the dots labelled `start` and `end` and added `new`."""

    _schema_name = "Move"

    number: int
    start: str
    end: str
    new: str

    @property
    def player(self) -> Player:
        return Player.of_move(self.number)

    @property
    def brief(self) -> str:
        """`A-D-B`: the curve from A to B, with new dot D."""
        return f"{self.start}-{self.new}-{self.end}"


@dataclass(frozen=True)
class Result(Reported):
    _schema_name = "Result"

    state: State
    winner: Player | None = None

    @staticmethod
    def of(drawing: Drawing, *, misere: bool) -> Result:
        winner = drawing.position.winner(misere=misere)
        return Result(State.FINISHED if winner else State.IN_PROGRESS, winner)


@dataclass(frozen=True)
class Ruling(Reported, Displayed):
    """The ruling on one photo of a sequence.

    `answers` are those that the players gave about this photo, and `overruled` says that they set the
    reading aside altogether. When several moves arrive at once, their order is one of the legal ones.
    `digest` is that of the photo, by which a record knows that it holds it. `edits` are the players'
    corrections, in order. If the photo would be in order with the last moves taken back, `take_back` counts those.
    An illegal photo has `moves` if a legal one came before the foul. That move stands.
    A ruling on a video has the `time_s` of its frame, and is `in_order` if other frames showed the order of its several moves.
    """

    _schema_name = "Ruling"

    photo: str
    verdict: Verdict
    drawing: Drawing | None = None
    moves: tuple[Move, ...] = ()
    violations: tuple[Finding, ...] = ()
    doubts: tuple[Finding, ...] = ()
    answers: tuple[Answer, ...] = ()
    overruled: bool = False
    digest: str | None = None
    edits: tuple[Edit, ...] = ()
    take_back: int = 0
    time_s: float | None = None
    in_order: bool = False

    def __repr__(self) -> str:
        said = [*(move.brief for move in self.moves), *_codes(self.violations + self.doubts)]
        return f"<{' '.join(['Ruling', repr(self.photo), self.verdict, *said])}>"


@dataclass(frozen=True)
class ScannedGame(Reported, Displayed):
    """One game on a scanned sheet. The verdict is legal, illegal or unresolved.

    The dots of a legal game are labelled in a reconstructed order of birth.
    """

    _schema_name = "ScannedGame"

    verdict: Verdict
    drawing: Drawing
    result: Result
    violations: tuple[Finding, ...] = ()
    doubts: tuple[Finding, ...] = ()
    misere: bool = False
    edits: tuple[Edit, ...] = ()

    @staticmethod
    def of(ruling: Ruling, photo_size: tuple[int, int], *, misere: bool) -> ScannedGame:
        """From the ruling on a photo that was judged alone."""
        return ScannedGame(
            Verdict.LEGAL if ruling.verdict.accepted else ruling.verdict,
            ruling.drawing or Drawing((), (), photo_size),
            result_after([ruling], misere=misere, resigned=None),
            ruling.violations,
            ruling.doubts,
            misere,
            ruling.edits,
        )

    def __repr__(self) -> str:
        said = _codes(self.violations + self.doubts) or [f"moves={self.drawing.position.moves_played}"]
        winner = [f"winner={self.result.winner}"] if self.result.winner else []
        return f"<{' '.join(['ScannedGame', self.verdict, *said, *winner])}>"

    def as_ruling(self, photo: str = "photo", digest: str | None = None) -> Ruling:
        """What a referee rules if this is the first photo that it sees."""
        verdict = Verdict.START if self.verdict is Verdict.LEGAL else self.verdict
        ruling = Ruling(photo, verdict, self.drawing, (), self.violations, self.doubts, digest=digest)
        return replace(
            ruling, edits=self.edits, overruled=any(e.action is not Action.PICK for e in self.edits)
        )


@dataclass(frozen=True)
class Scan(Reported, Displayed):
    """Everything read from one photo. `split_guessed`: the games lie so close that they might be one."""

    _schema_name = "Scan"

    photo: str
    games: tuple[ScannedGame, ...]
    doubts: tuple[Finding, ...] = ()
    split_guessed: bool = False
    misere: bool = False

    def __repr__(self) -> str:
        games = f"games=[{', '.join(game.verdict for game in self.games)}]"
        return f"<{' '.join(['Scan', repr(self.photo), games, *_codes(self.doubts)])}>"


def last_accepted(rulings: Sequence[Ruling]) -> Ruling | None:
    """Of a photo with a legal move and then a foul, that is the move alone."""
    last = next((ruling for ruling in reversed(rulings) if ruling.verdict.accepted or ruling.moves), None)
    if last is None or last.verdict.accepted or last.drawing is None:
        return last
    move, drawing = last.moves[-1], last.drawing
    dots = drawing.dots[: [dot.label for dot in drawing.dots].index(move.new) + 1]
    stands = replace(drawing, dots=dots, lines=drawing.lines[: 2 * move.number])
    return replace(last, verdict=Verdict.LEGAL, drawing=stands, violations=())


def entered_winner(rulings: Sequence[Ruling | ScannedGame]) -> Player | None:
    """The winner that the players entered by hand. A later edit of the same photo withdraws that."""
    return next(
        (one.edits[-1].winner for one in reversed(rulings) if one.edits and one.edits[-1].winner), None
    )


def result_after(rulings: Sequence[Ruling], *, misere: bool, resigned: Player | None) -> Result:
    """A game that has been won stays won, whatever photo follows."""
    accepted = last_accepted(rulings)
    if resigned:
        return Result(State.FINISHED, resigned.other)
    if winner := entered_winner(rulings):
        return Result(State.FINISHED, winner)
    if accepted and accepted.drawing and accepted.drawing.position.is_over:
        return Result.of(accepted.drawing, misere=misere)
    unresolved = rulings and rulings[-1].verdict is Verdict.UNRESOLVED
    return Result(State.UNRESOLVED if unresolved else State.IN_PROGRESS)


def _codes(findings: Sequence[Finding]) -> list[str]:
    return list(dict.fromkeys(finding.code for finding in findings))
