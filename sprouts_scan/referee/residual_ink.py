"""New marks that a reading has no use for. They may be all that shows of a move, so they can hold its ruling back."""

from functools import cached_property
from itertools import islice

import numpy as np
import shapely

from sprouts_scan.game.drawing import Question
from sprouts_scan.nearness import Nearness
from sprouts_scan.polyline import as_place, distances
from sprouts_scan.referee.background import Background
from sprouts_scan.referee.blots import BLOT_WIDTHS, blots_beside
from sprouts_scan.referee.decision import Outcome
from sprouts_scan.referee.findings import INKED_FOULS, Doubt, Reason
from sprouts_scan.referee.search import ERASED, SCRIBBLED
from sprouts_scan.vision.dots import DotCandidate
from sprouts_scan.vision.stroke_graph import Edge, Kind, StrokeGraph

# A bare mark within this many dot widths of a dot is its label.
LABEL_WIDTHS = 2.6
# Left-out marks with this logit, and lines also this many dot widths long, may be all that shows of a faint move.
# Where no move was found, any likely dot may, and new ink down to the second logit.
PLAIN_LOGIT = 2.0
FAINT_LOGIT = -4.5
FLOATING_WIDTHS = 4.0
# Three ghosts in four have less than this share of the game's darkness.
GHOST_STRENGTH = 0.35


class ResidualInk:
    def __init__(self, outcome: Outcome, graph: StrokeGraph, background: Background) -> None:
        self.outcome, self.graph, self.background, self.memory = outcome, graph, background, background.memory
        self.width, self.old_dots = self.memory.dot_width_px, len(self.memory.places)
        self.read = outcome.sketch.ink

    @cached_property
    def dots(self) -> list[DotCandidate]:
        """The new candidates that are not erased."""
        return [d for d in self.graph.dots[self.old_dots :] if max(d.crossed_out, d.scribbled) < ERASED]

    def doubts(self) -> list[Doubt]:
        if not self.outcome.legal:
            return self._scrap() if self._hinges_on_it() else []
        left_out = self._left_out_dots() + self._left_out_line()
        return left_out if left_out or self.outcome.births else self._blot()

    def _hinges_on_it(self) -> bool:
        """A foul that does not show as ink may come of a line too faint to follow. Any may, if bare dots were fitted the wrong way."""
        inked = [foul.violation in INKED_FOULS for foul in self.outcome.fouls]
        return bool(inked) and not (any(inked) and self.memory.remembered)

    def _lines(self, least_logit: float) -> list[Edge]:
        old_edges, maps = self.memory.old_edges, self.memory.view.maps
        return [
            edge
            for index, edge in enumerate(self.graph.edges)
            if edge.kind is Kind.INK
            and index not in old_edges
            and edge.logit > least_logit
            and distances(self.read, edge.middle).min() > self.width / 2
            and maps.marks_at(edge.path).scribble.max() < SCRIBBLED
        ]

    @cached_property
    def _at_dots(self) -> Nearness:
        return Nearness([self.outcome.sketch.places], LABEL_WIDTHS * self.width)

    def _sets_out(self, edge: Edge) -> bool:
        """A move sets out from a dot, however faintly. The edge of a pencil or of a shadow seldom does."""
        return bool(self._at_dots.of(edge.path[[0, -1]]).any() and self.background.added_strength(edge))

    def _scrap(self) -> list[Doubt]:
        return [
            _about_line(edge)
            for edge in self._lines(FAINT_LOGIT)
            if edge.length > self.width and self._sets_out(edge)
        ][:1]

    @cached_property
    def _area(self) -> shapely.Geometry:
        """Where a move that went unseen could lie."""
        hull = self.memory.hull
        return hull if self.outcome.births else hull.buffer(0.5 * np.ptp(self.memory.ink, axis=0).max())

    def _left_out_dots(self) -> list[Doubt]:
        return [
            _about_dot(dot)
            for dot in self.dots
            if dot.logit > (PLAIN_LOGIT if self.outcome.births else 0)
            and distances(self.outcome.sketch.places, dot.place).min() > LABEL_WIDTHS * self.width
            and not self.background.holds(dot.place, dot.radius)
            and shapely.contains_xy(self._area, *dot.place)
        ]

    def _left_out_line(self) -> list[Doubt]:
        moved = bool(self.outcome.births)
        lines = [
            edge
            for edge in self._lines(PLAIN_LOGIT if moved else FAINT_LOGIT)
            if min(edge.nodes) < self.old_dots or shapely.contains_xy(self._area, *edge.middle)
        ]
        # Bare dots are no measure of a line's darkness: under blur a thin line pales, and they do not.
        least = GHOST_STRENGTH if self.memory.remembered else 0.0
        unread = [
            edge
            for edge in lines
            if self.background.added_strength(edge) > least or (not moved and edge.logit > PLAIN_LOGIT)
        ]
        if sum(edge.length for edge in unread) <= FLOATING_WIDTHS * self.width:
            return []
        plausible = any(edge.logit > PLAIN_LOGIT for edge in unread) or any(map(self._sets_out, lines))
        return [_about_line(max(unread, key=lambda edge: edge.length))] * plausible

    def _blot(self) -> list[Doubt]:
        marks = (
            DotCandidate(place, BLOT_WIDTHS * self.width, 0.0)
            for place in blots_beside(self.outcome.sketch, self.memory.view, self.width)
        )
        return [_about_dot(mark) for mark in islice(filter(self.background.is_added, marks), 1)]


def _about_line(edge: Edge) -> Doubt:
    return Doubt(Reason.FAINT_LINE, as_place(edge.middle), Question.LINE)


def _about_dot(dot: DotCandidate) -> Doubt:
    return Doubt(Reason.UNCLEAR_DOT, as_place(dot.place), Question.DOT)
