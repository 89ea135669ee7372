"""Reads the number at the foot of a numbered game sheet, and cuts out the strip that holds the names."""

import cv2
import numpy as np

from sprouts_scan.polyline import Homography, Vector
from sprouts_scan.sources.photo import Photo
from sprouts_scan.vision.illumination import Image
from sprouts_scan.vision.kit_layout import PLAY_INSET_MM, number_of_markers
from sprouts_scan.vision.markers import KitSheet, marker_detector
from sprouts_scan.vision.resampling import warp

# Eight pixels to a cell of a number's marker, and handwriting is sharp on a laptop.
PX_PER_MM = 5.6
# The foot curls, and two markers at the head place it no better than this.
SEARCH_MM = 12.0
# On plain paper, people write their names in this share of the page at its top.
PLAIN_HEAD_SHARE = 0.15
PLAIN_HEAD_WIDTH_PX = 1000


def sheet_number(photo: Photo, kit: KitSheet) -> int | None:
    """None unless both of its markers are whole. No bit is corrected, so a number is never guessed."""
    corners = np.vstack([kit.layout.number_outline(place) for place in (0, 1)])
    patch = _upright(photo, kit, corners.min(0) - SEARCH_MM, corners.max(0) + SEARCH_MM)
    grey = cv2.normalize(cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY), None, 0, 255, cv2.NORM_MINMAX)
    outlines, ids, _ = marker_detector().detectMarkers(grey)
    if ids is None:
        return None
    found = sorted(zip(outlines, ids.ravel(), strict=True), key=lambda marker: marker[0][..., 0].mean())
    return number_of_markers([int(marker_id) for _, marker_id in found])


def name_strip(photo: Photo, kit: KitSheet | None) -> Image:
    """The head of a kit's sheet, upright, or the top of any other picture."""
    if kit and kit.markers:
        left, right = kit.layout.marker_outline(0)[1, 0], kit.layout.marker_outline(1)[0, 0]
        return _upright(photo, kit, np.array([left + 2, 4.0]), np.array([right - 2, PLAY_INSET_MM[1]]))
    head = photo.pixels[: max(1, round(PLAIN_HEAD_SHARE * len(photo.pixels)))]
    size = PLAIN_HEAD_WIDTH_PX, max(1, round(len(head) * PLAIN_HEAD_WIDTH_PX / head.shape[1]))
    return cv2.resize(head, size, interpolation=cv2.INTER_AREA) if size[0] < head.shape[1] else head


def _upright(photo: Photo, kit: KitSheet, low_mm: Vector, high_mm: Vector) -> Image:
    (left, top), (width, height) = low_mm * PX_PER_MM, np.rint((high_mm - low_mm) * PX_PER_MM)
    from_page: Homography = np.array([[PX_PER_MM, 0, -left], [0, PX_PER_MM, -top], [0, 0, 1]])
    return warp(photo, from_page @ np.linalg.inv(kit.to_photo), (int(width), int(height)))
