"""Whatever the last accepted photo showed beside the game is background, unless it has been drawn over since."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from sprouts_scan.nearness import Nearness
from sprouts_scan.polyline import Points, Vector, distances, heading, middle_value, normals, resample
from sprouts_scan.referee.answers import CERTAIN
from sprouts_scan.referee.memory import Memory
from sprouts_scan.referee.search import SCRIBBLED
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.vision.dots import DotCandidate
from sprouts_scan.vision.illumination import sample
from sprouts_scan.vision.network import logit
from sprouts_scan.vision.novelty import Change
from sprouts_scan.vision.stroke_graph import HOPELESS_LOGIT, MIN_TIP_POINTS, Edge, Kind, StrokeGraph

# Marks are remembered down to this logit, and as far from the game as a move is likely to go, in the view.
REMEMBERED_LOGIT = -3.5
REMEMBERED_REACH_PX = 400.0
# A mark is one that the players dismissed if this share of it lies within so many dot widths of that.
DISMISSED_SHARE = 0.75
DISMISSED_WIDTHS = 1.2
# Only what is new can be a move. At these shares of new ink, a mark has at most these logits. So it has where these
# shares are left of a refused photo's ink, since that was rubbed out.
NEW_SHARES = (0.2, 0.45, 0.7)
LEFT_SHARES = (0.5, 0.65, 0.85)
MOST_LOGITS = (-5.0, 1.0, 16.0)
# A line that is all new is likelier to be a move, by this factor on its logit. If it has this share of the game's
# strength, it is neither ruling nor a diagram nor a ghost, and the network's own opinion stands.
NEW_WEIGHT = 1.4
FULL_STRENGTH = 0.6
# Ghosts stay below this share of the game's strength. A line above it was drawn again, however dark the foul was.
REDRAWN_STRENGTH = 0.75
# Ink over a refused mark is at most this many times as dark as that was. Elsewhere the ratio is in the tens.
MAX_REDRAWN_RATIO = 3.0
# An old line was rubbed out if it has lost this much for what is left of it. Light and focus do that to one line in 2,000.
RUBBED_OUT_LOSS = 0.5
# Old ink at full strength may be a move that went unseen. This is added to its logit, so that a plain one is still found.
OVERLOOKED_LOGIT = -7.0
# A new dot on an old line has at least about this share to itself. Elsewhere, a new line through an old letter has this.
DOT_SHARE = 0.6
LINE_SHARE = 0.18
# A line that lies half on another has about this share to itself. Light and focus change an old line less.
DARKENED_SHARE = 0.33
# A line of this many dot widths is long enough to be judged by itself.
LONG_LINE_WIDTHS = 3.5
# Within this of the game so far, old ink drowns the new.
DROWNED_PX = 6.0

_DISC = np.array([share * heading(step * np.pi / 6) for step in range(12) for share in (0.3, 0.65, 1.0)])


def marks_beside(graph: StrokeGraph, sketch: Sketch) -> list[Points]:
    """The candidates that are no part of this game. A dot is a path of one point, and the likeliest come first."""
    width = graph.dot_width_px
    ink = [sketch.places, *(resample(stroke.path, 3) for stroke in sketch.strokes)]
    on_game, near_game = Nearness(ink, width / 2), Nearness(ink, REMEMBERED_REACH_PX)
    dots = [
        dot.place[None]
        for dot in sorted(graph.dots, key=lambda dot: -dot.logit)
        if dot.logit > REMEMBERED_LOGIT
        and distances(sketch.places, dot.place).min(initial=np.inf) > width / 2
    ]
    paths = [
        e.path for e in graph.edges if e.kind is Kind.INK and e.logit > REMEMBERED_LOGIT and e.length > width
    ]
    marks = dots + [path for path, share in zip(paths, on_game.shares_of(paths), strict=True) if share < 0.6]
    shares = near_game.shares_of([mark[:: len(mark) // 6 + 1] for mark in marks])
    return [mark for mark, share in zip(marks, shares, strict=True) if share]


class Background:
    def __init__(self, memory: Memory) -> None:
        self.memory, self.width = memory, memory.dot_width_px

    def discounted(self, graph: StrokeGraph) -> StrokeGraph:
        old = len(self.memory.places)
        dots = [
            replace(
                dot, logit=self._logit(dot.logit, dot.place[None], self._change_at(dot.place, dot.radius))
            )
            for dot in graph.dots[old:]
        ]
        edges = [
            self._rated(edge) if edge.kind is Kind.INK and edge.logit > HOPELESS_LOGIT else edge
            for edge in graph.edges
        ]
        return replace(graph, dots=graph.dots[:old] + dots, edges=edges)

    def holds(self, place: Vector, radius_px: float) -> bool:
        """Whether the accepted photo showed this dot already."""
        change = self._change_at(place, radius_px)
        return change is not None and change.new + change.unsure < NEW_SHARES[1]

    def keeps(self, dot: DotCandidate) -> bool:
        """Whether this mark is as it was in the accepted photo, and as strong as the game's ink."""
        change = self._change_at(dot.place, dot.radius)
        return change is not None and abs(change.new) < NEW_SHARES[1] and change.strength > FULL_STRENGTH

    def is_added(self, dot: DotCandidate) -> bool:
        """Whether this mark is new since the accepted photo, and as strong as the game's ink."""
        change = self._change_at(dot.place, dot.radius)
        return change is not None and change.new > NEW_SHARES[-1] and change.strength > FULL_STRENGTH

    def added_strength(self, edge: Edge) -> float:
        """Its darkness against the game's ink if it is new, and otherwise 0."""
        change, _ = self._change_along(edge)
        return change.strength if change and change.new > NEW_SHARES[-1] else 0.0

    def was_refused(self, mark: Points) -> bool:
        """Whether a photo that was not accepted showed new ink here."""
        change = self._change_of(mark)
        return change is not None and change.left < MAX_REDRAWN_RATIO and change.new > NEW_SHARES[0]

    def is_darkened(self, edge: Edge) -> bool:
        """Whether a long stretch of old line has gained ink, as it does when a new line runs along it."""
        change = self._change_of(edge.path) if edge.length > LONG_LINE_WIDTHS * self.width else None
        return change is not None and change.new > DARKENED_SHARE

    def is_as_it_was(self, old_line: Points) -> bool:
        """Whether the accepted photo showed as much ink there, be it the line's own or a scribble's.

        A scribble shows best beside the line, whose own ink drowns it.
        """
        aside = DROWNED_PX * normals(old_line)
        change = self._change_of(np.vstack([old_line - aside, old_line + aside]))
        return change is not None and abs(change.new) < NEW_SHARES[0]

    def has_faded(self, old_line: Points) -> bool:
        """Whether only its ghost is left, which the maps may still take for a line."""
        change = self._change_of(old_line)
        return change is not None and change.new < -RUBBED_OUT_LOSS and change.strength < FULL_STRENGTH

    def _change_of(self, mark: Points) -> Change | None:
        return self.memory.novelty.of(mark) if self.memory.novelty else None

    def _change_along(self, edge: Edge) -> tuple[Change | None, Points]:
        """With the part of the edge that shows it."""
        clear = edge.path[~self._drowned.of(edge.path)]
        return self._change_of(clear) if len(clear) >= MIN_TIP_POINTS else None, clear

    def _rated(self, edge: Edge) -> Edge:
        (change, clear), value = self._change_along(edge), edge.logit
        if change and change.new > NEW_SHARES[-1] and abs(value) < CERTAIN:
            maps = self.memory.view.maps
            # A scribble is as new and as dark as a move.
            if change.strength > FULL_STRENGTH and maps.marks_at(clear).scribble.mean() < SCRIBBLED:
                seen = float(logit(np.median(sample(maps.line, clear))))
                value = max(value, seen * min(1.0, edge.length / self.width / LONG_LINE_WIDTHS))
            value = max(value, NEW_WEIGHT * value)
        if change and change.strength > REDRAWN_STRENGTH:
            change = change._replace(left=np.inf)
        return replace(edge, logit=self._logit(value, edge.path, change))

    def _logit(self, value: float, mark: Points, change: Change | None) -> float:
        if value == CERTAIN:
            return value
        if self._dismissed[len(mark) > 1].share_of(mark) > DISMISSED_SHARE:
            return -CERTAIN
        if change is None:
            return value
        most = float(np.interp(change.new + change.unsure, NEW_SHARES, MOST_LOGITS))
        if change.strength > FULL_STRENGTH:
            most = max(most, value + OVERLOOKED_LOGIT)
        return min(value, most, float(np.interp(change.left, LEFT_SHARES, MOST_LOGITS)))

    def _change_at(self, place: Vector, radius_px: float) -> Change | None:
        """Of a dot's darker half, since it may be a ring."""
        points = place + radius_px * _DISC
        ink = sample(self.memory.view.darkness, points)
        change = self._change_of(points[ink >= middle_value(ink)])
        on_old_line = self._drowned.of(place[None])[0]
        return change and change._replace(
            new=change.new / DOT_SHARE if on_old_line else change.new - LINE_SHARE
        )

    @cached_property
    def _drowned(self) -> Nearness:
        dots = self.memory.graph.dots[: len(self.memory.places)]
        return Nearness([self.memory.ink, *(dot.place + dot.radius * _DISC for dot in dots)], DROWNED_PX)

    @cached_property
    def _dismissed(self) -> list[Nearness]:
        marks = self.memory.dismissed
        return [
            Nearness([m for m in marks if (len(m) > 1) == is_line], DISMISSED_WIDTHS * self.width)
            for is_line in (False, True)
        ]
