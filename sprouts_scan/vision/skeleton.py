"""Thins the line map to one-pixel curves and follows them from junction to junction."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, smooth

# Low enough to keep doubtful lines as candidates.
MIN_LINE = 0.12
# Less will do where the ink has this share of the darkness of the firm lines.
MIN_INKED_LINE = 0.025
INKED_SHARE = 0.65
# A pixel belongs to a line if it reaches this share of the strongest value near it. That keeps a faint
# line whole and still parts two strong lines that run close together.
RIDGE_SHARE = 0.55
# The map dips by at least this between two lines that nearly touch.
GULLY_DIP = 0.12
# Lone scraps are noise if their length times their strength is less than this.
MIN_SCRAP_PX = 5
# A track is cut where the map, averaged over so many points, passes this level, since a line can run on into ruling.
RUN_POINTS = 11
FIRM_LEVEL = 0.6
# Far more line than a 30-dot game has. Past it, a sheet is scribble or texture.
MAX_SKELETON_PX = 60_000
MAX_TRACKS = 2000


@dataclass(frozen=True, eq=False)
class Track:
    """A piece of skeleton. Tracks that meet share a node number."""

    nodes: tuple[int, int]
    path: Points


def line_mask(line: NDArray[np.float32], darkness: NDArray[np.float32]) -> NDArray[np.bool_]:
    firm = darkness[line > FIRM_LEVEL]
    mask = line > MIN_LINE
    if len(firm):
        mask |= (line > MIN_INKED_LINE) & (darkness > INKED_SHARE * np.median(firm))
    mask[:2] = mask[-2:] = mask[:, :2] = mask[:, -2:] = False
    pixels, width, strength = np.flatnonzero(mask), line.shape[1], line.ravel()
    dropped = strength[pixels] <= RIDGE_SHARE * _best_near(line, pixels)
    for step in (1, width, width + 1, width - 1):
        flanks = (np.maximum(strength[pixels + side], strength[pixels + 2 * side]) for side in (step, -step))
        lower = np.minimum(*flanks)
        dropped |= (strength[pixels] < lower - GULLY_DIP) & (lower > FIRM_LEVEL)
    kept = mask.ravel()
    kept[pixels[dropped]] = False
    # A pinhole would thin to a tiny loop, and a line's end with a loop on it is no tip.
    holes = pixels[dropped]
    kept[holes] = kept[holes[:, None] + np.array([1, -1, width, -width])].all(1)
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


def find_tracks(line: NDArray[np.float32], darkness: NDArray[np.float32]) -> list[Track] | None:
    """All tracks, or None if there are too many to be a game."""
    mask = line_mask(line, darkness)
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
        cuts = [0, *_changes_of_strength(strength), len(chain) - 1]
        tracks += [Track((chain[a], chain[b]), path[a : b + 1]) for a, b in pairwise(cuts)]
    return tracks if len(tracks) <= MAX_TRACKS else None


def _changes_of_strength(strength: NDArray[np.float32]) -> list[int]:
    if len(strength) < 3 * RUN_POINTS or strength.min() > FIRM_LEVEL:
        return []
    firm = np.convolve(strength, np.ones(RUN_POINTS) / RUN_POINTS, "valid") > FIRM_LEVEL
    cuts = [0]
    for at in (np.flatnonzero(np.diff(firm)) + RUN_POINTS // 2).tolist():
        if cuts[-1] + RUN_POINTS < at < len(strength) - RUN_POINTS:
            cuts.append(at)
    return cuts[1:]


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
