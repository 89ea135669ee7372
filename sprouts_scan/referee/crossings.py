"""Finds where the lines of a drawing cross, from their paths alone. Lines that only touch do not."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely
from scipy.spatial import KDTree

from sprouts_scan.polyline import Place, Points, as_place, distances, normals, resample
from sprouts_scan.rules.sketch import Contact, Meeting, Sketch

# Within this many dot widths of a dot that they share, handwritten lines may swap sides.
HANDWRITING_WIDTHS = 2.5
# Nearer than this many dot widths, two paths may lie on the same ink, so which is on which side says nothing.
SAME_INK_WIDTHS = 0.25


def crossings_in(sketch: Sketch, first_new: int, width_px: float) -> tuple[Contact, ...]:
    """Those in which a stroke from `first_new` on takes part."""
    paths = [resample(stroke.path, 1) for stroke in sketch.strokes]
    contacts = []
    for new in range(first_new, len(paths)):
        for other in range(new + 1):
            shared = set(sketch.strokes[new].dots) & set(sketch.strokes[other].dots)
            places = (
                _curls(paths[new])
                if other == new
                else _changes_of_side(paths[new], paths[other], SAME_INK_WIDTHS * width_px)
            )
            contacts += [
                Contact(Meeting.CROSSING, place, tuple(sorted({other, new})))
                for place in places
                if (distances(sketch.places[list(shared)], place) > HANDWRITING_WIDTHS * width_px).all()
            ][:1]
    return tuple(contacts)


def _curls(path: Points) -> Iterator[Place]:
    # Cut wherever it meets itself, the path falls into pieces. A curl is one that closes.
    for piece in shapely.get_parts(shapely.node(shapely.LineString(path))):
        if piece.is_closed and len(piece.coords) > 3 and shapely.Polygon(piece).area > 1:
            yield as_place(piece.coords[0])


def _changes_of_side(path: Points, other: Points, same_ink_px: float) -> Iterator[Place]:
    gaps, nearest = KDTree(other).query(path)
    sides = ((path - other[nearest]) * normals(other)[nearest]).sum(1) > 0
    clear = np.flatnonzero(gaps > same_ink_px)
    for before, after in pairwise(clear):
        if after > before + 1 and sides[before] != sides[after]:
            meeting = before + int(gaps[before:after].argmin())
            # Round the other's tip, a path changes sides without crossing it.
            if 0 < nearest[meeting] < len(other) - 1:
                yield as_place(path[meeting])
