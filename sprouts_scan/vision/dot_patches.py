"""A second, larger network looks at each candidate dot alone, in a patch that is scaled to the candidate."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Vector
from sprouts_scan.vision.illumination import INK_STRENGTH, PAPER_LEVEL, Image
from sprouts_scan.vision.network import session

# A patch is scaled to give its candidate this radius, by a factor within these. It then also shows the dot's letter.
PATCH_PX = 64
RADIUS_PX = 7.5
ZOOM_RANGE = (0.45, 1.7)


def patch_at(picture: Image, place: Vector, radius_px: float, side_px: int = PATCH_PX) -> Image:
    zoom = float(np.clip(RADIUS_PX / radius_px, *ZOOM_RANGE))
    to_patch = np.c_[zoom * np.eye(2), (side_px - 1) / 2 - zoom * place]
    return cv2.warpAffine(picture, to_patch, (side_px, side_px), borderValue=(PAPER_LEVEL,) * 3)


def patch_logits(patches: Sequence[Image]) -> NDArray[np.float32]:
    """A row for each patch: the logits that it shows a dot, and that the dot is crossed out."""
    planes = INK_STRENGTH[np.array(patches).transpose(0, 3, 1, 2)]
    return session("dots.onnx").run(None, {"patches": np.ascontiguousarray(planes)})[0]
