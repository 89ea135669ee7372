"""Thins the line map to one-pixel curves and follows them from junction to junction."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, smooth
from sprouts_scan.seeing.dots import Spot
from sprouts_scan.seeing.light import PAPER_LEVEL, Image

# Low enough to keep doubtful lines as candidates.
MIN_LINE = 0.14
# A pixel belongs to a line if it reaches this share of the strongest value near it. That keeps a faint
# line whole and still parts two strong lines that run close together.
RIDGE_SHARE = 0.55
# Paper shows between two close lines where the ink drops to this share of what is on both sides (at least
# so many grey levels), and the line map dips with it.
GULLY_INK_SHARE = 0.6
GULLY_MIN_INK = 45
GULLY_LINE_DIP = 0.08
# Lone scraps are noise if their length times their strength is less than this.
MIN_SCRAP_PX = 4
# Inside a dot with these log-odds the line map is only clutter.
PLAIN_DOT_ODDS = 3.0
# Far more line than a 30-dot game has. Past it, a sheet is scribble or texture.
MAX_SKELETON_PX = 60_000
MAX_TRACKS = 1500


@dataclass(frozen=True, eq=False)
class Track:
    """A piece of skeleton. Tracks that meet share a node number; `strength` is the line map along it."""

    nodes: tuple[int, int]
    path: Points
    strength: NDArray[np.float32]


def line_mask(line: NDArray[np.float32], evened: Image) -> NDArray[np.bool_]:
    mask = line > MIN_LINE
    mask[:2] = mask[-2:] = mask[:, :2] = mask[:, -2:] = False
    pixels, width, strength = np.flatnonzero(mask), line.shape[1], line.ravel()
    off_ridge = strength[pixels] <= RIDGE_SHARE * _best_near(line, pixels)
    mask.ravel()[pixels[off_ridge]] = False
    pixels = pixels[~off_ridge]
    grey = cv2.cvtColor(evened, cv2.COLOR_BGR2GRAY)
    ink = cv2.subtract(np.full_like(grey, PAPER_LEVEL), grey).ravel()
    for step in (1, width, width + 1, width - 1):
        ink_beside, line_beside = (
            np.minimum(
                *(np.maximum(values[pixels + side], values[pixels + 2 * side]) for side in (step, -step))
            )
            for values in (ink, strength)
        )
        gully = (ink[pixels] < GULLY_INK_SHARE * ink_beside) & (ink_beside > GULLY_MIN_INK)
        mask.ravel()[pixels[gully & (strength[pixels] < line_beside - GULLY_LINE_DIP)]] = False
    return mask


def _best_near(line: NDArray[np.float32], pixels: NDArray[np.intp]) -> NDArray[np.float32]:
    """The line map's greatest value in the 3 x 3 square round each pixel, none of which is on the border."""
    square = (np.arange(-1, 2)[:, None] * line.shape[1] + np.arange(-1, 2)).ravel()
    return line.ravel()[pixels + square[:, None]].max(axis=0)


def _thinned(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Only the box round the ink is thinned, since the cost follows the area."""
    from skimage.morphology import skeletonize

    thin = np.zeros_like(mask)
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    window = np.s_[top : top + height, left : left + width]
    thin[window] = skeletonize(mask[window])
    return thin


def find_tracks(line: NDArray[np.float32], evened: Image, spots: Sequence[Spot] = ()) -> list[Track] | None:
    """All tracks, or None if there are too many to be a game."""
    line = np.ascontiguousarray(line)
    mask = line_mask(line, evened)
    for spot in spots:
        if spot.odds > PLAIN_DOT_ODDS:
            cv2.circle(
                mask.view(np.uint8), spot.place.astype(int).tolist(), max(0, int(spot.radius) - 2), 0, -1
            )
    if np.count_nonzero(mask) > 4 * MAX_SKELETON_PX:
        return None
    thin = _thinned(mask)
    pixels = np.flatnonzero(thin)
    if len(pixels) > MAX_SKELETON_PX:
        return None
    neighbours = _neighbours(thin, pixels)
    tracks = []
    for chain in _chains(neighbours):
        rows, columns = np.divmod(chained := np.array(chain), thin.shape[1])
        strength = _best_near(line, chained)
        alone = len(neighbours[chain[0]]) == len(neighbours[chain[-1]]) == 1
        if alone and len(chain) * strength.max() < MIN_SCRAP_PX:
            continue
        path = smooth(np.column_stack([columns, rows]), 1.2)
        tracks.append(Track((chain[0], chain[-1]), path, strength))
    return tracks if len(tracks) <= MAX_TRACKS else None


def _neighbours(thin: NDArray[np.bool_], pixels: NDArray[np.intp]) -> dict[int, list[int]]:
    """A diagonal step counts only where no two straight steps make it, or each corner would be a junction."""
    flat, row = thin.ravel(), thin.shape[1]
    linked = {step: flat[pixels + step] for step in (-1, 1, -row, row)}
    for across in (-1, 1):
        for down in (-row, row):
            linked[across + down] = flat[pixels + across + down] & ~linked[across] & ~linked[down]
    neighbours: dict[int, list[int]] = {pixel: [] for pixel in pixels.tolist()}
    for step, present in linked.items():
        for pixel in pixels[present].tolist():
            neighbours[pixel].append(pixel + step)
    return neighbours


def _chains(neighbours: dict[int, list[int]]) -> list[list[int]]:
    """Runs of pixels between ends and junctions, then the closed rings that have neither."""
    nodes = [pixel for pixel, near in neighbours.items() if len(near) != 2]
    walked: set[int] = set()
    arrivals: set[tuple[int, int]] = set()
    chains = []
    for start in [*nodes, *neighbours]:
        if start in walked:
            continue
        walked.add(start)
        for pixel in neighbours[start]:
            if (start, pixel) in arrivals:
                continue
            chain = [start, pixel]
            while pixel != start and len(near := neighbours[pixel]) == 2:
                walked.add(pixel)
                pixel = near[0] if near[0] != chain[-2] else near[1]
                chain.append(pixel)
            arrivals.add((pixel, chain[-2]))
            chains.append(chain)
    return chains
