"""Draws the answer to a dispute on the players' own photo."""

from itertools import cycle

import cv2
import numpy as np

from sprouts_scan.disputes.answers import RouteAnswer, RouteCheck, Shade
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.maker import MAKER
from sprouts_scan.pictures.annotation import mark_drawing
from sprouts_scan.pictures.canvas import AMBER, BLUE, DARK, GREEN, VERMILION, WHITE, Canvas, Colour
from sprouts_scan.sources.photo import PhotoSource, as_photo

# Blue and amber first: the two dots of a question must differ for every kind of colour vision.
SHADES: tuple[Colour, ...] = (BLUE, AMBER, GREEN, (167, 121, 204), (233, 180, 86), (66, 228, 240))
SHADE_OPACITY = 0.3
RING_PX = 36


def draw_answer(
    photo: PhotoSource, drawing: Drawing | None, answer: RouteAnswer | RouteCheck, *, caption: bool = True
) -> bytes:
    """The photo with the answer drawn on it, as a JPEG. Without the caption it keeps the photo's shape."""
    canvas = Canvas(as_photo(photo))
    allowed = answer.possible if isinstance(answer, RouteAnswer) else answer.legal
    rings = [(answer.tight_at, AMBER), *(((doubt.x, doubt.y), AMBER) for doubt in answer.doubts)]
    if isinstance(answer, RouteAnswer):
        _shade(canvas, answer.regions)
    if drawing and drawing.dots:
        mark_drawing(canvas, drawing, set(), avoid=answer.path)
    if isinstance(answer, RouteAnswer):
        for wall in answer.walls:
            canvas.line(wall.path, VERMILION, 7, 0.85)
        full = [dot for dot in drawing.dots if dot.label in answer.full_dots] if drawing else []
        rings += [((dot.x, dot.y), VERMILION) for dot in full]
    else:
        rings += [((violation.x, violation.y), VERMILION) for violation in answer.violations]
    if answer.path is not None:
        canvas.line(answer.path, WHITE, 15, 0.7)
        canvas.line(answer.path, GREEN if allowed else VERMILION, 8)
    for place, colour in rings:
        if place is not None and None not in place:
            canvas.ring(np.array(place, float), RING_PX, colour, 5)
    if caption:
        canvas.caption([answer.message], VERMILION if allowed is False else DARK)
    return _signed(canvas.encoded())


def _signed(jpeg: bytes) -> bytes:
    """With a comment after the JFIF header, by which a later run knows that it may replace the file."""
    comment, header_end = MAKER.encode(), 4 + int.from_bytes(jpeg[4:6])
    return jpeg[:header_end] + b"\xff\xfe" + (len(comment) + 2).to_bytes(2) + comment + jpeg[header_end:]


def _shade(canvas: Canvas, regions: tuple[Shade, ...]) -> None:
    colours = dict(zip(dict.fromkeys(region.dot for region in regions), cycle(SHADES), strict=False))
    layer = canvas.pixels.copy()
    for region in regions:
        rings = [canvas.fixed_point(ring) for ring in (region.outline, *region.holes)]
        cv2.fillPoly(layer, rings, colours[region.dot], cv2.LINE_AA, shift=4)
    canvas.pixels = cv2.addWeighted(layer, SHADE_OPACITY, canvas.pixels, 1 - SHADE_OPACITY, 0)
