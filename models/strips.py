"""The strip network's examples: the places where lines come close in small simulated scenes, with the truth."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree

from sprouts_scan.polyline import Points, distances, length, normals, project, rotation, smooth
from sprouts_scan.referee.meetings import JOINED_AT_RIM_PX
from sprouts_scan.simulator.camera import look_at
from sprouts_scan.simulator.contacts import contacts_of
from sprouts_scan.simulator.marks import Ink
from sprouts_scan.simulator.page import Page
from sprouts_scan.simulator.real_pages import PX_PER_MM, RealPage
from sprouts_scan.simulator.render import photograph
from sprouts_scan.sources.photo import Photo
from sprouts_scan.vision.detail import Detail
from sprouts_scan.vision.dots import MIN_DOT_WIDTH_PX
from sprouts_scan.vision.illumination import Image
from sprouts_scan.vision.strips import COLUMNS, LEAD_COLUMNS, Strip, strip_along

from .augmentation import recoloured
from .sheets import pick
from .strip_scenes import fork_scene, game_scene, played_board
from .tiles import RULINGS, random_exposure

# This share of the scenes is from played games, each of which gives so many.
FROM_GAMES = 0.6
SCENES_PER_BOARD = 25
# The view's scale gives the dots such a radius, within these limits. Tiny dots come out smaller than the framing
# means them to. A photo has from so many to so many pixels for each of the view's.
DOT_RADII_PX = (3.5, 10.0)
VIEW_PX_PER_MM = (2.4, 8.0)
PHOTO_ZOOMS = (0.7, 2.4)
# Lines come close within so many pixels of the view. A contact this near the stretch is in question.
NEAR_PX = (4.5, 7.0)
IN_QUESTION_MM = 1.0
# Of the stretches that are over within half a dot width of their dot, this share is kept. They teach little.
EASY_SHARE = 0.25
ON_REAL_PAPER = 0.4


class Example(NamedTuple):
    strip: Strip
    is_foul: bool
    is_crossing: bool


def strip_examples(rng: Generator, pages: list[RealPage], scenes: int) -> list[Example]:
    papers = [_blank_part(page) for page in pages if page.has_room]
    strokes = [stroke for page in pages for stroke in page.strokes]
    boards = [played_board(rng) for _ in range(1 + int(FROM_GAMES * scenes / SCENES_PER_BOARD))]
    inks = (
        game_scene(rng, boards[rng.integers(len(boards))], strokes)
        if rng.random() < FROM_GAMES
        else fork_scene(rng, strokes)
        for _ in range(scenes)
    )
    return [each for ink in inks for each in _examples_in(rng, ink, papers)]


def _blank_part(page: RealPage) -> Image:
    middle, side_px = page.blank_square()
    return cv2.getRectSubPix(page.pixels, (int(side_px),) * 2, middle.tolist())


def _examples_in(rng: Generator, ink: Ink, papers: list[Image]) -> Iterator[Example]:
    """For each stretch where the last line comes close to another, a strip along either."""
    centres, radii = map(np.array, zip(*ink.dots, strict=True))
    px_per_mm = float(np.clip(rng.uniform(*DOT_RADII_PX) / np.median(radii), *VIEW_PX_PER_MM))
    width_mm = max(MIN_DOT_WIDTH_PX / px_per_mm, 2 * np.median(radii))
    *old_lines, new = (line.path for line in ink.lines)
    away, at = KDTree(centres).query(new)
    in_the_open, contacts = away > radii[at] + JOINED_AT_RIM_PX / px_per_mm, contacts_of(ink, len(old_lines))
    for old in old_lines:
        gaps, nearest = KDTree(old).query(new, distance_upper_bound=rng.uniform(*NEAR_PX) / px_per_mm)
        near = np.flatnonzero(np.isfinite(gaps) & in_the_open)
        shared = np.flatnonzero(np.maximum(*(KDTree(line).query(centres)[0] for line in (old, new))) < radii)
        for run in np.split(near, np.flatnonzero(np.diff(near) > 4) + 1) if len(near) else ():
            crossing, overlap, debatable = (
                any(KDTree(places).query(new[run])[0].min() < IN_QUESTION_MM for places in kind)
                for kind in (contacts.crossings, contacts.overlaps, contacts.debatable)
            )
            dot = min(shared, key=lambda dot: distances(new[run], centres[dot]).min(), default=None)
            at_rim = dot is not None and distances(new[run], centres[dot]).max() < radii[dot] + width_mm / 2
            if (debatable and not (crossing or overlap)) or (at_rim and rng.random() > EASY_SHARE):
                continue
            detail, in_view = _photographed(rng, ink, new[run], px_per_mm, papers)
            for guide, points, beside in ((old, nearest[run], new[run]), (new, run, old[nearest[run]])):
                traced, rim = in_view(_as_traced(rng, guide, points, beside, px_per_mm)), None
                if dot is not None:
                    radius_px = px_per_mm * radii[dot] * rng.uniform(0.9, 1.25)
                    rim = (in_view(centres[dot]), radius_px, px_per_mm * width_mm)
                yield Example(strip_along(detail, traced, traced[points], rim), crossing or overlap, crossing)


def _as_traced(rng: Generator, guide: Points, run: np.ndarray, beside: Points, px_per_mm: float) -> Points:
    """The skeleton is a little off, and cuts corners, and may keep to the other line where the two run together."""
    shift = np.zeros_like(guide)
    shift[run] = (beside - guide[run]) * rng.random() ** 2
    wavering = smooth(rng.normal(size=(len(guide) + 60, 2)), 10)[30:-30, :1] * rng.uniform(0, 4) / px_per_mm
    return smooth(guide, 8 * rng.random() ** 2) + smooth(shift, 4) + normals(guide) * wavering


def _photographed(
    rng: Generator, ink: Ink, stretch_mm: Points, px_per_mm: float, papers: list[Image]
) -> tuple[Detail, Callable[[Points], Points]]:
    """A photo of the stretch, and the way from the page to a view of that photo."""
    zoom = float(np.exp(rng.uniform(*np.log(PHOTO_ZOOMS))))
    size = round(zoom * max(COLUMNS, 1.3 * length(stretch_mm) * px_per_mm + LEAD_COLUMNS))
    middle, tilt_deg = stretch_mm[len(stretch_mm) // 2], 40 * rng.random() ** 1.5
    camera = look_at(rng, middle, zoom * px_per_mm, (size, size), tilt_deg=tilt_deg)
    real = rng.random() < ON_REAL_PAPER
    page = Page(
        "plain" if real else pick(rng, RULINGS),
        ruling_strength=rng.uniform(0.15, 0.6),
        seed=int(rng.integers(2**31)),
    )
    exposure = random_exposure(rng, zoom * px_per_mm, good=real)
    pixels = photograph(
        rng, page, ink, camera, replace(exposure, blur_px=exposure.blur_px + 0.3 * rng.random())
    )
    if real:
        paper = papers[rng.integers(len(papers))]
        turn = rotation(rng.uniform(0, 7)) * zoom * px_per_mm / PX_PER_MM
        onto = np.c_[turn, size / 2 - turn @ (len(paper) * rng.uniform(0.3, 0.7, 2))]
        paper = cv2.warpAffine(paper, onto, (size, size), borderMode=cv2.BORDER_REFLECT)
        pixels = cv2.multiply(pixels, paper, scale=1 / 230)
    to_view = np.diag([1 / zoom, 1 / zoom, 1])
    return Detail(Photo("", pixels, (size, size)), to_view), lambda mm: project(to_view, camera.to_photo(mm))


def varied(rng: Generator, example: Example) -> Strip:
    strip = example.strip[:: rng.choice([1, -1]), :: rng.choice([1, -1])]
    strip = np.roll(strip, rng.integers(-2, 3, 2).tolist(), axis=(0, 1))
    strip[..., :3] = recoloured(rng, np.ascontiguousarray(strip[..., :3]))
    return strip
