"""Asks the rules about the ink that a photo adds to the last accepted drawing, and about any that it lacks."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sprouts_scan.game.drawing import Answer, Question
from sprouts_scan.polyline import Points, as_place, distances
from sprouts_scan.referee.answers import answered_edges, answered_logit
from sprouts_scan.referee.background import Background
from sprouts_scan.referee.curls import CURL_LOGIT
from sprouts_scan.referee.decision import Case, Outcome
from sprouts_scan.referee.findings import Doubt, Reason
from sprouts_scan.referee.gates import hidden_by, hidden_first
from sprouts_scan.referee.meetings import Approach, approaches, fanned_out
from sprouts_scan.referee.memory import Memory
from sprouts_scan.referee.pruning import worth_weighing
from sprouts_scan.referee.residual_ink import GHOST_STRENGTH, LABEL_WIDTHS, ResidualInk
from sprouts_scan.referee.search import SCRIBBLED, Prior
from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.position import MAX_DEGREE, same_position
from sprouts_scan.rules.sketch import Sketch, Stroke
from sprouts_scan.rules.violations import Foul, Violation, judge_change
from sprouts_scan.vision.dots import DotCandidate
from sprouts_scan.vision.illumination import PAPER_LEVEL, sample
from sprouts_scan.vision.quality import BLANK_CONTRAST, Conditions, contrast_of, cover_along, unseen_along
from sprouts_scan.vision.stroke_graph import HOPELESS_LOGIT

# A dot lies on an old line if that passes within this share of its radius.
ON_LINE_RADII = 0.8
# An old line may show a break of this many dot widths.
MAX_BREAK_WIDTHS = 3.0
# It is gone if less than this share is seen, and its place takes less than this share of what the other lines take.
GONE_SHARE = 0.3
STILL_THERE_SHARE = 0.42
# An old dot is seen down to this logit.
SEEN_DOT_LOGIT = -3.0
# A line that vanishes within this many dot widths of its dot's centre passes for a tail of the dot.
UNSEEN_STUB_WIDTHS = 2.0

OVERLOOKED = (
    "This dot may have been here from the start, too faint to count. If so, correct the reading; "
    "if not, check the move."
)
FADED = "This line has faded since it was accepted. Draw over it, or take its move back if it was rubbed out."


class Comparison:
    """One photo against the memory of the last accepted one. `answers` are in the view."""

    def __init__(self, memory: Memory, answers: Sequence[Answer]) -> None:
        self.memory, self.answers = memory, answers
        self.conditions, self.background = Conditions(memory.view, memory.ink), Background(memory)
        self.before, self.width = memory.drawing.position, memory.dot_width_px
        graph, old = answered_edges(self.background.discounted(memory.graph), answers), self.before.dot_count
        new = [
            replace(dot, logit=answered_logit(dot.logit, Question.DOT, dot.place[None], answers, self.width))
            for dot in graph.dots[old:]
        ]
        self.graph = replace(graph, dots=graph.dots[:old] + new)

    @cached_property
    def _known(self) -> tuple[Sketch, list[Approach]]:
        """The old drawing and its forks: as this photo shows it, unless that is another map."""
        memory, old = self.memory, self.before.dot_count
        radii = tuple(dot.radius for dot in self.graph.dots[:old])
        retraced = [new or old for new, old in zip(memory.retraced, memory.remembered, strict=True)]
        for lines in (retraced, memory.remembered):
            known = Sketch(memory.places, radii, (1.0,) * old, tuple(lines))
            forks = [each for each in approaches(known, memory.view.maps, self.graph) if each.fork]
            if same_position(embed(known.places, fanned_out(known, forks).edges()), self.before):
                return known, forks
        return known, []

    @property
    def old_lines(self) -> tuple[Stroke, ...]:
        return self._known[0].strokes

    @cached_property
    def _usual_contrast(self) -> float:
        """Of the old lines, or 0 if there are none."""
        return float(np.median([contrast_of(line.path, self.memory.view) for line in self.old_lines] or [0]))

    @property
    def case(self) -> Case:
        graph, old_edges, old = self.graph, self.memory.old_edges, list(range(self.before.dot_count))
        edges = worth_weighing(graph, old, old_edges)
        nodes = {node for index in edges for node in graph.edges[index].nodes}
        dots = old + [
            dot
            for dot in range(len(old), len(graph.dots))
            if graph.dots[dot].logit > (HOPELESS_LOGIT if dot in nodes else CURL_LOGIT)
        ]
        prior = Prior(
            self.before.degrees,
            frozenset(index for index, edge in enumerate(edges) if edge in old_edges),
            frozenset(
                i
                for i, dot in enumerate(dots)
                if self._line_under(graph.dots[dot].place, graph.dots[dot].radius) is not None
            ),
            frozenset(
                index
                for index, edge in enumerate(edges)
                if edge in old_edges and self.background.is_darkened(graph.edges[edge])
            ),
        )
        view, forks = self.memory.view, self._known[1]
        return Case(graph.part(dots, edges), view, prior, self._assess, self.answers, self.old_lines, forks)

    @cached_property
    def _old_ink(self) -> tuple[Points, NDArray[np.intp]]:
        """The old lines' points, and the line of each. A line traced with a finger may be anywhere near, so it has none."""
        lines = zip(self.old_lines, self.memory.drawing.lines, strict=True)
        paths = [stroke.path[:0] if line.traced else stroke.path for stroke, line in lines]
        lengths = np.array([len(path) for path in paths], int)
        return np.vstack([np.empty((0, 2)), *paths]), np.arange(len(paths)).repeat(lengths)

    def _line_under(self, place: np.ndarray, radius_px: float) -> int | None:
        """The old line that a dot at this place would lie on."""
        points, lines = self._old_ink
        return next(iter(lines[distances(points, place) < ON_LINE_RADII * radius_px].tolist()), None)

    def _assess(self, sketch: Sketch) -> Outcome:
        old_dots, old_lines = self.before.dot_count, len(self.old_lines)
        misplaced = [
            Foul(Violation.DOT_ON_OLD_LINE, as_place(sketch.places[dot]), self.before.edges[line])
            for dot in range(old_dots, len(sketch.places))
            if (line := self._line_under(sketch.places[dot], sketch.radii[dot])) is not None
        ]
        joined = [piece for piece in sketch.pieces() if min(piece[0], default=old_dots) < old_dots]
        sketch = sketch.part(*(sorted(item for piece in joined for item in piece[kind]) for kind in (0, 1)))
        curves = [(s.dots[0], s.dots[1], s.path) for s in sketch.strokes[:old_lines]]
        if not same_position(embed(sketch.places[:old_dots], curves), self.before):
            sketch = replace(sketch, strokes=(*self.memory.remembered, *sketch.strokes[old_lines:]))
        fouls, births = judge_change(self.before, sketch)
        if misplaced:
            fouls = misplaced + [foul for foul in fouls if foul.violation is not Violation.MISSING_DOT]
        return Outcome(sketch, fouls, births=births)

    def checked(self, outcome: Outcome) -> Outcome:
        """The outcome, with what its reading does not speak of: old ink that is missing, and new ink left out."""
        removed, doubts = self._missing_ink()
        residual = ResidualInk(outcome, self.graph, self.background)
        if not outcome.legal:
            overlooked = (self._overlooked_dots(each.sketch) for each in (outcome, *outcome.close))
            doubts += next(filter(None, overlooked), []) + self._unseen_dot(outcome, residual.dots)
            doubts += self._ghost_dot(outcome)
        elif not outcome.births:
            doubts += self._hidden_start()
        doubts += residual.doubts() + outcome.doubts
        # Ink too tangled to read gives no sketch, and so no dots to name a foul by.
        fouls = removed + outcome.fouls if len(outcome.sketch.places) else []
        return replace(outcome, fouls=fouls, doubts=doubts)

    def _hidden_start(self) -> list[Doubt]:
        """A hand right beside a dot with room for a line may hide all of a move."""
        reach_px = UNSEEN_STUB_WIDTHS * self.width
        live = self.memory.places[np.array(self.before.degrees) < MAX_DEGREE]
        hidden = [place for place in live if self.conditions.hand_at(place, reach_px)]
        return [Doubt(Reason.COVERED, as_place(place)) for place in hidden[:1]]

    def _missing_ink(self) -> tuple[list[Foul], list[Doubt]]:
        """Old ink is trusted where it is only faint. Otherwise it is hidden or, on plain paper, erased."""
        memory = self.memory
        unseen = {
            dot
            for dot, found in enumerate(memory.found)
            if found is None or (found.logit < SEEN_DOT_LOGIT and not self.background.keeps(found))
        }
        missing = [self._missing_line(line, unseen) for line in range(len(self.old_lines))]
        gone = [each for each in missing if isinstance(each, Foul)]
        doubts = [each for each in missing if isinstance(each, Doubt)]
        for dot in sorted(unseen):
            place = memory.places[dot]
            unproved = not self.before.degrees[dot] and dot not in memory.drawing.vouched_bare_dots
            if self.conditions.out_of_frame(place) or unproved:
                doubts.append(
                    hidden_by(self.conditions, place, self.width)
                    or Doubt(Reason.UNCLEAR_DOT, as_place(place))
                )
        return gone[:1], hidden_first(doubts)[:1]

    def _missing_line(self, line: int, unseen: set[int]) -> Foul | Doubt | None:
        """`unseen` are the old dots that do not show."""
        if self.memory.drawing.lines[line].traced:
            return None
        stroke, view = self.old_lines[line], self.memory.view
        faded = self.background.has_faded(stroke.path)
        absent = unseen_along(stroke.path, view) | faded
        if absent.sum() < MAX_BREAK_WIDTHS * self.width and absent.mean() < 0.5:
            return None
        stretch, is_gone = stroke.path[absent], absent.mean() > 1 - GONE_SHARE
        middle, ink = stretch[len(stretch) // 2], contrast_of(stretch, view)
        removed = Foul(Violation.INK_REMOVED, as_place(middle), self.before.edges[line])
        if view.maps.marks_at(stretch).scribble.mean() > SCRIBBLED:
            # A move is scribbled out with its dot. Otherwise the scribble is meant for a foul that ran along the line.
            own = self.memory.found[max(stroke.dots)]
            with_dot = own is None or own.logit < SEEN_DOT_LOGIT or own.scribbled > SCRIBBLED
            return removed if is_gone and with_dot and not self.background.is_as_it_was(stretch) else None
        if doubt := hidden_by(self.conditions, middle, self.width):
            return doubt
        if (rim := cover_along(stroke.path, view, self.width)) is not None:
            return Doubt(Reason.COVERED, as_place(rim))
        # A pale line along the ruling may have been taken off with it.
        on_print = (sample(view.printed, stretch) < (1 - BLANK_CONTRAST) * PAPER_LEVEL).mean() > 0.5
        pale = ink < max(BLANK_CONTRAST, STILL_THERE_SHARE * self._usual_contrast)
        if not (faded or (is_gone and pale and not on_print)):
            return None
        erased = ink < BLANK_CONTRAST or unseen.intersection(stroke.dots)
        return removed if erased else Doubt(Reason.FAINT_LINE, as_place(middle), message=FADED * faded)

    def _overlooked_dots(self, sketch: Sketch) -> list[Doubt]:
        """A "new" dot that a curve ends at, or where the last photo had a mark, may be a starting dot."""
        return [
            Doubt(Reason.UNCLEAR_DOT, as_place(place), message=OVERLOOKED)
            for place, radius, degree in list(
                zip(sketch.places, sketch.radii, sketch.degrees(), strict=True)
            )[self.before.dot_count :]
            if (degree == 1 or self.background.holds(place, radius))
            and distances(self.memory.ink, place).min() > self.width
        ]

    def _ghost_dot(self, outcome: Outcome) -> list[Doubt]:
        """A fresh curve that runs over the ghost of a rubbed-out dot makes that look like a dot too many."""
        if not any(foul.violation is Violation.EXTRA_DOT for foul in outcome.fouls):
            return []
        sketch, was_refused = outcome.sketch, self.background.was_refused
        if all(was_refused(stroke.path) for stroke in sketch.strokes[len(self.old_lines) :]):
            return []
        return [
            Doubt(Reason.UNCLEAR_DOT, as_place(place), Question.DOT)
            for place in sketch.places[self.before.dot_count :]
            if was_refused(place[None])
            and not answered_logit(0, Question.DOT, place[None], self.answers, self.width)
        ][:1]

    def _unseen_dot(self, outcome: Outcome, marks: list[DotCandidate]) -> list[Doubt]:
        """A dot is called missing only from a plain, bare curve. A new mark beside it may be the dot, or a pale dot's letter."""
        sketch = outcome.sketch
        if not any(foul.violation is Violation.MISSING_DOT for foul in outcome.fouls):
            return []
        curves = np.vstack([stroke.path for stroke in sketch.strokes[len(self.old_lines) :]])
        if contrast_of(curves, self.memory.view) < GHOST_STRENGTH * self._usual_contrast:
            return [Doubt(Reason.FAINT_LINE, as_place(curves[len(curves) // 2]), Question.LINE)]
        return [
            Doubt(Reason.UNCLEAR_DOT, as_place(curves[gaps.argmin()]), Question.DOT)
            for dot in marks
            if dot.logit > SEEN_DOT_LOGIT
            and (gaps := distances(curves, dot.place)).min() < LABEL_WIDTHS * self.width
            and distances(sketch.places, dot.place).min() > LABEL_WIDTHS * self.width
            and not answered_logit(0, Question.DOT, curves[[gaps.argmin()]], self.answers, self.width)
        ][:1]
