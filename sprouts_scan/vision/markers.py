"""Recognises the kit's game sheet by its corner markers, and finds the dots printed on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from sprouts_scan.polyline import Homography, Points, Vector, distances, local_scale, project
from sprouts_scan.sources.photo import Photo, scaling
from sprouts_scan.vision.dots import DotCandidate
from sprouts_scan.vision.illumination import Image
from sprouts_scan.vision.kit_layout import DICTIONARY, DOT_RADIUS_MM, MARKER_MM, Layout
from sprouts_scan.vision.lettered_dots import affine_fit, find_dot, lettered, sheet_by_letters
from sprouts_scan.vision.network import InkMaps

# At about this size a whole page still has 4 px to a marker's cell, and the search takes a few milliseconds.
SEARCH_SIDE_PX = 1000
# A marker is this many grey levels darker than its window. Less would trace every speckle of a table.
WINDOW_PX = 41
DARKER_LEVELS = 22
# Markers further than this from where one flat sheet would have them are on different sheets.
MAX_MISFIT_MM = 2.0
# A printed dot is sought this far from where it should be, for curl, and further by a share of its distance
# from the nearest thing found. The share depends on how many markers were seen.
SEARCH_MM = 3.0
SEARCH_SHARES = {1: 0.28, 2: 0.1, 3: 0.04, 4: 0.02}
# With one marker, all the dots must show a letter, or this many of them.
MIN_LETTERED = 6
# Without markers the page's edges may be this far from where the dots put them. Ink with gaps under the
# second length is one drawing.
ROUGH_ERROR_MM = 25.0
GAP_MM = 4.0
FAINT_INK = 0.2
# A printed dot takes at least this share of the light, even with its white letter.
PRINTED_INK = 0.35


@dataclass(frozen=True, eq=False)
class KitSheet:
    """`to_photo` starts from millimetres on the page. `dots` are the printed dots in the photo, in the
    order of their letters, and `seen` says which of them were found there and not only expected.
    Without `markers`, the sheet was known by its letters, and `to_photo` holds only near the dots.
    """

    layout: Layout
    to_photo: Homography
    dots: Points
    seen: tuple[bool, ...]
    markers: int

    @property
    def corners(self) -> Points:
        """Of the play area, in the photo."""
        return project(self.to_photo, self.layout.play_area)

    @property
    def flattening(self) -> Homography:
        """From the photo to the upright page, at the photo's scale in the middle of the page."""
        zoom = local_scale(self.to_photo, np.array(self.layout.size_mm) / 2)
        return np.diag([zoom, zoom, 1]) @ np.linalg.inv(self.to_photo)

    def play_only(self, maps: InkMaps, to_view: Homography) -> InkMaps:
        """The maps without the head and foot of the page, or anything beyond it."""
        from_page, area = to_view @ self.to_photo, self.layout.play_area
        if not self.markers:
            area = area + ROUGH_ERROR_MM * np.sign(area.mean(0) - area)
        outline = np.rint(project(from_page, area)).astype(np.int32)
        inside = cv2.fillConvexPoly(np.zeros(maps.line.shape, np.uint8), outline, 1)
        if not self.markers:
            # The rough outline must cut no line, so whatever reaches into it is kept whole.
            gap_px = max(1, round(GAP_MM * local_scale(from_page, area.mean(0))))
            ink = (np.maximum(maps.line, maps.disc) > FAINT_INK).view(np.uint8)
            _, pieces = cv2.connectedComponents(cv2.dilate(ink, np.ones((gap_px, gap_px), np.uint8)))
            inside |= np.isin(pieces, np.unique(pieces[(inside > 0) & (pieces > 0)]))
        return maps._replace(line=maps.line * inside, disc=maps.disc * inside, centre=maps.centre * inside)

    def within(self, outline: Points) -> Points:
        """The part of a convex outline in the photo that is in the play area, or all if there is none."""
        area, shared = cv2.intersectConvexConvex(outline.astype(np.float32), self.corners.astype(np.float32))
        return shared.reshape(-1, 2).astype(float) if area > 0 and self.markers else outline


def find_kit(
    photo: Photo, candidates: Sequence[DotCandidate] = (), to_photo: Homography | None = None
) -> KitSheet | None:
    """The one kit sheet in this photo. With none or several, the photo is read as plain paper.

    If no marker is whole, the printed dots are sought among `candidates`, which `to_photo` carries to the photo.
    """
    grey = cv2.cvtColor(photo.pixels, cv2.COLOR_BGR2GRAY)
    markers, from_pixels = _markers(grey), np.linalg.inv(photo.to_pixels)
    if markers and (kit := _by_markers(grey, markers, from_pixels)):
        return kit
    if len(markers) > 1 or to_photo is None:
        return None
    carry = photo.to_pixels @ to_photo
    dark = [dot for dot in candidates if dot.logit > 0 and dot.ink > PRINTED_INK]
    marks = [(project(carry, dot.place), dot.radius * local_scale(carry, dot.place)) for dot in dark]
    if (found := sheet_by_letters(grey, marks)) is None:
        return None
    layout, fit, dots = found
    return KitSheet(layout, from_pixels @ fit, project(from_pixels, dots), (True,) * len(dots), 0)


