"""A first reading of everything in a view, by which games are told apart and an earlier drawing is found."""

from dataclasses import replace

from sprouts_scan.referee.meetings import approaches
from sprouts_scan.referee.pruning import MAX_EDGES, worth_weighing
from sprouts_scan.referee.search import Prior, Reading, Search
from sprouts_scan.referee.tracing import trace
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.vision.network import InkMaps
from sprouts_scan.vision.stroke_graph import HOPELESS_LOGIT, StrokeGraph


def survey(graph: StrokeGraph, maps: InkMaps) -> Sketch | None:
    """All likely dots and the lines that hang together with them. None if that is more than any game holds."""
    likely = [index for index, dot in enumerate(graph.dots) if dot.logit > 0]
    edges = worth_weighing(graph, likely)
    if len(edges) > MAX_EDGES:
        return None
    joined = {node for index in edges for node in graph.edges[index].nodes}
    part = graph.part(
        [i for i, dot in enumerate(graph.dots) if dot.logit > HOPELESS_LOGIT * (i in joined)], edges
    )
    reading = Search(part, maps, Prior(counted=False)).next_reading() if part.dots else Reading((), {})
    if reading is None:
        return None
    sketch = trace(part, reading, maps)
    contacts = (each.contact for each in approaches(sketch, maps, graph) if each.logit > 0)
    return replace(sketch, contacts=tuple(contacts))
