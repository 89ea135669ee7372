"""Normal play: lands are searched one by one, and their nimbers add by XOR."""

from collections.abc import Iterator

from sprouts_scan.rules.lands import Land, Lands
from sprouts_scan.solver.budget import Budget
from sprouts_scan.solver.effort import LOST, WON, Effort
from sprouts_scan.solver.options import options_of
from sprouts_scan.solver.search import Game, Outlook, Search


class NormalSearch(Search):
    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self._nimbers: dict[Land, int] = {}

    def _generate(self, lands: Lands) -> Iterator[Lands]:
        (land,) = lands
        return options_of(land)

    def _record(self, game: Game, effort: Effort) -> None:
        super()._record(game, effort)
        if not effort.loss:
            # A land loses beside exactly one heap: the one of its own nimber.
            (land,), heap = game
            self._nimbers[land] = heap

    def _outlook(self, game: Game) -> Outlook:
        lands, heap = game
        unknown = []
        for land in lands:
            nimber = self._nimbers.get(land)
            if nimber is None:
                unknown.append(land)
            else:
                heap ^= nimber
        if not unknown:
            effort = WON if heap else LOST
            return Outlook(effort, game, effort)
        if len(unknown) == 1:
            part = ((unknown[0],), heap)
            effort = self._efforts.get(part) or self._guess(part[0])
            return Outlook(effort, part, effort)
        # The small lands need their nimbers; the largest then needs only a win or a loss.
        steps = [self._next_heap(land) for land in unknown]
        small = sum(effort.loss for _, effort in steps[:-1])
        largest = Effort(small + min(steps[-1][1]), small + self._guess((unknown[-1],)).loss)
        return Outlook(largest, *steps[0])

    def _next_heap(self, land: Land) -> tuple[Game, Effort]:
        """The land beside the least heap that may still be its nimber."""
        heap = 0
        while not (effort := self._efforts.get(((land,), heap)) or self._guess((land,))).win:
            heap += 1
        return ((land,), heap), effort
