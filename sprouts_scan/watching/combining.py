"""Makes one good picture of several frames of a sheet at rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Homography
from sprouts_scan.sources.frames import Frame
from sprouts_scan.sources.photo import Photo, scaling

# Corners to follow from frame to frame. Ink, ruling, the sheet's corners and the table's grain all serve.
MOST_CORNERS = 150
CORNER_QUALITY = 0.02
CORNER_SPACING_PX = 16
# So many must agree on a shift and a turn, and so many on a tilt of the camera too.
CORNERS_FOR_SHIFT = 3
CORNERS_FOR_TILT = 16
# In a glimpse. A corner that is further off than this belongs to something that moved by itself.
FIT_PX = 1.0
# Frames that differ here by more than this many grey levels, noise aside, do not show the same thing.
SAME_LEVELS = 10
NOISE_WINDOW_PX = 3

Grey = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Still:
    """A sheet at rest. Its places and its time are those of its sharpest frame."""

    photo: Photo
    time_s: float
    rested_s: float


def still_of(burst: Sequence[Frame], name: str, rested_s: float) -> Still:
    sharpest = max(burst, key=lambda frame: cv2.norm(cv2.Laplacian(frame.glimpse, cv2.CV_16S)))
    base = sharpest.pixels()
    enlarging = scaling(*np.divide(base.shape[1::-1], sharpest.glimpse.shape[::-1]))
    total, count, corners = base.astype(np.float32), 1, corners_in(sharpest.glimpse)
    for frame in (other for other in burst if other is not sharpest and other.size == sharpest.size):
        if (onward := motion(sharpest.glimpse, corners, frame.glimpse)) is None:
            continue
        laid = laid_back(frame.pixels(), enlarging @ onward @ np.linalg.inv(enlarging))
        # Where it disagrees, a hand has trembled or the fit is off, and the sharpest frame stands in.
        change = cv2.cvtColor(cv2.subtract(laid, base, dtype=cv2.CV_32F), cv2.COLOR_BGR2GRAY)
        change = cv2.blur(change, (NOISE_WINDOW_PX,) * 2)
        differs = cv2.compare(
            cv2.absdiff(change, float(np.median(change[::16, ::16]))), SAME_LEVELS, cv2.CMP_GT
        )
        cv2.accumulate(cv2.copyTo(base, differs, laid), total)
        count += 1
    photo = Photo(name, cv2.convertScaleAbs(total, alpha=1 / count), sharpest.size)
    return Still(photo, sharpest.time_s, rested_s)


def corners_in(glimpse: Grey) -> NDArray[np.float32]:
    found = cv2.goodFeaturesToTrack(glimpse, MOST_CORNERS, CORNER_QUALITY, CORNER_SPACING_PX)
    return np.empty((0, 1, 2), np.float32) if found is None else found


def motion(glimpse: Grey, corners: NDArray[np.float32], other: Grey) -> Homography | None:
    """What carries places in one glimpse to the other, or None if too few of its corners are found there."""
    if len(corners) < CORNERS_FOR_SHIFT or other.shape != glimpse.shape:
        return None
    other = cv2.convertScaleAbs(other, alpha=np.median((glimpse[::8, ::8] + 1.0) / (other[::8, ::8] + 1.0)))
    moved, _, _ = cv2.calcOpticalFlowPyrLK(glimpse, other, corners, None)
    if len(corners) >= CORNERS_FOR_TILT:
        tilted, agree = cv2.findHomography(corners, moved, cv2.RANSAC, FIT_PX)
        if tilted is not None and agree.sum() >= CORNERS_FOR_TILT:
            return tilted
    turned, agree = cv2.estimateAffinePartial2D(corners, moved, ransacReprojThreshold=FIT_PX)
    return None if turned is None or agree.sum() < CORNERS_FOR_SHIFT else np.vstack([turned, [0, 0, 1]])


def laid_back(picture: NDArray[np.uint8], onward: Homography) -> NDArray[np.uint8]:
    """The picture as it would be without that motion."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(
        picture, onward, picture.shape[1::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
