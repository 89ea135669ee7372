"""The last accepted drawing, laid over a new photo: what should be there, and what is known not to count."""

from dataclasses import replace
from functools import cached_property

import networkx as nx
import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree

from sprouts_scan.game.drawing import Answer, Drawing, Question
from sprouts_scan.nearness import Nearness
from sprouts_scan.polyline import Points, arc_lengths, as_place, length, local_scale, project, resample
from sprouts_scan.rules.sketch import Stroke
from sprouts_scan.vision.dots import DotCandidate
from sprouts_scan.vision.edge_rating import stroke_graph
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.guesses import Landmarks
from sprouts_scan.vision.novelty import Novelty
from sprouts_scan.vision.registration import Registration
from sprouts_scan.vision.stroke_graph import Kind, StrokeGraph

# Old ink is expected within this many dot widths of where registration puts it; a line traced with a
# finger, within more.
TOLERANCE_WIDTHS = 0.4
TRACED_TOLERANCE_WIDTHS = 2.0
DOT_TOLERANCE_WIDTHS = 1.0
# A dot on lines moves less far to a mark that is not surely a dot, since that may be its letter.
HELD_TOLERANCE_WIDTHS = 0.6
# Far from the rest of the ink registration is rougher, so a dot with this logit may be this many times further off.
PLAIN_DOT_LOGIT = 3.0
STRAYED_DOT_RATIO = 2.2
# An old dot counts with at least this logit, however it looks now.
KNOWN_DOT_LOGIT = 6.0
# An old line is sought along edges that keep within this many tolerances of it. A bridge counts as so much longer.
DETOUR_TOLERANCES = 3.0
BRIDGE_RATIO = 3.0
# Of two candidates for an old dot, one may lie a dot width further off if it leads by this logit. Logits count within this range.
LOGIT_PER_WIDTH = 8.0
TELLING_LOGITS = (-6.0, 4.0)
# Dearer than any match within reach, so that the assignment takes none beyond it that it can avoid.
NO_MATCH_COST = 100.0
# Where an old line cannot be followed, an edge with this share of it within so many tolerances is a scrap of it.
SCRAP_SHARE = 0.7
SCRAP_TOLERANCES = 1.3
# A way is the old line only if it passes this share of it. A short cut along another line has the same ends.
RETRACED_SHARE = 0.9


def landmarks(drawing: Drawing) -> Landmarks:
    flat = drawing.to_sheet
    return Landmarks(
        project(flat, drawing.places),
        np.array([dot.radius_px * local_scale(flat, (dot.x, dot.y)) for dot in drawing.dots]),
        [project(flat, line.path) for line in drawing.lines if not line.traced],
        None if drawing.sheet_corners is None else project(flat, drawing.sheet_corners),
        project(
            flat,
            np.vstack([np.empty((0, 2)), *(m for m in drawing.strays + drawing.dismissed if len(m) == 1)]),
        ),
    )


