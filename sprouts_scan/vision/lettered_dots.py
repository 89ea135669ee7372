"""Finds the kit's printed dots in a grey picture, and knows a small sheet by their letters alone."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from sprouts_scan.polyline import Homography, Points, Vector, project
from sprouts_scan.rules.labels import label_of
from sprouts_scan.vision.kit_layout import DOT_RADIUS_MM, MAX_IN_RING, Layout

Grey = NDArray[np.uint8]

PX_PER_MM = 5
# A printed dot correlates with its pattern at least this well; at the rim of a search it loses this much.
MIN_LIKENESS = 0.6
FAR_PENALTY = 0.1
# As shares of the paper's brightness: toner is this dark and this even, unlike a scribble, and a letter
# stands out from it by this much.
TONER_SHARE = 0.45
TONER_SPREAD_SHARE = 0.08
LETTER_SHARE = 0.25
# Smaller dots than this show no letter.
MIN_RADIUS_PX = 5.0
# A marker is black with white in it too, but more than this many times the size of a usual dot.
MAX_RADIUS_RATIO = 2.5
# Known by letters alone, every dot must have just the size and shape that the layout gives it.
MIN_DISC_LIKENESS = 0.72
# Every dot's middle must correlate this well with its own letter, upright as the layout has it.
MIN_LETTER_LIKENESS = 0.7
# A wrong letter or a scribble can reach that by chance, but not this on average: of two, and of more.
MIN_MEAN_LIKENESS = (0.82, 0.77)
MAX_CANDIDATES = 24

_RADIUS_PX = DOT_RADIUS_MM * PX_PER_MM
_HALF_PX = round(1.5 * _RADIUS_PX)
_RADII = np.hypot(*np.mgrid[-_HALF_PX : _HALF_PX + 1, -_HALF_PX : _HALF_PX + 1]) / _RADIUS_PX
# In radii: the black rim, the letter, and the paper outside.
_BANDS = [(low <= _RADII) & (high > _RADII) for low, high in ((0.62, 0.8), (0.0, 0.55), (1.25, 1.5))]
# A black disc on white, grey in the middle where its letter is.
_PATTERN = np.interp(_RADII, [0.35, 0.65, 0.9, 1.1], [130, 0, 0, 255]).astype(np.uint8)


def find_dot(grey: Grey, fit: Homography, expected_mm: Vector, reach_mm: float) -> Vector | None:
    """The printed dot nearest to a place on the page. `fit` leads from the page to the picture."""
    reach = round(reach_mm * PX_PER_MM)
    patch = _patch(grey, fit, expected_mm, reach + _HALF_PX)
    likeness = cv2.matchTemplate(patch, _PATTERN, cv2.TM_CCOEFF_NORMED)
    far = np.hypot(*np.mgrid[-reach : reach + 1, -reach : reach + 1]) / reach
    _, best, _, (x, y) = cv2.minMaxLoc(likeness - FAR_PENALTY * far**2)
    return (
        project(fit, expected_mm + (np.array([x, y]) - reach) / PX_PER_MM) if best >= MIN_LIKENESS else None
    )


def sheet_by_letters(
    grey: Grey, marks: Sequence[tuple[Vector, float]]
) -> tuple[Layout, Homography, Points] | None:
    """For a close-up with no marker: the layout, its rough fit, and its dots, among marks with these radii.

    A ring of dots is alike on either paper, so the layout is given as A4's.
    """
    marks = [_measured(grey, *mark) for mark in marks[:MAX_CANDIDATES] if mark[1] >= MIN_RADIUS_PX]
    usual_px = np.median([radius for _, radius in marks] or [0])
    scored = [lettered(grey, *mark) for mark in marks if mark[1] < MAX_RADIUS_RATIO * usual_px]
    likeliest = np.array([place for _, place in sorted(filter(None, scored), key=lambda pair: -pair[0])])
    for count in range(min(len(likeliest), MAX_IN_RING), 1, -1):
        layout = Layout("a4", count)
        letters, ring = _clockwise(layout.dots), likeliest[_clockwise(likeliest[:count])]
        for turn in range(count):
            dots = np.roll(ring, turn, axis=0)[np.argsort(letters)]
            fit = _rough_fit(layout.dots, dots)
            if _shows_letters(grey, fit, dots):
                return layout, fit, dots
    return None


def _measured(grey: Grey, place: Vector, radius_px: float) -> tuple[Vector, float]:
    """The middle and radius of the largest circle inside the dark mark here. The glance gives them only roughly."""
    half = round(2 * radius_px)
    patch = cv2.getRectSubPix(grey, (2 * half + 1,) * 2, place.tolist())
    _, dark = cv2.threshold(patch, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    cv2.drawContours(dark, cv2.findContours(dark, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], -1, 1, -1)
    depth = cv2.distanceTransform(np.pad(dark, 1), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    _, deepest, _, at = cv2.minMaxLoc(depth)
    return (place + at - half - 1, deepest + 0.5) if deepest > radius_px / 2 else (place, radius_px)


def _patch(grey: Grey, fit: Homography, middle_mm: Vector, half_px: int) -> Grey:
    from_patch = np.diag([1 / PX_PER_MM, 1 / PX_PER_MM, 1])
    from_patch[:2, 2] = middle_mm - half_px / PX_PER_MM
    flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (2 * half_px + 1,) * 2
    return cv2.warpPerspective(grey, fit @ from_patch, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def lettered(grey: Grey, place: Vector, radius_px: float) -> tuple[float, Vector] | None:
    """How plainly this mark is a black disc with something white in it, and its exact middle."""
    fit = np.diag([radius_px / DOT_RADIUS_MM, radius_px / DOT_RADIUS_MM, 1])
    middle = find_dot(grey, fit, place / fit[0, 0], 0.6)
    if middle is None:
        return None
    patch = _patch(grey, fit, middle / fit[0, 0], _HALF_PX)
    rim, inside, outside = (np.sort(patch[band]) for band in _BANDS)
    paper = max(1.0, outside[len(outside) // 2])
    # Seen at a slant the disc is narrower one way, so the lighter half of its rim may be paper.
    darker, lighter, letter = rim[len(rim) // 8], rim[len(rim) // 2], inside[-len(inside) // 8]
    is_toner = lighter < TONER_SHARE * paper and lighter - darker < TONER_SPREAD_SHARE * paper
    standing_out = (float(letter) - lighter) / paper
    return (standing_out, middle) if is_toner and standing_out > LETTER_SHARE else None


def _clockwise(places: Points) -> NDArray[np.intp]:
    x, y = (places - places.mean(0)).T
    return np.argsort(np.arctan2(y, x))


def _rough_fit(on_page: Points, in_picture: Points) -> Homography:
    if len(on_page) == 2:
        # Two dots show no foreshortening, so a third is put square to them on both sides.
        on_page, in_picture = (
            np.vstack([p, p[0] + (p[1] - p[0])[::-1] * (-1, 1)]) for p in (on_page, in_picture)
        )
    return affine_fit(on_page, in_picture)


def affine_fit(on_page: Points, in_picture: Points) -> Homography:
    rows = np.linalg.lstsq(np.column_stack([on_page, np.ones(len(on_page))]), in_picture)[0].T
    return np.vstack([rows, [0, 0, 1]])


def _shows_letters(grey: Grey, fit: Homography, dots: Points) -> bool:
    scores = []
    for index, place in enumerate(dots):
        here, glyph = fit.copy(), _glyph(index)
        here[:2, 2] = place
        disc, middle = (_patch(grey, here, np.zeros(2), half) for half in (_HALF_PX + 1, len(glyph) // 2 + 2))
        scores.append(cv2.matchTemplate(middle, glyph, cv2.TM_CCOEFF_NORMED).max())
        is_disc = cv2.matchTemplate(disc, _PATTERN, cv2.TM_CCOEFF_NORMED).max() > MIN_DISC_LIKENESS
        if not is_disc or scores[-1] < MIN_LETTER_LIKENESS:
            return False
    return bool(np.mean(scores) > MIN_MEAN_LIKENESS[len(dots) > 2])


@cache
def _glyph(index: int) -> Grey:
    """The letter as it is printed, near enough: Pillow's own font is of Helvetica's kind."""
    fine, side = 8, 13
    picture = Image.new("L", (side * fine,) * 2)
    font = ImageFont.load_default(2.5 * PX_PER_MM * fine)
    baseline = (side * fine / 2, (side / 2 + 0.87 * PX_PER_MM) * fine)
    ImageDraw.Draw(picture).text(baseline, label_of(index), 255, font, "ms", stroke_width=3)
    return cv2.GaussianBlur(np.asarray(picture.reduce(fine)), (0, 0), 0.8)
