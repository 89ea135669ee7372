"""The referee of one game: photos in, rulings out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from sprouts_scan.errors import InputError
from sprouts_scan.game.drawing import Answer, Drawing
from sprouts_scan.game.ruling import JSON_FORMAT, Finding, Move, Result, Ruling, Scan, State, Verdict
from sprouts_scan.polyline import Place
from sprouts_scan.referee.findings import Reason
from sprouts_scan.referee.following import follow
from sprouts_scan.referee.options import check_starting_dots, crop_within
from sprouts_scan.referee.overruling import TracedMove, declared_moves, declared_start
from sprouts_scan.referee.recount import with_recount
from sprouts_scan.referee.scanning import scan_view
from sprouts_scan.referee.second_look import settled
from sprouts_scan.rules.position import Player
from sprouts_scan.sources.photo import PhotoSource, as_photo
from sprouts_scan.stopwatch import timed
from sprouts_scan.vision.fine_pass import view_of
from sprouts_scan.vision.resampling import Box

_WHICH_GAME = "There are several games here and it is unclear which is being played. Take the photo closer, or crop to it."


class Referee:
    """Follows one game, a photo at a time. Its whole state is its options and its `rulings`.

    `crop` picks the game on the first photo; from then on the game is found wherever it lies.
    `players` are the names of the first and the second player, and `resigned` is the one who gave up.
    """

    def __init__(
        self,
        *,
        starting_dots: int | None = None,
        misere: bool = False,
        crop: Box | None = None,
        rulings: Iterable[Ruling] = (),
        players: tuple[str, str] | None = None,
        resigned: Player | None = None,
    ) -> None:
        check_starting_dots(starting_dots)
        self.starting_dots, self.misere, self.crop = starting_dots, misere, crop
        self.rulings = list(rulings)
        self.players, self.resigned = players, resigned and Player(resigned)

    @property
    def drawing(self) -> Drawing | None:
        """The last accepted position, as it lay in its photo."""
        return next((ruling.drawing for ruling in reversed(self.rulings) if ruling.verdict.accepted), None)

    @property
    def moves(self) -> list[Move]:
        """The moves that were seen being made. Those before a start in mid-game are not among them."""
        starts = [index for index, ruling in enumerate(self.rulings) if ruling.verdict is Verdict.START]
        return [move for ruling in self.rulings[max(starts, default=0) :] for move in ruling.moves]

    @property
    def to_move(self) -> Player:
        return self.drawing.position.to_move if self.drawing else Player.FIRST

    @property
    def result(self) -> Result:
        """A game that has been won stays won, whatever photo follows."""
        if self.resigned:
            return Result(State.FINISHED, self.resigned.other)
        if (drawing := self.drawing) and drawing.position.is_over:
            return Result.of(drawing, misere=self.misere)
        unresolved = self.rulings and self.rulings[-1].verdict is Verdict.UNRESOLVED
        return Result(State.UNRESOLVED if unresolved else State.IN_PROGRESS)

    def judge(self, photo: PhotoSource, *, answers: Sequence[Answer] = ()) -> Ruling:
        """Rule on the next photo. A file that cannot be read raises `InputError` and changes nothing.

        To settle a doubt or dispute a foul, `undo` the ruling and judge the same photo with `answers`.
        """
        with timed("decode"):
            opened = as_photo(photo)
        if before := self.drawing:
            view = view_of(opened)
            ruling = settled(follow(before, view, answers), lambda: [follow(before, view.closer(), answers)])
            if not (self.starting_dots or self.crop or answers or view.kit):
                ruling = with_recount(ruling, before, view)
        else:
            crop = crop_within(self.crop, opened.size)
            view = view_of(opened, crop)
            ruling = _opening(scan_view(view, self.starting_dots, self.misere, crop, answers))
        return self._record(replace(ruling, photo=opened.name, answers=tuple(answers), digest=opened.digest))

    def skip(self, name: str, error: InputError) -> Ruling:
        """Record that a photo of the sequence could not be read."""
        return self._record(
            Ruling(name, Verdict.UNRESOLVED, doubts=(Finding(Reason.UNREADABLE_FILE.value, error.message),))
        )

    def overrule(
        self, photo: PhotoSource, moves: Sequence[TracedMove] = (), *, dots: Sequence[Place] = ()
    ) -> Ruling:
        """Accept a photo on the players' word: the `moves` made on it, or on a first photo its bare `dots`.

        No moves means that nothing changed. Later photos ignore whatever else this one shows.
        Raises `InputError` if a move is illegal as traced.
        """
        opened = as_photo(photo)
        before, view = self.drawing, view_of(opened)
        ruling = declared_moves(before, view, moves) if before else declared_start(view, dots)
        return self._record(replace(ruling, photo=opened.name, digest=opened.digest))

    def undo(self) -> Ruling | None:
        """Forget the last ruling, and return it."""
        return self.rulings.pop() if self.rulings else None

    def to_json(self) -> dict[str, Any]:
        rulings = [ruling.to_json() for ruling in self.rulings]
        return {"format": JSON_FORMAT, "rulings": rulings, "result": self.result.to_json()}

    def _record(self, ruling: Ruling) -> Ruling:
        self.rulings.append(ruling)
        return ruling


def _opening(scan: Scan) -> Ruling:
    """The first photo: the game being played is the only one there, or the only one that can go on."""
    playable = [
        game
        for game in scan.games
        if game.verdict is Verdict.LEGAL and game.result.state is State.IN_PROGRESS
    ]
    games = playable or scan.games
    if len(games) != 1:
        return Ruling(
            "",
            Verdict.UNRESOLVED,
            doubts=(Finding(Reason.CROWDED.value, _WHICH_GAME),) if games else scan.doubts,
        )
    game = games[0]
    verdict = Verdict.START if game.verdict is Verdict.LEGAL else game.verdict
    return Ruling("", verdict, game.drawing, violations=game.violations, doubts=game.doubts)
