"""Finds where a sketch's lines come close, and weighs whether they cross, touch or stay apart there."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from sprouts_scan.polyline import Points, as_place, distances, normals
from sprouts_scan.referee.curls import curls
from sprouts_scan.rules.sketch import Contact, Meeting, Sketch
from sprouts_scan.vision.detail import Detail
from sprouts_scan.vision.network import InkMaps, logit
from sprouts_scan.vision.strips import strip_along, strip_logits
from sprouts_scan.vision.stroke_graph import Kind, StrokeGraph

# Centre lines further apart than the first of these do not touch. Within the second, the skeleton has joined them.
NEAR_PX = 6.0
JOINED_PX = 1.6
# Within this of its rim, a dot's own ink joins all lines.
JOINED_AT_RIM_PX = 1.5
# A line meets itself only between points this far apart along it.
OWN_SPAN_POINTS = 22
# The rules let lines that share a dot do as they like within this many dot widths of its rim, so such a stretch has
# this logit. Plain fouls begin a little further out.
FREE_WIDTHS = 0.9
FREE_LOGIT = -8.0
PLAIN_WIDTHS = 3.0
# Away from a dot the maps are a second opinion on a touch. Their logit counts as far as it is above this.
MAPS_LOGIT = -1.5
# Above this the maps show where lines meet.
MARKED = 0.3
# Lines that swap sides in the open cross, whatever the ink looks like there.
SWAPPED_LOGIT = 6.0
# They may do so within this many dot widths of a dot that they share.
SWAPPING_WIDTHS = 1.4
# Nearer than this to it, a line has no side yet.
CLEAR_OF_DOT_WIDTHS = 0.5


@dataclass(frozen=True, eq=False)
class Approach:
    """A stretch where two strokes, or two parts of one, lie close. `logit` is for their being a foul.

    If it begins at a dot that they share, `fork` has that dot, and how far from it they are last joined.
    """

    contact: Contact
    logit: float
    fork: tuple[int, float] | None
    swapped: bool


def approaches(
    sketch: Sketch, maps: InkMaps, graph: StrokeGraph, first_new: int = 0, detail: Detail | None = None
) -> list[Approach]:
    """Those in which a stroke from `first_new` on takes part. Without `detail` they are rated roughly, by the maps."""
    if len(sketch.strokes) <= first_new:
        return []
    points = np.vstack([stroke.path for stroke in sketch.strokes])
    owner = np.repeat(np.arange(len(sketch.strokes)), [len(stroke.path) for stroke in sketch.strokes])
    found = [
        _approach(
            sketch, maps, graph.dot_width_px, points, run, tuple(owner[run[0]].tolist()), first_new, detail
        )
        for run in _stretches(sketch, graph, points, owner, first_new)
    ]
    for stroke, place, probability in curls(sketch, maps, graph, first_new):
        contact = Contact(Meeting.CROSSING, as_place(place), (stroke,))
        found.append(Approach(contact, float(logit(probability)), None, False))
    return [*found, *_ties(sketch, first_new)]


def _stretches(
    sketch: Sketch, graph: StrokeGraph, points: Points, owner: NDArray, first_new: int
) -> Iterator[NDArray]:
    """For each stretch, the pairs of points that lie close there, or else that a stem links."""
    tree = KDTree(points, balanced_tree=False)
    in_dot = np.zeros(len(points), bool)
    for place, radius in zip(sketch.places, sketch.radii, strict=True):
        in_dot |= distances(points, place) < radius + JOINED_AT_RIM_PX
    pairs = np.vstack([tree.query_pairs(NEAR_PX, output_type="ndarray"), _stems(graph, tree)])
    first, second = owner[pairs[:, 0]], owner[pairs[:, 1]]
    kept = (second >= first_new) & ((first != second) | (pairs[:, 1] - pairs[:, 0] > OWN_SPAN_POINTS))
    for run in _runs(pairs[kept & ~in_dot[pairs].any(1)], owner):
        near = np.hypot(*(points[run[:, 0]] - points[run[:, 1]]).T) <= NEAR_PX
        yield run[near] if near.any() else run


def _stems(graph: StrokeGraph, points: KDTree) -> NDArray:
    """A sharp corner is traced short of its tip, which is left over as a short edge. These pairs of points are so linked."""
    ends = [
        edge.path[[0, -1]]
        for edge in graph.edges
        if edge.kind is Kind.INK and edge.logit > 0 and edge.length < OWN_SPAN_POINTS
    ]
    gaps, nearest = points.query(np.reshape(ends, (-1, 2, 2)))
    return np.sort(nearest[(gaps < NEAR_PX).all(1)])


def _ties(sketch: Sketch, first_new: int) -> Iterator[Approach]:
    """Two lines that leave a dot's rim at the same point, and part at once, have no order round it yet."""
    ends = defaultdict(list)
    for index, stroke in enumerate(sketch.strokes):
        for dot, at_rim in ((stroke.start, stroke.path[1]), (stroke.end, stroke.path[-2])):
            if dot is not None:
                ends[dot].append((index, at_rim))
    for dot, own in ends.items():
        for (first, here), (second, there) in combinations(own, 2):
            if second >= first_new and math.dist(here, there) < JOINED_PX:
                contact = Contact(Meeting.TOUCH, as_place(here), (first, second))
                yield Approach(contact, FREE_LOGIT, (dot, sketch.radii[dot] + JOINED_PX), False)


