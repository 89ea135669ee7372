"""A second opinion on doubtful lines, from the ink itself.

The network sees a few centimetres at a time. Measured along its whole length and against the game's
other lines, light pencil is narrow, a ghost is broad and pale, and ruling is straight and has its like nearby.
"""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, as_complex, middle_value, normals, unit
from sprouts_scan.seeing.evidence import FIRM
from sprouts_scan.seeing.light import sample
from sprouts_scan.seeing.skeleton import Track

# Shorter tracks give too noisy a profile. The longest few firm ones show what a line looks like.
MIN_POINTS = 11
REFERENCE_TRACKS = 16
# Pencil takes at least this share of the light, and this share of what the firm lines take, and is at
# most this much wider than they are. The line map is raised to PENCIL_STRENGTH along it.
PENCIL_CONTRAST = 0.17
PENCIL_SHARE = 0.42
PENCIL_WIDTH_RATIO = 1.25
PENCIL_STRENGTH = 0.78
# A line darker than any ruling or ghost may have any width, if the line map is above this along it.
BOLD_CONTRAST = 0.38
BROAD_STRENGTH = 0.5
# Paler pencil still counts if it is no wider than the firm lines: rubbing out would have smeared it.
HAIRLINE_CONTRAST = 0.06
HAIRLINE_WIDTH_RATIO = 1.02
# In a photo that is softer or noisier than this, a ghost and a hairline look alike.
HAIRLINE_WIDTH_PX = 3.3
HAIRLINE_OVER_NOISE = 6.0
# A ghost stays under this contrast and this share of the firm lines', and is wider than they are.
GHOST_CONTRAST = 0.16
GHOST_SHARE = 0.42
GHOST_WIDTH_RATIO = 1.0
# Even a firm track keeps only this in the line map if it is as pale, this much wider, and this long.
SMEAR_STRENGTH = 0.5
SMEAR_WIDTH_RATIO = 1.15
SMEAR_POINTS = 30
# The line map is multiplied by this along a ghost, and along ruling.
WEAKENING = 0.55
# Ruling is straight to within this, and has more ruling within this distance on its sides.
RULING_SAG_PX = 1.8
RULING_REACH_PX = 56
# A straight track as dark as that ruling, within this factor, keeps at most this in the line map.
RULING_LIKENESS = 1.45
RULING_STRENGTH = 0.45
# Beside ruling with more than this share of its contrast, a track is not raised either.
NEAR_RULING = 0.58
# Ink above this in the line map is no example of ruling.
CLAIMED = 0.5
# Players do draw along the ruling, so a line that the network rates above this is left alone.
BEYOND_DOUBT = 0.9

_ACROSS = np.arange(-7, 7.1, 0.25)
_BESIDE_PX = np.r_[-RULING_REACH_PX:-4, 5 : RULING_REACH_PX + 1]
_BEYOND_PX = np.linspace(8, 40, 13)


class Profile(NamedTuple):
    """Across a line: the share of light that it takes, and its width at half of that."""

    contrast: float
    width_px: float


def profile_of(path: Points, darkness: NDArray[np.float32]) -> Profile:
    step = len(path) // 80 + 1
    points = as_complex(path)[::step] + as_complex(normals(path))[::step] * _ACROSS[:, None]
    grid = points.astype(np.complex64).view(np.float32).reshape(*points.shape, 2)
    across = middle_value(cv2.remap(darkness, grid, None, cv2.INTER_LINEAR))
    across -= middle_value(np.concatenate([across[:8], across[-8:]]))
    contrast = float(across[16:-16].max())
    return Profile(contrast, float((across > contrast / 2).sum()) / 4)


def reweighed(tracks: list[Track], darkness: NDArray[np.float32], line: NDArray[np.float32]) -> list[Track]:
    measurable = [track for track in tracks if len(track.path) >= MIN_POINTS]
    firm = sorted((t for t in measurable if t.strength.mean() > FIRM), key=lambda t: -len(t.path))
    profiles = [profile_of(track.path, darkness) for track in firm[:REFERENCE_TRACKS]] or [Profile(1, 0)]
    usual = Profile(*middle_value(np.array(profiles).T))
    return [_second_opinion(t, usual, darkness, line) if len(t.path) >= MIN_POINTS else t for t in tracks]


