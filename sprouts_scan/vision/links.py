"""A network looks at each doubtful link in the photo's own pixels: does a line run there?

A link is a bridge or a short piece of skeleton. So it decides gaps, junctions, and which lines end at a dot.
"""

import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, resample
from sprouts_scan.vision.detail import Detail
from sprouts_scan.vision.strips import Strip, strip_along, strip_logits
from sprouts_scan.vision.stroke_graph import Edge, Kind, StrokeGraph

# A link is in doubt within this logit of 0. A longer edge would not fit its strip.
DOUBTFUL_LOGIT = 6.0
LONGEST_PX = 100
# This bounds the time that the network takes.
MAX_LINKS = 16


def doubtful_links(graph: StrokeGraph, logits: NDArray) -> NDArray[np.intp]:
    """Indices of edges, the least sure first."""
    sureness = np.where([edge.length < LONGEST_PX for edge in graph.edges], np.abs(logits), np.inf)
    least_sure = np.argsort(sureness)[:MAX_LINKS]
    return least_sure[sureness[least_sure] < DOUBTFUL_LOGIT]


def link_features(indices: NDArray, graph: StrokeGraph, logits: NDArray, detail: Detail) -> NDArray:
    links = [graph.edges[index] for index in indices]
    seen = strip_logits("links.onnx", [link_strip(link, graph, detail) for link in links])[:, 0]
    kinds, lengths = np.array([(link.kind, link.length) for link in links]).T
    return np.column_stack(
        [
            logits[indices],
            seen,
            np.log(lengths / graph.dot_width_px + 0.2),
            kinds[:, None] == np.arange(len(Kind)),
        ]
    )


def link_strip(link: Edge, graph: StrokeGraph, detail: Detail) -> Strip:
    dots = [graph.dots[node] for node in link.nodes if _is_dot(node, graph)]
    rim = (dots[-1].place, dots[-1].radius, graph.dot_width_px) if dots else None
    return strip_along(detail, course_of(link, graph), link.path, rim)


def course_of(link: Edge, graph: StrokeGraph) -> Points:
    """Its path, led on to the middle of a likely dot at either end."""
    first, last = ([graph.dots[node].place] if _is_dot(node, graph) else [] for node in link.nodes)
    return resample(np.vstack([*first, link.path, *last]), 1.0)


def _is_dot(node: int, graph: StrokeGraph) -> bool:
    return node < len(graph.dots) and graph.dots[node].logit > 0
