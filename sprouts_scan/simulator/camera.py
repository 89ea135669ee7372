"""Where the page lies in the photo."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.polyline import Homography, Points, Vector, heading, local_scale, project, rotation

# Paper curls over about this distance.
CURL_WAVELENGTH_MM = 260.0
# A phone does not focus closer than this.
CLOSEST_PX_PER_MM = 60.0


@dataclass(frozen=True, eq=False)
class Camera:
    """A view from millimetres on a slightly curled page to pixels."""

    size_px: tuple[int, int]
    homography: Homography
    curl_mm: float = 0.0
    curl_phase: float = 0.0

    def to_photo(self, points_mm: Points) -> Points:
        return project(self.homography, points_mm + self._curl(points_mm))

    def page_grid(self) -> NDArray[np.float32]:
        """For every pixel, its place on the page: shape (height, width, 2)."""
        width, height = self.size_px
        x, y = np.arange(width, dtype=np.float32)[None], np.arange(height, dtype=np.float32)[:, None]
        rows = np.linalg.inv(self.homography).astype(np.float32)
        u, v, depth = (row[0] * x + row[1] * y + row[2] for row in rows)
        flat = np.dstack([u / depth, v / depth])
        return flat - self._curl(flat)

    def px_per_mm(self, place_mm: Vector) -> float:
        return local_scale(self.homography, place_mm)

    def _curl(self, points_mm: NDArray) -> NDArray:
        return self.curl_mm * np.sin(
            points_mm[..., ::-1] * (2 * np.pi / CURL_WAVELENGTH_MM) + self.curl_phase
        )


def look_at(
    rng: Generator, centre_mm: Vector, px_per_mm: float, size_px: tuple[int, int], *, tilt_deg: float
) -> Camera:
    """A view of this place at any rotation, tilted in any direction."""
    tilt, lean = np.radians(tilt_deg), rng.uniform(0, 2 * np.pi)
    distance_mm = max(250.0, 0.9 * max(size_px) / px_per_mm)
    centring, leaning, framing = np.eye(3), np.eye(3), np.eye(3)
    centring[:2, :2] = rotation(lean)
    centring[:2, 2] = -rotation(lean) @ centre_mm
    leaning[1, 1], leaning[2, 1] = np.cos(tilt), np.sin(tilt) / distance_mm
    framing[:2, :2] = px_per_mm * rotation(rng.uniform(0, 2 * np.pi))
    framing[:2, 2] = np.array(size_px) / 2
    return Camera(size_px, framing @ leaning @ centring, tilt_deg / 30 * rng.random(), rng.uniform(0, 7))


def frame(
    rng: Generator, subject_mm: Points, size_px: tuple[int, int], *, tilt_deg: float, fill: float
) -> Camera:
    """A view in which the subject takes up this share of the photo."""
    centre = (subject_mm.min(0) + subject_mm.max(0)) / 2
    trial = look_at(
        rng, centre + 4 * heading(rng.uniform(0, 7)), max(size_px) / 350, size_px, tilt_deg=tilt_deg
    )
    middle = np.array(size_px) / 2
    zoom = fill / np.abs((trial.to_photo(subject_mm) - middle) / middle).max()
    zoom = min(zoom, CLOSEST_PX_PER_MM / trial.px_per_mm(centre))
    zooming = np.array([[zoom, 0, middle[0] * (1 - zoom)], [0, zoom, middle[1] * (1 - zoom)], [0, 0, 1]])
    return Camera(size_px, zooming @ trial.homography, trial.curl_mm, trial.curl_phase)
