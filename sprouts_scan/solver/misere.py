"""Misère play: nimbers do not add here, so all lands are searched together."""

from collections.abc import Iterator

from sprouts_scan.rules.lands import Lands, in_order
from sprouts_scan.solver.effort import WON
from sprouts_scan.solver.options import options_of
from sprouts_scan.solver.search import Game, Outlook, Search


class MisereSearch(Search):
    def _generate(self, lands: Lands) -> Iterator[Lands]:
        for index, land in enumerate(lands):
            if land not in lands[:index]:
                for option in options_of(land):
                    yield in_order([*lands[:index], *option, *lands[index + 1 :]])

    def _outlook(self, game: Game) -> Outlook:
        lands, _ = game
        effort = (self._efforts.get(game) or self._guess(lands)) if lands else WON
        return Outlook(effort, game, effort)
