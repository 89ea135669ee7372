"""Each stage of seeing as a picture, to find out why a photo was misread."""

import cv2
import numpy as np

from sprouts_scan.photo import Photo
from sprouts_scan.pictures.canvas import AMBER, BLUE, GREEN, VERMILION, WHITE
from sprouts_scan.seeing.choices import no_knowledge
from sprouts_scan.seeing.evidence import FIRM
from sprouts_scan.seeing.light import Image
from sprouts_scan.seeing.look import Box, Look, look_at
from sprouts_scan.seeing.reading import read


def stage_pictures(photo: Photo, crop: Box | None = None) -> dict[str, Image]:
    """By name, in the order of the stages. The graph is the likeliest reading of this photo alone."""
    look = look_at(photo, crop)
    maps = np.dstack([look.maps.disc, np.maximum(look.maps.line, look.maps.disc), look.maps.line])
    return {
        "1-photo": look.whole,
        "2-flat": look.picture,
        "3-even-light": look.evened,
        "4-ink-and-dots": (255 * (1 - maps * [1, 0.7, 1])).astype(np.uint8),
        "5-skeleton": _skeleton(look),
        "6-graph": _graph(look),
    }


def _skeleton(look: Look) -> Image:
    picture = np.full_like(look.evened, WHITE)
    for track in look.tracks or []:
        cv2.polylines(
            picture,
            [np.rint(track.path).astype(np.int32)],
            False,
            BLUE if track.strength.mean() > FIRM else AMBER,
        )
    for spot in look.spots:
        cv2.circle(
            picture, spot.place.astype(int).tolist(), round(spot.radius), GREEN if spot.odds > 0 else AMBER
        )
    return picture


def _graph(look: Look) -> Image:
    picture = cv2.convertScaleAbs(look.evened, alpha=0.5, beta=150)
    sketch = read(look.evidence, no_knowledge).sketch
    for stroke in sketch.strokes:
        colour = BLUE if len(stroke.dots) == 2 else AMBER
        cv2.polylines(picture, [np.rint(stroke.path).astype(np.int32)], False, colour, 1, cv2.LINE_AA)
    for place, radius in zip(sketch.places, sketch.radii, strict=True):
        cv2.circle(picture, place.astype(int).tolist(), round(radius), GREEN, 2, cv2.LINE_AA)
    for contact in sketch.contacts:
        cv2.circle(picture, np.rint(contact.place).astype(int).tolist(), 12, VERMILION, 2, cv2.LINE_AA)
    return picture
