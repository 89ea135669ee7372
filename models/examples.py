"""What the classifiers learn from: the features of each candidate in a scene, and whether it is what it seems."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from sprouts_scan.nearness import Nearness
from sprouts_scan.polyline import local_scale, project, resample
from sprouts_scan.vision.dot_rating import dot_features, mark_features
from sprouts_scan.vision.edge_rating import edge_features
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.stroke_graph import Kind, build_graph

from .scenes import Scene

# An edge is on a line if this share of it is within this of one, and off it if less than the second share is.
ON_LINE_PX = 3.5
ON_LINE_SHARES = (0.8, 0.45)

Examples = Iterator[tuple[NDArray, bool]]


def dot_examples(view: View, scene: Scene, *, alone: bool = False) -> Examples:
    dots, unclaimed = view.proposed, list(scene.dots)
    if not dots:
        return
    own = mark_features(dots, view.maps, view.ink, view.paper)
    for dot, features in zip(dots, own if alone else dot_features(dots, own, view.normalised), strict=True):
        place, slack = project(view.to_photo, dot.place), 3 * local_scale(view.to_photo, dot.place)
        hits = [
            index
            for index, (centre, radius) in enumerate(unclaimed)
            if np.hypot(*(centre - place)) < radius + slack
        ]
        yield features, bool(hits)
        if hits:
            del unclaimed[hits[0]]


def edge_examples(view: View, scene: Scene) -> Examples:
    """Only the game's lines count. Those of a diagram beside it are lines to the network, but not here."""
    graph = build_graph(view.dots, view.tracks or [])
    if not graph.edges:
        return
    lines = Nearness(
        [resample(project(view.from_photo, line), 1.0) for line in scene.lines if scene.dots], ON_LINE_PX
    )
    paths = [edge.path for edge in graph.edges]
    shares, inked = lines.shares_of(paths), Nearness([e.path for e in graph.edges if e.kind is Kind.INK], 2.0)
    for edge, features, share in zip(graph.edges, edge_features(graph, view), shares, strict=True):
        # A bridge beside a piece of skeleton is on the line too, but nothing needs it.
        needless = edge.kind is not Kind.INK and len(edge.path) > 8 and inked.share_of(edge.path[3:-3]) > 0.5
        if (share > ON_LINE_SHARES[0] and not needless) or share < ON_LINE_SHARES[1]:
            yield features, share > ON_LINE_SHARES[0]


EXAMPLES: dict[str, Callable[[View, Scene], Examples]] = {
    "mark": partial(dot_examples, alone=True),
    "dot": dot_examples,
    "edge": edge_examples,
}
