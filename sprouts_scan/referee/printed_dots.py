"""What a kit sheet tells the referee beforehand: how many dots its game starts from, and which they are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from sprouts_scan.game.drawing import Answer, Question
from sprouts_scan.polyline import Points, as_place, distances, local_scale, project
from sprouts_scan.referee.findings import Doubt, Reason
from sprouts_scan.vision.kit_layout import DOT_RADIUS_MM

if TYPE_CHECKING:
    from sprouts_scan.rules.history import Birth
    from sprouts_scan.vision.fine_pass import View
    from sprouts_scan.vision.resampling import Box

# A dot that is read within this many of its own radii of a printed dot is that dot.
SAME_DOT_RADII = 2.0

_NOT_FROM_PRINTED = (
    "No series of legal moves leads from the printed dots to this drawing as it was read. "
    "Check that every curve has one bold dot, and take the photo again."
)


@dataclass(frozen=True, eq=False)
class PrintedDots:
    """In the view, in the order of their letters. `answers` vouch for those that are plain to see."""

    places: Points = field(default_factory=lambda: np.empty((0, 2)))
    answers: tuple[Answer, ...] = ()
    reach_px: float = 0.0

    @staticmethod
    def on(view: View, starting_dots: int | None, crop: Box | None) -> PrintedDots:
        """None at all on plain paper, or if the players' number or crop shows that theirs is another game."""
        kit = view.kit
        if kit is None or starting_dots not in (None, len(kit.dots)):
            return PrintedDots()
        if crop and not ((kit.dots >= crop[:2]) & (kit.dots <= np.add(crop[:2], crop[2:]))).all():
            return PrintedDots()
        places = project(view.from_photo, kit.dots)
        answers = (Answer(Question.DOT, *as_place(place), True) for place in places[list(kit.seen)])
        px_per_mm = local_scale(view.from_photo @ kit.to_photo, kit.layout.dots[0])
        return PrintedDots(places, tuple(answers), SAME_DOT_RADII * DOT_RADIUS_MM * px_per_mm)

    @property
    def count(self) -> int | None:
        return len(self.places) or None

    def first_in(self, order: list[int], places: Points) -> list[int]:
        """This order of the dots at `places`, with the printed ones moved to its front."""
        gaps = (distances(places, printed) for printed in self.places if order)
        printed = [int(away.argmin()) for away in gaps if away.min() < self.reach_px]
        return list(dict.fromkeys([*printed, *order]))

    def objections(self, births: Sequence[Birth]) -> list[Doubt]:
        """A doubt if these moves, on dots ordered by `first_in`, give birth to a printed dot."""
        born = any(birth.new < len(self.places) for birth in births)
        return [Doubt(Reason.UNCLEAR_DOT, message=_NOT_FROM_PRINTED)] if born else []
