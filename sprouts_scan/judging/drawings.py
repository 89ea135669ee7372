"""Carries a sketch from the view back to the photo, as a labelled drawing."""

from collections.abc import Collection, Sequence
from itertools import compress

import cv2
import numpy as np

from sprouts_scan.drawing import Answer, Dot, Drawing, Line
from sprouts_scan.judging.nearness import Nearness
from sprouts_scan.polyline import Points, as_place, distances, local_scale, project, resample
from sprouts_scan.rules.labels import label_of
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.seeing.evidence import Evidence
from sprouts_scan.seeing.look import Look

# A stored path keeps to the skeleton within this, in the view.
PATH_TOLERANCE_PX = 0.4
# The order of lines round a dot rests on a path's first points, so those are kept as they are.
KEPT_AT_ENDS = 2
# Stray marks are remembered as far from the game as a move is likely to go, in the view.
STRAY_REACH_PX = 250.0


def drawing_of(
    sketch: Sketch,
    look: Look,
    *,
    strays: Sequence[Points] = (),
    answers: Sequence[Answer] = (),
    dismissed: Sequence[Points] = (),
    traced: Collection[int] = (),
) -> Drawing:
    """Dots are labelled in the sketch's order. Only `answers` are in the photo's pixels already."""
    dots = tuple(
        Dot(
            label_of(index),
            *as_place(project(look.to_photo, place)),
            radius * local_scale(look.to_photo, place),
            confidence,
        )
        for index, (place, radius, confidence) in enumerate(
            zip(sketch.places, sketch.radii, sketch.confidences, strict=True)
        )
    )
    lines = tuple(
        Line(stroke.start, stroke.end, _stored(stroke.path, look), stroke.confidence, index in traced)
        for index, stroke in enumerate(sketch.strokes)
        if stroke.start is not None and stroke.end is not None
    )
    return Drawing(
        dots,
        lines,
        look.photo_size,
        look.to_view,
        look.sheet_corners,
        tuple(answers),
        tuple(_stored(mark, look) for mark in strays),
        tuple(_stored(mark, look) for mark in dismissed),
    )


def marks_beside(evidence: Evidence, sketch: Sketch, reach_px: float = STRAY_REACH_PX) -> list[Points]:
    """The candidates that are no part of this game, within reach of it.

    A dot is a path of one point, and the likeliest dots come first.
    """
    width = evidence.dot_width_px
    ink = [sketch.places, *(resample(stroke.path, 3) for stroke in sketch.strokes)]
    on_game, near_game = Nearness(ink, width / 2), Nearness(ink, reach_px)
    rated = sorted(zip(evidence.spots, evidence.spot_odds, strict=True), key=lambda pair: -pair[1])
    dots = [
        spot.place[None]
        for spot, odds in rated
        if max(spot.odds, odds) > -4 and distances(sketch.places, spot.place).min(initial=np.inf) > width / 2
    ]
    paths = [track.path for track in evidence.tracks if len(track.path) > width]
    marks = dots + [path for path, share in zip(paths, on_game.shares_of(paths), strict=True) if share < 0.6]
    shares = near_game.shares_of([mark[:: len(mark) // 6 + 1] for mark in marks])
    return list(compress(marks, shares))


def _stored(path: Points, look: Look) -> Points:
    if len(path) > 2 * KEPT_AT_ENDS + 2:
        middle = cv2.approxPolyDP(
            path[KEPT_AT_ENDS:-KEPT_AT_ENDS].astype(np.float32), PATH_TOLERANCE_PX, False
        )
        path = np.vstack([path[:KEPT_AT_ENDS], middle.reshape(-1, 2), path[-KEPT_AT_ENDS:]])
    return project(look.to_photo, path)
