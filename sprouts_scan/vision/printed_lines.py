"""Takes printed lines off the paper: ruling, grids and margin rules.

Over the few centimetres that the network sees, ruling and a straight pencil line look alike. Over the whole
picture they differ: a printed line runs on to the picture's edge, or ends where its neighbours do.
"""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.vision.illumination import PAPER_LEVEL, Image, darkness_of
from sprouts_scan.vision.straight_lines import COLUMN_STEP_PX, StraightLines, straight_lines

# A line runs out of the picture if it would within this. A game keeps further in.
EDGE_PX = 36
# Ruling has at least so many lines within this difference of slope. Hands do not draw as many side by side.
MIN_FAMILY = 5
PARALLEL_SLOPE = 0.12
# A line's neighbours lie within so many times the distance of the second nearest, plus this. The nearest may be a
# crease, or show through from the back.
NEIGHBOUR_RATIO = 2.5
NEIGHBOUR_PX = 40
# Two of its lines end together if their ends are this near, plus so many times the distance between the lines.
TOGETHER_PX = 16
TOGETHER_RATIO = 1.3
# Each has this share of the others' length. One end of it may then fade out early.
FADED_SHARE = 0.55
# A line's ink lies within this of its middle.
HALF_WIDTH_PX = 6
# Its own darkness is read where it is paler than usual, since a player's line may run along much of it.
OWN_SHARES = (0.15, 0.55)
# It is drawn on where it is this many times as dark as the other lines, and as it is itself elsewhere.
DRAWN_ON_RATIO = 2.0
# No print leaves less than this grey level.
DARKEST_PRINT = 40
# Print varies along a line by up to this factor. Whatever is darker is left on the paper.
MAX_VARIATION = 1.45
VARIATION_COLUMNS = 5
# A line is taken off this far beyond the ends that were found, since it fades out there.
OVERRUN_COLUMNS = 12

_ACROSS_PX = np.arange(-HALF_WIDTH_PX, HALF_WIDTH_PX + 1, dtype=np.float32)
_TAPER = np.minimum(1, (HALF_WIDTH_PX - np.abs(_ACROSS_PX)) / 2)


class Unruled(NamedTuple):
    """A normalised picture without its printed lines, and a grey one of those lines alone."""

    picture: Image
    printed: Image


def unruled(
    normalised: Image, chosen: Callable[[StraightLines, bool], StraightLines] | None = None
) -> Unruled:
    """First the lines that run across, and then, with the picture transposed, those that run down.

    `chosen` may alter what is taken off. It is told whether the picture is transposed.
    """
    picture = normalised
    for transposed in (False, True):
        lines = straight_lines(darkness_of(picture))
        lines = lines.only(_are_printed(lines, picture.shape))
        lines = chosen(lines, transposed) if chosen else lines
        if len(lines.ends):
            # Where two lines run together the later one counts, and the surest come first.
            picture = _erased(picture, lines.heights[::-1], lines.seen[::-1])
        picture = cv2.transpose(picture)
    before, after = (cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in (normalised, picture))
    return Unruled(picture, cv2.divide(before, cv2.max(after, before), scale=PAPER_LEVEL))


