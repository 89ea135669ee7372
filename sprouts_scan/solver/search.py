"""Depth-first proof-number search: always work on the line that looks cheapest to settle."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from sprouts_scan.rules.lands import Lands
from sprouts_scan.solver.budget import Budget, OutOfBudgetError
from sprouts_scan.solver.effort import LOST, WON, Effort, guess_effort

Game = tuple[Lands, int]
"""Lands played beside a Nim heap of this size. The heap is how nimbers are asked for."""

_NO_LIMIT = Effort(math.inf, math.inf)

_PATIENCE = 1.3
"""How much dearer than the runner-up a line may get before it is left. At 1 the search dithers."""

_SIBLING_SHARE = 0.3
"""Sibling lines share most of their proofs, so all but the dearest count for only this fraction."""

_LEAST_STEP = 1e-3
"""Added to a child's limits, as a fraction, so that rounding cannot send it back with no work done."""


class Outlook(NamedTuple):
    """What is known of a game, and the part of it to search next."""

    effort: Effort
    part: Game
    part_effort: Effort


class Search(ABC):
    """The search itself. A subclass says how a game falls into parts."""

    def __init__(self, budget: Budget) -> None:
        self.expanded = 0
        self._budget = budget
        self._efforts: dict[Game, Effort] = {}
        self._guesses: dict[Lands, Effort] = {}
        self._options: dict[Lands, list[Lands]] = {}
        self._option_count = 0

    def is_lost(self, game: Game) -> bool:
        """Whether the player to move loses."""
        return self.find_lost([game]) is not None

    def find_lost(self, games: list[Game]) -> Game | None:
        """One of the games in which the player to move loses, if there is any."""
        return self._choose(games, _NO_LIMIT)[1]

    @abstractmethod
    def _outlook(self, game: Game) -> Outlook: ...

    @abstractmethod
    def _generate(self, lands: Lands) -> Iterator[Lands]: ...

    def _record(self, game: Game, effort: Effort) -> None:
        self._efforts[game] = effort

    def _guess(self, lands: Lands) -> Effort:
        effort = self._guesses.get(lands)
        if effort is None:
            effort = self._guesses[lands] = guess_effort(*lands)
        return effort

    def _choose(self, games: list[Game], limit: Effort) -> tuple[Effort, Game | None]:
        """Search for a player who may move to any of these games, until settled or past the limit."""
        while True:
            undecided = []
            best = None
            cheapest = runner_up = math.inf
            total = dearest = 0.0
            for game in games:
                outlook = self._outlook(game)
                win, loss = outlook.effort
                if not loss:
                    return WON, game
                if not win:
                    continue
                undecided.append(game)
                total += win
                if win > dearest:
                    dearest = win
                if loss < cheapest:
                    best, cheapest, runner_up = outlook, loss, cheapest
                elif loss < runner_up:
                    runner_up = loss
            if best is None:
                return LOST, None
            effort = Effort(cheapest, dearest + _SIBLING_SHARE * (total - dearest))
            if effort.win >= limit.win or effort.loss >= limit.loss:
                return effort, None
            self._budget.check_time()
            games = undecided
            win = best.part_effort.win * (1 + _LEAST_STEP) + (limit.loss - effort.loss)
            loss = best.part_effort.loss * (1 + _LEAST_STEP) + (
                min(limit.win, runner_up * _PATIENCE) - cheapest
            )
            lands, heap = best.part
            moves = [(option, heap) for option in self._options_of(lands)]
            moves += [(lands, smaller) for smaller in range(heap)]
            self._record(best.part, self._choose(moves, Effort(win, loss))[0])

    def _options_of(self, lands: Lands) -> list[Lands]:
        if lands not in self._options:
            self._make_room()
            found: dict[Lands, None] = {}
            for option in self._generate(lands):
                self._budget.check_time()
                found[option] = None
                self._budget.check_width(len(found))
            self._options[lands] = list(found)
            self._option_count += len(found)
            self.expanded += 1
        return self._options[lands]

    def _make_room(self) -> None:
        """Forget what can be worked out again, and give up when results alone fill half the room."""
        if len(self._efforts) + len(self._guesses) + self._option_count > self._budget.max_entries:
            self._options.clear()
            self._guesses.clear()
            self._option_count = 0
            if len(self._efforts) > self._budget.max_entries / 2:
                raise OutOfBudgetError
