"""A second opinion on doubtful lines, from the ink itself.

The network sees a few centimetres at a time. Measured along its whole length and against the game's
other lines, light pencil is narrow, and a ghost is broad and pale.
"""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, normals, unit
from sprouts_scan.seeing.evidence import FIRM
from sprouts_scan.seeing.light import sample
from sprouts_scan.seeing.skeleton import Track

# Shorter tracks give too noisy a profile. The longest few firm ones show what a line looks like.
MIN_POINTS = 14
REFERENCE_TRACKS = 16
# Pencil takes at least this share of the light, and this share of what the firm lines take, and is at
# most this much wider than they are. The line map is raised to PENCIL_STRENGTH along it.
PENCIL_CONTRAST = 0.17
PENCIL_SHARE = 0.42
PENCIL_WIDTH_RATIO = 1.25
PENCIL_STRENGTH = 0.78
# Paler pencil still counts if it is no wider than the firm lines: rubbing out would have smeared it.
HAIRLINE_CONTRAST = 0.06
HAIRLINE_WIDTH_RATIO = 1.02
# A ghost stays under this contrast and this share of the firm lines', and is wider than they are.
GHOST_CONTRAST = 0.16
GHOST_SHARE = 0.42
GHOST_WIDTH_RATIO = 1.12
GHOST_WEAKENING = 0.6
# Ruling is straight to within this, and has more ruling within this distance on its sides.
RULING_SAG_PX = 3.0
RULING_REACH_PX = 48

_ACROSS = np.arange(-7, 7.1, 0.25)


class Profile(NamedTuple):
    """Across a line: the share of light that it takes, and its width at half of that."""

    contrast: float
    width_px: float


def profile_of(path: Points, darkness: NDArray[np.float32]) -> Profile:
    step = len(path) // 80 + 1
    points = (path[::step, None] + normals(path)[::step, None] * _ACROSS[:, None]).astype(np.float32)
    across = np.median(cv2.remap(darkness, points, None, cv2.INTER_LINEAR), axis=0)
    across -= np.median(np.r_[across[:8], across[-8:]])
    contrast = float(across[16:-16].max())
    return Profile(contrast, float((across > contrast / 2).sum()) / 4)


def reweighed(tracks: list[Track], darkness: NDArray[np.float32], line: NDArray[np.float32]) -> list[Track]:
    measurable = [track for track in tracks if len(track.path) >= MIN_POINTS]
    firm = sorted((t for t in measurable if t.strength.mean() > FIRM), key=lambda t: -len(t.path))
    doubtful = {track for track in measurable if (track.strength < FIRM).mean() > 0.15}
    if not firm or not doubtful:
        return tracks
    usual = Profile(*np.median([profile_of(t.path, darkness) for t in firm[:REFERENCE_TRACKS]], axis=0))

    def second_opinion(track: Track) -> Track:
        weak = track.path[track.strength < FIRM]
        contrast, width_px = profile_of(weak if len(weak) >= MIN_POINTS else track.path, darkness)
        if (
            contrast < min(GHOST_CONTRAST, GHOST_SHARE * usual.contrast)
            and width_px > GHOST_WIDTH_RATIO * usual.width_px
        ):
            return replace(
                track,
                strength=np.where(track.strength < FIRM, GHOST_WEAKENING, np.float32(1)) * track.strength,
            )
        dark = contrast > max(PENCIL_CONTRAST, PENCIL_SHARE * usual.contrast)
        widest_px = usual.width_px * (PENCIL_WIDTH_RATIO if dark else HAIRLINE_WIDTH_RATIO)
        if (
            contrast > HAIRLINE_CONTRAST
            and width_px <= widest_px
            and not _is_ruling(track.path, contrast, darkness, line)
        ):
            return replace(track, strength=np.maximum(track.strength, np.float32(PENCIL_STRENGTH)))
        return track

    return [second_opinion(track) if track in doubtful else track for track in tracks]


def _is_ruling(
    path: Points, contrast: float, darkness: NDArray[np.float32], line: NDArray[np.float32]
) -> bool:
    across = unit(path[-1] - path[0])[::-1] * [1, -1]
    if np.ptp(path @ across) > RULING_SAG_PX + 0.01 * len(path):
        return False
    offsets = np.r_[-RULING_REACH_PX:-4, 5 : RULING_REACH_PX + 1]
    beside = path[:: len(path) // 12 + 1, None] + offsets[:, None] * across
    near_a_line = (
        np.max([sample(line, beside + side * across) for side in (-3, -1.5, 0, 1.5, 3)], axis=0) > FIRM
    )
    inked = np.max([sample(darkness, beside + side * across) for side in (-1, 0, 1)], axis=0) > 0.4 * contrast
    return bool((inked & ~near_a_line).mean(axis=0).max() > 0.7)
