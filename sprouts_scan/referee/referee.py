"""The referee of one game: photos in, rulings out."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from sprouts_scan.errors import InputError
from sprouts_scan.files import read_file
from sprouts_scan.game.drawing import Answer, Drawing
from sprouts_scan.game.edits import Edit
from sprouts_scan.game.history import Game
from sprouts_scan.game.options import checked_players
from sprouts_scan.game.presenting import Displayed, Reported
from sprouts_scan.game.ruling import (
    Finding,
    Move,
    Result,
    Ruling,
    Verdict,
    last_accepted,
    result_after,
)
from sprouts_scan.polyline import Box, Place
from sprouts_scan.referee.answers import never_asking_twice
from sprouts_scan.referee.earlier import reconsidered
from sprouts_scan.referee.editing import edited
from sprouts_scan.referee.findings import Reason
from sprouts_scan.referee.following import follow
from sprouts_scan.referee.ghosts import last_seen
from sprouts_scan.referee.options import check_answers, check_edits, check_starting_dots, crop_within
from sprouts_scan.referee.overruling import TracedMove, declared_moves, declared_start
from sprouts_scan.referee.picking import opening
from sprouts_scan.referee.provisional import followed_on, held_back
from sprouts_scan.referee.recount import with_recount
from sprouts_scan.referee.scanning import scan_view
from sprouts_scan.referee.second_look import settled
from sprouts_scan.rules.position import Player
from sprouts_scan.sources.photo import PhotoSource, as_photo
from sprouts_scan.stopwatch import timed
from sprouts_scan.vision.fine_pass import View, view_of


class Referee(Reported, Displayed):
    """Follows one game, a photo at a time. Its whole state is its options and its `rulings`.

    `crop` picks the game on the first photo; from then on the game is found wherever it lies.
    `players` are the names of the first and the second player, and `resigned` is the one who gave up.
    """

    _schema_name = "Rulings"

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
        self.players, self.resigned = checked_players(players), resigned and Player(resigned)

    def __repr__(self) -> str:
        winner = f" winner={self.result.winner}" if self.result.winner else ""
        return f"<Referee rulings={len(self.rulings)} {self.result.state}{winner}>"

    @property
    def game(self) -> Game:
        """The game so far. Later photos do not change it."""
        return Game.from_rulings(
            self.rulings,
            misere=self.misere,
            players=self.players,
            resigned=self.resigned and Player(self.resigned),
            starting_dots=self.starting_dots,
            crop=self.crop,
        )

    @property
    def drawing(self) -> Drawing | None:
        """The last accepted position, as it lay in its photo."""
        accepted = last_accepted(self.rulings)
        return accepted.drawing if accepted else None

    @property
    def moves(self) -> list[Move]:
        """The moves that were seen being made. Those before a start in mid-game are not among them."""
        starts = [index for index, ruling in enumerate(self.rulings) if ruling.verdict is Verdict.START]
        # A move that was taken back leaves its number to a later one, or to none.
        seen = {
            move.number: move for ruling in self.rulings[max(starts, default=0) :] for move in ruling.moves
        }
        played = self.drawing.position.moves_played if self.drawing else 0
        return [move for number, move in sorted(seen.items()) if number <= played]

    @property
    def to_move(self) -> Player:
        return self.drawing.position.to_move if self.drawing else Player.FIRST

    @property
    def result(self) -> Result:
        return result_after(self.rulings, misere=self.misere, resigned=self.resigned)

    def judge(
        self, photo: PhotoSource, *, answers: Sequence[Answer] = (), edits: Sequence[Edit] = ()
    ) -> Ruling:
        """Rule on the next photo. A file that cannot be read raises `InputError` and changes nothing.

        To settle a doubt or dispute a foul, `undo` the ruling and judge the same photo with `answers`.
        To correct the reading itself, do the same with `edits`. An edit that misses raises `InputError` too.
        """
        check_answers(answers)
        check_edits(edits)
        with timed("decode"):
            opened = as_photo(photo)
        if self.drawing:
            before, view = last_seen(self.drawing, self.rulings), view_of(opened)
            (ruling,) = settled(
                [follow(before, view, answers)], lambda: [follow(before, view.closer(), answers)]
            )
            if not (self.starting_dots or self.crop or answers or view.kit):
                ruling = with_recount(ruling, before, view)
            ruling = reconsidered(ruling, before, view)
        else:
            crop = crop_within(self.crop, opened.size)
            view = view_of(opened, crop)
            ruling = self._first_ruling(view, crop, answers)
        ruling = replace(ruling, photo=opened.name, answers=tuple(answers), digest=opened.digest)
        ruling = never_asking_twice(ruling)
        return self._record(edited(ruling, edits, opened, self.drawing, view) if edits else ruling)

    def _first_ruling(self, view: View, crop: Box | None, answers: Sequence[Answer]) -> Ruling:
        def read(given: Sequence[Answer]) -> Ruling:
            return opening(scan_view(view, self.starting_dots, self.misere, crop, given))

        if answers or self.starting_dots or view.kit:
            return read(answers)
        return followed_on(self.rulings, view) or held_back(read(()), view, read)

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

    def _record(self, ruling: Ruling) -> Ruling:
        self.rulings.append(ruling)
        return ruling


def load_game(path: str | os.PathLike[str]) -> Referee:
    """The referee of a JSON record, ready for the next photo. Raises `InputError` for a bad file."""
    from sprouts_scan.game.record import load_record

    game = load_record(read_file(Path(path)), os.fspath(path))
    return Referee(
        starting_dots=game.given_starting_dots,
        misere=game.misere,
        crop=game.crop,
        rulings=game.rulings,
        players=game.players,
        resigned=game.resigned,
    )
