"""Sorts the pages of a scanned pile: which to pass over, and the number and the names on the others."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.game.ruling import Finding, Scan
from sprouts_scan.referee.findings import Reason
from sprouts_scan.series.stack import PassedOver
from sprouts_scan.sources.photo import Photo
from sprouts_scan.vision.illumination import Image
from sprouts_scan.vision.markers import find_kit
from sprouts_scan.vision.resampling import resized
from sprouts_scan.vision.sheet_number import name_strip, sheet_number

# About four pixels to the millimetre: the rules can just be read, and a pencil line is still there.
SIDE_PX = 1200
# This share of the short side holds punch holes, staples and the shadow of the paper's edge.
MARGIN_SHARE = 0.1
PAPER_WINDOW_PX = 31
# The faintest pencil that the referee reads takes more of the light than this, and print seen through paper less.
INK_SHARE = 0.1
# Dust is smaller than a millimetre or so. Less ink than two bare dots is no game.
MAX_DUST_PX = 12
MAX_BLANK_INK_PX = 60
# The rules have several times as many letters. Counting them spares most pages the comparison, which is slow.
MIN_RULES_MARKS = 80
FEATURES = 1500
# Lowe's ratio test.
MAX_DISTANCE_RATIO = 0.75
MAX_MISFIT_PX = 3.0
# A page of the degree record alone has about twice as many features that fit the rules page.
MIN_FITTING_FEATURES = 25


@dataclass(frozen=True)
class PageSort:
    number: int | None = None
    passed_over: PassedOver | None = None


def sort_page(photo: Photo, *, in_pile: bool) -> PageSort:
    """A page that was sent by itself is never passed over."""
    if kit := find_kit(photo):
        return PageSort(number=sheet_number(photo, kit))
    if not in_pile:
        return PageSort()
    grey = _small(photo)
    marks_px = _marks(grey)
    # A black page is a failed scan, which someone must see.
    if marks_px.sum() <= MAX_BLANK_INK_PX and np.median(grey) > 127:
        return PageSort(passed_over="blank")
    is_rules = len(marks_px) >= MIN_RULES_MARKS and _fitting_features(grey) >= MIN_FITTING_FEATURES
    return PageSort(passed_over="rules" if is_rules else None)


def name_strip_jpeg(photo: Photo) -> bytes:
    return cv2.imencode(".jpg", name_strip(photo, find_kit(photo)))[1].tobytes()


def unread(photo: Photo, passed_over: PassedOver) -> Scan:
    """What stands for the reading of a page that is passed over."""
    what = {"blank": "is blank", "rules": "holds the rules or the degree record"}[passed_over]
    return Scan(photo.name, (), (Finding(Reason.NO_GAME.value, f"Passed over: this page {what}."),))


def _small(photo: Photo) -> Image:
    return resized(cv2.cvtColor(photo.pixels, cv2.COLOR_BGR2GRAY), SIDE_PX / max(photo.pixels.shape))


def _marks(grey: Image) -> NDArray:
    """The area of each piece of ink that is neither dust nor in the margin."""
    margin = max(1, round(MARGIN_SHARE * min(grey.shape)))
    paper = cv2.medianBlur(grey, PAPER_WINDOW_PX)
    ink = np.zeros_like(grey)
    ink[margin:-margin, margin:-margin] = (grey < (1 - INK_SHARE) * paper)[margin:-margin, margin:-margin]
    areas = cv2.connectedComponentsWithStats(ink)[2][1:, cv2.CC_STAT_AREA]
    return areas[areas > MAX_DUST_PX]


def _fitting_features(grey: Image) -> int:
    """Its likeness to the kit's own rules page, which carries no marker."""
    (printed, known), (places, seen) = _rules_page(), _features(grey)
    if len(places) < MIN_FITTING_FEATURES:
        return 0
    pairs = cv2.BFMatcher().knnMatch(known, seen, k=2)
    best = [one for one, other in pairs if one.distance < MAX_DISTANCE_RATIO * other.distance]
    # One for each place, or a fit that shrinks the page to a point would gather many.
    matched = {one.trainIdx: one.queryIdx for one in best}
    if len(matched) < MIN_FITTING_FEATURES:
        return 0
    _, fits = cv2.findHomography(printed[[*matched.values()]], places[[*matched]], cv2.RANSAC, MAX_MISFIT_PX)
    return 0 if fits is None else int(fits.sum())


@cache
def _rules_page() -> tuple[NDArray, NDArray]:
    # ReportLab is slow to import, and most scans never come here.
    from sprouts_scan.kit import kit_pdf

    return _features(_small(Photo.from_bytes(kit_pdf(), page=2)))


def _features(grey: Image) -> tuple[NDArray, NDArray]:
    points, descriptors = cv2.SIFT_create(FEATURES).detectAndCompute(grey, None)
    return np.array([point.pt for point in points]), descriptors
