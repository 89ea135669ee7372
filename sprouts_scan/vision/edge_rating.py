"""Rates each edge of a stroke graph: is it part of a line of the game?"""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from sprouts_scan.polyline import Points, as_complex, distances, middle_value, normals
from sprouts_scan.vision.chains import chains_of
from sprouts_scan.vision.classifiers import classify
from sprouts_scan.vision.dots import DotCandidate
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.illumination import PAPER_LEVEL, sample
from sprouts_scan.vision.network import logit
from sprouts_scan.vision.quality import BLANK_CONTRAST, contrast_of
from sprouts_scan.vision.stroke_graph import Edge, Kind, StrokeGraph, all_points, build_graph
from sprouts_scan.vision.surroundings import surroundings

# Edges above this in the line map show what the game's lines look like.
FIRM = 0.8
# A first guess at a bridge's logit, for the classifier to correct: with no gap, and less for each dot width
# of gap, which counts double when it lies this far off the line's course.
NO_GAP_LOGIT = 2.0
LOGIT_PER_GAP_WIDTH = 2.2
DOUBLING_DEG = 60.0
# Hands leave gaps of up to this many dot widths. Each further one costs so much.
ORDINARY_GAP_WIDTHS = 2.0
LOGIT_PER_BLANK_WIDTH = 4.0
# A line that runs into a dot ends there, so a bridge through one has at most this logit.
THROUGH_A_DOT_LOGIT = -8.0
# The scenes that the classifier is fitted on have no line that runs out of the picture. So a long chain has at least this logit if this share of it
# is firm, it leaves a dot that is as sure, and it bends by this share of its length, as ruling does not.
PLAIN_LOGIT = 7.5
PLAIN_SHARE = 0.95
PLAIN_BEND = 0.03
PLAIN_WIDTHS = 7.0
# Columns of an edge's features, all of its chain.
_SHARE, _LENGTH, _FIRM_SHARE, _BEND, _AT_A_DOT = 1, 3, 5, 6, 9
# However small a piece of its chain, an edge keeps this share of its logit. But between the middle two of these
# logits it has only the root of its own share, or the many pieces of a ghost would add up to a sure line.
LEAST_WEIGHT = 0.55
UNSURE_LOGITS = (-1.0, 0.0, 3.5, 6.0)
# Across a line: its middle, its flanks, and the paper beside it.
_ACROSS_PX = np.array([-6, -2.5, -1, 0, 1, 2.5, 6])
# A narrow fan of rays, as x + iy.
_AHEAD_PX = np.exp(1j * np.radians(np.arange(-4, 5)))[:, None] * np.arange(12, 120, 9)


def stroke_graph(view: View, dots: list[DotCandidate] | None = None) -> StrokeGraph:
    """The rated graph, cut at these dots or else at the view's own candidates."""
    dots = view.dots if dots is None else dots
    graph = build_graph(dots, view.tracks or [])
    if not graph.edges:
        return graph
    features = edge_features(graph, view)
    firm_share, bend, at_a_dot = features[:, [_FIRM_SHARE, _BEND, _AT_A_DOT]].T
    plain = (
        (firm_share > PLAIN_SHARE)
        & (bend > np.log(PLAIN_BEND))
        & (at_a_dot > PLAIN_SHARE)
        & (features[:, _LENGTH] > np.log(PLAIN_WIDTHS))
    )
    fitted = np.maximum(classify("edge", features), np.where(plain, PLAIN_LOGIT, -np.inf))
    # The pieces of one chain are rated alike, so together they must not count as so many witnesses.
    shares, sure = np.sqrt(features[:, _SHARE]), np.interp(fitted, UNSURE_LOGITS, (1, 0, 0, 1))
    weights = shares + sure * (shares.clip(LEAST_WEIGHT) - shares)
    logits = [
        weight * value if edge.kind is Kind.INK else min(value, _most_by_the_rules(edge, graph, view))
        for edge, weight, value in zip(graph.edges, weights.tolist(), fitted.tolist(), strict=True)
    ]
    return replace(
        graph, edges=[replace(e, logit=value) for e, value in zip(graph.edges, logits, strict=True)]
    )


def _most_by_the_rules(bridge: Edge, graph: StrokeGraph, view: View) -> float:
    """A line ends at the first dot that it runs into. It has a loose end if it stops far short on blank paper, however well it aims."""
    middle = bridge.middle.tolist()
    if any(
        dot.logit > 0
        and node not in bridge.nodes
        and math.dist(middle, dot.place) < bridge.length + dot.radius
        and distances(bridge.path, dot.place).min() < dot.radius
        for node, dot in enumerate(graph.dots)
    ):
        return THROUGH_A_DOT_LOGIT
    too_far = bridge.length / graph.dot_width_px - ORDINARY_GAP_WIDTHS
    blank = too_far > 0 and contrast_of(bridge.path, view) < BLANK_CONTRAST
    return -LOGIT_PER_BLANK_WIDTH * too_far if blank else math.inf