def _runs(pairs: NDArray, owner: NDArray) -> Iterator[NDArray]:
    """The pairs of close points, split by the strokes and the stretch that they belong to."""
    pairs = pairs[np.lexsort((pairs[:, 1], owner[pairs[:, 1]], owner[pairs[:, 0]]))]
    breaks = np.diff(owner[pairs], axis=0).any(1) | (np.diff(pairs[:, 1]) > NEAR_PX)
    yield from np.split(pairs, np.flatnonzero(breaks) + 1) if len(pairs) else ()


def _approach(
    sketch: Sketch,
    maps: InkMaps,
    width_px: float,
    points: Points,
    run: NDArray,
    strokes: tuple[int, ...],
    first_new: int,
    detail: Detail | None,
) -> Approach:
    here, there = points[run[:, 1]], points[run[:, 0]]
    gaps = np.hypot(*(here - there).T)
    closest = gaps < max(JOINED_PX, gaps.min() + 0.3)
    first, second = (sketch.strokes[index] for index in strokes)
    shared = set(first.dots) & set(second.dots) if first is not second or first.start == first.end else set()
    dot = min(shared, key=lambda dot: distances(here, sketch.places[dot]).min(), default=None)
    rim = None if dot is None else (sketch.places[dot], sketch.radii[dot], width_px)
    beyond = np.full(len(here), np.inf) if rim is None else (distances(here, rim[0]) - rim[1]) / width_px
    other, own = (points[run[:, side].min() : run[:, side].max() + 1] for side in (0, 1))
    swapped = bool(beyond.min() > CLEAR_OF_DOT_WIDTHS and _swaps_sides(own, other))
    marks, reach = maps.marks_at(here), float(beyond[closest].max())
    met = np.maximum(marks.crossing, marks.overlap)
    value, crosses = float(logit(met.max())), bool(marks.crossing.max() > marks.overlap.max())
    if beyond.max() < FREE_WIDTHS or (first is second and not swapped and _is_corner(run, closest, width_px)):
        value = FREE_LOGIT
    elif detail:
        ((is_foul, is_crossing),) = strip_logits([strip_along(detail, first.path, other, rim)]).tolist()
        value = is_foul + max(0.0, value - MAPS_LOGIT) * (beyond.min() > FREE_WIDTHS)
        # Unless its course is known, the guide may have turned onto the other line where the two cross.
        crosses = is_crossing > 0 or (crosses and strokes[0] >= first_new and bool(met.max() > MARKED))
    # The networks judge the ink. If that is not as this reading has it, the reading must still pay for its own course.
    if swapped and reach > SWAPPING_WIDTHS:
        value = max(value, SWAPPED_LOGIT * min(1.0, reach - SWAPPING_WIDTHS))
    elif gaps.min() < JOINED_PX and reach > PLAIN_WIDTHS:
        value = max(value, min(SWAPPED_LOGIT, np.ptp(here[closest], axis=0).max() / width_px - PLAIN_WIDTHS))
    if len(shared) == 2 and _never_part(first.path, second.path):
        value = max(value, SWAPPED_LOGIT)
    place = here[met.argmax()] if met.max() > MARKED else here[closest][closest.sum() // 2]
    fork = None
    merged = gaps.min() < JOINED_PX and beyond.min() < (SWAPPING_WIDTHS if swapped else PLAIN_WIDTHS)
    # Lines that only come close at the rim may have swapped sides within it.
    if dot is not None and (merged or beyond.min() < CLEAR_OF_DOT_WIDTHS):
        fork = (dot, float(distances(here[closest], sketch.places[dot]).max()))
    kind = Meeting.CROSSING if swapped or crosses else Meeting.TOUCH
    contact = Contact(kind, as_place(place), tuple(sorted(set(strokes))), course_guessed=not swapped)
    return Approach(contact, value, fork, swapped)


def _is_corner(run: NDArray, closest: NDArray, width_px: float) -> bool:
    """Whether a line is close to itself only where it turns back. Its two legs may run together as lines do at a dot."""
    spans = run[:, 1] - run[:, 0]
    return bool(spans.min() <= OWN_SPAN_POINTS + 1 and spans[closest].max() / 2 < PLAIN_WIDTHS * width_px)


def _never_part(path: Points, other: Points) -> bool:
    """However short it is, one stroke read there and back is no loop."""
    return bool(shapely.hausdorff_distance(shapely.linestrings(path), shapely.linestrings(other)) < JOINED_PX)


def _swaps_sides(path: Points, other: Points) -> bool:
    if min(len(path), len(other)) < 3 or not shapely.dwithin(
        shapely.linestrings(path), shapely.linestrings(other), JOINED_PX
    ):
        return False
    nearest = [int(distances(other, end).argmin()) for end in path[[0, -1]]]
    sides = ((path[[0, -1]] - other[nearest]) * normals(other)[nearest]).sum(1)
    return bool(sides.prod() < 0 and np.abs(sides).min() > JOINED_PX)


def fanned_out(sketch: Sketch, forks: list[Approach]) -> Sketch:
    """Lines that leave a dot as one run straight to where they have parted, which fixes their order round it."""
    strokes = list(sketch.strokes)
    for dot in {each.fork[0] for each in forks if each.fork}:
        own = [each for each in forks if each.fork and each.fork[0] == dot]
        parted_px = max(each.fork[1] for each in own if each.fork) + NEAR_PX
        for index in {index for each in own for index in each.contact.strokes}:
            stroke = strokes[index]
            for _ in range(2):
                away = distances(stroke.path[:-2], sketch.places[dot])
                if stroke.start == dot and len(away) > 2:
                    cut = max(1, int(np.minimum(away, parted_px).argmax()))
                    stroke = replace(stroke, path=np.vstack([stroke.path[:1], stroke.path[cut:]]))
                stroke = stroke.reversed()
            strokes[index] = stroke
    return replace(sketch, strokes=tuple(strokes))
