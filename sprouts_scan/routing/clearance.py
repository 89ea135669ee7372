"""How far places are from a set of lines and discs."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from sprouts_scan.polyline import Points

Lengths = NDArray[np.float64]

# The nearest piece of line is among those with the nearest middles, as pieces are short.
CANDIDATES = 4


def subdivided(path: Points, step: float) -> Points:
    """The same line with points at most `step` apart. Unlike resampling, this cuts no corner."""
    return shapely.get_coordinates(shapely.segmentize(shapely.LineString(path), step))


class Clearance:
    """Lines are cut into pieces at most `step` long. There must be at least one line."""

    def __init__(self, lines: Sequence[Points], step: float) -> None:
        paths = [subdivided(line, step) if np.ptp(line, axis=0).any() else line[[0, 0]] for line in lines]
        self._starts = np.vstack([path[:-1] for path in paths])
        self._spans = np.vstack([np.diff(path, axis=0) for path in paths])
        self._owners = np.repeat(np.arange(len(paths)), [len(path) - 1 for path in paths])
        self._tree = KDTree(self._starts + self._spans / 2)

    def __call__(self, places: Points) -> Lengths:
        return np.hypot(*self.nearest(places)[1].T)

    def nearest(self, places: Points) -> tuple[NDArray[np.int_], Points]:
        """For each place, the index of the nearest line, and the vector from that line to the place."""
        _, near = self._tree.query(places, list(range(1, min(CANDIDATES, len(self._starts)) + 1)))
        offsets, spans = places[:, None] - self._starts[near], self._spans[near]
        shares = (offsets * spans).sum(2) / np.maximum((spans * spans).sum(2), 1e-12)
        offsets -= shares.clip(0, 1)[..., None] * spans
        best = np.arange(len(places)), (offsets * offsets).sum(2).argmin(1)
        return self._owners[near[best]], offsets[best]


def beyond_discs(places: Points, centres: Points, radii: Lengths) -> Lengths:
    """The distance to the nearest disc, negative inside one."""
    gaps = np.hypot(places[:, :1] - centres[:, 0], places[:, 1:] - centres[:, 1]) - radii
    return gaps.min(1, initial=np.inf)
