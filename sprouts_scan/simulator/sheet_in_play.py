"""A flat picture of a sheet, on which marks appear as a pen passes over them."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, Vector, resample
from sprouts_scan.simulator.camera import Camera
from sprouts_scan.simulator.marks import Mark
from sprouts_scan.simulator.page import Page, reflectance
from sprouts_scan.simulator.strokes import lay_ink

# Wider than any stroke, and than any scribble or smear.
PEN_REACH_MM = 1.5
ERASER_REACH_MM = 8.0

_Window = tuple[slice, slice]


class SheetInPlay:
    """`pixels` show it now, and `from_page` leads there from millimetres."""

    def __init__(self, rng: Generator, page: Page, px_per_mm: float) -> None:
        self._rng, self._px_per_mm = rng, px_per_mm
        self.from_page = np.diag([px_per_mm, px_per_mm, 1])
        width, height = (int(side * px_per_mm) for side in page.size_mm)
        self._paper = 255 * reflectance(page, Camera((width, height), self.from_page).page_grid(), px_per_mm)
        self._layers: dict[Mark, tuple[_Window, NDArray[np.float32]]] = {}
        self.pixels = self._paper.clip(0, 255).astype(np.uint8)

    def show(self, marks: Sequence[Mark]) -> None:
        inked = self._paper.copy()
        for window, layer in map(self._layer, marks):
            inked[window] *= layer
        self.pixels = inked.clip(0, 255).astype(np.uint8)

    def drawing(self, mark: Mark, step_mm: float) -> Iterator[Vector]:
        """The pen's place after each step."""
        (window, layer), after = self._layer(mark), self.pixels.copy()
        after[window] = after[window] * layer
        return self._uncovering(after, mark.path, step_mm, PEN_REACH_MM)

    def erasing(self, path: Points, left: Sequence[Mark], step_mm: float) -> Iterator[Vector]:
        """Likewise for an eraser or a scribble along this path, after which the sheet has the marks that are `left`."""
        before = self.pixels
        self.show(left)
        after, self.pixels = self.pixels, before
        return self._uncovering(after, path, step_mm, ERASER_REACH_MM)

    def _uncovering(
        self, after: NDArray[np.uint8], path: Points, step_mm: float, reach_mm: float
    ) -> Iterator[Vector]:
        points, passed = resample(path, step_mm / 4), np.zeros(after.shape[:2], np.uint8)
        for last in range(4, len(points), 4):
            so_far = np.rint(points[last - 4 : last + 1] * self._px_per_mm).astype(np.int32)
            cv2.polylines(passed, [so_far], False, 1, round(2 * reach_mm * self._px_per_mm))
            cv2.copyTo(after, passed, self.pixels)
            yield points[last]
        self.pixels = after

    def _layer(self, mark: Mark) -> tuple[_Window, NDArray[np.float32]]:
        """The share of light that the mark lets through. It is laid only once, so that its grain stays the same."""
        if mark not in self._layers:
            corners = np.array([mark.path.min(0) - ERASER_REACH_MM, mark.path.max(0) + ERASER_REACH_MM])
            (left, top), (right, bottom) = (
                (corners * self._px_per_mm).astype(int).clip(0, self._paper.shape[1::-1])
            )
            layer, shifted = np.ones((bottom - top, right - left, 3), np.float32), self.from_page.copy()
            shifted[:2, 2] = -left, -top
            lay_ink(self._rng, layer, [mark], Camera((right - left, bottom - top), shifted))
            self._layers[mark] = np.s_[top:bottom, left:right], layer
        return self._layers[mark]