def _by_markers(
    grey: Image, markers: list[tuple[Layout, int, Points]], from_pixels: Homography
) -> KitSheet | None:
    layout = markers[0][0]
    if len({corner for sheet, corner, _ in markers if sheet == layout}) < len(markers):
        return None
    on_page = np.vstack([layout.marker_outline(corner) for _, corner, _ in markers])
    in_pixels = np.vstack([_sharpened(grey, outline) for _, _, outline in markers])
    fit = _fitted(on_page, in_pixels)
    if fit is None or np.hypot(*(project(np.linalg.inv(fit), in_pixels) - on_page).T).max() > MAX_MISFIT_MM:
        return None

    found: dict[int, Vector] = {}
    waiting = list(range(layout.starting_dots))
    while waiting:
        # Nearest first: each dot found makes the guess at the next one better.
        gap_mm, dot = min((distances(on_page, layout.dots[dot]).min(), dot) for dot in waiting)
        waiting.remove(dot)
        place = find_dot(grey, fit, layout.dots[dot], SEARCH_MM + SEARCH_SHARES[len(markers)] * gap_mm)
        if place is not None:
            found[dot] = place
            on_page, in_pixels = np.vstack([on_page, layout.dots[dot]]), np.vstack([in_pixels, place])
            fit = refit if (refit := _fitted(on_page, in_pixels)) is not None else fit
    if not _faces_camera(fit, layout) or (len(markers) == 1 and not _dots_agree(grey, fit, layout, found)):
        return None
    dots = [found.get(dot, project(fit, place)) for dot, place in enumerate(layout.dots)]
    seen = tuple(dot in found for dot in range(layout.starting_dots))
    return KitSheet(layout, from_pixels @ fit, project(from_pixels, dots), seen, len(markers))


@cache
def marker_detector() -> cv2.aruco.ArucoDetector:
    options = cv2.aruco.DetectorParameters()
    options.adaptiveThreshWinSizeMin = options.adaptiveThreshWinSizeMax = WINDOW_PX
    options.adaptiveThreshConstant = DARKER_LEVELS
    options.minMarkerPerimeterRate = 0.05
    # With no bit corrected, about one black-bordered square in 10,000 spells an id by chance.
    options.errorCorrectionRate = 0
    return cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(DICTIONARY), options)


def _markers(grey: Image) -> list[tuple[Layout, int, Points]]:
    """Each of our markers: its sheet, its corner of that sheet, and its outline. A front camera mirrors them."""
    if min(grey.shape) < WINDOW_PX:
        return []
    shrink = max(1, int(max(grey.shape) / SEARCH_SIDE_PX + 0.4))
    small = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    # The threshold is in grey levels, so a dim photo is brightened first.
    small = cv2.convertScaleAbs(small, alpha=min(4.0, 220 / max(1.0, np.percentile(small[::16, ::16], 90))))
    for mirror in (np.eye(3), np.array([[-1, 0, small.shape[1] - 1], [0, 1, 0], [0, 0, 1]])):
        outlines, ids, rejected = marker_detector().detectMarkers(
            small if mirror[0, 0] > 0 else cv2.flip(small, 1)
        )
        meanings = [] if ids is None else [Layout.of_marker(int(marker_id)) for marker_id in ids.ravel()]
        found = [
            (*meaning, project(scaling(shrink, shrink) @ mirror, outline.reshape(4, 2)))
            for meaning, outline in zip(meanings, outlines, strict=True)
            if meaning
        ]
        if found or not (outlines or rejected):
            break
    return found


def _sharpened(grey: Image, outline: Points) -> Points:
    """The corners to a fraction of a pixel. The window is under a cell wide, so it holds no other corner."""
    reach = max(2, round(0.1 * np.hypot(*(outline[0] - outline[1]))))
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 0.01)
    return cv2.cornerSubPix(grey, outline.astype(np.float32), (reach, reach), (-1, -1), stop).reshape(4, 2)


def _fitted(on_page: Points, in_pixels: Points) -> Homography | None:
    if np.ptp(on_page, axis=0).max() > 2 * MARKER_MM and len(on_page) > 6:
        return cv2.findHomography(on_page, in_pixels)[0]
    # So few points show too little perspective to carry across the page.
    return affine_fit(on_page, in_pixels)


def _dots_agree(grey: Image, fit: Homography, layout: Layout, found: dict[int, Vector]) -> bool:
    """One marker may be anybody's, and aims so roughly that a player's dot could pass for a printed one."""
    radii = {dot: DOT_RADIUS_MM * local_scale(fit, layout.dots[dot]) for dot in found}
    plain = sum(lettered(grey, found[dot], radius) is not None for dot, radius in radii.items())
    return len(found) == layout.starting_dots and plain >= min(len(found), MIN_LETTERED)


def _faces_camera(fit: Homography, layout: Layout) -> bool:
    depths = layout.play_area @ fit[2, :2] + fit[2, 2]
    return bool((depths / depths[0]).min() > 0 and np.abs(depths).max() < 4 * np.abs(depths).min())
