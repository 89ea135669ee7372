"""Finds an earlier drawing in a new photo, under any rotation, tilt and distance, on paper that bends."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from sprouts_scan.polyline import (
    Homography,
    Points,
    length,
    local_scale,
    project,
    resample,
)
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.vision.dots import usual_radius_px
from sprouts_scan.vision.guesses import (
    FEW_LINES,
    Landmarks,
    corner_guesses,
    dot_guesses,
    line_guesses,
    mended_guess,
    squash_of,
)
from sprouts_scan.vision.illumination import sample
from sprouts_scan.vision.stroke_graph import Kind, StrokeGraph, all_points

# Candidates below this logit are not used as landmarks.
PLAUSIBLE_LOGIT = -3.0
LINE_SAMPLES = 160
# Only this many of the guesses are refined.
REFINED_GUESSES = 8
# A drawing with many lines fits this well in only one way.
UNMISTAKABLE_SHARE = 0.95
# One that fits less well is laid on again, by the lines that do fit, at most this many times.
MAX_MENDINGS = 3
# At each step of refining, ink attracts from this share of the drawing's size.
REACH_SHARES = (0.07, 0.05, 0.04, 0.03, 0.02, 0.02, 0.012, 0.012)
# A guess by one part of a steeply seen drawing lays its far parts well off, so a poor fit is refined again from these.
WIDE_REACH_SHARES = (0.2, 0.2, 0.15, 0.15, 0.1, 0.1, *REACH_SHARES)
# Two photos, each tilted up to 45 degrees, squash one against the other by no more than this.
MAX_SQUASH = 2.3
# Typical squash, as a logarithm, between two photos as they are, and between two flattened sheets.
USUAL_SQUASH = 0.25
FLAT_SQUASH = 0.07
# Against a squash that the lines do not ask for, as nearly straight ones cannot. It is their noise over the usual squash, squared.
SQUASH_WEIGHT = 3e-4
# Typical errors, as logarithms, in the size of all dots together and of one dot.
USUAL_SIZE_ERROR = 0.25
USUAL_DOT_SIZE_ERROR = 0.2
# The cost, in log-odds, of finding none of the old ink, and what agreeing with the sheet's corners earns.
MISFIT_COST = 60.0
CORNERS_BONUS = 3.0
# What tells nearly symmetric bare dots apart: a stray mark found again, and the phone not having turned.
STRAY_BONUS = 2.0
MOST_STRAYS = 5
TURNING_COST = 0.7
# Paper bends over about this share of the drawing's size.
BEND_SHARE = 0.16


@dataclass(frozen=True, eq=False)
class Registration:
    """A homography and a smooth bend on top of it. `found` is the share of the old ink that it explains."""

    homography: Homography
    anchors: Points
    shifts: Points
    bend_px: float
    found: float
    cost: float

    def carry(self, points: Points) -> Points:
        return _bent(project(self.homography, points), self.anchors, self.shifts, self.bend_px)


def _bent(points: Points, anchors: Points, shifts: Points, bend_px: float) -> Points:
    if not len(anchors):
        return points
    apart = (points[:, None, 0] - anchors[:, 0]) ** 2 + (points[:, None, 1] - anchors[:, 1]) ** 2
    weights = np.square(np.square(1 / (1 + apart / bend_px**2)))
    return points + weights @ shifts / (weights.sum(1, keepdims=True) + 0.02)


def register(
    old: Landmarks, graph: StrokeGraph, sketch: Sketch, corners: Points | None
) -> list[Registration]:
    """Distinct ways to lay the old drawing on the new candidates, best first. `corners` are the new sheet's."""
    if not graph.dots:
        return []
    fitter = _Fitter(old, graph, both_flat=corners is not None and old.corners is not None)
    affine = np.concatenate([line_guesses(old, sketch), dot_guesses(old, fitter.spots)])
    by_corners = corner_guesses(old.corners, corners)
    results = []
    for guess in [*fitter.likeliest(affine), *by_corners]:
        results.append(fitter.refine(guess))
        if results[-1].found > UNMISTAKABLE_SHARE and len(old.lines) > FEW_LINES:
            break
    for _ in range(MAX_MENDINGS if results else 0):
        best = min(results, key=lambda result: result.cost)
        if best.found > UNMISTAKABLE_SHARE:
            break
        along = mended_guess(old, best.carry, sketch, graph.dot_width_px)
        tries = [(along, REACH_SHARES[3:]), (best.homography if old.lines else None, WIDE_REACH_SHARES)]
        refined = (fitter.refine(start, reaches) for start, reaches in tries if start is not None)
        if (mended := next((each for each in refined if each.cost < best.cost - 1), None)) is None:
            break
        results.append(mended)
    distinct: list[Registration] = []
    for result in sorted(
        results, key=lambda result: result.cost - _corner_bonus(result, by_corners, old, graph)
    ):
        placed = result.carry(old.dots)
        if all(fitter.differ(placed, other.carry(old.dots), 2 * graph.dot_width_px) for other in distinct):
            bonus = _corner_bonus(result, by_corners, old, graph)
            distinct.append(replace(result, cost=result.cost - bonus))
    return distinct


