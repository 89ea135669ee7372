"""Finds solid ink beside a reading's live dots, whatever the maps say. A very short move shows as no more than that."""

import numpy as np

from sprouts_scan.nearness import Nearness
from sprouts_scan.polyline import Points, distances
from sprouts_scan.referee.search import SCRIBBLED
from sprouts_scan.rules.position import MAX_DEGREE
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.vision.dots import CIRCLE, rings
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.quality import Conditions

# A blot holds a disc of this radius in dot widths, which a line does not, with this share of the dots' darkness all over.
BLOT_WIDTHS = 0.15
SOLID_SHARE = 0.6
# Pencil leaves up to this share of it pale.
GRAIN_SHARE = 0.15
# It is sought at these dot widths beyond a dot's rim, and no nearer than the last figure to a line that was read.
BEYOND_WIDTHS = np.arange(0.1, 0.9, 0.1)
OFF_LINE_WIDTHS = 0.35


def blots_beside(sketch: Sketch, view: View, dot_width_px: float, clear_widths: float = 0.0) -> Points:
    """Their middles, which lie more than `clear_widths` outside every dot."""
    live, radii = np.array(sketch.degrees()) < MAX_DEGREE, np.array(sketch.radii)
    if not live.any():
        return np.empty((0, 2))
    reaches_px = radii[live, None] + dot_width_px * BEYOND_WIDTHS
    places = (sketch.places[live, None, None] + reaches_px[..., None, None] * CIRCLE).reshape(-1, 2)
    least = SOLID_SHARE * Conditions(view, sketch.places).darkest_round(
        sketch.places, float(np.median(radii))
    )
    darkness = rings(view.darkness, places, BLOT_WIDTHS * dot_width_px * np.array([0.5, 1]))
    solid = ((darkness > least).mean((1, 2)) > 1 - GRAIN_SHARE) & (
        view.maps.marks_at(places).scribble < SCRIBBLED
    )
    for place, radius in zip(sketch.places, radii, strict=True):
        solid &= distances(places, place) > radius + clear_widths * dot_width_px
    return places[solid & ~Nearness([sketch.ink], OFF_LINE_WIDTHS * dot_width_px).of(places)]
