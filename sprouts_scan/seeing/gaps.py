"""Bridges the gaps that hands leave."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from sprouts_scan.polyline import (
    Points,
    angle_between_deg,
    as_complex,
    as_place,
    distances,
    middle_value,
    resample,
)
from sprouts_scan.seeing.choices import Chooser, Topic
from sprouts_scan.seeing.dots import Spot
from sprouts_scan.seeing.light import sample
from sprouts_scan.seeing.pale_lines import BOLD_CONTRAST, is_straight
from sprouts_scan.seeing.trails import KINK_REACH_PX, MAX_STEPS, MIN_INK_SHARE, Trails
from sprouts_scan.seeing.web import Arm, Piece, Web

# Log-odds for a bridge over no gap, and what each dot width of gap takes off. Lines that stop two dot
# widths short of a dot are ordinary; so are two strokes with one dot width between them.
NO_GAP_ODDS = 6.5
DOT_GAP_ODDS = 2.4
LINE_GAP_ODDS = 3.0
# Beyond this many dot widths a gap to a dot costs the square of the excess as well.
ORDINARY_GAP_WIDTHS = 2.5
# A gap counts double when it lies this far off the line's own direction.
DOUBLING_ANGLE_DEG = 65.0
# A line may end in a hook this long, where the pen was lifted.
HOOK_POINTS = 14
# A piece under this in the line map loses so many log-odds of being bridged for each unit below.
WEAK_END = 0.7
WEAK_END_ODDS = 25.0
# A bridge to a dot that is shorter than this many dot widths may cross that dot's other lines.
CROWDING_WIDTHS = 1.2
# Bridges less likely than this are not worth weighing.
MIN_BRIDGE_ODDS = -6.0
# A line this long, this dark and this sure is followed through the ink to within this of
# another end or a dot. The log-odds reach their full value when the ink is this much above the least.
INKED_MIN_LINE_PX = 8.0
INKED_MIN_CONTRAST = 0.06
INKED_MIN_STRENGTH = 0.6
INKED_REACH_PX = 5.0
INKED_ODDS = 4.8
# A trail this near a known line is following that line.
ALONGSIDE_PX = 3.5
INKED_FULL_SHARE = 0.25


class _Bridge(NamedTuple):
    odds: float
    end: int
    goal: int
    span: Points


def bridge_gaps(web: Web, trails: Trails, chooser: Chooser) -> None:
    """Lead each free end to the dot or the other free end that it was most likely meant to reach."""
    ends = [arms[0] for node, arms in web.arms.items() if web.is_free(node)]
    if not ends:
        return
    bridges = [
        bridge
        for bridge in (
            *_bridges(web, ends),
            *_inked_bridges(web, ends, trails),
            *_bold_bridges(web, ends, trails),
        )
        if bridge.odds > MIN_BRIDGE_ODDS
    ]
    if not bridges:
        return
    anchored = [piece for piece in web.pieces if not all(map(web.is_free, piece.nodes))]
    for odds, end, goal, span in sorted(bridges, key=lambda bridge: -bridge.odds):
        if not web.is_free(end) or not (goal in web.dots or web.is_free(goal)):
            continue
        points = resample(span, 1.0)
        middle = points[1 : -3 if goal in web.dots else -1]
        # Where two strokes overlap, the way from one tip to the other runs back across both.
        # Lines that crowd towards one dot are in each other's way too.
        crowding = goal not in web.dots or len(points) < CROWDING_WIDTHS * web.dot_width_px
        others = [piece for piece in anchored if not crowding or {end, goal}.isdisjoint(piece.nodes)]
        if len(middle) > 1 and _crosses(middle, others, alongside=len(span) > 2):
            continue
        choice = chooser.choose(Topic.GAP, points, odds)
        if choice.taken:
            web.add(Piece((end, goal), points, confidence=choice.confidence))
            web.dissolve(end)
            web.dissolve(goal)


def _crosses(span: Points, pieces: list[Piece], *, alongside: bool) -> bool:
    """A trail through the ink is also barred from running `alongside` a line, whose ink it would be following."""
    place, reach_px = as_place(span[len(span) // 2]), len(span) / 2 + 1
    near = [shapely.linestrings(piece.path) for piece in pieces if piece.may_come_within(reach_px, place)]
    if (
        alongside
        and len(span) > 4 * INKED_REACH_PX
        and shapely.dwithin(near, shapely.Point(place), ALONGSIDE_PX).any()
    ):
        return True
    return bool(shapely.intersects(shapely.linestrings(span), near).any())


def _bridges(web: Web, ends: list[Arm]) -> Iterator[_Bridge]:
    width = web.dot_width_px
    tips = np.array([arm.path[0] for arm in ends])
    headings = [-arm.direction(1, 10) for arm in ends]
    near_dot = np.zeros(len(ends), bool)
    for node, dot in web.dots.items():
        gaps = distances(tips, dot.place) - dot.radius
        for index in (gaps < (NO_GAP_ODDS - MIN_BRIDGE_ODDS) / DOT_GAP_ODDS * width).nonzero()[0].tolist():
            arm, gap, toward = ends[index], max(0.0, float(gaps[index])), dot.place - tips[index]
            if arm.far_node == node and distances(arm.path, dot.place).max() < dot.radius + gap + width:
                continue
            near_dot[index] |= gap < 0.8 * width
            odds = NO_GAP_ODDS - DOT_GAP_ODDS * _weighted_gap(arm, dot) / width - _slightness(web, arm, gap)
            odds -= max(0.0, gap / width - ORDINARY_GAP_WIDTHS) ** 2
            if odds > MIN_BRIDGE_ODDS:
                rim = tips[index] + toward * max(gap, 0.5) / (gap + dot.radius)
                yield _Bridge(odds, arm.node, node, np.array([tips[index], rim]))
    for first, arm in enumerate(ends):
        gaps = distances(tips, tips[first])
        for second in (gaps[:first] < 5 * width).nonzero()[0].tolist():
            other, gap, toward = ends[second], float(gaps[second]), tips[second] - tips[first]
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
            slight = sorted((_slightness(web, arm, gap), _slightness(web, other, gap)))
            odds -= slight[0] + slight[1] / 4
            yield _Bridge(odds, arm.node, other.node, np.array([tips[first], tips[second]]))


def _weighted_gap(arm: Arm, dot: Spot) -> float:
    """The gap, counted as longer the further it lies off the line's course. A last hook is left out."""
    away = distances(arm.path[: min(HOOK_POINTS, len(arm.path) // 3 + 1)], dot.place)
    at = int(away.argmin())
    askew_deg = angle_between_deg(-arm.direction(at + 1, 2 * at + 10), dot.place - arm.path[at])
    return max(0.0, float(away[at]) - dot.radius) * (1 + (askew_deg / DOUBLING_ANGLE_DEG) ** 2)


def _inked_bridges(web: Web, ends: list[Arm], trails: Trails) -> Iterator[_Bridge]:
    """Long gaps that are no gaps: the ink runs on, but so straight that the network took it for ruling."""
    nodes = [arm.node for arm in ends] + list(web.dots)
    places = np.array([arm.path[0] for arm in ends] + [dot.place for dot in web.dots.values()])
    reach = np.array(
        [INKED_REACH_PX] * len(ends) + [dot.radius + INKED_REACH_PX for dot in web.dots.values()]
    )
    for index, arm in enumerate(ends):
        if arm.piece.length < INKED_MIN_LINE_PX * (3 if web.is_free(arm.far_node) else 1):
            continue
        own = float(middle_value(sample(trails.darkness, arm.path[:60])))
        if own < INKED_MIN_CONTRAST or (arm.piece.strength < INKED_MIN_STRENGTH and own < BOLD_CONTRAST):
            continue
        if web.is_free(arm.far_node) and own < BOLD_CONTRAST and is_straight(arm.path):
            # A straight scrap that hangs on nothing may be ruling, which leads everywhere.
            continue
        trail, shares = trails.follow(arm.path[0], -arm.direction(0, 14), own)
        if len(trail) <= 2:
            continue
        reached = np.abs(as_complex(trail)[:, None] - as_complex(places)) < reach
        reached[:, index] = reached[:2] = False
        for goal in np.flatnonzero(reached.any(axis=0)):
            last = int(reached[:, goal].argmax())
            span = np.vstack([trail[:last], places[goal]]) if goal < len(ends) else trail[: last + 1]
            odds = INKED_ODDS * min(
                1.0, (float(middle_value(shares[: last + 1])) - MIN_INK_SHARE) / INKED_FULL_SHARE
            )
            # The nearest goal comes first, so that no piece of the line is passed over.
            yield _Bridge(odds - last / MAX_STEPS, arm.node, nodes[goal], span)


def _bold_bridges(web: Web, ends: list[Arm], trails: Trails) -> Iterator[_Bridge]:
    """Gaps that bold ink closes by any route. The network can take a kink in a line for a letter."""
    for arm in ends:
        tip = arm.path[0]
        others = [o for o in ends if o.piece is not arm.piece and math.dist(o.path[0], tip) < KINK_REACH_PX]
        own = float(middle_value(sample(trails.darkness, arm.path[:60]))) if others else 0.0
        if own < BOLD_CONTRAST or arm.piece.length < KINK_REACH_PX:
            continue
        joined = trails.ink_joined_to(tip, own)
        for other in others if len(joined) else ():
            left_px = float(distances(joined, other.path[0]).min())
            if other.piece.length >= KINK_REACH_PX and left_px < math.dist(other.path[0], tip) / 2:
                odds = INKED_ODDS - LINE_GAP_ODDS * left_px / web.dot_width_px
                yield _Bridge(odds, arm.node, other.node, np.array([tip, other.path[0]]))


def _slightness(web: Web, arm: Arm, gap_px: float) -> float:
    """Log-odds against bridging from a scrap, a weak line, or one shorter than the gap."""
    scrap = web.is_free(arm.far_node) and arm.piece.length < 2 * web.dot_width_px
    weakness = WEAK_END_ODDS * max(0.0, WEAK_END - arm.piece.strength)
    # The stem of a fork is as long as the lines that run into it.
    behind = [] if arm.far_node in web.dots else [other.piece.length for other in web.arms[arm.far_node]]
    forked = len(behind) == 3 and _is_stem(web, arm)
    length_px = arm.piece.length + (sorted(behind)[1] if forked else 0)
    return 6 * max(0.0, gap_px / (length_px + 2) - 0.6) + 3 * scrap + weakness


def _is_stem(web: Web, arm: Arm) -> bool:
    first, second = (
        other.direction(0, 14) for other in web.arms[arm.far_node] if other.piece is not arm.piece
    )
    return angle_between_deg(first, second) < DOUBLING_ANGLE_DEG
