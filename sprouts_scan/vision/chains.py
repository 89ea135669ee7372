"""Strings a stroke graph's edges into chains that carry straight on, as one stroke of a pen or one rule does."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple, cast

import numpy as np

from sprouts_scan.polyline import Points, unit
from sprouts_scan.vision.stroke_graph import HEADING_POINTS, Kind, StrokeGraph

# A chain carries on through a junction if it turns by no more than this cosine allows, and across a bridge that
# is aimed this well.
ONWARD_COSINE = 0.75
AIMED_DEG = 25.0
# Beyond this many dot widths a gap is the end of the stroke, however well that aims at something.
LONGEST_GAP_WIDTHS = 5.0


class Chain(NamedTuple):
    """`nodes` are its two ends."""

    edges: list[int]
    nodes: tuple[int, int]
    path: Points


def chains_of(graph: StrokeGraph) -> list[Chain]:
    """Every edge is in just one chain. Chains end at likely dots."""
    edges, ends_at = graph.edges, defaultdict(list)
    for index, edge in enumerate(edges):
        if edge.kind is Kind.INK or (
            edge.kind in (Kind.TIP_TO_TIP, Kind.TIP_TO_DOT)
            and edge.askew_deg < AIMED_DEG
            and edge.length < LONGEST_GAP_WIDTHS * graph.dot_width_px
        ):
            for side, node in enumerate(edge.nodes):
                path = edge.path[:: 1 - 2 * side]
                ends_at[node].append(
                    ((index, side), unit(path[min(HEADING_POINTS, len(path) - 1)] - path[0]))
                )
    onward: dict[tuple[int, int], tuple[int, int]] = {}
    for node, ends in ends_at.items():
        if node >= len(graph.dots) or graph.dots[node].logit < 0:
            inked = [end for end, _ in ends if edges[end[0]].kind is Kind.INK]
            pairs = [(float(a @ b), first, second) for (first, a), (second, b) in combinations(ends, 2)]
            for cosine, first, second in sorted(pairs):
                if (-cosine > ONWARD_COSINE or inked == [first, second]) and not onward.keys() & {
                    first,
                    second,
                }:
                    onward[first], onward[second] = second, first
    chains, taken = [], set()
    starts = [(index, side) for index in range(len(edges)) for side in (0, 1)]
    for start in [*(end for end in starts if end not in onward), *starts]:
        steps, end = [], cast("tuple[int, int] | None", start)
        while end and end[0] not in taken:
            taken.add(end[0])
            steps.append(end)
            end = onward.get((end[0], 1 - end[1]))
        if steps:
            nodes = edges[steps[0][0]].nodes[steps[0][1]], edges[steps[-1][0]].nodes[1 - steps[-1][1]]
            path = np.vstack([edges[index].path[:: 1 - 2 * side] for index, side in steps])
            chains.append(Chain([index for index, _ in steps], nodes, path))
    return chains
