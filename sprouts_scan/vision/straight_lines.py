"""Finds the long, nearly straight lines that run more across a picture than down it, on paper that bends."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

# Lines are sought in columns this far apart, as peaks of ridge strength at this scale.
COLUMN_STEP_PX = 4
RIDGE_SIGMA_PX = 1.3
# A peak is at least this sharp, in shares of the light for each pixel squared. The network ignores fainter lines.
MIN_RIDGE = 0.0022
# Each peak votes for the angles within this of its own, in steps of this. Steeper lines are left to the transposed picture.
VOTING_DEG = 9.0
ANGLE_STEP_DEG = 0.4
STEEPEST_DEG = 52.0
BIN_PX = 2.0
# A line is tried if it has votes from this share of the columns that it passes, and from at least so many.
VOTES_SHARE = 0.16
MIN_VOTES = 14
MAX_TRIED = 220
# It is then bent towards the peaks within each of these distances in turn. Within the last, a peak is on it.
REACHES_PX = (3.0, 2.5, 2.5, 2.0, 1.5, 1.2)
# A peak on it counts if it has this share of the usual strength of those.
FAINTEST_SHARE = 0.3
# It lasts as long as this share of so many columns in a row has a peak on it.
LASTING_SHARE = 0.45
LASTING_COLUMNS = 11
# It counts if it lasts this far, has peaks in this share of its columns, and sags by no more than this share of its length.
MIN_LENGTH_PX = 80
MIN_SEEN_SHARE = 0.6
MAX_SAG_SHARE = 0.022
# Printed lines never merge. A line that keeps this close to a longer one for so many columns is that one, or was drawn into it.
SAME_PX = 2.5
SAME_COLUMNS = 8


@dataclass(frozen=True, eq=False)
class StraightLines:
    """For each line: its y in every column, the columns where it is `seen`, and its left and right end."""

    heights: NDArray[np.float64]
    seen: NDArray[np.bool_]
    ends: NDArray[np.float64]

    def only(self, kept: NDArray[np.bool_]) -> StraightLines:
        return StraightLines(self.heights[kept], self.seen[kept], self.ends[kept])

    @property
    def slopes(self) -> NDArray[np.float64]:
        dx, dy = (self.ends[:, 1] - self.ends[:, 0]).T
        return dy / dx


def straight_lines(darkness: NDArray[np.float32]) -> StraightLines:
    ridge, peak_heights, angles_deg = _peaks(darkness)
    xs = (np.arange(peak_heights.shape[1]) + 0.5) * COLUMN_STEP_PX - 0.5
    heights, seen = _fitted(_voted(peak_heights, angles_deg, xs), peak_heights)
    seen = _without_noise(seen, heights, ridge)
    lasts = np.zeros_like(seen)
    if len(seen):
        lasts = seen & (cv2.blur(seen.astype(np.float32), (LASTING_COLUMNS, 1)) > LASTING_SHARE)
    kept: list[int] = []
    ends = []
    for line in np.argsort(-lasts.sum(1), kind="stable"):
        columns = np.flatnonzero(lasts[line])
        if len(columns) * COLUMN_STEP_PX < MIN_SEEN_SHARE * MIN_LENGTH_PX:
            break
        span = slice(columns[0], columns[-1] + 1)
        x, y = xs[span], heights[line, span]
        length_px = np.hypot(x[-1] - x[0], y[-1] - y[0])
        sag_px = np.ptp(y - x * (y[-1] - y[0]) / (x[-1] - x[0]))
        steady = seen[line, span].mean() > MIN_SEEN_SHARE and sag_px < MAX_SAG_SHARE * length_px
        if length_px > MIN_LENGTH_PX and steady and not _among(heights[line], heights[kept], columns):
            kept.append(line)
            ends.append([(x[0], y[0]), (x[-1], y[-1])])
    return StraightLines(heights[kept], lasts[kept], np.array(ends).reshape(-1, 2, 2))


def _without_noise(seen: NDArray[np.bool_], heights: NDArray, ridge: NDArray) -> NDArray[np.bool_]:
    """Grain has peaks everywhere, which would carry any line on to the picture's edge."""
    strengths = ridge[np.rint(heights).astype(int).clip(0, len(ridge) - 1), np.arange(ridge.shape[1])] * seen
    usual = strengths.sum(1, keepdims=True) / seen.sum(1, keepdims=True).clip(1)
    return strengths > FAINTEST_SHARE * usual.clip(0)


def _among(line: NDArray, others: NDArray, columns: NDArray) -> bool:
    return bool((np.abs(others[:, columns] - line[columns]) < SAME_PX).sum(1).max(initial=0) >= SAME_COLUMNS)


