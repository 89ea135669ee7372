"""Asks many times over whether points lie near some ink."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from sprouts_scan.polyline import Points


class Nearness:
    """Which points lie near a set of paths."""

    def __init__(self, paths: list[Points], tolerance_px: float) -> None:
        self.tolerance_px = tolerance_px
        self.tree = KDTree(np.vstack([np.empty((0, 2)), *paths]))

    def of(self, points: Points) -> NDArray[np.bool_]:
        return self.tree.query(points, distance_upper_bound=self.tolerance_px)[0] < self.tolerance_px

    def share_of(self, points: Points) -> float:
        return float(self.of(points[:: len(points) // 40 + 1]).mean()) if self.tree.n else 0.0