def edge_features(graph: StrokeGraph, view: View) -> NDArray:
    edges = graph.edges
    points, starts = all_points(edges)
    counts = np.diff(starts, append=len(points))

    def mean(values: NDArray) -> NDArray:
        return np.add.reduceat(values, starts) / counts

    across = (
        points[:, None] + np.vstack([normals(edge.path) for edge in edges])[:, None] * _ACROSS_PX[:, None]
    )
    strength, ink = sample(view.maps.line, across[:, 2:5]).max(1), sample(view.ink, across)
    paper = ink[:, [0, -1]].min(1)
    contrast = np.maximum(mean(ink[:, 2:5].max(1) - paper), 0.01)
    breadth = (mean(ink[:, [1, -2]].mean(1) - paper) / contrast).clip(0, 1.5)
    kinds, askew_deg, support_px, lengths = np.array(
        [(e.kind, e.askew_deg, e.support_px, e.length) for e in edges]
    ).T
    is_ink, widths = kinds == Kind.INK, lengths / graph.dot_width_px
    firm = is_ink & (mean(strength) > FIRM)
    usual_contrast, usual_breadth = (
        np.median(np.repeat(values[firm], counts[firm])) if firm.any() else 0.3
        for values in (contrast, breadth)
    )
    printed = mean(1 - sample(view.printed, across[:, 1:-1]).min(1) / PAPER_LEVEL)
    marks, seen = view.maps.marks_at(points), mean(logit(strength))
    bridged = NO_GAP_LOGIT - LOGIT_PER_GAP_WIDTH * widths * (1 + (askew_deg / DOUBLING_DEG) ** 2)
    chords = np.hypot(*(points[starts] - points[starts + counts - 1]).T)
    middles, places = points[starts + counts // 2], np.array([dot.place for dot in graph.dots]).reshape(-1, 2)
    return np.column_stack(
        [
            np.where(is_ink, 1.5 * seen, bridged.clip(-10)),
            _along_chains(graph, view, lengths, seen, contrast),
            kinds[:, None] == np.arange(len(Kind)),
            seen,
            np.minimum.reduceat(strength, starts),
            np.maximum.reduceat(strength, starts),
            np.log(widths + 0.2),
            np.log(contrast),
            np.log(contrast / usual_contrast),
            breadth,
            breadth - usual_breadth,
            np.log(1.001 - chords / np.maximum(lengths, 0.01)),
            mean(marks.writing),
            mean(marks.scribble),
            askew_deg / 90,
            np.log1p(support_px / graph.dot_width_px),
            surroundings(
                middles, places, np.array([dot.logit for dot in graph.dots]), view.maps, graph.dot_width_px
            ),
            _ends(graph, np.where(is_ink, mean(strength), 0)),
            np.sqrt(printed),
            np.log((printed * view.ink_gain + 0.01) / contrast),
        ]
    )


def _along_chains(
    graph: StrokeGraph, view: View, lengths: NDArray, seen: NDArray, contrast: NDArray
) -> NDArray:
    """Each edge's share of its chain, and that chain's features. A move runs from dot to dot, and is not quite straight."""
    chains, chain_of = chains_of(graph), np.zeros(len(lengths), int)
    for number, chain in enumerate(chains):
        chain_of[chain.edges] = number
    totals = np.bincount(chain_of, lengths + 1)

    def mean(values: NDArray) -> NDArray:
        return np.bincount(chain_of, (lengths + 1) * values) / totals

    firsts, lasts = (np.array([chain.path[end] for chain in chains]) for end in (0, -1))
    across = (lasts - firsts)[:, ::-1] * [1, -1] / np.hypot(*(lasts - firsts).T).clip(1e-6)[:, None]
    sags = np.array([np.ptp(chain.path @ normal) for chain, normal in zip(chains, across, strict=True)])
    at_dots = np.sort(
        [[graph.dots[n].logit if n < len(graph.dots) else -8 for n in chain.nodes] for chain in chains]
    )
    by_chain = np.column_stack(
        [
            np.log(totals / graph.dot_width_px),
            mean(seen),
            mean(seen > logit(FIRM)),
            np.log((sags + 0.5) / totals),
            np.log(sags + 0.5).clip(max=3),
            expit(at_dots),
            expit(at_dots[:, 0]) * np.log(totals / graph.dot_width_px),
            _runs_on(firsts, lasts, mean(contrast), view),
        ]
    )
    return np.column_stack(
        [(lengths + 1) / totals[chain_of], np.log(contrast / mean(contrast)[chain_of]), by_chain[chain_of]]
    )


def _runs_on(firsts: Points, lasts: Points, contrast: NDArray, view: View) -> NDArray:
    """How much ink lies straight ahead of each chain, at its less and its more inked end. Ruling never ends."""
    chords = as_complex(lasts - firsts)
    ahead = chords / np.maximum(np.abs(chords), 1e-6)
    rays = (
        np.array([as_complex(lasts), as_complex(firsts)])[..., None, None]
        + np.array([ahead, -ahead])[..., None, None] * _AHEAD_PX
    )
    ink = middle_value(sample(view.ink, rays.view(float).reshape(*rays.shape, 2))).max(-1)
    return np.sort((ink / contrast).clip(0, 1.5).T)


def _ends(graph: StrokeGraph, strengths: NDArray) -> NDArray:
    """For each edge, at its weaker and its stronger end, how surely a dot or another line is there."""
    totals: Counter[int] = Counter()
    for edge, strength in zip(graph.edges, strengths.tolist(), strict=True):
        totals.update(dict.fromkeys(edge.nodes, strength))
    dots = {node: expit(dot.logit) for node, dot in enumerate(graph.dots)}
    at_dots = np.array([[dots.get(node, 0) for node in edge.nodes] for edge in graph.edges])
    at_lines = np.array([[totals[node] for node in edge.nodes] for edge in graph.edges]) - strengths[:, None]
    return np.hstack([np.sort(at_dots), np.sort(at_lines.clip(0, 2))])