def _corner_bonus(
    result: Registration, by_corners: list[Homography], old: Landmarks, graph: StrokeGraph
) -> float:
    placed = project(result.homography, old.dots)
    errors = [np.abs(project(guess, old.dots) - placed).max() for guess in by_corners]
    return CORNERS_BONUS if min(errors, default=np.inf) < 2 * graph.dot_width_px else 0.0


class _Fitter:
    def __init__(self, old: Landmarks, graph: StrokeGraph, *, both_flat: bool) -> None:
        self.old, self.graph = old, graph
        self.usual_squash = FLAT_SQUASH if both_flat else USUAL_SQUASH
        step = max(1e-6, sum(map(length, old.lines)) / LINE_SAMPLES)
        self.points = np.vstack([old.dots, *(resample(line, step)[1:-1] for line in old.lines)])
        self.count = len(old.dots)
        self.centre = self.points.mean(0)
        self.extent = max(float(np.ptp(self.points, axis=0).max()), 12 * float(old.radii.mean()))
        line_count = len(self.points) - self.count
        dot_share = 0.45 if line_count else 1.0
        self.weights = np.r_[
            np.full(self.count, dot_share / self.count),
            np.full(line_count, (1 - dot_share) / max(1, line_count)),
        ]
        plausible = [dot for dot in graph.dots if dot.logit > PLAUSIBLE_LOGIT]
        self.spots = sorted(plausible or graph.dots, key=lambda dot: -dot.logit)
        self.places = np.array([spot.place for spot in self.spots])
        ink, _ = all_points([e for e in graph.edges if e.kind is Kind.INK and e.logit > PLAUSIBLE_LOGIT])
        self.ink = np.vstack([ink, self.places])
        self.dot_tree, self.ink_tree = KDTree(self.places), KDTree(self.ink)

    def likeliest(self, guesses: NDArray) -> list[Homography]:
        squash = squash_of(guesses[:, :2, :2])
        guesses, squash = guesses[squash < np.log(MAX_SQUASH)], squash[squash < np.log(MAX_SQUASH)]
        if not len(guesses):
            return []
        zooms = np.sqrt(np.abs(np.linalg.det(guesses[:, :2, :2])))
        placed = self.points @ guesses[:, :2, :2].transpose(0, 2, 1) + guesses[:, None, :2, 2]
        gaps = np.hstack(
            [_gap_to(self.places, placed[:, : self.count]), _gap_to(self.ink, placed[:, self.count :])]
        )
        found = (1 / (1 + (gaps / (0.04 * self.extent * zooms[:, None] + 1e-9)) ** 2)) @ self.weights
        costs = MISFIT_COST / 2 * (1 - found) + self._distortion(squash, zooms)
        strays = (
            self.old.stray_dots[:MOST_STRAYS] @ guesses[:, :2, :2].transpose(0, 2, 1)
            + guesses[:, None, :2, 2]
        )
        costs -= STRAY_BONUS * (_gap_to(self.places, strays) < 2 * self.graph.dot_width_px).sum(1)
        picked: list[int] = []
        for index in np.argsort(costs)[: 4 * REFINED_GUESSES]:
            alike_px = 0.1 * self.extent * zooms[index]
            if all(self.differ(placed[index], placed[other], alike_px) for other in picked):
                picked.append(index)
        return list(guesses[picked[:REFINED_GUESSES]])

    def differ(self, placed: Points, other: Points, alike_px: float) -> bool:
        """Bare dots stretch to fit a new dot beside one of them, so for those it counts which dots they land on."""
        if np.abs(placed - other).max() > alike_px:
            return True
        return not self.old.lines and (self.dot_tree.query(placed)[1] != self.dot_tree.query(other)[1]).any()

    def _distortion(self, squash: NDArray, zooms: NDArray) -> NDArray:
        size_error = np.log(np.maximum(zooms * np.median(self.old.radii), 1e-6) / usual_radius_px(self.spots))
        return (
            np.minimum((squash / self.usual_squash) ** 2 / 2, 3 + (squash / USUAL_SQUASH) ** 2 / 2)
            + (size_error / USUAL_SIZE_ERROR) ** 2 / 2
        )

    def _nearest(self, placed: Points) -> tuple[Points, NDArray, NDArray]:
        _, spots = self.dot_tree.query(placed[: self.count])
        _, inks = self.ink_tree.query(placed[self.count :])
        targets = np.vstack([self.places[spots], self.ink[inks]])
        return targets, np.hypot(*(targets - placed).T), spots

    def refine(self, homography: Homography, reach_shares: Sequence[float] = REACH_SHARES) -> Registration:
        size_px = self.extent * local_scale(homography, self.centre)
        for share in reach_shares if self.count > 1 else ():
            placed = project(homography, self.points)
            targets, gaps, _ = self._nearest(placed)
            weights = self.weights / (1 + (gaps / (share * size_px)) ** 2) ** 2
            homography = self._step(placed, targets, weights, size_px, self._linear(homography)) @ homography
        anchors = placed = project(homography, self.points)
        shifts = np.zeros_like(anchors)
        tolerance = max(2.5, 0.3 * self.graph.dot_width_px)
        for _ in range(3):
            targets, gaps, _ = self._nearest(placed)
            shifts = (
                np.where((gaps < 2.5 * tolerance)[:, None], targets, placed)
                - anchors
                + 0.5 * (anchors + shifts - placed)
            )
            placed = _bent(anchors, anchors, shifts, BEND_SHARE * size_px)
        _, gaps, spots = self._nearest(placed)
        hits = 1 / (1 + (gaps / tolerance) ** 4)
        # Two old dots cannot both be the same new one.
        hits[: self.count] /= np.bincount(spots, hits[: self.count] > 0.5)[spots].clip(1)
        found = float(hits @ self.weights)
        cost = MISFIT_COST * (1 - found) + self._oddness(homography, spots)
        return Registration(homography, anchors, shifts, BEND_SHARE * size_px, found, cost)

    def _oddness(self, homography: Homography, spots: NDArray) -> float:
        """Log-odds against this being the same drawing: distortion, and dots of the wrong size or weak."""
        linear = self._linear(homography)[None]
        distortion = self._distortion(squash_of(linear), np.sqrt(np.abs(np.linalg.det(linear))))
        sizes = np.log([self.spots[spot].radius for spot in spots] / self.old.radii)
        misfits = np.minimum(((sizes - sizes.mean()) / USUAL_DOT_SIZE_ERROR) ** 2 / 2, 2)
        weakness = np.mean([max(0.0, 4 - self.spots[spot].logit) for spot in spots])
        strays = self.dot_tree.query(project(homography, self.old.stray_dots))[0] < self.graph.dot_width_px
        turned = abs(np.arctan2(linear[0, 1, 0] - linear[0, 0, 1], linear[0, 0, 0] + linear[0, 1, 1]))
        hints = TURNING_COST * min(1.0, turned) - STRAY_BONUS * min(MOST_STRAYS, strays.sum())
        return float(distortion[0] + 3 * misfits.mean() + 2 * weakness + hints)

    def _linear(self, homography: Homography) -> NDArray:
        """What it does round the drawing's centre."""
        origin, right, below = project(homography, self.centre + np.array([[0, 0], [1, 0], [0, 1]]))
        return np.array([right - origin, below - origin]).T

    def _step(
        self, placed: Points, targets: Points, weights: NDArray, size_px: float, linear: NDArray
    ) -> Homography:
        """A small homography towards the targets, damped so that a few points cannot make it wild."""
        normal = np.diag([1 / size_px, 1 / size_px, 1.0])
        normal[:2, 2] = -placed.mean(0) / size_px
        (x, y), (u, v) = project(normal, placed).T, project(normal, targets).T
        zero, one = np.zeros_like(x), np.ones_like(x)
        rows = np.hstack(
            [[x, y, one, zero, zero, zero, -u * x, -u * y], [zero, zero, zero, x, y, one, -v * x, -v * y]]
        )
        # Two more equations say that the linear part only turns and zooms.
        (a, b), (c, d) = linear / (np.linalg.norm(linear) + 1e-12)
        rows = np.column_stack([rows, [a, c, 0, -b, -d, 0, 0, 0], [b, d, 0, a, c, 0, 0, 0]])
        squash_weights = [SQUASH_WEIGHT * bool(self.old.lines)] * 2
        weighted = rows * np.r_[np.tile(weights / (weights.sum() + 1e-12), 2), squash_weights]
        damping = np.diag([1e-3, 1e-3, 1e-6] * 2 + [1e-3, 1e-3])
        change = np.linalg.solve(weighted @ rows.T + damping, weighted @ np.r_[u - x, v - y, d - a, -b - c])
        return np.linalg.inv(normal) @ (np.eye(3) + np.append(change, 0).reshape(3, 3)) @ normal


def _gap_to(targets: Points, points: NDArray) -> NDArray:
    """Roughly the distance from each point to the nearest target, looked up on a half-size grid."""
    margin = 60
    cells = np.rint(targets / 2).astype(int).clip(0) + margin
    free = np.ones(cells.max(0)[::-1] + margin, np.uint8)
    free[cells[:, 1], cells[:, 0]] = 0
    return 2 * sample(cv2.distanceTransform(free, cv2.DIST_L2, 3), points / 2 + margin)