class Memory:
    """Everything here is in the new view. `found[i]` is the candidate for old dot i, if one was seen."""

    def __init__(self, drawing: Drawing, registration: Registration, view: View, seen: StrokeGraph) -> None:
        self.drawing, self.registration, self.view, self.seen = drawing, registration, view, seen
        self.dot_width_px = seen.dot_width_px
        self.tolerance_px = TOLERANCE_WIDTHS * self.dot_width_px
        expected = self.carry(drawing.places)
        self.found = self._match_dots(expected)
        self.places = np.array(
            [e if dot is None else dot.place for e, dot in zip(expected, self.found, strict=True)]
        )

    def carry(self, points: Points) -> Points:
        """From the accepted photo to the new view."""
        return self.registration.carry(project(self.drawing.to_sheet, points))

    def carried_marks(self, marks: tuple[Points, ...]) -> list[Points]:
        return [self.carry(mark) if len(mark) == 1 else resample(self.carry(mark), 2.0) for mark in marks]

    def _match_dots(self, expected: Points) -> list[DotCandidate | None]:
        dots = self.seen.dots
        gaps = np.linalg.norm(expected[:, None] - np.array([dot.place for dot in dots])[None], axis=2)
        logits, radii = np.array([(dot.logit, dot.radius) for dot in dots]).T
        held = (np.array(self.drawing.position.degrees)[:, None] > 0) & (logits < KNOWN_DOT_LOGIT)
        reach = np.maximum(
            np.where(held, HELD_TOLERANCE_WIDTHS, DOT_TOLERANCE_WIDTHS) * self.dot_width_px, radii
        )
        reach = np.where(~held & (logits > PLAIN_DOT_LOGIT), STRAYED_DOT_RATIO * reach, reach)
        costs = np.where(
            gaps < reach,
            gaps / self.dot_width_px - logits.clip(*TELLING_LOGITS) / LOGIT_PER_WIDTH,
            NO_MATCH_COST,
        )
        matched: list[DotCandidate | None] = [None] * len(expected)
        for old, new in zip(*linear_sum_assignment(costs), strict=True):
            if costs[old, new] < NO_MATCH_COST:
                matched[old] = dots[new]
        return matched

    @cached_property
    def remembered(self) -> list[Stroke]:
        """The old lines, each shifted so that it ends exactly on its dots."""
        strokes = []
        for line in self.drawing.lines:
            path = self.carry(line.path)
            along = arc_lengths(path)[:, None] / max(length(path), 1e-9)
            path += (1 - along) * (self.places[line.start] - path[0]) + along * (
                self.places[line.end] - path[-1]
            )
            path = (
                np.vstack([path[:1], resample(path[1:-1], 1.0), path[-1:]])
                if len(path) > 3
                else resample(path, 1.0)
            )
            strokes.append(Stroke(line.start, line.end, path, line.confidence))
        return strokes

    @cached_property
    def graph(self) -> StrokeGraph:
        """Its first dots are the old ones."""
        old = [
            dot or DotCandidate(place, self.dot_width_px / 2, -np.inf)
            for place, dot in zip(self.places, self.found, strict=True)
        ]
        others = [dot for dot in self.seen.dots if dot not in self.found]
        if min(dot.logit for dot in old) < PLAIN_DOT_LOGIT:
            # Edges are rated by the dots that they lead to, and these are known to be dots.
            known = [replace(dot, logit=max(dot.logit, KNOWN_DOT_LOGIT)) for dot in old]
            return stroke_graph(self.view, known + others)
        order = [self.seen.dots.index(dot) for dot in old + others]
        return self.seen.part(order, list(range(len(self.seen.edges))))

    @cached_property
    def _traced(self) -> list[tuple[Stroke | None, list[int]]]:
        return [self._retrace(line) for line in range(len(self.remembered))]

    @property
    def retraced(self) -> list[Stroke | None]:
        """Each old line as this photo shows it, if it can be followed from dot to dot."""
        return [stroke for stroke, _ in self._traced]

    @property
    def old_edges(self) -> frozenset[int]:
        return frozenset(index for _, edges in self._traced for index in edges)

    def _retrace(self, line: int) -> tuple[Stroke | None, list[int]]:
        """The way through the graph that keeps closest to an old line, or else the scraps that are left of it."""
        stroke, edges = self.remembered[line], self.graph.edges
        traced = self.drawing.lines[line].traced
        tolerance = self.dot_width_px * (TRACED_TOLERANCE_WIDTHS if traced else TOLERANCE_WIDTHS)
        gaps = (
            KDTree(stroke.path).query(self._probes, distance_upper_bound=DETOUR_TOLERANCES * tolerance)[0]
            / tolerance
        )
        ways = nx.MultiGraph()
        ways.add_nodes_from(stroke.dots)
        for index in np.flatnonzero(np.isfinite(gaps).all(1)).tolist():
            edge = edges[index]
            if all(node >= len(self.places) or node in stroke.dots for node in edge.nodes):
                stretch = 1 if edge.kind is Kind.INK else BRIDGE_RATIO
                ways.add_edge(
                    *edge.nodes, index, weight=(edge.length + 1) * (stretch + (gaps[index] ** 2).mean())
                )
        scraps = [
            i
            for i in np.flatnonzero((gaps < SCRAP_TOLERANCES).mean(1) > SCRAP_SHARE).tolist()
            if edges[i].kind is Kind.INK
        ]
        if not nx.has_path(ways, *stroke.dots):
            return None, scraps
        route, parts = [], []
        for a, b in nx.utils.pairwise(nx.shortest_path(ways, *stroke.dots, weight="weight")):
            route.append(min(ways[a][b], key=lambda index: ways[a][b][index]["weight"]))
            parts.append(edges[route[-1]].path[:: 1 if edges[route[-1]].nodes[0] == a else -1])
        path = np.vstack([stroke.path[:1], resample(np.vstack(parts), 1.0), stroke.path[-1:]])
        whole = Nearness([path], DETOUR_TOLERANCES * tolerance).share_of(stroke.path) > RETRACED_SHARE
        return (replace(stroke, path=path), route) if whole else (None, scraps)

    @cached_property
    def _probes(self) -> Points:
        """Nine points along each edge."""
        shares = np.linspace(0, 1, 9)
        picks = [edge.path[np.rint(shares * (len(edge.path) - 1)).astype(int)] for edge in self.graph.edges]
        return np.array(picks).reshape(-1, len(shares), 2)

    @cached_property
    def ink(self) -> Points:
        return np.vstack([self.places, *(stroke.path for stroke in self.remembered)])

    @cached_property
    def novelty(self) -> Novelty | None:
        """None if the accepted drawing has no backdrop, as in a record of the first release."""
        backdrop, old_ink = self.drawing.backdrop, self.ink[:: len(self.ink) // 200 + 1]
        return Novelty(backdrop, self.drawing.refused, self.view, self.carry, old_ink) if backdrop else None

    @cached_property
    def hull(self) -> shapely.Geometry:
        return shapely.MultiPoint(np.vstack([self.places, self.ink[::8]])).convex_hull

    @cached_property
    def answers(self) -> list[Answer]:
        """Earlier answers that still bind. A yes to a dot or a line is part of the drawing by now."""
        kept = [a for a in self.drawing.answers if not a.yes or a.question is Question.JOIN]
        places = [as_place(self.carry(np.array([[a.x, a.y]]))[0]) for a in kept]
        return [replace(answer, x=x, y=y) for answer, (x, y) in zip(kept, places, strict=True)]

    @cached_property
    def dismissed(self) -> list[Points]:
        return self.carried_marks(self.drawing.dismissed)
