"""Carries a sketch from the view back to the photo, as a labelled drawing."""

from collections.abc import Collection, Sequence

import cv2
import numpy as np

from sprouts_scan.game.drawing import Answer, Dot, Drawing, Line
from sprouts_scan.polyline import Points, as_place, local_scale, project
from sprouts_scan.rules.labels import label_of
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.vision.backdrop import backdrop_of
from sprouts_scan.vision.fine_pass import View

# A stored path keeps to the skeleton within this, in the view.
PATH_TOLERANCE_PX = 0.4
# The order of lines round a dot rests on a path's first points, so those are kept as they are.
KEPT_AT_ENDS = 2


def drawing_of(
    sketch: Sketch,
    view: View,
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
            *as_place(project(view.to_photo, place)),
            radius * local_scale(view.to_photo, place),
            confidence,
        )
        for index, (place, radius, confidence) in enumerate(
            zip(sketch.places, sketch.radii, sketch.confidences, strict=True)
        )
    )
    lines = tuple(
        Line(stroke.start, stroke.end, stored_path(stroke.path, view), stroke.confidence, index in traced)
        for index, stroke in enumerate(sketch.strokes)
        if stroke.start is not None and stroke.end is not None
    )
    return Drawing(
        dots,
        lines,
        view.photo_size,
        view.from_photo,
        view.sheet_corners,
        tuple(answers),
        tuple(stored_path(mark, view) for mark in strays),
        tuple(stored_path(mark, view) for mark in dismissed),
        backdrop_of(view, sketch.ink) if dots else None,
    )


def stored_path(path: Points, view: View) -> Points:
    if len(path) > 2 * KEPT_AT_ENDS + 2:
        middle = cv2.approxPolyDP(
            path[KEPT_AT_ENDS:-KEPT_AT_ENDS].astype(np.float32), PATH_TOLERANCE_PX, False
        )
        path = np.vstack([path[:KEPT_AT_ENDS], middle.reshape(-1, 2), path[-KEPT_AT_ENDS:]])
    return project(view.to_photo, path)
