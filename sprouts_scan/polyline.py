"""Plane geometry on polylines, which are float arrays of shape (n, 2) holding x and y."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]
Vector = NDArray[np.float64]
Homography = NDArray[np.floating]
Place = tuple[float, float]
Box = tuple[int, int, int, int]
"""x, y, width and height."""


def as_complex(points: Points) -> NDArray[np.complex128]:
    """Each point as x + iy. NumPy is several times faster on these than on rows of two."""
    return np.ascontiguousarray(points, float).view(np.complex128)[..., 0]


def arc_lengths(path: Points) -> NDArray[np.float64]:
    """The distance along the path to each of its points."""
    points, along = as_complex(path), np.zeros(max(1, len(path)))
    np.abs(points[1:] - points[:-1]).cumsum(out=along[1:])
    return along


def length(path: Points) -> float:
    points = as_complex(path)
    return float(np.abs(points[1:] - points[:-1]).sum())


def spread(path: Points, count: int) -> Points:
    """`count` points evenly spaced along the path, both ends included."""
    return _spread(path, arc_lengths(path), count)


def resample(path: Points, step: float) -> Points:
    """Points at most `step` apart along the path."""
    along = arc_lengths(path)
    return _spread(path, along, max(2, math.ceil(along[-1] / step) + 1))


def _spread(path: Points, along: NDArray[np.float64], count: int) -> Points:
    wanted = np.arange(count) / max(1, count - 1) * along[-1]
    return np.interp(wanted, along, as_complex(path)).view(float).reshape(-1, 2)


def point_at(path: Points, distance: float) -> Vector:
    """The point this far along the path, or its last one."""
    along = arc_lengths(path)
    return np.array([np.interp(distance, along, path[:, 0]), np.interp(distance, along, path[:, 1])])


def smooth(path: Points, sigma_points: float) -> Points:
    """A Gaussian smoothing that leaves both ends where they are."""
    reach = min(int(3 * sigma_points), len(path) - 1)
    if reach < 1:
        return path
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma_points) ** 2)
    points = as_complex(path)
    before, after = 2 * points[0] - points[reach:0:-1], 2 * points[-1] - points[-2 : -reach - 2 : -1]
    padded = np.concatenate([before, points, after])
    return np.convolve(padded, kernel / kernel.sum(), "valid").view(float).reshape(-1, 2)


def unit(vector: Vector) -> Vector:
    return vector / max(math.hypot(*vector.tolist()), 1e-9)


def heading(angle_rad: float) -> Vector:
    return np.array([math.cos(angle_rad), math.sin(angle_rad)])


def rotation(angle_rad: float) -> NDArray[np.float64]:
    """The matrix that turns row vectors by this angle: `points @ rotation(angle)`."""
    return np.array([heading(angle_rad), heading(angle_rad + math.pi / 2)])


def angle_between_deg(first: Vector, second: Vector) -> float:
    (a, b), (c, d) = first.tolist(), second.tolist()
    return abs(math.degrees(math.atan2(a * d - b * c, a * c + b * d))) if (a or b) and (c or d) else 90.0


def normals(path: Points) -> Points:
    """The unit vector across the path at each of its points."""
    points = as_complex(path)
    padded = np.concatenate([points[:1], points, points[-1:]])
    tangents = padded[2:] - padded[:-2]
    return (tangents * (1j / np.maximum(np.abs(tangents), 1e-9))).view(float).reshape(-1, 2)


def distances(points: Points, place: ArrayLike) -> NDArray[np.float64]:
    return np.abs(as_complex(points) - complex(*np.asarray(place).tolist()))


def middle_value(values: NDArray) -> NDArray:
    """The median along the last axis, without the overhead that makes `np.median` slow on a few values."""
    ordered, count = np.sort(values), values.shape[-1]
    return (ordered[..., (count - 1) // 2] + ordered[..., count // 2]) / 2


def project(homography: Homography, points: ArrayLike) -> Points:
    """Points, or one point, carried through a 3 x 3 homography."""
    mapped = np.asarray(points, float) @ homography[:, :2].T + homography[:, 2]
    depth = mapped[..., 2:]
    return mapped[..., :2] / np.where(np.abs(depth) < 1e-9, 1e-9, depth)


def local_scale(homography: Homography, place: ArrayLike) -> float:
    """By how much the homography stretches lengths at this place."""
    origin, right, below = project(homography, np.asarray(place) + np.array([[0, 0], [1, 0], [0, 1]]))
    (a, b), (c, d) = (right - origin).tolist(), (below - origin).tolist()
    return math.sqrt(abs(a * d - b * c))


def as_place(point: ArrayLike) -> Place:
    x, y = np.asarray(point, float).tolist()
    return x, y
