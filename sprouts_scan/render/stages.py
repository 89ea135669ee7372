"""Each stage of the reader as a picture, to find out why a photo was misread."""

import cv2
import numpy as np

from sprouts_scan.referee.survey import survey
from sprouts_scan.render import palette
from sprouts_scan.sources.photo import Photo
from sprouts_scan.vision.edge_rating import stroke_graph
from sprouts_scan.vision.fine_pass import View, view_of
from sprouts_scan.vision.illumination import Image
from sprouts_scan.vision.resampling import Box
from sprouts_scan.vision.stroke_graph import Kind, StrokeGraph

AMBER, BLUE, GREEN, VERMILION, WHITE = map(
    palette.bgr, (palette.AMBER, palette.BLUE, palette.GREEN, palette.VERMILION, palette.WHITE)
)


def stage_pictures(photo: Photo, crop: Box | None = None) -> dict[str, Image]:
    """By name, in the order of the stages. The graph is the first reading of this photo alone."""
    view = view_of(photo, crop)
    graph = stroke_graph(view)
    return {
        "1-photo": view.whole,
        "2-flat": view.picture,
        "3-even-light": view.normalised,
        "4-ink-and-dots": _maps(view),
        "5-skeleton": _candidates(view, graph),
        "6-graph": _reading(view, graph),
    }


def _maps(view: View) -> Image:
    maps = view.maps
    crossing, overlap, scribble, crossed_out, _ = cv2.split(cv2.resize(maps.coarse, maps.line.shape[::-1]))
    picture = np.full(view.normalised.shape, WHITE, np.float32)
    layers = (
        (maps.line, BLUE),
        (maps.disc, GREEN),
        (scribble + crossed_out, AMBER),
        (crossing + overlap, VERMILION),
    )
    for probability, colour in layers:
        picture += probability.clip(0, 1)[..., None] * (np.array(colour, np.float32) - picture)
    return picture.astype(np.uint8)


def _candidates(view: View, graph: StrokeGraph) -> Image:
    picture = np.full_like(view.normalised, WHITE)
    for edge in graph.edges:
        colour = VERMILION if edge.kind is not Kind.INK else BLUE if edge.logit > 0 else AMBER
        cv2.polylines(picture, [np.rint(edge.path).astype(np.int32)], False, colour)
    for dot in graph.dots:
        cv2.circle(
            picture, dot.place.astype(int).tolist(), round(dot.radius), GREEN if dot.logit > 0 else AMBER
        )
    return picture


def _reading(view: View, graph: StrokeGraph) -> Image:
    picture = cv2.convertScaleAbs(view.normalised, alpha=0.5, beta=150)
    if (sketch := survey(graph, view.maps)) is None:
        return picture
    for stroke in sketch.strokes:
        colour = BLUE if len(stroke.dots) == 2 else AMBER
        cv2.polylines(picture, [np.rint(stroke.path).astype(np.int32)], False, colour, 1, cv2.LINE_AA)
    for place, radius in zip(sketch.places, sketch.radii, strict=True):
        cv2.circle(picture, place.astype(int).tolist(), round(radius), GREEN, 2, cv2.LINE_AA)
    for contact in sketch.contacts:
        cv2.circle(picture, np.rint(contact.place).astype(int).tolist(), 12, VERMILION, 2, cv2.LINE_AA)
    return picture
