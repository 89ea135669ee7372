"""Asks the rules about one reading of a game that is seen alone."""

from dataclasses import replace

import numpy as np
import shapely

from sprouts_scan.drawing import Question
from sprouts_scan.judging.caution import all_bold, with_caution
from sprouts_scan.judging.findings import Doubt, Reason
from sprouts_scan.judging.weighing import Outcome
from sprouts_scan.kit.starting import PrintedDots
from sprouts_scan.polyline import Points, as_place, length
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.rules.violations import Violation, judge_position
from sprouts_scan.seeing.conditions import Conditions

# An unattached stroke this many dot widths long inside a game may be a line whose ends went unseen.
FLOATING_WIDTHS = 5.0
# A count that does not add up is called a foul only if every dot is at least this sure.
SURE_DOT = 0.995


class LoneAssessor:
    def __init__(
        self, conditions: Conditions, dot_width_px: float, starting_dots: int | None, printed: PrintedDots
    ) -> None:
        self.conditions, self.dot_width_px, self.starting_dots = conditions, dot_width_px, starting_dots
        self.printed = printed

    def __call__(self, reading: Sketch) -> Outcome:
        pieces = reading.pieces()
        strokes = sorted(stroke for dots, strokes in pieces if dots for stroke in strokes)
        in_reading_order = self.printed.first_in(np.lexsort(reading.places.T).tolist(), reading.places)
        sketch = reading.part(in_reading_order, strokes)
        if not in_reading_order:
            return Outcome(sketch, doubts=[Doubt(Reason.NO_GAME)])
        fouls, births = judge_position(sketch)
        outcome = with_caution(Outcome(sketch, fouls, births=births), self.conditions, self.dot_width_px)
        floating = [
            reading.strokes[stroke].path for dots, strokes in pieces if not dots for stroke in strokes
        ]
        doubts = outcome.doubts or self._floating(sketch, floating) or self._miscount(outcome)
        return replace(outcome, doubts=doubts or self.printed.objections(births))

    def _floating(self, sketch: Sketch, paths: list[Points]) -> list[Doubt]:
        middles = [
            path[len(path) // 2] for path in paths if length(path) > FLOATING_WIDTHS * self.dot_width_px
        ]
        if not middles:
            return []
        hull = shapely.MultiPoint(
            np.vstack([sketch.places, *(s.path[::8] for s in sketch.strokes)])
        ).convex_hull
        return [
            Doubt(Reason.FAINT_LINE, as_place(m), Question.LINE)
            for m in middles
            if shapely.contains_xy(hull, *m)
        ]

    def _miscount(self, outcome: Outcome) -> list[Doubt]:
        """Counts that do not add up have no place to point at, and a missed dot explains them as well."""
        sketch = outcome.sketch
        weakest = int(np.argmin(sketch.confidences))
        found = len(sketch.places) - len(sketch.strokes) // 2
        if not outcome.fouls and self.starting_dots not in (None, found):
            message = (
                f"This reads as a game from {found} starting dots, not {self.starting_dots}. "
                "Check the number, make every dot bold, and take the photo again."
            )
            return [Doubt(Reason.UNCLEAR_DOT, message=message)]
        curls = [foul for foul in outcome.fouls if foul.violation is Violation.CROSSING and not foul.dots]
        if curls and len(curls) == len(outcome.fouls):
            # With no earlier photo to count against, a curl in a line may be a ring, or only a tight bend.
            return [Doubt(Reason.UNCLEAR_DOT, curls[0].place, Question.DOT)]
        violations = {foul.violation for foul in outcome.fouls}
        # A real fourth line comes with its dot and keeps the count even; an invented or merged one does not,
        # unless there are two of them.
        uneven = violations == {Violation.DEGREE_EXCEEDED} and (
            len(sketch.strokes) % 2 or len(outcome.fouls) > 1
        )
        plain = sketch.confidences[weakest] > SURE_DOT and not uneven
        if (uneven or Violation.IMPOSSIBLE_POSITION in violations) and not (
            plain and all_bold(self.conditions, sketch)
        ):
            message = (
                "The dots and lines do not add up to a legal game, so one may be missing, extra or too faint. "
                "Check that every curve has one bold dot, and take the photo again."
            )
            return [Doubt(Reason.UNCLEAR_DOT, outcome.fouls[0].place, message=message)]
        return []
