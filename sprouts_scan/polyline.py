"""Plane geometry on polylines, which are float arrays of shape (n, 2) holding x and y."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]
Vector = NDArray[np.float64]
Homography = NDArray[np.floating]
Place = tuple[float, float]


def arc_lengths(path: Points) -> NDArray[np.float64]:
    """The distance along the path to each of its points."""
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(path, axis=0).T))])


def length(path: Points) -> float:
    return float(np.hypot(*np.diff(path, axis=0).T).sum())


def spread(path: Points, count: int) -> Points:
    """`count` points evenly spaced along the path, both ends included."""
    along = arc_lengths(path)
    wanted = np.linspace(0, along[-1], count)
    return np.column_stack([np.interp(wanted, along, path[:, 0]), np.interp(wanted, along, path[:, 1])])


def resample(path: Points, step: float) -> Points:
    """Points at most `step` apart along the path."""
    return spread(path, max(2, math.ceil(length(path) / step) + 1))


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
    padded = np.vstack([2 * path[0] - path[reach:0:-1], path, 2 * path[-1] - path[-2 : -reach - 2 : -1]])
    return np.column_stack([np.convolve(axis, kernel / kernel.sum(), "valid") for axis in padded.T])


def unit(vector: Vector) -> Vector:
    return vector / max(math.hypot(*vector), 1e-9)


def heading(angle_rad: float) -> Vector:
    return np.array([math.cos(angle_rad), math.sin(angle_rad)])


def rotation(angle_rad: float) -> NDArray[np.float64]:
    """The matrix that turns row vectors by this angle: `points @ rotation(angle)`."""
    return np.array([heading(angle_rad), heading(angle_rad + math.pi / 2)])


def angle_between_deg(first: Vector, second: Vector) -> float:
    return math.degrees(math.acos(min(1.0, max(-1.0, float(unit(first) @ unit(second))))))


def normals(path: Points) -> Points:
    """The unit vector across the path at each of its points."""
    tangents = np.gradient(path, axis=0)
    tangents /= np.maximum(np.hypot(*tangents.T), 1e-9)[:, None]
    return np.column_stack([-tangents[:, 1], tangents[:, 0]])


def distances(points: Points, place: ArrayLike) -> NDArray[np.float64]:
    return np.hypot(*(points - np.asarray(place)).T)


def project(homography: Homography, points: ArrayLike) -> Points:
    """Points, or one point, carried through a 3 x 3 homography."""
    mapped = np.asarray(points, float) @ homography[:, :2].T + homography[:, 2]
    depth = mapped[..., 2:]
    return mapped[..., :2] / np.where(np.abs(depth) < 1e-9, 1e-9, depth)


def local_scale(homography: Homography, place: ArrayLike) -> float:
    """By how much the homography stretches lengths at this place."""
    origin, right, below = project(homography, np.asarray(place) + np.array([[0, 0], [1, 0], [0, 1]]))
    return math.sqrt(abs(np.linalg.det([right - origin, below - origin])))


def as_place(point: ArrayLike) -> Place:
    x, y = np.asarray(point, float)
    return float(x), float(y)
