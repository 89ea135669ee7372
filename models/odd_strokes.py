"""Strokes that the simulated hand seldom or never makes, added to a training crop and to its target `planes`."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, heading, normals, resample, rotation, smooth
from sprouts_scan.simulator import dot_shapes
from sprouts_scan.simulator.marks import marker, pen, pencil
from sprouts_scan.simulator.page import noise_field
from sprouts_scan.vision.illumination import Image

from .augmentation import discs, ink_cover
from .targets import CROSS_RADIUS_PX, DOT_PLANES, Plane, centre_lines, dot_planes
from .tiles import CROP_PX

# The dots that look most like letters.
HASTY_SHAPES = ("hatched", "hatched", "loose_ring", "ring", "oval", "tick")
# This share of the dots gets a cross in place of tails, so that the networks learn the one from the other.
CROSSED_SHARE = 0.2

_Planes = NDArray[np.uint8]
_ByPen = list[list[Points]]


def with_odd_stroke(rng: Generator, photo: Image, planes: _Planes) -> Image:
    kinds = (_loose_scribble, _crooked_line, _crooked_line, _hasty_dot, _tails)
    for strokes in kinds[rng.integers(len(kinds))](rng, planes):
        width = int(rng.integers(3, 10))
        ink = ink_cover((path, 255, width) for path in strokes) / 255
        ink *= rng.uniform(0.55, 1) * (1 + 0.15 * noise_field(rng, ink.shape, 10))
        tool = (pen, pen, pencil, marker)[rng.integers(4)](rng)
        photo = (photo * (1 - ink.clip(0, 1)[..., None] * (1 - np.array(tool.tint)))).astype(np.uint8)
    return photo


def _placed(rng: Generator, path: Points) -> Points:
    return path @ rotation(rng.uniform(0, 7)) + rng.uniform(30, CROP_PX - 30, 2)


def _wavering(rng: Generator, path: Points) -> Points:
    return path + rng.uniform(2, 14) * smooth(rng.normal(size=(len(path) + 80, 2)), 9)[40:-40]


def _add_lines(paths: list[Points], planes: _Planes) -> None:
    lines = (255 * centre_lines(paths, CROP_PX)).astype(np.uint8)
    planes[Plane.LINE] = np.maximum(planes[Plane.LINE], lines)
    planes[Plane.UNSURE_CONTACT] |= cv2.dilate(lines, None, iterations=10)


def _loose_scribble(rng: Generator, planes: _Planes) -> _ByPen:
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
    return [[path]]


def _crooked_line(rng: Generator, planes: _Planes) -> _ByPen:
    """A long line that falters: short arcs with sharp turns between them, small spurs, and at times a gap."""
    count = int(rng.integers(1, 5))
    lengths = np.r_[CROP_PX, rng.integers(7, 32, count), CROP_PX]
    joints = np.cumsum(lengths)[:-1]
    turns = np.repeat(rng.normal(0, 1, count + 2) / lengths, lengths)
    turns[joints] = rng.uniform(0.5, 2.8, count + 1) * (-1) ** np.arange(count + 1)
    points = np.cumsum(np.exp(1j * np.cumsum(turns)))
    path = (points - points[joints].mean()).view(float).reshape(-1, 2)
    path = _placed(rng, smooth(_wavering(rng, path), rng.uniform(0.5, 2.5)))
    _add_lines([path], planes)
    spurs = [
        path[at] + np.outer([0, rng.uniform(1, 4)], heading(rng.uniform(0, 7)))
        for at in joints[rng.random(len(joints)) < 0.4]
    ]
    cut = int(rng.uniform(joints[0] - 30, joints[-1] + 30))
    return [[path[: cut + 1], path[cut + int(rng.integers(14)) * (rng.random() < 0.5) :], *spurs]]


def _hasty_dot(rng: Generator, planes: _Planes) -> _ByPen:
    """A dot that only its lines tell from a letter."""
    centre, radius_px, count = rng.uniform(30, CROP_PX - 30, 2), rng.uniform(5, 14), int(rng.integers(1, 4))
    angles = rng.uniform(0, 7) + np.array([0, np.pi, np.pi / 2])[:count] + rng.normal(0, 0.4, count)
    steps = np.arange(1.5 * CROP_PX)[:, None]
    rays = [centre + steps * heading(angle) for angle in angles]
    rays = [ray + normals(ray) * steps**2 * rng.normal(0, 0.004) for ray in rays]
    _add_lines(rays, planes)
    planes[DOT_PLANES] = np.maximum(planes[DOT_PLANES], 255 * dot_planes(centre, radius_px, CROP_PX))
    shape, _ = dot_shapes.SHAPES[str(rng.choice(HASTY_SHAPES))]
    turned = radius_px * np.array([heading(angles[0]), heading(angles[0] + np.pi / 2)])
    dot = [stroke @ turned + centre for stroke in shape(rng, 2 / radius_px)]
    lines = [ray[int(radius_px * rng.uniform(0, 1.2)) :] for ray in rays]
    return [lines + dot] if rng.random() < 0.5 else [lines, dot]


def _tails(rng: Generator, planes: _Planes) -> _ByPen:
    """Long tails on the crop's dots, by either player's pen."""
    by_pen: _ByPen = [[], []]
    for centre, radius_px in discs(planes):
        if rng.random() < CROSSED_SHARE:
            turned = rotation(rng.uniform(0, 7)) * (radius_px + rng.uniform(6, 15))
            by_pen[0] += [bar @ turned + centre for bar in dot_shapes.cross(rng, 0)]
            cv2.circle(
                planes[Plane.CROSSED_OUT], centre.round().astype(int).tolist(), CROSS_RADIUS_PX, 255, -1
            )
            continue
        for angle in rng.uniform(0, 7, rng.integers(2, 4)):
            ends = radius_px * heading(angle) * [[rng.uniform(0, 0.9)], [rng.uniform(1.3, 2.2)]]
            by_pen[rng.integers(2)].append(centre + ends + rng.normal(0, 0.2 * radius_px, 2))
    return by_pen
