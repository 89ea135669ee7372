"""The maps that the network should give for a simulated photo, and where it is not judged."""

from collections.abc import Iterable
from enum import IntEnum

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, Vector, as_place
from sprouts_scan.simulator.camera import Camera
from sprouts_scan.simulator.contacts import Contacts
from sprouts_scan.simulator.marks import Ink

CONTACT_RADIUS_PX = 5
CROSS_RADIUS_PX = 7
SUBPIXEL_BITS = 4


class Plane(IntEnum):
    """The network's maps in their order, then the masks of what is left out of the loss."""

    LINE = 0
    DISC = 1
    CENTRE = 2
    CROSSING = 3
    OVERLAP = 4
    SCRIBBLE = 5
    CROSSED_OUT = 6
    WRITING = 7
    UNSURE_LINE = 8
    UNSURE_DOT = 9
    UNSURE_CONTACT = 10


DOT_PLANES = [Plane.DISC, Plane.CENTRE]


def centre_lines(paths_px: Iterable[Points], side_px: int) -> NDArray[np.float32]:
    """Lines about 2 px wide, whatever the pen."""
    fine = np.full((3 * side_px, 3 * side_px), 255, np.uint8)
    cv2.polylines(fine, [_fixed(3 * path + 1) for path in paths_px], False, 0, 1, cv2.LINE_8, SUBPIXEL_BITS)
    return np.clip(1.65 - cv2.distanceTransform(fine, cv2.DIST_L2, 3)[1::3, 1::3] / 3, 0, 1)


def dot_planes(place: Vector, radius_px: float, side_px: int) -> NDArray[np.float32]:
    """One dot's disc and centre."""
    pixels, (x, y) = np.arange(side_px, dtype=np.float32), as_place(place)
    away = np.sqrt((pixels - x) ** 2 + (pixels[:, None] - y) ** 2)
    bump = np.exp(-0.5 * np.minimum(away / (1.0 + 0.3 * radius_px), 6) ** 2)
    return np.array([np.clip(radius_px + 0.5 - away, 0, 1), bump])


def _fixed(points: Points) -> NDArray[np.int32]:
    return np.rint(points.clip(-1e4, 1e4) * 2**SUBPIXEL_BITS).astype(np.int32)


def target_planes(ink: Ink, contacts: Contacts, camera: Camera, px_per_mm: float) -> NDArray[np.uint8]:
    side = camera.size_px[0]
    planes = np.zeros((len(Plane), side, side), np.float32)

    def band(plane: Plane, paths_mm: Iterable[Points], radius_px: float) -> None:
        paths = [_fixed(camera.to_photo(np.vstack([path, path[-1:]]))) for path in paths_mm]
        cv2.polylines(planes[plane], paths, False, 1, max(1, round(2 * radius_px)), cv2.LINE_8, SUBPIXEL_BITS)

    planes[Plane.LINE] = centre_lines((camera.to_photo(line.path) for line in ink.lines), side)
    for centre, radius_mm in ink.dots:
        place = camera.to_photo(centre)
        if np.abs(place - side / 2).max() < side / 2 + 30:
            dot = dot_planes(place, max(2.2, float(radius_mm) * camera.px_per_mm(centre) + 0.5), side)
            planes[DOT_PLANES] = np.maximum(planes[DOT_PLANES], dot)
    band(Plane.CROSSING, contacts.crossings, CONTACT_RADIUS_PX)
    band(Plane.OVERLAP, contacts.overlaps, CONTACT_RADIUS_PX)
    band(Plane.UNSURE_CONTACT, contacts.debatable, 2 * CONTACT_RADIUS_PX)
    for spine, reach_mm in ink.scribbles:
        band(Plane.SCRIBBLE, [spine], reach_mm * px_per_mm)
    band(Plane.CROSSED_OUT, [centre[None] for centre in ink.crossed_out], CROSS_RADIUS_PX)
    band(Plane.WRITING, ink.writing, px_per_mm)
    for plane in (Plane.UNSURE_LINE, Plane.UNSURE_DOT, Plane.UNSURE_CONTACT):
        band(plane, ink.unsure, 1.5 * px_per_mm)
    return np.rint(255 * planes).astype(np.uint8)