def _peaks(darkness: NDArray[np.float32]) -> tuple[NDArray, NDArray, NDArray]:
    """For each row and column, the ridge strength, and the exact y of a ridge there, or NaN. And the angle of each such ridge."""
    smooth = cv2.GaussianBlur(darkness, (0, 0), RIDGE_SIGMA_PX)
    size = (-(-darkness.shape[1] // COLUMN_STEP_PX), darkness.shape[0])
    smooth = cv2.copyMakeBorder(smooth, 0, 0, 0, -darkness.shape[1] % COLUMN_STEP_PX, cv2.BORDER_REPLICATE)
    ridge = cv2.resize(cv2.Sobel(smooth, cv2.CV_32F, 0, 2, ksize=1, scale=-1), size)
    rising, falling = ridge[1:-1] - ridge[:-2], ridge[1:-1] - ridge[2:]
    peak = (rising > 0) & (falling >= 0) & (ridge[1:-1] > MIN_RIDGE)
    rows, columns = np.nonzero(peak)
    heights = np.full(ridge.shape, np.nan, np.float32)
    heights[rows + 1, columns] = rows + 1 + (rising - falling)[peak] / (2 * (rising + falling)[peak])
    dx, dy = (cv2.resize(cv2.Sobel(smooth, cv2.CV_32F, *order), size) for order in ((1, 0), (0, 1)))
    mixed, excess = (cv2.blur(part, (3, 7))[rows + 1, columns] for part in (dx * dy, dy * dy - dx * dx))
    return ridge, heights, np.degrees(np.arctan2(-2 * mixed, excess)) / 2


def _voted(peak_heights: NDArray, angles_deg: NDArray, xs: NDArray) -> NDArray:
    """A Hough transform. Gives the y in every column of each straight line that many peaks vote for."""
    rows, columns = np.nonzero(np.isfinite(peak_heights))
    flat = np.abs(angles_deg) < STEEPEST_DEG
    rows, columns, from_middle = rows[flat], columns[flat], xs - xs.mean()
    reach, steepest = round(VOTING_DEG / ANGLE_STEP_DEG), round(STEEPEST_DEG / ANGLE_STEP_DEG)
    slopes = np.tan(np.radians(ANGLE_STEP_DEG * np.arange(-steepest - reach, steepest + reach + 1)))
    steps = (
        np.rint(angles_deg[flat] / ANGLE_STEP_DEG).astype(int)[:, None] + steepest + np.arange(2 * reach + 1)
    )
    lowest = slopes[-1] * from_middle[0] - BIN_PX
    bins = int((len(peak_heights) - 2 * lowest) / BIN_PX) + 1
    at = (((rows - lowest)[:, None] - slopes[steps] * from_middle[columns, None]) / BIN_PX).astype(int)
    votes = np.bincount((steps * bins + at).ravel(), minlength=len(slopes) * bins).astype(np.float32)
    votes = cv2.filter2D(votes.reshape(-1, bins), -1, np.array([[0.5, 1, 0.5]]))
    steps, at = np.nonzero((votes >= cv2.dilate(votes, np.ones((11, 5), np.uint8))) & (votes >= MIN_VOTES))
    heights = lowest + BIN_PX * (at[:, None] + 0.5) + slopes[steps, None] * from_middle
    shares = votes[steps, at] / ((heights > 0) & (heights < len(peak_heights))).sum(1).clip(1)
    return heights[np.argsort(-shares, kind="stable")[: min(MAX_TRIED, (shares > VOTES_SHARE).sum())]]


def _fitted(straight: NDArray, peak_heights: NDArray) -> tuple[NDArray, NDArray[np.bool_]]:
    """Each line bent by a polynomial onto its peaks, and the columns in which it has one."""
    height, count = peak_heights.shape
    above = np.maximum.accumulate(np.nan_to_num(peak_heights, nan=-height))
    below = np.minimum.accumulate(np.nan_to_num(peak_heights, nan=2 * height)[::-1])[::-1]

    def misses(heights: NDArray) -> NDArray:
        at = np.rint(heights).astype(int).clip(0, height - 1), np.arange(count)
        up, down = above[at] - heights, below[at] - heights
        return np.where(np.abs(up) < np.abs(down), up, down)

    basis = np.polynomial.legendre.legvander(np.linspace(-1, 1, count), 5)
    products = (basis[:, :, None] * basis[:, None]).reshape(count, -1)
    stiffness = np.diag([1e-3, 1e-3, 0.02, 0.2, 1, 2])
    heights = straight
    for reach_px in REACHES_PX:
        miss = misses(heights)
        weights = np.square((1 - (miss / (2 * reach_px)) ** 2).clip(0))
        moments = (weights * (heights + miss - straight)) @ basis
        bends = np.linalg.solve((weights @ products).reshape(-1, 6, 6) + stiffness, moments[..., None])
        heights = straight + bends[..., 0] @ basis.T
    return heights, np.abs(misses(heights)) < REACHES_PX[-1]
