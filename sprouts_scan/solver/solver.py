"""Who wins a position with best play, and how."""

from collections.abc import Callable
from itertools import count

from sprouts_scan.rules.lands import Lands, lands_of, lives_of
from sprouts_scan.rules.moves import Move, play
from sprouts_scan.rules.position import Player, Position
from sprouts_scan.solver.budget import Budget, OutOfBudgetError
from sprouts_scan.solver.choices import distinct_moves
from sprouts_scan.solver.misere import MisereSearch
from sprouts_scan.solver.normal import NormalSearch
from sprouts_scan.solver.search import Game

DEFAULT_TIME_LIMIT_S = 30.0
"""About as long as people will watch a progress bar."""

DEFAULT_MEMORY_LIMIT_MB = 300.0
"""For the search tables. More than the default time can fill."""

_MAX_LIVES = 400
"""Each move uses one life and one stack frame; this stays well inside Python's 1000 frames."""


class Solver:
    """Exact answers, or None once time or memory has run out. Never a guess.

    The clock starts when the solver is made and covers all its questions, which share what was learnt.
    `on_progress` is called about ten times a second during a search.
    """

    def __init__(
        self,
        *,
        misere: bool = False,
        time_limit_s: float = DEFAULT_TIME_LIMIT_S,
        memory_limit_mb: float = DEFAULT_MEMORY_LIMIT_MB,
        on_progress: Callable[[], None] | None = None,
    ) -> None:
        self._misere = misere
        self._budget = Budget(time_limit_s, memory_limit_mb, on_progress)
        self._search = MisereSearch(self._budget) if misere else NormalSearch(self._budget)

    @property
    def searched(self) -> int:
        """How many positions have had their moves listed."""
        return self._search.expanded

    @property
    def elapsed_s(self) -> float:
        return self._budget.elapsed_s

    def winner(self, position: Position) -> Player | None:
        try:
            lost = self._search.is_lost((_searchable(position), 0))
        except OutOfBudgetError:
            return None
        return position.to_move.other if lost else position.to_move

    def nimber(self, position: Position) -> int | None:
        if self._misere:
            raise ValueError("Nimbers belong to normal play.")
        try:
            lands = _searchable(position)
            return next(heap for heap in count() if self._search.is_lost((lands, heap)))
        except OutOfBudgetError:
            return None

    def winning_move(self, position: Position) -> Move | None:
        """A move that wins. None if there is none, too: `winner` tells the two cases apart."""
        moves: dict[Game, Move] = {}
        try:
            for move in distinct_moves(position):
                self._budget.check_time()
                self._budget.check_width(len(moves))
                moves.setdefault((_searchable(play(position, move)), 0), move)
            lost = self._search.find_lost(list(moves))
        except OutOfBudgetError:
            return None
        return None if lost is None else moves[lost]


def _searchable(position: Position) -> Lands:
    lands = lands_of(position)
    if sum(map(lives_of, lands)) > _MAX_LIVES:
        raise OutOfBudgetError
    return lands