def _are_printed(lines: StraightLines, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    ends, slopes = lines.ends, lines.slopes
    outward = ends - ends[:, ::-1]
    beyond = ends + EDGE_PX * outward / np.linalg.norm(outward, axis=2, keepdims=True)
    at_edge = ((beyond < 0) | (beyond > shape[1::-1])).any(2)
    parallel = (np.abs(slopes[:, None] - slopes) < PARALLEL_SLOPE) & ~np.eye(len(slopes), dtype=bool)
    dx, dy = np.moveaxis(ends[:, None] - ends, -1, 0)
    slope = slopes[:, None, None]
    along, apart = np.abs(dx + slope * dy), np.abs(dy - slope * dx)
    lengths = ends[:, 1, 0] - ends[:, 0, 0]
    alike = parallel & (
        np.minimum(lengths[:, None], lengths) > FADED_SHARE * np.maximum(lengths[:, None], lengths)
    )
    second_nearest = np.sort(np.where(alike[..., None], apart, np.inf), axis=1)[:, :2].max(
        1, keepdims=True, initial=0
    )
    neighbours = alike[..., None] & (apart < NEIGHBOUR_RATIO * second_nearest + NEIGHBOUR_PX)
    # Where the ruling runs out of the picture, a line that stops short of that is no part of it.
    together = (neighbours & ~at_edge & (along < TOGETHER_PX + TOGETHER_RATIO * apart)).any(1)
    in_family = alike.sum(1) >= MIN_FAMILY - 1
    open_ends = at_edge | (together & in_family[:, None])
    beside_printed = (neighbours.any(2) & open_ends.all(1)).any(1)
    return open_ends.all(1) | (open_ends.any(1) & in_family & beside_printed)


def _erased(picture: Image, heights: NDArray, seen: NDArray[np.bool_]) -> Image:
    """Ink and print each let a share of the light through, so dividing by the print leaves the ink."""
    (height, width), (count, columns) = picture.shape[:2], heights.shape
    size = (columns * COLUMN_STEP_PX, count)
    middles = cv2.resize(heights.astype(np.float32), size)[:, None, :width]
    rows = middles + _ACROSS_PX[:, None]
    xs = np.broadcast_to(np.arange(rows.shape[2], dtype=np.float32), rows.shape)
    bands = cv2.remap(picture, _flat(xs), _flat(rows), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    bands = cv2.resize(bands, (columns, len(bands)), interpolation=cv2.INTER_AREA)
    profiles, gains = _profiles(
        1 - bands.reshape(count, -1, columns, 3) / np.float32(PAPER_LEVEL),
        seen,
        seen | (heights > 0) & (heights < height),
    )
    ys = np.floor(middles + 0.5) + _ACROSS_PX[:, None]
    in_profile = (ys - middles).clip(-HALF_WIDTH_PX, HALF_WIDTH_PX) + HALF_WIDTH_PX
    in_profile += len(_ACROSS_PX) * np.arange(count, dtype=np.float32)[:, None, None]
    inside = np.flatnonzero((ys >= 0) & (ys < height))
    cover = cv2.remap(profiles.reshape(-1, 1, 3), _flat(0 * xs), _flat(in_profile), cv2.INTER_LINEAR)
    gain = _flat(np.broadcast_to(cv2.resize(gains, size)[:, None, :width], rows.shape))
    light = cv2.convertScaleAbs(
        cv2.multiply(cover, cv2.merge([gain] * 3)), alpha=-PAPER_LEVEL, beta=PAPER_LEVEL
    )
    at = (ys.astype(np.int32) * width + np.arange(width, dtype=np.int32)).ravel()[inside]
    erased = picture.copy()
    pixels = erased.reshape(-1, 3)
    before = pixels.take(at, axis=0)
    lifted = cv2.divide(
        before, light.reshape(-1, 3).take(inside, axis=0).clip(DARKEST_PRINT), scale=PAPER_LEVEL
    )
    # Where two printed lines cross, the ink is no darker than in one.
    pixels.view("V3")[at] = np.minimum(lifted, before.clip(PAPER_LEVEL + 2)).view("V3")
    return erased


def _flat(values: NDArray) -> NDArray:
    return np.ascontiguousarray(values).reshape(-1, values.shape[-1])


def _profiles(cover: NDArray, seen: NDArray[np.bool_], shown: NDArray[np.bool_]) -> tuple[NDArray, NDArray]:
    """From the light taken at each (line, offset, column, colour): each line's cross-section, and its gain at each column."""
    depths = cover[:, HALF_WIDTH_PX - 1 : HALF_WIDTH_PX + 2].sum((1, 3))
    profiles, gains = np.zeros_like(cover[:, :, 0]), np.zeros_like(depths)
    local = cv2.medianBlur(depths.reshape(1, -1), VARIATION_COLUMNS).reshape(depths.shape)
    usual = max(0.0, np.median(depths[seen])) * (len(seen) >= MIN_FAMILY)
    for line, columns in enumerate(map(np.flatnonzero, seen)):
        by_depth = columns[np.argsort(depths[line, columns])]
        own = by_depth[slice(*(int(share * len(columns)) for share in OWN_SHARES))]
        depth = max(depths[line, own].mean(), 0.01)
        throughout = max(usual, np.quantile(depths[line, shown[line]], OWN_SHARES[0]))
        printed_share = 1 if depth < DRAWN_ON_RATIO * throughout else throughout / depth
        profiles[line] = cover[line][:, own].mean(1).clip(0) * _TAPER[:, None]
        span = slice(max(0, columns[0] - OVERRUN_COLUMNS), columns[-1] + OVERRUN_COLUMNS)
        gains[line, span] = (local[line, span] / depth).clip(0, MAX_VARIATION * printed_share)
    return profiles, gains
