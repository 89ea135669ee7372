"""Splits a reading into the old drawing and the new ink, and asks the rules about the difference."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np
import shapely

from sprouts_scan.drawing import Question
from sprouts_scan.judging.caution import hidden_by, hidden_first, with_caution
from sprouts_scan.judging.findings import Doubt, Reason
from sprouts_scan.judging.memory import Memory
from sprouts_scan.judging.nearness import Nearness
from sprouts_scan.judging.weighing import Outcome
from sprouts_scan.polyline import Points, as_place, distances, length, spread
from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.position import same_position
from sprouts_scan.rules.sketch import Contact, Sketch, Stroke
from sprouts_scan.rules.violations import Foul, Violation, judge_change
from sprouts_scan.seeing.conditions import Conditions
from sprouts_scan.seeing.evidence import PLAUSIBLE_ODDS

# A stroke with this share of its length on old lines is old ink.
OLD_INK_SHARE = 0.8
# An old line may show a break of this many dot widths and still be there.
MAX_BREAK_WIDTHS = 3.0
# An old line with less than this share left is gone. Paper that takes no more of the light than
# BLANK_CONTRAST holds no line, however faint.
GONE_SHARE = 0.3
BLANK_CONTRAST = 0.025
# An old line that the line map misses is still there if its place takes this share of the light, and
# this share of what the other lines take. A ghost takes less.
STILL_THERE_CONTRAST = 0.1
STILL_THERE_SHARE = 0.42
# Registration can be this many dot widths out where it finds no ink to hold on to.
LOST_DOT_WIDTHS = 10.0
# A bare mark within this many dot widths of a dot is its label.
LABEL_WIDTHS = 2.6
# An unattached stroke this many dot widths long may be part of a move that is too faint to see whole.
FLOATING_WIDTHS = 4.0

OVERLOOKED = (
    "This dot may have been here from the start, too faint to count. If so, begin again from this photo; "
    "if not, check the move."
)


class Comparison:
    """Assesses readings of one photo against the memory of the last one."""

    def __init__(self, memory: Memory, conditions: Conditions) -> None:
        self.memory, self.conditions = memory, conditions
        self.before = memory.drawing.position
        self.width = memory.dot_width_px
        self._outlines = [spread(line, 12) for line in memory.lines]

    def __call__(self, reading: Sketch) -> Outcome:
        """The reading's first dots are the old ones, as in `Memory.evidence`."""
        old_dots = self.before.dot_count
        matched = self._match_lines(reading)
        unmatched = [line for line in range(len(self.before.edges)) if line not in matched]
        scraps = self._scraps(reading, set(matched.values()), unmatched)
        old_strokes = {stroke: line for line, stroke in matched.items()} | scraps
        attached = [
            piece
            for piece in reading.pieces()
            if min(piece[0], default=old_dots) < old_dots or old_strokes.keys() & piece[1]
        ]
        new_strokes = sorted(
            stroke for _, strokes in attached for stroke in strokes if stroke not in old_strokes
        )
        new_dots = sorted(dot for dots, _ in attached for dot in dots if dot >= old_dots)
        strays = reading.part(
            [dot for dot in range(old_dots, len(reading.places)) if dot not in new_dots],
            [s for s in range(len(reading.strokes)) if s not in old_strokes and s not in new_strokes],
        )
        misplaced = {
            dot: line
            for stroke, line in scraps.items()
            for dot in reading.strokes[stroke].dots
            if dot >= old_dots
        }
        used = {dot for stroke in new_strokes for dot in reading.strokes[stroke].dots}
        new_dots = [dot for dot in new_dots if dot in used]
        sketch = self._assembled(reading, matched, old_strokes, new_dots, new_strokes)
        fouls, births = judge_change(self.before, sketch)
        if on_old := [
            Foul(Violation.DOT_ON_OLD_LINE, as_place(reading.places[dot]), self.before.edges[line])
            for dot, line in misplaced.items()
            if not self.memory.drawing.lines[line].traced
        ]:
            explained = (Violation.MISSING_DOT, Violation.LOOSE_END, Violation.EXTRA_DOT)
            fouls = on_old + [foul for foul in fouls if foul.violation not in explained]
        outcome = with_caution(Outcome(sketch, fouls, births=births), self.conditions, self.width)
        removed, hidden, faint = self._missing_ink
        doubts = hidden or [doubt for line, doubt in faint.items() if line not in matched][:1]
        if outcome.fouls:
            doubts = doubts + self._overlooked_dots(sketch) + self._misplaced_dots(outcome.fouls)
        doubts = doubts + outcome.doubts + self._stray_doubts(strays, sketch, moved=bool(new_strokes))
        return replace(outcome, fouls=removed + outcome.fouls, doubts=doubts)

    def _match_lines(self, reading: Sketch) -> dict[int, int]:
        """For each old line that was read whole, its stroke."""
        by_ends: dict[frozenset[int], list[int]] = {}
        for index, stroke in enumerate(reading.strokes):
            if len(stroke.dots) == 2:
                by_ends.setdefault(frozenset(stroke.dots), []).append(index)
        pairs = []
        for line, (start, end) in enumerate(self.before.edges):
            for index in by_ends.get(frozenset((start, end)), []):
                stroke = reading.strokes[index]
                outline = spread(stroke.path if stroke.start == start else stroke.path[::-1], 12)
                gap = np.hypot(*(outline - self._outlines[line]).T).mean()
                if gap < 2 * self.memory.tolerance_of(line) + 0.02 * len(stroke.path):
                    pairs.append((gap, line, index))
        matched: dict[int, int] = {}
        for _, line, index in sorted(pairs):
            if line not in matched and index not in matched.values():
                matched[line] = index
        return matched

    def _scraps(self, reading: Sketch, whole: set[int], unmatched: list[int]) -> dict[int, int]:
        """Strokes that are parts of the old lines that were not read whole, each with its main line."""
        scraps = {}
        for index, stroke in enumerate(reading.strokes):
            if unmatched and index not in whole:
                near = np.array([self._near_line[line].of(stroke.path[::2]) for line in unmatched])
                if near.any(axis=0).mean() >= OLD_INK_SHARE:
                    scraps[index] = unmatched[int(near.sum(axis=1).argmax())]
        return scraps

    @cached_property
    def _near_line(self) -> list[Nearness]:
        return [
            Nearness([path], 1.3 * self.memory.tolerance_of(line))
            for line, path in enumerate(self.memory.lines)
        ]

    def _assembled(
        self,
        reading: Sketch,
        matched: dict[int, int],
        old_strokes: dict[int, int],
        new_dots: list[int],
        new_strokes: list[int],
    ) -> Sketch:
        """The old drawing in its own order, freshly traced where possible, and then the new ink."""
        old_dots = self.before.dot_count
        new = reading.part([*range(old_dots), *new_dots], new_strokes)
        remembered = [
            Stroke(a, b, path, line.confidence)
            for (a, b), path, line in zip(
                self.before.edges, self.memory.lines, self.memory.drawing.lines, strict=True
            )
        ]
        old = list(remembered)
        for line, index in matched.items():
            stroke = reading.strokes[index]
            old[line] = stroke if stroke.start == old[line].start else stroke.reversed()
        curves = [(s.dots[0], s.dots[1], s.path) for s in old]
        if not same_position(embed(new.places[:old_dots], curves), self.before):
            old = remembered
        number = old_strokes | {stroke: len(old) + index for index, stroke in enumerate(new_strokes)}
        contacts = [
            Contact(
                contact.kind, contact.place, tuple(sorted({number[stroke] for stroke in contact.strokes}))
            )
            for contact in reading.contacts
            if any(stroke in new_strokes for stroke in contact.strokes)
        ]
        confidences = (*(dot.confidence for dot in self.memory.drawing.dots), *new.confidences[old_dots:])
        return Sketch(new.places, new.radii, confidences, (*old, *new.strokes), tuple(contacts))

    @cached_property
    def _missing_ink(self) -> tuple[list[Foul], list[Doubt], dict[int, Doubt]]:
        """Old ink that this photo does not show: erased, hidden, or (by line) too faint to be sure of."""
        memory, degrees = self.memory, self.before.degrees
        discs = [
            spot.place + spot.radius * np.array([[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]])
            for spot in memory.spots
            if spot
        ]
        seen = Nearness([memory.seen.points, *discs], 1.3 * memory.tolerance_px)
        rated = dict(zip(memory.seen.spots, memory.seen.spot_odds, strict=True))
        unseen_dots = [
            dot
            for dot, spot in enumerate(memory.spots)
            if spot is None or (max(spot.odds, rated[spot]) < PLAUSIBLE_ODDS and not spot.is_blot)
        ]
        gone, doubts, faint = [], [], {}
        for line, path in enumerate(memory.lines):
            absent = ~seen.of(path)
            longest = max(
                np.split(np.arange(len(path)), np.flatnonzero(np.diff(absent)) + 1),
                key=lambda run: absent[run].sum(),
            )
            broken = absent[longest].sum() * 1.5 > MAX_BREAK_WIDTHS * self.width or absent.mean() > 0.5
            if not broken or memory.drawing.lines[line].traced:
                continue
            middle, ink = path[longest[len(longest) // 2]], self.conditions.contrast_along(path[longest])
            if ink > max(
                STILL_THERE_CONTRAST, STILL_THERE_SHARE * self._usual_contrast
            ) and not self.conditions.out_of_frame(middle):
                continue
            ends = self.before.edges[line]
            erased = set(ends) & set(unseen_dots) or ink < BLANK_CONTRAST
            if doubt := hidden_by(self.conditions, middle, self.width):
                doubts.append(doubt)
            elif erased and absent.mean() > 1 - GONE_SHARE:
                gone.append(Foul(Violation.INK_REMOVED, as_place(middle), ends))
            else:
                faint[line] = Doubt(Reason.FAINT_LINE, as_place(middle))
        for dot in unseen_dots:
            place = memory.places[dot]
            if self.conditions.out_of_frame(place) or not degrees[dot]:
                doubts.append(
                    hidden_by(self.conditions, place, self.width)
                    or Doubt(Reason.UNCLEAR_DOT, as_place(place))
                )
        return gone[:1], hidden_first(doubts)[:1], faint

    @cached_property
    def _usual_contrast(self) -> float:
        return float(np.median([self.conditions.contrast_along(path) for path in self.memory.lines[:12]]))

    def _overlooked_dots(self, sketch: Sketch) -> list[Doubt]:
        """A "new" dot that a curve ends at, or where the last photo had a mark, may be a starting dot."""
        degrees, memory = sketch.degrees(), self.memory
        return [
            Doubt(Reason.UNCLEAR_DOT, as_place(place), message=OVERLOOKED)
            for dot, place in enumerate(sketch.places)
            if dot >= self.before.dot_count
            and (degrees[dot] == 1 or memory.near_stray_dots.share_of(place[None]))
            and distances(memory.ink, place).min() > self.width
        ]

    def _misplaced_dots(self, fouls: list[Foul]) -> list[Doubt]:
        """While an old dot is not where it should be, a dot too many may be that very one."""
        lost = [
            place for place, spot in zip(self.memory.places, self.memory.spots, strict=True) if spot is None
        ]
        return [
            Doubt(Reason.UNCLEAR_DOT, foul.place)
            for foul in fouls
            if foul.violation in (Violation.EXTRA_DOT, Violation.DOT_ON_OLD_LINE)
            and any(math.dist(place, foul.place or place) < LOST_DOT_WIDTHS * self.width for place in lost)
        ]

    def _stray_doubts(self, strays: Sketch, sketch: Sketch, *, moved: bool) -> list[Doubt]:
        """New marks that touch nothing. They may be all that shows of a faint move."""
        memory = self.memory

        def is_news(points: Points) -> bool:
            return memory.near_strays.share_of(points) < 0.5

        doubts = [
            Doubt(Reason.UNCLEAR_DOT, as_place(place), Question.DOT)
            for place in strays.places
            if is_news(place[None])
            and distances(sketch.places, place).min() > LABEL_WIDTHS * self.width
            and (not moved or shapely.contains_xy(memory.hull, *place))
        ]
        return doubts + [
            Doubt(Reason.FAINT_LINE, as_place(stroke.path[len(stroke.path) // 2]), Question.LINE)
            for stroke in strays.strokes
            if not moved and length(stroke.path) > FLOATING_WIDTHS * self.width and is_news(stroke.path)
        ]
