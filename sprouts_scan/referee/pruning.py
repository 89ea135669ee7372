"""Cuts a stroke graph down to what could matter, since the search's time grows fast with its size."""

from collections import Counter
from collections.abc import Collection

import networkx as nx

from sprouts_scan.vision.stroke_graph import HOPELESS_LOGIT, Kind, StrokeGraph

# This bounds the time. A game of 30 dots needs about half as many.
MAX_EDGES = 240


def worth_weighing(graph: StrokeGraph, from_dots: Collection[int], given: Collection[int] = ()) -> list[int]:
    """The edges that a line from one of these dots might take. The `given` ones are known to be lines."""
    links = nx.MultiGraph()
    links.add_nodes_from(from_dots)
    against = [0.0 if index in given else max(0.0, -edge.logit) for index, edge in enumerate(graph.edges)]
    links.add_weighted_edges_from(
        (*edge.nodes, cost) for edge, cost in zip(graph.edges, against, strict=True)
    )
    reached = (
        nx.multi_source_dijkstra_path_length(links, set(from_dots), -HOPELESS_LOGIT) if from_dots else {}
    )
    costs = {
        index: sum(reached[node] for node in edge.nodes) + against[index]
        for index, edge in enumerate(graph.edges)
        if all(node in reached for node in edge.nodes)
    }
    limit = -HOPELESS_LOGIT
    while (
        len(kept := _without_dead_ends(graph, [i for i in costs if costs[i] < limit])) > MAX_EDGES
        and limit > 1
    ):
        limit /= 2
    return kept


def _without_dead_ends(graph: StrokeGraph, edges: list[int]) -> list[int]:
    """An unlikely or short edge that leads nowhere is never worth a loose end."""
    ends = {node for node, dot in enumerate(graph.dots) if dot.logit > HOPELESS_LOGIT}
    slight = {
        index
        for index in edges
        if (edge := graph.edges[index]).kind is not Kind.INK
        or edge.logit < 0
        or edge.length < graph.dot_width_px / 2
    }
    while True:
        degrees = Counter(node for index in edges for node in graph.edges[index].nodes)
        dead = {i for i in slight if any(degrees[n] == 1 and n not in ends for n in graph.edges[i].nodes)}
        if not dead:
            return edges
        edges, slight = [index for index in edges if index not in dead], slight - dead
