"""The strip network's examples: the places where lines come close in small simulated scenes, with the truth."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree

from sprouts_scan.polyline import Points, distances, heading, length, normals, project, rotation, smooth
from sprouts_scan.simulator.board import Board, Turn
from sprouts_scan.simulator.camera import look_at
from sprouts_scan.simulator.contacts import contacts_of
from sprouts_scan.simulator.hand import Hand
from sprouts_scan.simulator.marks import Ink
from sprouts_scan.simulator.page import A4_MM, Page
from sprouts_scan.simulator.real_pages import PX_PER_MM, RealPage
from sprouts_scan.simulator.render import photograph
from sprouts_scan.sources.photo import Photo
from sprouts_scan.vision.detail import Detail
from sprouts_scan.vision.dots import MIN_DOT_WIDTH_PX
from sprouts_scan.vision.framing import DOT_RADIUS_RANGE_PX
from sprouts_scan.vision.illumination import Image
from sprouts_scan.vision.strips import COLUMNS, LEAD_COLUMNS, Strip, strip_along

from .augmentation import recoloured
from .sheets import Strokes, pick, random_habits
from .tiles import RULINGS, random_exposure

# How the last move is bent towards the line before it. With no call it may still hug that line at their dot.
CALLS = {"": 0.15, "apart": 0.3, "overlap": 0.3, "crossing": 0.25}
# Shares of the scenes with a third line at the dot, and with the ghost of an earlier try.
THIRD_LINE = 0.4
GHOSTS = 0.15
# The view's scale is that which gives the dots their usual radius, within these limits. A photo has from so many to
# so many pixels for each of the view's.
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
    return [each for _ in range(scenes) for each in _examples_in(rng, _scene(rng, strokes), papers)]


def _blank_part(page: RealPage) -> Image:
    middle, side_px = page.blank_square()
    return cv2.getRectSubPix(page.pixels, (int(side_px),) * 2, middle.tolist())


def _scene(rng: Generator, strokes: Strokes) -> Ink:
    """A move that sets out beside another: from one of its dots, or from a dot nearby. Its line is the last."""
    length_mm = rng.uniform(55, 100)
    corner, far = np.array([80.0, 150.0]), np.array([80 + length_mm, 150.0])
    aside = corner + rng.uniform(30, 60) * heading(rng.uniform(1.2, 5.1))
    source = corner + np.array(
        [rng.uniform(-10, 10), rng.uniform(6, 14) * rng.choice([1, -1], p=[0.85, 0.15])]
    )
    goal = corner + rng.uniform(65, 90) * heading(rng.uniform(0.15, 0.9))
    board = Board(A4_MM, np.array([corner, far, aside, source, goal]))

    def after(board: Board, start: int, end: int, bend: float, dot_at: float) -> Board:
        first, last, along = board.dots[start], board.dots[end], np.linspace(0, 1, 120)[:, None]
        sideways = bend * np.sin(np.pi * along) + rng.normal(0, 0.02) * np.sin(2 * np.pi * along)
        path = first + along * (last - first) + sideways * (last - first)[::-1] * [-1, 1]
        return board.after(Turn(start, end, path, (path[int(dot_at * len(path))],)))

    if rng.random() < THIRD_LINE:
        board = after(board, 0, 2, rng.normal(0, 0.1), 0.7)
    board = after(board, 0, 1, rng.normal(-0.03, 0.07), rng.uniform(0.4, 0.9))
    board = after(
        board, int(rng.choice([0, 3], p=[0.75, 0.25])), 4, rng.normal(0.02, 0.05), rng.uniform(0.6, 0.9)
    )
    hand = Hand(rng, random_habits(rng, strokes), board)
    ink = hand.starting_dots()
    for count, turn in enumerate(board.turns):
        last = turn is board.turns[-1]
        if last and rng.random() < GHOSTS:
            ink = hand.turn(board.rewound(count), turn, pick(rng, CALLS), ink).erased(rng) + ink
        ink += hand.turn(board.rewound(count), turn, pick(rng, CALLS) * last, ink)
    return ink


def _examples_in(rng: Generator, ink: Ink, papers: list[Image]) -> Iterator[Example]:
    """For each stretch of the last two lines, a strip along either."""
    centres, radii = map(np.array, zip(*ink.dots, strict=True))
    px_per_mm = float(np.clip(rng.uniform(*DOT_RADIUS_RANGE_PX) / np.median(radii), *VIEW_PX_PER_MM))
    width_mm = max(MIN_DOT_WIDTH_PX / px_per_mm, 2 * np.median(radii))
    old, new = (line.path for line in ink.lines[-2:])
    gaps, nearest = KDTree(old).query(new, distance_upper_bound=rng.uniform(*NEAR_PX) / px_per_mm)
    away, at = KDTree(centres).query(new)
    near = np.flatnonzero(np.isfinite(gaps) & (away > radii[at] + 1.5 / px_per_mm))
    contacts, shared = contacts_of(ink, len(ink.lines) - 1), np.allclose(old[0], new[0], atol=radii[0])
    for run in np.split(near, np.flatnonzero(np.diff(near) > 4) + 1) if len(near) else ():
        crossing, overlap, debatable = (
            any(KDTree(places).query(new[run])[0].min() < IN_QUESTION_MM for places in kind)
            for kind in (contacts.crossings, contacts.overlaps, contacts.debatable)
        )
        at_rim = shared and distances(new[run], centres[0]).max() < radii[0] + width_mm / 2
        if (debatable and not (crossing or overlap)) or (at_rim and rng.random() > EASY_SHARE):
            continue
        detail, in_view = _photographed(rng, ink, new[run], px_per_mm, papers)
        for guide, points, beside in ((old, nearest[run], new[run]), (new, run, old[nearest[run]])):
            traced = in_view(_as_traced(rng, guide, points, beside, px_per_mm))
            rim = (in_view(centres[0]), px_per_mm * radii[0] * rng.uniform(0.9, 1.25), px_per_mm * width_mm)
            strip = strip_along(detail, traced, traced[points], rim if shared else None)
            yield Example(strip, crossing or overlap, crossing)


def _as_traced(rng: Generator, guide: Points, run: np.ndarray, beside: Points, px_per_mm: float) -> Points:
    """The skeleton is a little off, and may keep to the other line where the two run together."""
    shift = np.zeros_like(guide)
    shift[run] = (beside - guide[run]) * rng.random() ** 2
    wavering = smooth(rng.normal(size=(len(guide) + 60, 2)), 10)[30:-30, :1] * rng.uniform(0, 4) / px_per_mm
    return guide + smooth(shift, 4) + normals(guide) * wavering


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
    strip = np.roll(strip, rng.integers(-2, 3, 2), axis=(0, 1))
    strip[..., :3] = recoloured(rng, np.ascontiguousarray(strip[..., :3]))
    return strip
