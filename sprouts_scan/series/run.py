"""One pass of the referee over pages in a given order."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace

from sprouts_scan.errors import InputError
from sprouts_scan.game.edits import Edit
from sprouts_scan.game.ruling import Ruling, Verdict
from sprouts_scan.referee.referee import Referee
from sprouts_scan.referee.scanning import scan
from sprouts_scan.rules.position import Position
from sprouts_scan.sources.pages import Page
from sprouts_scan.sources.photo import Photo, page_of

Watcher = Callable[[Sequence[Page]], Iterable[Page]]
"""Hands the pages on one by one, and can show progress meanwhile."""


def photo_of(page: Page) -> Photo:
    """Named with its page, since a ruling has no other field for that."""
    return replace(page_of(page.open(), page.number), name=page.titled(str(page.path)))


def judge_page(referee: Referee, page: Page, *, is_last: bool = False, edits: Sequence[Edit] = ()) -> None:
    try:
        photo = photo_of(page)
    except InputError as error:
        # A bad file is only a ruling where later photos can still settle the game.
        if error.code in ("missing_file", "out_of_memory") or is_last:
            raise
        ruling = referee.skip(page.titled(str(page.path)), error)
        referee.rulings[-1] = replace(ruling, digest=page.digest)
    else:
        referee.judge(photo, edits=edits)


class Run:
    """Carries on from `start`, which is left as it is. `error` is what stopped the run, if anything did."""

    def __init__(self, start: Referee) -> None:
        self.start, self.referee = start, copy(start)
        self.referee.rulings = list(start.rulings)
        self.pages: list[Page] = []
        self.error: InputError | None = None
        self._alone: dict[Page, Position | None] = {}

    @property
    def rulings(self) -> list[Ruling]:
        """One for each of `pages`."""
        return self.referee.rulings[len(self.start.rulings) :]

    def again(self) -> Run:
        """A run from the same start, which knows what this one has read."""
        run = Run(self.start)
        run.error, run._alone = self.error, self._alone
        return run

    def judge(self, page: Page, *, is_last: bool = False, edits: Sequence[Edit] = ()) -> Ruling:
        judge_page(self.referee, page, is_last=is_last, edits=edits)
        self.pages.append(page)
        return self.referee.rulings[-1]

    def undo(self) -> None:
        self.referee.undo()
        self.pages.pop()

    def position_alone(self, page: Page) -> Position | None:
        """What the page shows when nothing is known of the game, if that is one legal position."""
        if page not in self._alone:
            try:
                games = scan(photo_of(page), starting_dots=self.start.starting_dots).games
            except InputError:
                games = ()
            is_one_game = [game.verdict for game in games] == [Verdict.LEGAL]
            self._alone[page] = games[0].drawing.position if is_one_game else None
        return self._alone[page]
