"""What a finger meant: the dot near a tap, and the ink near a rough trace. All places are in the view."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, Vector, arc_lengths, distances, resample, smooth
from sprouts_scan.vision.dots import DotCandidate
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.ridges import snap_to_ridge

# A finger lands within this many dot widths of what it means, unless its owner says otherwise.
FINGER_WIDTHS = 2.0
# Where the players say that there is a dot, a mark with this logit may be it.
POSSIBLE_DOT_LOGIT = -4.0
# Of two marks, one may lie a whole reach further from the tap if it leads by this logit.
LOGIT_PER_REACH = 8.0
# A dot that a trace only passes counts as further off than one at its tip, by this share of the way there.
OVERSHOOT_SHARE = 0.7
# A trace runs past its dot by at most this many reaches.
OVERSHOOT_REACHES = 1.5
# Ink that takes this share of the light draws a trace as much as a sure line does, even if the network saw none.
FULL_DARKNESS = 0.4
# Lines that are read already draw a trace no more than this, so that it keeps to fainter ink beside them.
READ_INK_VALUE = 0.15
READ_INK_PX = 5
# Below this there is only grain. The trace itself counts as so much, which holds it in place on bare paper.
HAZE_VALUE = 0.1
# The second pass only tidies.
TIDYING_PX = 3


def mark_at(place: Vector, marks: Sequence[DotCandidate], reach_px: float) -> DotCandidate | None:
    """The nearest mark that may be a dot, but a plain one before a speck that is hardly nearer."""
    costs = {
        index: gap / reach_px - min(mark.logit, -POSSIBLE_DOT_LOGIT) / LOGIT_PER_REACH
        for index, mark in enumerate(marks)
        if mark.logit > POSSIBLE_DOT_LOGIT and (gap := np.hypot(*(mark.place - place))) < reach_px
    }
    return marks[min(costs, key=costs.__getitem__)] if costs else None


def start_of[Key](
    trace: Points, dots: Sequence[tuple[Key, Vector]], reach_px: float
) -> tuple[Key, int] | None:
    """The dot that a trace was meant to start from, and how many of its points come before it leaves that dot."""
    half = trace[: len(trace) // 2 + 1]
    along = arc_lengths(half)
    early = along <= OVERSHOOT_REACHES * reach_px
    ways = [distances(half, place) for _, place in dots]
    costs = [np.where(gaps < reach_px, gaps + OVERSHOOT_SHARE * along, np.inf)[early] for gaps in ways]
    best = min(range(len(dots)), key=lambda index: costs[index].min(), default=None)
    if best is None or np.isinf(costs[best]).all():
        return None
    dot, gaps, closest = dots[best][0], ways[best], int(costs[best].argmin())
    # Half of even the smallest loop is kept.
    return dot, closest + int((gaps[closest:] >= min(reach_px, gaps.max()) / 2).argmax())


def on_ink(trace: Points, view: View, read: Sequence[Points], reach_px: float) -> Points:
    """The trace moved onto the ink that it follows. Where there is none, it stays where it is."""
    values = np.maximum(view.maps.line, (view.darkness / FULL_DARKNESS).clip(0, 1)).astype(np.float32)
    values[values < HAZE_VALUE] = 0
    values[_drawn(read, values.shape, READ_INK_PX) > 0] = READ_INK_VALUE
    for reach in (reach_px, TIDYING_PX):
        # Smoothed first, or the normals along which ink is sought would cross each other.
        rough = resample(smooth(resample(trace, 1), reach / 2), 1)
        own = np.float32(HAZE_VALUE) * _drawn([rough], values.shape, 2)
        in_view = ((rough > 0) & (rough < values.shape[::-1])).all(1, keepdims=True)
        trace = np.where(in_view, snap_to_ridge(rough, np.maximum(values, own), round(reach)), rough)
    return resample(smooth(trace, 2), 1)


def _drawn(paths: Sequence[Points], shape: tuple[int, ...], thickness_px: int) -> NDArray[np.uint8]:
    rounded = [np.rint(path).astype(np.int32) for path in paths]
    return cv2.polylines(np.zeros(shape, np.uint8), rounded, False, 1, thickness_px)
