"""Takes the printed dots off dotted paper. One alone could be a player's, but players do not draw a lattice."""

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from sprouts_scan.polyline import Points, as_complex
from sprouts_scan.vision.illumination import PAPER_LEVEL, Image, darkness_of, sample

# Spots are peaks of darkness at this scale, which curve down at least this much in every direction.
SPOT_SIGMA_PX = 1.5
MIN_CURVATURE = 0.004
# A lattice has more spots than any game has dots, and makes up this share of all spots. More than the most are noise.
MIN_SPOTS = 60
MIN_SHARE = 0.3
MAX_SPOTS = 8000
# A spot is on it if, of its nearest neighbours, so many pairs lie opposite each other to within this.
NEIGHBOURS = 6
OPPOSITE_PAIRS = 2
OPPOSITE_PX = 1.8
# Neighbours nearer than this share of the usual step are specks in a grainy line.
LEAST_STEP_SHARE = 0.6
# A printed dot lies within this of its middle. So many of them give its usual shape.
RADIUS_PX = 6
SHAPE_SPOTS = 100
# This much more than the usual dot is taken off, since dots vary and paper cannot get lighter than itself.
SURPLUS = 1.15
# No print takes more than this share of the light.
MAX_COVER = 0.75


def without_printed_dots(normalised: Image) -> Image:
    spots = _spots(darkness_of(normalised))
    if not MIN_SPOTS < len(spots) < MAX_SPOTS:
        return normalised
    offsets = as_complex(spots[KDTree(spots).query(spots, NEIGHBOURS + 1)[1][:, 1:]] - spots[:, None])
    opposed = (np.abs(offsets[:, :, None] + offsets[:, None]) < OPPOSITE_PX).any(2)
    opposed &= np.abs(offsets) > LEAST_STEP_SHARE * np.median(np.abs(offsets[:, 1]))
    regular = opposed.sum(1) >= 2 * OPPOSITE_PAIRS
    if regular.sum() < max(MIN_SPOTS, MIN_SHARE * len(spots)):
        return normalised
    # Those on or beside the game's ink are not found by themselves, but their neighbours point to them.
    steps = np.where(opposed, offsets, 0)[regular]
    lattice = (as_complex(spots[regular])[:, None, None] + steps[..., None] * np.arange(3)).ravel()
    return _erased(normalised, _merged(np.column_stack([lattice.real, lattice.imag])), spots[regular])


def _spots(darkness: NDArray[np.float32]) -> Points:
    smooth = cv2.GaussianBlur(darkness, (0, 0), SPOT_SIGMA_PX)
    # Even paper is all peaks, and none of them is as dark as a spot must curve.
    peaks = (smooth >= cv2.dilate(smooth, np.ones((5, 5), np.uint8))) & (smooth > MIN_CURVATURE)
    places = np.column_stack(np.divmod(np.flatnonzero(peaks), peaks.shape[1]))[:, ::-1]
    middle = sample(smooth, places)
    steps = np.array([(1, 0), (0, 1), (1, 1), (1, -1)])
    ahead, behind = (sample(smooth, places[:, None] + side * steps) for side in (1, -1))
    curvatures = 2 * middle[:, None] - ahead - behind
    sharp = (curvatures / (steps**2).sum(1)).min(1) > MIN_CURVATURE
    return places[sharp] + (ahead - behind)[sharp, :2] / (2 * curvatures[sharp, :2])


def _merged(points: Points) -> Points:
    """The middle of each cluster of points."""
    cells = np.rint(points).astype(int).clip(0)
    mask = np.zeros(cells.max(0)[::-1] + 1, np.uint8)
    mask[cells[:, 1], cells[:, 0]] = 1
    clusters = sample(cv2.connectedComponents(cv2.dilate(mask, np.ones((4, 4), np.uint8)))[1], cells) - 1
    return np.column_stack([np.bincount(clusters, axis) / np.bincount(clusters) for axis in points.T])


def _erased(picture: Image, lattice: Points, examples: Points) -> Image:
    side, (height, width) = 2 * RADIUS_PX + 1, picture.shape[:2]
    chosen = examples[:: len(examples) // SHAPE_SPOTS + 1].tolist()
    usual = np.median([cv2.getRectSubPix(picture, (side, side), place) for place in chosen], axis=0)
    shape = (SURPLUS * (1 - usual / PAPER_LEVEL)).clip(0, MAX_COVER).astype(np.float32)
    erased = cv2.copyMakeBorder(picture, *[RADIUS_PX] * 4, cv2.BORDER_REPLICATE)
    for x, y in lattice[(lattice >= 0).all(1) & (lattice < (width - 1, height - 1)).all(1)].tolist():
        column, row = round(x), round(y)
        cover = cv2.getRectSubPix(shape, (side, side), (RADIUS_PX + column - x, RADIUS_PX + row - y))
        patch = erased[row : row + side, column : column + side]
        patch[:] = np.minimum(patch / (1 - cover), np.maximum(patch, PAPER_LEVEL))
    return erased[RADIUS_PX:-RADIUS_PX, RADIUS_PX:-RADIUS_PX].copy()
