"""Bridges the gaps that hands leave."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, Vector, angle_between_deg, distances, normals, resample, unit
from sprouts_scan.seeing.choices import Chooser, Topic
from sprouts_scan.seeing.light import sample
from sprouts_scan.seeing.web import Arm, Piece, Web

# Log-odds for a bridge over no gap, and what each dot width of gap takes off. Lines that stop two dot
# widths short of a dot are ordinary; so are two strokes with one dot width between them.
NO_GAP_ODDS = 6.5
DOT_GAP_ODDS = 2.4
LINE_GAP_ODDS = 3.0
# A gap counts double when it lies this far off the line's own direction.
DOUBLING_ANGLE_DEG = 65.0
# Bridges less likely than this are not worth weighing.
MIN_BRIDGE_ODDS = -6.0
# A gap up to this long, within 25 degrees of the line's direction, is bridged with these log-odds when the
# ink in it is nearly as dark as the line, which must take at least this share of the light.
INKED_GAP_PX = 220.0
INKED_GAP_COSINE = 0.9
INKED_ODDS = 4.0
INKED_MIN_CONTRAST = 0.06
# A line that ends this near another, within 45 degrees of its own direction, runs into it.
REACH_PX = 8.0
REACH_COSINE = 0.7


class _Bridge(NamedTuple):
    odds: float
    end: int
    goal: int
    span: Points


def reach_lines(web: Web, chooser: Chooser) -> None:
    """Join each line that stops right before another to it. The line map often breaks at a crossing."""
    for node in [node for node in web.arms if web.is_free(node)]:
        arm = web.arms[node][0]
        tip, ahead = arm.path[0], -arm.direction(1, 10)
        by_a_dot = any(
            math.dist(dot.place, tip) < dot.radius + 0.7 * web.dot_width_px for dot in web.dots.values()
        )
        if by_a_dot or not web.is_free(node) or arm.piece.length < REACH_PX:
            continue
        for piece in web.pieces:
            gaps = distances(piece.path, tip)
            hits = np.flatnonzero(
                (gaps < REACH_PX) & ((piece.path - tip) @ ahead > REACH_COSINE * gaps) & (gaps > 0)
            )
            if not len(hits):
                continue
            at = int(hits[gaps[hits].argmin()])
            free_ends = [end for end, side in ((0, 0), (len(gaps) - 1, 1)) if web.is_free(piece.nodes[side])]
            alongside = abs(normals(piece.path)[at] @ ahead) < 0.5
            # Near the other line's own end, this is a second stroke and not a meeting.
            if any(abs(at - end) < (3 * web.dot_width_px if alongside else REACH_PX) for end in free_ends):
                continue
            span = resample(np.array([tip, piece.path[at]]), 1.0)
            if chooser.choose(Topic.GAP, span, NO_GAP_ODDS).taken:
                web.add(Piece((node, web.split(piece, at)), span))
                web.dissolve(node)
            break


def bridge_gaps(web: Web, darkness: NDArray, chooser: Chooser) -> None:
    """Lead each free end to the dot or the other free end that it was most likely meant to reach."""
    ends = [arms[0] for node, arms in web.arms.items() if web.is_free(node)]
    bridges = [
        bridge
        for bridge in (*_bridges(web, ends), *_inked_bridges(web, ends, darkness))
        if bridge.odds > MIN_BRIDGE_ODDS
    ]
    if not bridges:
        return
    lines = shapely.MultiLineString([piece.path for piece in web.pieces])
    for odds, end, goal, span in sorted(bridges, key=lambda bridge: -bridge.odds):
        if not web.is_free(end) or not (goal in web.dots or web.is_free(goal)):
            continue
        points = resample(span, 1.0)
        middle = points[1 : -3 if goal in web.dots else -1]
        if len(middle) > 1 and lines.intersects(shapely.LineString(middle)):
            continue
        choice = chooser.choose(Topic.GAP, points, odds)
        if choice.taken:
            web.add(Piece((end, goal), points, confidence=choice.confidence))
            web.dissolve(end)
            web.dissolve(goal)


def _bridges(web: Web, ends: list[Arm]) -> Iterator[_Bridge]:
    if not ends:
        return
    width = web.dot_width_px
    tips = np.array([arm.path[0] for arm in ends])
    headings = [-arm.direction(1, 10) for arm in ends]
    near_dot = np.zeros(len(ends), bool)
    for node, dot in web.dots.items():
        gaps = distances(tips, dot.place) - dot.radius
        for index in np.flatnonzero(gaps < 6 * width):
            arm, gap, toward = ends[index], max(0.0, gaps[index]), dot.place - tips[index]
            if arm.far_node == node and distances(arm.path, dot.place).max() < dot.radius + gap + width:
                continue
            near_dot[index] |= gap < 0.8 * width
            askew = (angle_between_deg(headings[index], toward) / DOUBLING_ANGLE_DEG) ** 2
            odds = NO_GAP_ODDS - DOT_GAP_ODDS * gap * (1 + askew) / width - _slightness(web, arm, gap)
            rim = tips[index] + toward * max(gap, 0.5) / (gap + dot.radius)
            yield _Bridge(odds, arm.node, node, np.array([tips[index], rim]))
    for first, arm in enumerate(ends):
        gaps = distances(tips, tips[first])
        for second in np.flatnonzero(gaps[:first] < 5 * width):
            other, gap, toward = ends[second], gaps[second], tips[second] - tips[first]
            if other.piece is arm.piece:
                continue
            angles = (
                angle_between_deg(headings[first], toward),
                angle_between_deg(headings[second], -toward),
            )
            weighted = gap * (1 + sum((angle / DOUBLING_ANGLE_DEG) ** 2 for angle in angles) / 2)
            if headings[first] @ headings[second] < -0.7 and min(angles) > 90:
                # The second stroke began beside the first, before its end.
                weighted = 2 * distances(arm.path[:40], tips[second]).min() + 0.3 * gap
            odds = NO_GAP_ODDS - LINE_GAP_ODDS * weighted / width - 4 * (near_dot[first] and near_dot[second])
            odds -= min(_slightness(web, arm, gap), _slightness(web, other, gap))
            yield _Bridge(odds, arm.node, other.node, np.array([tips[first], tips[second]]))


def _inked_bridges(web: Web, ends: list[Arm], darkness: NDArray) -> Iterator[_Bridge]:
    """Long gaps that are no gaps: the ink runs on, but so straight that the network took it for ruling."""
    ends = [arm for arm in ends if arm.piece.length > 4]
    goals: list[tuple[int, Vector, Vector | None]] = [
        (arm.node, arm.path[0], arm.direction(0, 14)) for arm in ends
    ]
    goals += [(node, dot.place, None) for node, dot in web.dots.items()]
    places = np.array([place for _, place, _ in goals])
    for arm in ends:
        tip, ahead = arm.path[0], -arm.direction(0, 14)
        gaps = distances(places, tip)
        facing = (places - tip) @ ahead > INKED_GAP_COSINE * gaps
        for index in np.flatnonzero(facing & (gaps > REACH_PX) & (gaps < INKED_GAP_PX)):
            goal, place, onward = goals[index]
            if onward is None:
                place = place - unit(place - tip) * web.dots[goal].radius
            elif (place - tip) @ onward < INKED_GAP_COSINE * gaps[index]:
                continue
            span, ink = _darkest_arc(tip, place, darkness)
            own = float(np.median(sample(darkness, arm.path[:60])))
            if own > INKED_MIN_CONTRAST:
                yield _Bridge(INKED_ODDS * min(1.0, (ink / own - 0.5) / 0.3), arm.node, goal, span)


def _darkest_arc(first: Vector, last: Vector, darkness: NDArray) -> tuple[Points, float]:
    """Of the shallow arcs between two points, the one whose paler stretches have the most ink."""
    along = np.linspace(0, 1, 32)[:, None]
    chord = first + along * (last - first)
    across = (last - first)[::-1] * [1, -1]
    arcs = chord + np.linspace(-0.1, 0.1, 21)[:, None, None] * 4 * along * (1 - along) * across
    ink = np.max([sample(darkness, arcs + side * unit(across)) for side in (-1, 0, 1)], axis=0)
    palest = ink.reshape(len(arcs), 8, 4).mean(axis=2).min(axis=1)
    return arcs[palest.argmax()], float(palest.max())


def _slightness(web: Web, arm: Arm, gap_px: float) -> float:
    """Log-odds against a scrap that would bridge more than its own length."""
    scrap = web.is_free(arm.far_node) and arm.piece.length < 2 * web.dot_width_px
    return 6 * max(0.0, gap_px / (arm.piece.length + 2) - 0.6) + 3 * scrap
