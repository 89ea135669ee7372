"""Carries a line that stops right before another on to it."""

import math

import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import (
    as_place,
    distances,
    middle_value,
    normals,
    resample,
    spread,
)
from sprouts_scan.seeing.choices import Chooser, Topic
from sprouts_scan.seeing.gaps import INKED_MIN_STRENGTH, NO_GAP_ODDS
from sprouts_scan.seeing.light import sample
from sprouts_scan.seeing.web import Piece, Web

# A line that ends this near another, within 45 degrees of its own direction, runs into it.
REACH_PX = 8.0
REACH_COSINE = 0.7
# So does one that ends this far off, if its ink runs on.
INKED_REACH_LINE_PX = 24.0


def reach_lines(web: Web, darkness: NDArray, chooser: Chooser) -> None:
    """Join each line that stops right before another to it. The line map often breaks at a crossing."""
    by_dots = [(as_place(dot.place), dot.radius + 0.7 * web.dot_width_px) for dot in web.dots.values()]
    for node in [node for node in web.arms if web.is_free(node)]:
        if not web.is_free(node):
            continue
        arm = web.arms[node][0]
        tip, ahead = arm.path[0], -arm.direction(1, 10)
        place = as_place(tip)
        if (
            arm.piece.length < REACH_PX
            or arm.piece.strength < INKED_MIN_STRENGTH
            or any(math.dist(centre, place) < reach_px for centre, reach_px in by_dots)
        ):
            continue
        for piece in [piece for piece in web.pieces if piece.may_come_within(INKED_REACH_LINE_PX, place)]:
            gaps = distances(piece.path, tip)
            hits = np.flatnonzero(
                (gaps < INKED_REACH_LINE_PX) & ((piece.path - tip) @ ahead > REACH_COSINE * gaps) & (gaps > 0)
            )
            if not len(hits):
                continue
            at = int(hits[gaps[hits].argmin()])
            if gaps[at] > REACH_PX:
                at = int(hits[((piece.path[hits] - tip) @ ahead / gaps[hits]).argmax()])
                between = sample(darkness, spread(np.array([tip, piece.path[at]]), 9))
                if middle_value(between) < 0.6 * middle_value(sample(darkness, arm.path[:60])):
                    continue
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
