"""Goes back from a view to its photo, for a part of it at another scale."""

from dataclasses import dataclass

import numpy as np

from sprouts_scan.polyline import Homography, Points
from sprouts_scan.sources.photo import Photo
from sprouts_scan.vision.illumination import SHRINK, Image, dark_on_light, normalise
from sprouts_scan.vision.resampling import warp


@dataclass(frozen=True, eq=False)
class Detail:
    """The photo behind a view, and what was done to it on the way."""

    photo: Photo
    from_photo: Homography
    inverted: bool = False
    ink_gain: float = 1.0

    def part(self, points: Points, margin_px: float, zoom: float) -> tuple[Image, Homography]:
        """The normalised picture round these points of the view, with its ruling, and the way to it from the view."""
        low, high = points.min(0) - margin_px, points.max(0) + margin_px
        to_part = np.array([[zoom, 0, -zoom * low[0]], [0, zoom, -zoom * low[1]], [0, 0, 1]])
        width, height = (SHRINK * np.ceil(zoom * (high - low) / SHRINK)).astype(int).tolist()
        part = warp(self.photo, to_part @ self.from_photo, (width, height))
        return normalise(dark_on_light(part) if self.inverted else part), to_part
