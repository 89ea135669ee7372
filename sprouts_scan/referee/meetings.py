"""Finds where a sketch's lines come close, and weighs whether they cross, touch or stay apart there."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from sprouts_scan.polyline import Points, as_place, distances, normals
from sprouts_scan.rules.sketch import Contact, Meeting, Sketch
from sprouts_scan.vision.classifiers import classify
from sprouts_scan.vision.network import InkMaps, logit
from sprouts_scan.vision.stroke_graph import StrokeGraph

# Centre lines further apart than the first of these do not touch. Within the second, the skeleton has joined them.
NEAR_PX = 6.0
JOINED_PX = 1.6
# A line meets itself only between points this far apart along it.
OWN_SPAN_POINTS = 22
# The rules let lines that share a dot merge within this many dot widths of its rim, so such a fork has at most
# this logit. Plain fouls begin a little further out.
ALLOWED_WIDTHS = 2.0
ALLOWED_LOGIT = -5.0
PLAIN_WIDTHS = 3.0
# The first guess that the classifier corrects: the network's logit, plus so much for each dot width beyond that,
# up to this much for lines that are joined, and less this much for lines that are not.
LOGIT_PER_WIDTH = 2.5
JOINED_LOGIT = 3.5
# Clean paper between the lines adds this.
PAPER_LOGIT = -5.0
# Lines that swap sides in the open cross, whatever the ink looks like there.
SWAPPED_LOGIT = 6.0
# They may do so within this many dot widths of a dot that they share.
SWAPPING_WIDTHS = 1.4
# Nearer than this to it, a line has no side yet.
CLEAR_OF_DOT_WIDTHS = 0.5
# Lines that are joined for this many dot widths, and do not swap sides, run along each other.
ALONG_WIDTHS = 1.5
# A candidate dot with this logit may be a curl, if the network gives a crossing there this probability.
CURL_LOGIT = -4.0
POSSIBLE_CROSSING = 0.1
# A curl is drop-shaped, so its crossing lies up to this many radii from its middle.
CURL_RADII = 1.5


@dataclass(frozen=True, eq=False)
class Approach:
    """A stretch where two strokes, or two parts of one, lie close. `logit` is for their being a foul.

    If it begins at a dot that they share, `fork` has that dot, and how far from it they are last joined.
    """

    contact: Contact
    features: NDArray
    logit: float
    fork: tuple[int, float] | None
    swapped: bool


def approaches(sketch: Sketch, maps: InkMaps, graph: StrokeGraph, first_new: int = 0) -> list[Approach]:
    """Those in which a stroke from `first_new` on takes part."""
    if len(sketch.strokes) <= first_new:
        return []
    points = np.vstack([stroke.path for stroke in sketch.strokes])
    owner = np.repeat(np.arange(len(sketch.strokes)), [len(stroke.path) for stroke in sketch.strokes])
    pairs = KDTree(points).query_pairs(NEAR_PX, output_type="ndarray")
    first, second = owner[pairs].T
    in_dot = np.zeros(len(points), bool)
    for place, radius in zip(sketch.places, sketch.radii, strict=True):
        in_dot |= distances(points, place) < radius + 1.5
    kept = (second >= first_new) & ((first != second) | (np.diff(pairs)[:, 0] > OWN_SPAN_POINTS))
    pairs = pairs[kept & ~in_dot[pairs].any(1)]
    found = [
        _approach(sketch, maps, graph, points, run, tuple(owner[run[0]].tolist()), first_new)
        for run in _runs(pairs, owner)
    ]
    logits = classify("meeting", np.array([each.features for each in found])).tolist() if found else []
    found = [
        replace(
            each, logit=min(value, ALLOWED_LOGIT) if _is_allowed(each, sketch, graph.dot_width_px) else value
        )
        for each, value in zip(found, logits, strict=True)
    ]
    return found + list(_curls(sketch, maps, graph, first_new))


def _is_allowed(approach: Approach, sketch: Sketch, width_px: float) -> bool:
    if approach.fork is None or approach.swapped:
        return False
    dot, parted_px = approach.fork
    return parted_px < sketch.radii[dot] + ALLOWED_WIDTHS * width_px


def _curls(sketch: Sketch, maps: InkMaps, graph: StrokeGraph, first_new: int) -> Iterator[Approach]:
    """A ring on a line that is no dot may be a curl, by which the line crosses itself. Its skeleton is not traced."""
    rings = [
        d
        for d in graph.dots
        if d.logit > CURL_LOGIT and distances(sketch.places, d.place).min(initial=np.inf) > d.radius
    ]
    for (index, stroke), ring in product(enumerate(sketch.strokes[first_new:], first_new), rings):
        near = stroke.path[distances(stroke.path, ring.place) < CURL_RADII * ring.radius + NEAR_PX]
        crossing = maps.marks_at(near).crossing
        if crossing.max(initial=0) > POSSIBLE_CROSSING and ring.radius > NEAR_PX:
            contact = Contact(Meeting.CROSSING, as_place(near[crossing.argmax()]), (index,))
            yield Approach(contact, np.empty(0), float(logit(crossing.max())), None, False)


def _runs(pairs: NDArray, owner: NDArray) -> Iterator[NDArray]:
    """The pairs of close points, split by the strokes and the stretch that they belong to."""
    pairs = pairs[np.lexsort((pairs[:, 1], owner[pairs[:, 1]], owner[pairs[:, 0]]))]
    breaks = np.diff(owner[pairs], axis=0).any(1) | (np.diff(pairs[:, 1]) > NEAR_PX)
    yield from np.split(pairs, np.flatnonzero(breaks) + 1) if len(pairs) else ()


def _approach(
    sketch: Sketch,
    maps: InkMaps,
    graph: StrokeGraph,
    points: Points,
    run: NDArray,
    strokes: tuple[int, ...],
    first_new: int,
) -> Approach:
    here, there = points[run[:, 1]], points[run[:, 0]]
    gaps, width_px = np.hypot(*(here - there).T), graph.dot_width_px
    joined = here[gaps < max(JOINED_PX, gaps.min() + 0.3)]
    first, second = (sketch.strokes[index] for index in strokes)
    shared = set(first.dots) & set(second.dots) if first is not second or first.start == first.end else set()
    dot = min(shared, key=lambda dot: distances(here, sketch.places[dot]).min(), default=None)
    beyond = (
        np.full(len(here), 99.0)
        if dot is None
        else (distances(here, sketch.places[dot]) - sketch.radii[dot]) / width_px
    )
    reach = float(beyond[gaps < max(JOINED_PX, gaps.min() + 0.3)].max())
    other = points[max(0, run[:, 0].min()) : run[:, 0].max() + 1]
    swapped = beyond.min() > CLEAR_OF_DOT_WIDTHS and _swaps_sides(
        points[run[:, 1].min() : run[:, 1].max() + 1], other
    )
    marks = maps.marks_at(here)
    crossing, overlap = float(marks.crossing.max()), float(marks.overlap.max())
    geometry = min(
        LOGIT_PER_WIDTH * (reach - PLAIN_WIDTHS), JOINED_LOGIT if gaps.min() < JOINED_PX else -JOINED_LOGIT
    )
    if (
        gaps.min() < JOINED_PX
        and reach > PLAIN_WIDTHS
        and np.ptp(joined, axis=0).max() > PLAIN_WIDTHS * width_px
    ):
        # The network sees one line there, and cannot know that two went in.
        overlap = max(overlap, 0.7)
    if swapped:
        geometry = SWAPPED_LOGIT * min(1.0, reach - SWAPPING_WIDTHS)
    between = _ink_between(here[gaps < gaps.min() + 1], there[gaps < gaps.min() + 1], graph.darkness)
    features = np.array(
        [
            logit(max(crossing, overlap)) + max(geometry, -SWAPPED_LOGIT) + PAPER_LOGIT * (1 - between),
            *logit([crossing, overlap]),
            gaps.min(),
            np.log1p(np.ptp(joined, axis=0).max() / width_px),
            min(reach, 2 * PLAIN_WIDTHS),
            min(beyond.min(), PLAIN_WIDTHS),
            swapped,
            np.log(width_px),
            between,
        ]
    )
    runs_along = np.ptp(joined, axis=0).max() > ALONG_WIDTHS * width_px
    # The course of an old line is known, so the sides on which a new one comes and goes tell all.
    sides_known = strokes[0] < first_new and beyond.min() > CLEAR_OF_DOT_WIDTHS and gaps.min() < JOINED_PX
    crosses = swapped or (crossing > overlap and not runs_along and not sides_known)
    kind = Meeting.CROSSING if crosses else Meeting.TOUCH
    place = (
        here[np.maximum(marks.crossing, marks.overlap).argmax()]
        if max(crossing, overlap) > 0.3
        else joined[len(joined) // 2]
    )
    fork = None
    merged = gaps.min() < JOINED_PX and beyond.min() < (SWAPPING_WIDTHS if swapped else PLAIN_WIDTHS)
    # Lines that only come close at the rim may have swapped sides within it.
    if dot is not None and (merged or beyond.min() < CLEAR_OF_DOT_WIDTHS):
        fork = (dot, float(distances(joined, sketch.places[dot]).max()))
    return Approach(
        Contact(kind, as_place(place), tuple(sorted(set(strokes)))), features, 0.0, fork, bool(swapped)
    )


def _ink_between(here: Points, there: Points, darkness: NDArray[np.float32]) -> float:
    """The most that the palest place between two lines keeps of their own darkness. Paper shows where it is low."""
    across = (here + np.linspace(0, 1, 7)[:, None, None] * (there - here)).astype(np.float32)
    ink = cv2.remap(darkness, across, None, cv2.INTER_LINEAR).clip(0.01)
    return float((ink.min(0) / np.minimum(ink[:2].max(0), ink[-2:].max(0))).max())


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
