"""A second, larger network looks at each candidate dot alone, in a patch that is scaled to the candidate."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Vector, project
from sprouts_scan.vision.detail import Detail
from sprouts_scan.vision.illumination import INK_STRENGTH, PAPER_LEVEL, Image, strengthened
from sprouts_scan.vision.network import session

# A patch is scaled to give its candidate this radius, by a factor within these. It then also shows the dot's letter.
PATCH_PX = 64
RADIUS_PX = 7.5
ZOOM_RANGE = (0.45, 1.7)
# So far round a patch's middle, the photo shows the colour of its paper.
PAPER_REACH_PX = 48


def patch_at(picture: Image, place: Vector, radius_px: float, side_px: int = PATCH_PX) -> Image:
    zoom = _zoom(radius_px)
    to_patch = np.c_[zoom * np.eye(2), (side_px - 1) / 2 - zoom * place]
    return cv2.warpAffine(picture, to_patch, (side_px, side_px), borderValue=(PAPER_LEVEL,) * 3)


def patch_from_photo(detail: Detail, place: Vector, radius_px: float) -> Image:
    """With all the detail that the photo has, and with its ruling. The place and the radius are in the view."""
    part, to_part = detail.part(place[None], PAPER_REACH_PX / _zoom(radius_px), _zoom(radius_px))
    return patch_at(strengthened(part, detail.ink_gain), project(to_part, place), RADIUS_PX)


def _zoom(radius_px: float) -> float:
    return float(np.clip(RADIUS_PX / radius_px, *ZOOM_RANGE))


def patch_logits(patches: Sequence[Image]) -> NDArray[np.float32]:
    """A row for each patch: the logits that it shows a dot, and that the dot is crossed out."""
    planes = INK_STRENGTH[np.array(patches).transpose(0, 3, 1, 2)]
    return session("dots.onnx").run(None, {"patches": np.ascontiguousarray(planes)})[0]
