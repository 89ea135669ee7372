"""Strokes that the simulated hand never makes, added to a training crop and to its target `planes`."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, resample, rotation, smooth
from sprouts_scan.simulator.marks import marker, pen, pencil
from sprouts_scan.simulator.page import noise_field
from sprouts_scan.vision.illumination import Image

from .targets import Plane, centre_lines
from .tiles import CROP_PX

# Strokes are drawn this many times too large, for smooth edges.
ZOOM = 3


def with_odd_stroke(rng: Generator, photo: Image, planes: NDArray[np.uint8]) -> Image:
    strokes = (_loose_scribble if rng.random() < 0.5 else _crooked_line)(rng, planes)
    cover = np.zeros((ZOOM * CROP_PX,) * 2, np.uint8)
    cv2.polylines(
        cover,
        [(ZOOM * path + 1).round().astype(np.int32) for path in strokes],
        False,
        255,
        int(rng.integers(3, 10)),
    )
    ink = cv2.GaussianBlur(cv2.resize(cover, (CROP_PX,) * 2, interpolation=cv2.INTER_AREA), (3, 3), 0.6) / 255
    ink *= rng.uniform(0.55, 1) * (1 + 0.15 * noise_field(rng, ink.shape, 10))
    tool = (pen, pen, pencil, marker)[rng.integers(4)](rng)
    return (photo * (1 - ink.clip(0, 1)[..., None] * (1 - np.array(tool.tint)))).astype(np.uint8)


def _placed(rng: Generator, path: Points) -> Points:
    return path @ rotation(rng.uniform(0, 7)) + rng.uniform(30, CROP_PX - 30, 2)


def _loose_scribble(rng: Generator, planes: NDArray[np.uint8]) -> list[Points]:
    """Long strokes to and fro, by which players strike out a whole loop. They erase the lines that they cover."""
    count, reach_px = int(rng.integers(7, 18)), rng.uniform(14, 50)
    along = np.cumsum(rng.normal(1, 0.7, count)) * reach_px * rng.uniform(0.05, 0.16)
    across = reach_px * (-1) ** np.arange(count) * rng.normal(1, 0.22, count)
    path = resample(np.column_stack([along - along.mean() + rng.normal(0, 0.4) * across, across]), 1.0)
    path[:, 0] += rng.normal(0, 0.15) * path[:, 1] ** 2 / reach_px
    path = _placed(rng, smooth(path, rng.uniform(1, 5)))
    covered = cv2.fillConvexPoly(np.zeros_like(planes[0]), cv2.convexHull(path.astype(np.int32)), 255)
    planes[Plane.SCRIBBLE] |= covered
    planes[[Plane.LINE, Plane.CROSSING, Plane.OVERLAP]] &= ~covered
    planes[Plane.UNSURE_DOT] |= covered & cv2.dilate(planes[Plane.DISC], None, iterations=3)
    return [path]


def _crooked_line(rng: Generator, planes: NDArray[np.uint8]) -> list[Points]:
    """A long line with a few sharp turns close together, and at times a gap there, as where the pen was lifted."""
    count = int(rng.integers(1, 5))
    steps_px = np.r_[CROP_PX, rng.uniform(7, 26, count), CROP_PX]
    angles = np.r_[0, np.cumsum(rng.uniform(0.7, 2.4, count + 1) * (-1) ** np.arange(count + 1))]
    corners = np.cumsum(np.r_[0, steps_px * np.exp(1j * angles)])
    path = resample((corners - corners[1]).view(float).reshape(-1, 2), 1.0)
    path += rng.uniform(2, 14) * smooth(rng.normal(size=(len(path) + 80, 2)), 9)[40:-40]
    path = _placed(rng, smooth(path, rng.uniform(0.5, 3.5)))
    line = (255 * centre_lines([path], CROP_PX)).astype(np.uint8)
    planes[Plane.LINE] = np.maximum(planes[Plane.LINE], line)
    planes[Plane.UNSURE_CONTACT] |= cv2.dilate(line, None, iterations=10)
    cut = CROP_PX + int(rng.uniform(-20, steps_px[1:-1].sum() + 20))
    return [path[: cut + 1], path[cut + int(rng.integers(10)) * (rng.random() < 0.5) :]]
