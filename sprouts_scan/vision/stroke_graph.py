"""The stroke graph: the skeleton cut at candidate dots, with candidate bridges across its gaps."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import count, pairwise, permutations

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from sprouts_scan.polyline import Points, Vector, angle_between_deg, distances, length, resample, unit
from sprouts_scan.vision.dots import DotCandidate, dot_width_px
from sprouts_scan.vision.skeleton import Track

# A dot below this logit, or an edge on no way from dot to dot that goes against less than this, is in no reading
# that comes near the best.
HOPELESS_LOGIT = -6.0
# Any other dot owns the skeleton within its radius and this.
RIM_PX = 1.0
# In dot widths, how far a bridge may reach: from a tip, further if it is aimed this well; from a tip to the side
# of a line; and from a dot's rim to a line that passes it.
GAP_WIDTHS = 3.0
AIMED_GAP_WIDTHS = 9.0
AIMED_DEG = 22.0
SIDEWAYS_WIDTHS = 1.2
GRAZE_WIDTHS = 1.2
BRIDGES_PER_TIP = 3
DOUBTFUL_LOGIT = 4.0
# A tip's direction is taken over this many points. A scrap with fewer has none.
HEADING_POINTS = 10
MIN_TIP_POINTS = 4


class Kind(IntEnum):
    INK = 0
    TIP_TO_DOT = 1
    TIP_TO_TIP = 2
    TIP_TO_LINE = 3
    LINE_TO_DOT = 4


@dataclass(frozen=True, eq=False)
class Edge:
    """A piece of skeleton or a bridge. At a dot its path stops at the rim.

    A bridge leaves its lines at `askew_deg`, and the weaker of them holds so many `support_px` of line.
    """

    nodes: tuple[int, int]
    path: Points
    kind: Kind = Kind.INK
    askew_deg: float = 0.0
    support_px: float = 0.0
    logit: float = 0.0

    @cached_property
    def length(self) -> float:
        return length(self.path)

    @property
    def middle(self) -> Vector:
        return self.path[len(self.path) // 2]

    def heading_from(self, node: int) -> Vector:
        path = self.path if node == self.nodes[0] else self.path[::-1]
        return unit(path[min(HEADING_POINTS, len(path) - 1)] - path[0])


@dataclass(frozen=True, eq=False)
class StrokeGraph:
    """Node i is `dots[i]`. Higher numbers are tips and junctions."""

    dots: list[DotCandidate]
    edges: list[Edge]
    dot_width_px: float

    def part(self, dots: list[int], edges: list[int]) -> StrokeGraph:
        """Only these dots and edges, in this order. The other dots become junctions."""
        number = {dot: index for index, dot in enumerate(dots)}

        def renumbered(edge: Edge) -> Edge:
            first, second = (number.get(node, node + len(self.dots)) for node in edge.nodes)
            return replace(edge, nodes=(first, second))

        kept = [renumbered(self.edges[index]) for index in edges]
        return replace(self, dots=[self.dots[dot] for dot in dots], edges=kept)


def build_graph(dots: list[DotCandidate], tracks: list[Track]) -> StrokeGraph:
    """The edges are not rated yet."""
    new_nodes, width_px = count(len(dots)), dot_width_px(dots)
    edges = _without_stubs(list(_cut_at_dots(dots, tracks, new_nodes)), len(dots))
    if not edges:
        return StrokeGraph(dots, [], width_px)
    bridging = _Bridging(dots, edges, width_px, new_nodes)
    bridges = [*bridging.from_tips(), *bridging.from_passing_lines(), *bridging.from_doubtful_dots()]
    return StrokeGraph(dots, [*bridging.split_edges(), *bridges], width_px)


def _cut_at_dots(dots: list[DotCandidate], tracks: list[Track], new_nodes: Iterator[int]) -> Iterator[Edge]:
    number = {node: next(new_nodes) for track in tracks for node in track.nodes}
    points = np.vstack([np.empty((0, 2)), *(track.path for track in tracks)])
    owners, claims = np.full(len(points), -1), np.full(len(points), RIM_PX)
    for index, dot in enumerate(dots):
        if dot.logit < HOPELESS_LOGIT:
            continue
        claim = distances(points, dot.place) - dot.radius
        owners[claim < claims], claims = index, np.minimum(claim, claims)
    starts = np.cumsum([0, *(len(track.path) for track in tracks)]).tolist()
    for track, (start, stop) in zip(tracks, pairwise(starts), strict=True):
        owner = owners[start:stop]
        cuts = [0, *(np.flatnonzero(np.diff(owner)) + 1).tolist(), len(owner)]
        for first, last in pairwise(cuts):
            after = int(owner[last]) if last < len(owner) else number[track.nodes[1]]
            if owner[first] < 0:
                before = int(owner[first - 1]) if first else number[track.nodes[0]]
                yield Edge((before, after), track.path[max(0, first - 1) : last + 1])
            elif last < len(owner) and owner[last] >= 0:
                yield Edge((int(owner[first]), after), track.path[last - 1 : last + 1])


def _without_stubs(edges: list[Edge], dot_count: int) -> list[Edge]:
    """A scrap of skeleton that just pokes out of a dot would hide that a line ends there."""
    degrees = Counter(node for edge in edges for node in edge.nodes)
    return [
        edge
        for edge in edges
        if len(edge.path) >= MIN_TIP_POINTS
        or not min(edge.nodes) < dot_count <= max(edge.nodes)
        or degrees[max(edge.nodes)] > 1
    ]


class _Bridging:
    def __init__(
        self, dots: list[DotCandidate], edges: list[Edge], width_px: float, new_nodes: Iterator[int]
    ) -> None:
        self.dots, self.edges, self.width_px, self.new_nodes = dots, edges, width_px, new_nodes
        self.points = np.vstack([edge.path for edge in edges])
        self.starts = np.cumsum([0, *(len(edge.path) for edge in edges)])
        self.edge_of = np.repeat(np.arange(len(edges)), np.diff(self.starts))
        self.tree = KDTree(self.points)
        self.incident: dict[int, list[int]] = defaultdict(list)
        for index, edge in enumerate(edges):
            for node in edge.nodes:
                self.incident[node].append(index)
        self.cuts: dict[int, dict[int, int]] = {}

    def from_tips(self) -> Iterator[Edge]:
        tips = [
            (node, index, self._from_tip(node, index))
            for index, edge in enumerate(self.edges)
            for node in edge.nodes
            if len(self.incident[node]) == 1
            and len(edge.path) >= MIN_TIP_POINTS
            and (node >= len(self.dots) or self.dots[node].logit < 0)
        ]
        aheads = [unit(path[0] - path[min(HEADING_POINTS, len(path) - 1)]) for *_, path in tips]
        goals = np.array([*(dot.place for dot in self.dots), *(path[0] for *_, path in tips)]).reshape(-1, 2)
        radii = np.r_[[dot.radius for dot in self.dots], np.zeros(len(tips))]
        made = set()
        for (node, index, path), ahead in zip(tips, aheads, strict=True):
            away = np.maximum(distances(goals, path[0]), 1e-6)
            # A line may end in a hook, where the pen was lifted, so its course before that counts too.
            course = unit(path[0] - path[min(3 * HEADING_POINTS, len(path) - 1)])
            aim = np.maximum((goals - path[0]) @ ahead, (goals - path[0]) @ course)
            askew_deg = np.degrees(np.arccos((aim / away).clip(-1, 1)))
            gaps = np.maximum(away - radii, 0.5)
            reach = self.width_px * np.where(askew_deg < AIMED_DEG, AIMED_GAP_WIDTHS, GAP_WIDTHS)
            near = np.flatnonzero(gaps < np.minimum(reach, 2 * len(path) + self.width_px))
            offers = []
            for goal in near[np.argsort((gaps * (1 + askew_deg / 45))[near])][: 2 + BRIDGES_PER_TIP].tolist():
                span = resample(
                    np.array([path[0], path[0] + (goals[goal] - path[0]) * gaps[goal] / away[goal]]), 1.0
                )
                if goal < len(self.dots):
                    if goal != node and (
                        goal not in self.edges[index].nodes or len(path) > 3 * self.width_px
                    ):
                        offers.append(Edge((node, goal), span, Kind.TIP_TO_DOT, askew_deg[goal], len(path)))
                elif (other := tips[goal - len(self.dots)])[1] != index:
                    back_deg = angle_between_deg(aheads[goal - len(self.dots)], path[0] - goals[goal])
                    askew, support = (askew_deg[goal] + back_deg) / 2, min(len(path), len(other[2]))
                    offers.append(Edge((node, other[0]), span, Kind.TIP_TO_TIP, askew, support))
            yield from (offer for offer in offers[:BRIDGES_PER_TIP] if frozenset(offer.nodes) not in made)
            made |= {frozenset(offer.nodes) for offer in offers[:BRIDGES_PER_TIP]}
            yield from self._to_line(node, index, path, ahead)

    def _from_tip(self, node: int, index: int) -> Points:
        """The line that ends at this node, as far as its first fork or dot."""
        # The place where a pen was set down looks a little like a dot, and the line's tip lies inside that.
        parts = [self.dots[node].place[None]] if node < len(self.dots) else []
        while True:
            edge = self.edges[index]
            side = edge.nodes.index(node)
            parts.append(edge.path[:: 1 - 2 * side])
            node = edge.nodes[1 - side]
            if node < len(self.dots) or len(self.incident[node]) != 2:
                return np.vstack(parts)
            index = sum(self.incident[node]) - index

    def _to_line(self, node: int, index: int, path: Points, ahead: Vector) -> Iterator[Edge]:
        near = np.array(self.tree.query_ball_point(path[0], SIDEWAYS_WIDTHS * self.width_px), int)
        near = near[(self.edge_of[near] != index) & ((self.points[near] - path[0]) @ ahead > 0)]
        if len(near) and len(path) > HEADING_POINTS:
            at = int(near[distances(self.points[near], path[0] + 3 * ahead).argmin()])
            if (goal := self._node_at(at)) is not None:
                span = resample(np.array([path[0], self.points[at]]), 1.0)
                yield Edge(
                    (node, goal),
                    span,
                    Kind.TIP_TO_LINE,
                    angle_between_deg(ahead, span[-1] - span[0]),
                    len(path),
                )

    def from_passing_lines(self) -> Iterator[Edge]:
        """Two lines that meet just short of their dot, or one that a ring only grazes, seem to pass it by."""
        for node, dot in enumerate(self.dots):
            near = np.array(
                self.tree.query_ball_point(dot.place, dot.radius + GRAZE_WIDTHS * self.width_px), int
            )
            for index in np.unique(self.edge_of[near]).tolist():
                path = self.edges[index].path
                at = int(distances(path, dot.place).argmin())
                if 1 < at < len(path) - 2 and (start := self._node_at(self.starts[index] + at)) is not None:
                    legs = (
                        path[[max(0, at - HEADING_POINTS), min(at + HEADING_POINTS, len(path) - 1)]]
                        - path[at]
                    )
                    span = resample(
                        np.array([path[at], dot.place + dot.radius * unit(path[at] - dot.place)]), 1.0
                    )
                    yield Edge((start, node), span, Kind.LINE_TO_DOT, angle_between_deg(*legs), len(path))

    def from_doubtful_dots(self) -> Iterator[Edge]:
        """The point in which two lines meet just short of their dot can look like a dot itself."""
        lengths: Counter[int] = Counter()
        for edge in self.edges:
            lengths.update(dict.fromkeys(edge.nodes, len(edge.path)))
        for (start, point), (goal, dot) in permutations(enumerate(self.dots), 2):
            if max(point.logit, 0) < dot.logit and point.logit < DOUBTFUL_LOGIT and lengths[start]:
                toward = dot.place - point.place
                if np.hypot(*toward) < dot.radius + GRAZE_WIDTHS * self.width_px:
                    span = resample(np.array([point.place, dot.place - dot.radius * unit(toward)]), 1.0)
                    yield Edge((start, goal), span, Kind.LINE_TO_DOT, AIMED_DEG, lengths[start])

    def _node_at(self, point: int) -> int | None:
        """The junction at this point of the skeleton, made if need be. None at a dot."""
        index = int(self.edge_of[point])
        at, edge = int(point - self.starts[index]), self.edges[index]
        if at in (0, len(edge.path) - 1):
            return node if (node := edge.nodes[at > 0]) >= len(self.dots) else None
        return self.cuts.setdefault(index, {}).setdefault(at, next(self.new_nodes))

    def split_edges(self) -> Iterator[Edge]:
        for index, edge in enumerate(self.edges):
            stops = {0: edge.nodes[0], len(edge.path) - 1: edge.nodes[1]} | self.cuts.get(index, {})
            for first, last in pairwise(sorted(stops)):
                yield Edge((stops[first], stops[last]), edge.path[first : last + 1])


def all_points(edges: list[Edge]) -> tuple[Points, NDArray[np.intp]]:
    """The edges' points in one array, and where each edge begins in it."""
    starts = np.cumsum([0, *(len(edge.path) for edge in edges)])[:-1]
    return np.vstack([np.empty((0, 2)), *(edge.path for edge in edges)]), starts