def _second_opinion(
    track: Track, usual: Profile, darkness: NDArray[np.float32], line: NDArray[np.float32]
) -> Track:
    doubtful, straight = track.strength < FIRM, is_straight(track.path)
    if doubtful.mean() < 0.15 and (not straight or middle_value(track.strength) > BEYOND_DOUBT):
        smeared = len(track.path) > SMEAR_POINTS and is_smear(profile_of(track.path, darkness), usual)
        return (
            replace(track, strength=np.minimum(track.strength, np.float32(SMEAR_STRENGTH)))
            if smeared
            else track
        )
    measured = track.path[doubtful] if doubtful.sum() >= MIN_POINTS and not straight else track.path
    contrast, width_px = profile_of(measured, darkness)
    weakened = replace(track, strength=np.where(doubtful, WEAKENING, np.float32(1)) * track.strength)
    printed = _printed_contrast(track.path, darkness, line) / max(contrast, 0.01) if straight else 0.0
    if 1 / RULING_LIKENESS < printed < RULING_LIKENESS:
        return replace(track, strength=np.minimum(WEAKENING * track.strength, np.float32(RULING_STRENGTH)))
    if printed > NEAR_RULING or doubtful.mean() < 0.15:
        return track
    if contrast > max(PENCIL_CONTRAST, PENCIL_SHARE * usual.contrast):
        bold = contrast > BOLD_CONTRAST and track.strength.mean() > BROAD_STRENGTH
        is_pencil = bold or width_px <= PENCIL_WIDTH_RATIO * usual.width_px
    else:
        narrow = width_px <= min(HAIRLINE_WIDTH_RATIO * usual.width_px, HAIRLINE_WIDTH_PX)
        is_pencil = narrow and contrast > max(
            HAIRLINE_CONTRAST, HAIRLINE_OVER_NOISE * _noise_beside(measured, darkness)
        )
    if is_pencil:
        return replace(track, strength=np.maximum(track.strength, np.float32(PENCIL_STRENGTH)))
    is_ghost = (
        contrast < min(GHOST_CONTRAST, GHOST_SHARE * usual.contrast)
        and width_px > GHOST_WIDTH_RATIO * usual.width_px
    )
    return weakened if is_ghost else track


def is_smear(profile: Profile, usual: Profile) -> bool:
    return (
        profile.contrast < GHOST_SHARE * usual.contrast
        and profile.width_px > SMEAR_WIDTH_RATIO * usual.width_px
    )


def is_straight(path: Points) -> bool:
    across = unit(path[-1] - path[0])[::-1] * [1, -1]
    return bool(across.any() and np.ptp(path @ across) < RULING_SAG_PX + 0.01 * len(path))


def _noise_beside(path: Points, darkness: NDArray[np.float32]) -> float:
    return float(middle_value(np.abs(sample(darkness, path + 6 * normals(path)))))


def _printed_contrast(path: Points, darkness: NDArray[np.float32], line: NDArray[np.float32]) -> float:
    """The contrast of straight ink that is no game line, alongside this path or carrying on from both ends."""
    first, last = as_complex(path[[0, -1]])
    along = (last - first) / abs(last - first)

    def unclaimed_ink(points: NDArray[np.complex128]) -> NDArray:
        def strongest(picture: NDArray[np.float32], offsets_px: NDArray) -> NDArray:
            around = points + (offsets_px * 1j * along)[:, None, None]
            return sample(picture, around.view(float).reshape(*around.shape, 2)).max(axis=0)

        claimed = strongest(line, np.arange(-2, 3) * 1.5) > CLAIMED
        return middle_value(np.where(claimed, 0, strongest(darkness, np.arange(-1, 2))))

    middle = (first + last) / 2 + np.arange(-6, 7) / 6 * along * max(25, len(path) / 2)
    beside = unclaimed_ink(middle + _BESIDE_PX[:, None] * 1j * along)
    beyond = unclaimed_ink(np.array([first - _BEYOND_PX * along, last + _BEYOND_PX * along]))
    paper = middle_value(beside)
    return float(max(beside.max(), beyond.min()) - paper)
