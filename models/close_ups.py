"""Small simulated photos that have more detail than their view, and the strips that are cut from them."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from sprouts_scan.polyline import Points, Vector, project, rotation
from sprouts_scan.simulator.camera import look_at
from sprouts_scan.simulator.marks import Ink
from sprouts_scan.simulator.page import Page
from sprouts_scan.simulator.real_pages import PX_PER_MM, RealPage
from sprouts_scan.simulator.render import photograph
from sprouts_scan.sources.photo import Photo
from sprouts_scan.vision.detail import Detail
from sprouts_scan.vision.illumination import Image
from sprouts_scan.vision.strips import Strip

from .augmentation import recoloured
from .sheets import pick
from .tiles import RULINGS, random_exposure

# The view's scale gives the dots such a radius, within these limits. Tiny dots come out smaller than the framing
# means them to. A photo has from so many to so many pixels for each of the view's.
DOT_RADII_PX = (3.5, 10.0)
VIEW_PX_PER_MM = (2.4, 8.0)
PHOTO_ZOOMS = (0.7, 2.4)
ON_REAL_PAPER = 0.4


class Example(NamedTuple):
    """There is a truth for each of the network's logits. A later one counts only where the one before it holds."""

    strip: Strip
    truths: tuple[bool, ...]


def blank_parts(pages: list[RealPage]) -> list[Image]:
    squares = ((page, *page.blank_square()) for page in pages if page.has_room)
    return [
        cv2.getRectSubPix(page.pixels, (int(side),) * 2, middle.tolist()) for page, middle, side in squares
    ]


def view_scale(rng: Generator, ink: Ink) -> float:
    """In pixels per millimetre."""
    radius_mm = np.median([radius for _, radius in ink.dots])
    return float(np.clip(rng.uniform(*DOT_RADII_PX) / radius_mm, *VIEW_PX_PER_MM))


def photographed(
    rng: Generator, ink: Ink, middle_mm: Vector, side_px: float, px_per_mm: float, papers: list[Image]
) -> tuple[Detail, Callable[[Points], Points]]:
    """A photo of this place, and the way from the page to a square view of that photo, with this side and scale."""
    zoom = float(np.exp(rng.uniform(*np.log(PHOTO_ZOOMS))))
    size = round(zoom * side_px)
    camera = look_at(rng, middle_mm, zoom * px_per_mm, (size, size), tilt_deg=40 * rng.random() ** 1.5)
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


def varied(rng: Generator, strip: Strip) -> Strip:
    strip = np.roll(
        strip[:: rng.choice([1, -1]), :: rng.choice([1, -1])], rng.integers(-2, 3, 2), axis=(0, 1)
    )
    strip[..., :3] = recoloured(rng, np.ascontiguousarray(strip[..., :3]))
    return strip
