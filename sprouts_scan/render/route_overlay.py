"""Draws the answer to a dispute on the players' own photo."""

from itertools import cycle

import numpy as np

from sprouts_scan.errors import wrong_type
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.history import Game, GameSource
from sprouts_scan.game.ruling import Scan
from sprouts_scan.maker import MAKER
from sprouts_scan.polyline import Points
from sprouts_scan.render.overlay import Overlay, ink_of
from sprouts_scan.render.palette import AMBER, BLUE, DARK, GREEN, PINK, SKY, VERMILION, WHITE, YELLOW
from sprouts_scan.routing.answers import RouteAnswer, RouteCheck, Shade
from sprouts_scan.sources.photo import PhotoSource, as_photo

# Blue and amber first: the two dots of a question must differ for every kind of colour vision.
SHADES = (BLUE, AMBER, GREEN, PINK, SKY, YELLOW)
SHADE_OPACITY = 0.3
RING_PX = 36


def draw_answer(
    photo: PhotoSource,
    drawing: Drawing | GameSource | None,
    answer: RouteAnswer | RouteCheck,
    *,
    caption: bool = True,
    zoom: bool = False,
) -> bytes:
    """The photo with the answer drawn on it, as a JPEG. Without the caption it keeps the photo's shape.

    `drawing` is the drawing or the game that was asked about. `zoom` shows only that part of the photo.
    """
    if not isinstance(answer, RouteAnswer | RouteCheck):
        raise wrong_type("answer", "what find_route or check_route returned", answer)
    shown = drawing if isinstance(drawing, Drawing | None) else Game.of(drawing).as_read
    overlay = Overlay(as_photo(photo), _extent(shown, answer) if zoom else None)
    rings = [(answer.tight_at, AMBER), *((doubt.place, AMBER) for doubt in answer.doubts)]
    if isinstance(answer, RouteAnswer):
        _shade(overlay, answer.regions)
    if shown:
        overlay.mark_drawing(shown, avoid=answer.path)
    if isinstance(answer, RouteAnswer):
        for wall in answer.walls:
            overlay.line(wall.path, VERMILION, 7, 0.85)
        full = [dot for dot in shown.dots if dot.label in answer.full_dots] if shown else []
        rings += [((dot.x, dot.y), VERMILION) for dot in full]
    else:
        rings += [(violation.place, VERMILION) for violation in answer.violations]
    if answer.path is not None:
        overlay.line(answer.path, WHITE, 15, 0.7)
        overlay.line(answer.path, GREEN if answer.possible else VERMILION, 8)
    for place, colour in rings:
        if place:
            overlay.ring(place, RING_PX, colour, 5)
    if caption:
        overlay.caption([answer.message], VERMILION if answer.possible is False else DARK)
    return _signed(overlay.jpeg())


def draw_choice(photo: PhotoSource, found: Scan, message: str) -> bytes:
    """The photo with its games numbered, for a question that names none of them."""
    overlay = Overlay(as_photo(photo))
    for number, game in enumerate(found.games, 1):
        overlay.number_game(game.drawing, number)
    overlay.caption([message], DARK)
    return _signed(overlay.jpeg())


def _extent(drawing: Drawing | None, answer: RouteAnswer | RouteCheck) -> Points | None:
    if drawing is None or not drawing.dots:
        return None
    doubted = [doubt.place for doubt in answer.doubts if doubt.place]
    return np.vstack([ink_of(drawing), *doubted, *([] if answer.path is None else [answer.path])])


def _signed(jpeg: bytes) -> bytes:
    """With a comment after the JFIF header, by which a later run knows that it may replace the file."""
    comment, header_end = MAKER.encode(), 4 + int.from_bytes(jpeg[4:6])
    return jpeg[:header_end] + b"\xff\xfe" + (len(comment) + 2).to_bytes(2) + comment + jpeg[header_end:]


def _shade(overlay: Overlay, regions: tuple[Shade, ...]) -> None:
    colours = dict(zip(dict.fromkeys(region.dot for region in regions), cycle(SHADES), strict=False))
    for region in regions:
        overlay.shade(region.outline, region.holes, colours[region.dot], SHADE_OPACITY)
