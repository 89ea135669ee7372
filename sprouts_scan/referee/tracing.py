"""Follows the lines of a reading through the stroke graph, from dot to dot."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, islice, permutations

import networkx as nx
import numpy as np
from scipy.special import expit

from sprouts_scan.polyline import Points, angle_between_deg, distances, length, normals, resample
from sprouts_scan.referee.search import TELLING_WIDTHS, Reading, is_scribbled
from sprouts_scan.rules.sketch import Sketch, Stroke
from sprouts_scan.vision.network import InkMaps
from sprouts_scan.vision.stroke_graph import Kind, StrokeGraph

# Lines that share an edge are laid this far apart, so that each keeps to its own side.
STRAND_GAP_PX = 0.6
# The direction in which a line leaves a junction is taken at this point of its path.
HEADING_POINT = 12
# A move with this many dot widths of clear line on each side of its dot was not scribbled out. Only its ends are hidden.
SPARED_WIDTHS = 5.0

End = tuple[int, int]
"""A strand's number, and 0 or 1 for its first or last point."""


def trace(graph: StrokeGraph, reading: Reading, maps: InkMaps, old_dots: int = 0) -> Sketch:
    """The reading's dots in its own order, and its lines. Left out are what was scribbled out, and a dot's own flourishes."""
    edges = [index for index, count in reading.strands.items() for _ in range(count)]
    paths = [
        path for index, count in reading.strands.items() for path in _strands(graph.edges[index].path, count)
    ]
    ends_at: dict[int, list[End]] = defaultdict(list)
    for strand, index in enumerate(edges):
        for side, node in enumerate(graph.edges[index].nodes):
            ends_at[node].append((strand, side))
    number = {node: index for index, node in enumerate(reading.dots)}
    onward: dict[End, End] = {}
    for node in ends_at.keys() - number.keys():
        for first, second in _paired(ends_at[node], paths, edges, reading):
            onward[first], onward[second] = second, first
    _splice_rings(onward, ends_at, paths, TELLING_WIDTHS * graph.dot_width_px)
    dots, strokes, walked = [graph.dots[node] for node in reading.dots], [], set()
    for start in sorted(end for ends in ends_at.values() for end in ends if end not in onward):
        chain = [start]
        while (far := (chain[-1][0], 1 - chain[-1][1])) in onward:
            chain.append(onward[far])
        if start not in walked:
            walked.add(far)
            a, b = (number.get(graph.edges[edges[strand]].nodes[side]) for strand, side in (start, far))
            first_point, last_point = ([] if dot is None else [dots[dot].place] for dot in (a, b))
            inner = resample(np.vstack([paths[strand][:: 1 - 2 * side] for strand, side in chain]), 1.0)
            used = [graph.edges[edges[strand]] for strand, _ in chain]
            weights = [edge.length * (edge.kind is Kind.INK) + 1e-6 for edge in used]
            confidence = float(expit(np.average([edge.logit for edge in used], weights=weights)))
            flourish = (
                a is not None
                and a == b
                and distances(inner, dots[a].place).max() < dots[a].radius + graph.dot_width_px
            )
            if not flourish:
                strokes.append(Stroke(a, b, np.vstack([*first_point, inner, *last_point]), confidence))
    sketch = Sketch(
        np.array([dot.place for dot in dots]).reshape(-1, 2),
        tuple(dot.radius for dot in dots),
        tuple(float(expit(dot.logit)) for dot in dots),
        tuple(strokes),
    )
    return _without_erased(sketch, maps, old_dots, graph.dot_width_px)


def _strands(path: Points, count: int) -> list[Points]:
    if count == 1:
        return [path]
    return [path + normals(path) * STRAND_GAP_PX * (strand - (count - 1) / 2) for strand in range(count)]


def _paired(
    ends: list[End], paths: list[Points], edges: list[int], reading: Reading
) -> list[tuple[End, End]]:
    """The ends at one junction, two by two, with the least bending. Lines that share an edge do not cross."""
    if len(ends) == 2:
        return [(ends[0], ends[1])]
    leaving = {end: paths[end[0]][:: 1 - 2 * end[1]] for end in ends}
    middle = np.mean([path[0] for path in leaving.values()], axis=0)
    heading = {end: path[min(HEADING_POINT, len(path) - 1)] - middle for end, path in leaving.items()}
    ends = sorted(ends, key=lambda end: math.atan2(*heading[end]))
    shared = any(reading.strands[edges[strand]] > 1 for strand, _ in ends)

    def bending(pairs: list[tuple[int, int]]) -> float:
        total = sum(angle_between_deg(heading[ends[a]], -heading[ends[b]]) ** 2 for a, b in pairs)
        turns_back = sum(
            edges[ends[a][0]] == edges[ends[b][0]] and ends[a][1] == ends[b][1] for a, b in pairs
        )
        crossings = sum(a < c < b < d for (a, b), (c, d) in combinations(pairs, 2))
        return total + 360**2 * (2 * turns_back + shared * crossings)

    return [(ends[a], ends[b]) for a, b in min(_pairings(list(range(len(ends)))), key=bending)]


def _splice_rings(
    onward: dict[End, End], ends_at: dict[int, list[End]], paths: list[Points], least_px: float
) -> None:
    """Lead a line round any long ring of strands that hangs on it. That is a curl, and must not drop out of the sketch."""
    for ring in nx.connected_components(nx.Graph((end[0], other[0]) for end, other in onward.items())):
        closed = all((strand, side) in onward for strand in ring for side in (0, 1))
        if not closed or sum(length(paths[strand]) for strand in ring) < least_px:
            continue
        junctions = (
            (own, other)
            for ends in ends_at.values()
            for own, other in permutations(ends, 2)
            if own[0] in ring and other[0] not in ring and other in onward
        )
        for own, other in islice(junctions, 1):
            for first, second in ((own, other), (onward[own], onward[other])):
                onward[first], onward[second] = second, first


def _pairings(items: list[int]) -> Iterator[list[tuple[int, int]]]:
    """Every way to pair the items off, with one left over if their number is odd."""
    if len(items) < 2:
        yield []
        return
    first, *rest = items
    for partner in rest:
        for others in _pairings([item for item in rest if item != partner]):
            yield [(first, partner), *others]
    if len(items) % 2:
        yield from _pairings(rest)


def _without_erased(sketch: Sketch, maps: InkMaps, old_dots: int, dot_width_px: float) -> Sketch:
    """Without the lines that run into a scribble, and the new dots and other halves of those moves."""
    erased = {
        index
        for index, stroke in enumerate(sketch.strokes)
        if any(
            dot is None and is_scribbled(stroke.path[at], maps)
            for dot, at in ((stroke.start, 0), (stroke.end, -1))
        )
    }
    spared = {index for index in erased if length(sketch.strokes[index].path) > SPARED_WIDTHS * dot_width_px}
    dots = list(range(len(sketch.places)))
    for dot in dots[old_dots:] if erased else ():
        own = {index for index, stroke in enumerate(sketch.strokes) if dot in stroke.dots}
        if len(own & spared) > 1:
            erased -= own
        elif len(own) == 2 and (own & erased if old_dots else own <= erased):
            erased |= own
            dots.remove(dot)
    return sketch.part(dots, [index for index in range(len(sketch.strokes)) if index not in erased])
