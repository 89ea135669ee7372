"""A winning move, as a player must be told it: by labels, in notation, and as a curve on the sheet."""

from dataclasses import dataclass
from functools import cached_property

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.history import Game
from sprouts_scan.notation.spelling import spell
from sprouts_scan.polyline import Points
from sprouts_scan.solver import WinningMove
from sprouts_scan.solver.sentences import describe_route


@dataclass(frozen=True, eq=False)
class Advice:
    """A winning move to make as move `number`, and the drawing as it stood before, if there is one.

    `encloses`, `leaves_out` and `clockwise_after` are those of `move`, with labels for its dots.
    """

    number: int
    move: WinningMove
    drawing: Drawing | None
    notation: str
    start: str
    end: str
    encloses: tuple[str, ...] | None
    leaves_out: tuple[str, ...] | None
    clockwise_after: dict[str, str]
    description: str = ""

    def __repr__(self) -> str:
        return f"<Advice for move {self.number}: {self.start} to {self.end} {self.notation!r}>"

    @staticmethod
    def of(game: Game, number: int, winning: WinningMove) -> Advice:
        def labelled(dots: tuple[int, ...] | None) -> tuple[str, ...] | None:
            return None if dots is None else tuple(game.labels[dot] for dot in dots)

        return Advice(
            number,
            winning,
            game.stages[number - 1] if game.stages else None,
            str(spell(game.positions[number - 1], winning.move)),
            game.labels[winning.move.start.dot],
            game.labels[winning.move.end.dot],
            labelled(winning.encloses),
            labelled(winning.leaves_out),
            {game.labels[end]: game.labels[dot] for end, dot in winning.clockwise_after},
            describe_route(winning, game.labels),
        )

    @cached_property
    def path(self) -> Points | None:
        """In pixels of the last accepted photo. None too where the sheet leaves no room for the curve."""
        if self.drawing is None:
            return None
        # The review of a written game should not wait for the geometry libraries.
        from sprouts_scan.routing.finding import route_for_move

        return route_for_move(self.drawing, self.move.move)
