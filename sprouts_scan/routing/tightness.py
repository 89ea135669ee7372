"""Whether a legal curve leaves room for a pencil."""

from collections.abc import Collection

import numpy as np

from sprouts_scan.polyline import Place, Points, as_place, length, point_at, project, resample
from sprouts_scan.routing.clearance import beyond_discs
from sprouts_scan.routing.paper import Paper

# In dot radii, of which one is about 1.5 mm. A hand cannot be trusted nearer than this to other ink,
TIGHT_RADII = 0.8
# except this near the curve's own ends, where lines have to converge.
NEAR_END_RADII = 4.0
# A shorter curve has no room for a new dot that stands clear of both ends.
MIN_LENGTH_RADII = 5.0


def tightest_place(paper: Paper, path: Points, ends: Collection[int]) -> Place | None:
    """Where in the photo this flat curve is too tight for a pencil, if anywhere."""
    radius = paper.dot_radius
    if length(path) < MIN_LENGTH_RADII * radius:
        return as_place(project(paper.to_photo, point_at(path, length(path) / 2)))
    points = resample(path, radius / 2)
    points = points[beyond_discs(points, paper.places[list(ends)], np.full(len(ends), radius)) > radius]
    from_end = beyond_discs(points, paper.places[list(ends)], np.zeros(len(ends)))
    needed = TIGHT_RADII * np.minimum(radius, from_end / NEAR_END_RADII)
    shares = np.minimum(paper.from_lines(points), paper.from_dots(points, ends)) / needed
    if not len(shares) or shares.min() >= 1:
        return None
    return as_place(project(paper.to_photo, points[shares.argmin()]))
