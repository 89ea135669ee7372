"""Finds the small loops by which a line crosses itself, where a reading passes them by."""

from collections.abc import Iterator

import networkx as nx
import numpy as np

from sprouts_scan.nearness import Nearness
from sprouts_scan.polyline import Vector, distances
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.vision.network import InkMaps
from sprouts_scan.vision.stroke_graph import Kind, StrokeGraph

# A candidate with this logit may be a curl or a part of one, if the network gives a crossing there this probability.
CURL_LOGIT = -4.0
POSSIBLE_CROSSING = 0.1
# A curl is drop-shaped, so its crossing lies up to this many radii from its middle.
CURL_RADII = 1.5
# The maps place a crossing to within this, and show no hole in a smaller ring.
SLACK_PX = 6.0
# An edge within this of a line is that line.
TRACED_PX = 2.0


def curls(
    sketch: Sketch, maps: InkMaps, graph: StrokeGraph, first_new: int
) -> Iterator[tuple[int, Vector, float]]:
    """The stroke, the place and the probability of each crossing. A small curl looks like a ring dot, and has no skeleton."""
    rings = [
        dot
        for dot in graph.dots
        if dot.logit > CURL_LOGIT
        and dot.radius > SLACK_PX
        and distances(sketch.places, dot.place).min(initial=np.inf) > dot.radius
    ]
    for index, stroke in enumerate(sketch.strokes[first_new:], first_new):
        crossing = maps.marks_at(stroke.path).crossing
        possible = np.zeros(len(crossing), bool)
        for ring in rings:
            possible |= distances(stroke.path, ring.place) < CURL_RADII * ring.radius + SLACK_PX
        if crossing.max() > POSSIBLE_CROSSING:
            possible[crossing.argmax()] |= _loop_hangs_at(stroke.path[crossing.argmax()], sketch, graph)
        # Rings may be several guesses at one mark, so only the stroke's likeliest crossing counts.
        at = int((crossing * possible).argmax())
        if possible[at] and crossing[at] > POSSIBLE_CROSSING:
            yield index, stroke.path[at], float(crossing[at])


def _loop_hangs_at(place: Vector, sketch: Sketch, graph: StrokeGraph) -> bool:
    """Whether skeleton that is no part of the sketch leaves this place and comes back to it."""
    edges = [edge for edge in graph.edges if edge.kind is Kind.INK and edge.logit > CURL_LOGIT]
    traced = Nearness([stroke.path for stroke in sketch.strokes], TRACED_PX).shares_of(
        [e.path for e in edges]
    )
    here, ways = -1, nx.MultiGraph()
    ways.add_node(here)
    for edge, share in zip(edges, traced, strict=True):
        away = distances(edge.path, place)
        if share < 0.5 and away.max() > 2 * SLACK_PX:
            ways.add_edge(*np.where(away[[0, -1]] < 2 * SLACK_PX, here, edge.nodes).tolist())
    return bool(ways.degree(here) > sum(here in bridge for bridge in nx.bridges(ways)))
