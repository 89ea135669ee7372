"""Serves tiles as training batches: cropped, turned, recoloured, and laid on real pages."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.polyline import rotation
from sprouts_scan.simulator.real_pages import PX_PER_MM, RealPage
from sprouts_scan.vision.framing import DOT_RADIUS_RANGE_PX
from sprouts_scan.vision.illumination import INK_STRENGTH, PAPER_LEVEL, Image, normalise

from .augmentation import (
    across,
    banded,
    recoloured,
    roughly_unruled,
    ruled,
    shaded,
    with_long_stroke,
    with_stubs,
)
from .blemishes import blemished
from .odd_strokes import with_odd_stroke
from .targets import Plane, centre_lines
from .tiles import CROP_PX, TILE_PX, Tile

BATCH = 16
# Shares of the samples: a real page alone; a game right across a page's own ink; real paper made bolder and wider;
# and a page that ends on a table of its own colour.
PAGE_ALONE = 0.14
ACROSS_WRITING = 0.12
BOLDER_PAPER = 0.25
PAGE_EDGE = 0.08
PAGE_ALONE_FOR_DOTS = 0.22
PLACES_TRIED = 8
# More shares: bold, wide ruling, of which the real pages have little; a long stroke right across; a dot with
# stubs of line; bands from a flickering lamp; a shadow's corner;
# and the printed lines left in place, as they are in the coarse pass.
BOLD_RULING = 0.1
LONG_STROKES = 0.22
STUBS = 0.3
LAMP_BANDS = 0.03
SHADOW_CORNERS = 0.07
LEFT_RULED = 0.2
# Players often follow the ruling. So does this share of the long strokes, to about this angle.
ALONG_RULING = 0.5
ALONG_RADIANS = 0.05

Sample = tuple[Image, NDArray[np.uint8]]
Batch = tuple[NDArray[np.float32], NDArray[np.uint8]]


def batch(rng: Generator, samples: list[Sample]) -> Batch:
    """Pictures of shape (BATCH, height, width, 4), and target planes of shape (BATCH, planes, height, width)."""
    pictures, planes = [], []
    for index in rng.integers(len(samples), size=BATCH):
        picture, targets = samples[index]
        down, right, turned = *rng.choice([1, -1], 2), rng.random() < 0.5
        pictures.append(cv2.LUT(picture[::down, ::right].swapaxes(0, int(turned)), INK_STRENGTH))
        planes.append(targets[:, ::down, ::right].swapaxes(1, 1 + turned).copy())
    return np.array(pictures), np.array(planes)


def sample(
    rng: Generator,
    tiles: list[Tile],
    pages: list[RealPage],
    *,
    for_dots: bool = False,
    odd_stroke: bool = False,
    blemish: bool = False,
) -> Sample:
    """A normalised picture with its printed lines as a fourth channel, and its target planes.

    `for_dots`, more samples show a real page alone, since its marks are the only real ones that are no dots.
    """
    tile, angle = tiles[rng.integers(len(tiles))], rng.uniform(0, 7)
    if rng.random() < (PAGE_ALONE_FOR_DOTS if for_dots else PAGE_ALONE):
        blank = (
            np.full((CROP_PX, CROP_PX, 3), 230, np.uint8),
            np.zeros((len(Plane), CROP_PX, CROP_PX), np.uint8),
        )
        photo, planes = _on_real_page(rng, *blank, tile.px_per_mm, pages, angle)
    else:
        photo, planes = _cropped(rng, tile)
        photo = with_stubs(rng, photo, planes) if rng.random() < STUBS else photo
        if tile.for_real_paper:
            photo, planes = _on_real_page(rng, photo, planes, tile.px_per_mm, pages, angle)
    if rng.random() < BOLD_RULING:
        photo = ruled(rng, photo, angle)
    if rng.random() < LONG_STROKES:
        off_ruling = rng.normal(0, ALONG_RADIANS) if rng.random() < ALONG_RULING else rng.uniform(0, 7)
        photo = with_long_stroke(rng, photo, planes, angle + off_ruling)
    if odd_stroke:
        photo = with_odd_stroke(rng, photo, planes)
    if blemish:
        on_lines, dots = (np.argwhere(planes[plane] > 127)[:, ::-1] for plane in (Plane.LINE, Plane.CENTRE))
        photo = blemished(rng, photo, on_lines, dots, rng.uniform(*DOT_RADIUS_RANGE_PX))
    if rng.random() < LAMP_BANDS:
        photo = banded(rng, photo)
    if rng.random() < SHADOW_CORNERS:
        photo = shaded(rng, photo)
    picture = recoloured(rng, normalise(photo))
    if rng.random() < LEFT_RULED:
        return np.dstack([picture, np.full(picture.shape[:2], PAPER_LEVEL, np.uint8)]), planes
    return np.dstack(roughly_unruled(rng, picture, planes)), planes


def _cropped(rng: Generator, tile: Tile) -> tuple[Image, NDArray[np.uint8]]:
    photo = cv2.imdecode(np.frombuffer(tile.photo, np.uint8), cv2.IMREAD_COLOR).transpose(2, 0, 1)
    planes = cv2.imdecode(np.frombuffer(tile.planes, np.uint8), cv2.IMREAD_GRAYSCALE)
    top, left = rng.integers(TILE_PX - CROP_PX + 1, size=2)
    stack = np.vstack([photo, planes.reshape(-1, TILE_PX, TILE_PX)])[:, top:, left:][:, :CROP_PX, :CROP_PX]
    stack = np.ascontiguousarray(np.rot90(stack[:, :: rng.choice([1, -1])], int(rng.integers(4)), (1, 2)))
    return cv2.merge(list(stack[:3])), stack[3:]


def _on_real_page(
    rng: Generator,
    photo: Image,
    planes: NDArray[np.uint8],
    px_per_mm: float,
    pages: list[RealPage],
    angle: float,
) -> tuple[Image, NDArray[np.uint8]]:
    """Ink and paper each let a share of the light through, so the two pictures multiply."""
    page = pages[rng.integers(len(pages))]
    zoom = max(0.3, px_per_mm / PX_PER_MM * np.exp(rng.normal(0.05, 0.25)))
    bolder = rng.random() < BOLDER_PAPER
    zoom = rng.uniform(0.8, 2.4) if bolder else zoom
    to_crop = _placement(
        rng, page, zoom, angle, np.argwhere(planes[Plane.LINE] | planes[Plane.DISC])[::12, ::-1]
    )
    # Sampled at twice the size where the page shrinks, or its ruling would break up.
    factor = 2 if zoom < 0.8 else 1
    finer = factor * to_crop + [[0, 0, (factor - 1) / 2]] * 2
    paper = cv2.warpAffine(page.pixels, finer, (factor * CROP_PX,) * 2, borderMode=cv2.BORDER_REPLICATE)
    paper = cv2.resize(paper, (CROP_PX, CROP_PX), interpolation=cv2.INTER_AREA)
    if bolder:
        level = np.median(paper[::4, ::4], axis=(0, 1))
        ruling = max(0.01, 1 - np.percentile(paper[::2, ::2, 1], 3) / max(level[1], 1))
        gain = np.clip(rng.uniform(0.2, 0.5) / ruling, 1, 3)
        paper = cv2.transform(paper, np.column_stack([gain * np.eye(3), (1 - gain) * level]))
    writing, unlabelled = (
        255 * cv2.warpAffine(mask, to_crop, (CROP_PX, CROP_PX), flags=cv2.INTER_NEAREST, borderValue=outside)
        for mask, outside in ((page.writing, 0), (page.unlabelled, 1))
    )
    if rng.random() < PAGE_EDGE and not unlabelled.any():
        beyond = across(rng.uniform(0, 7)) > rng.uniform(20, 70)
        paper[beyond] = (np.median(paper, axis=(0, 1)) * rng.uniform(0.88, 1.08)).clip(0, 255)
        writing[beyond] = 0
    planes[Plane.WRITING] |= writing
    if unlabelled.any():
        lines = (line[::3] @ to_crop[:, :2].T + to_crop[:, 2] for line in page.lines)
        if shown := [line for line in lines if np.abs(line - CROP_PX / 2).max(1).min() < CROP_PX / 2]:
            planes[Plane.LINE] = np.maximum(planes[Plane.LINE], 255 * centre_lines(shown, CROP_PX))
        planes[Plane.UNSURE_LINE] |= unlabelled & ~cv2.erode(writing, np.ones((5, 5), np.uint8))
        planes[Plane.UNSURE_LINE][cv2.dilate(planes[Plane.LINE], None) > 0] = 0
        planes[Plane.UNSURE_CONTACT] |= unlabelled
    return cv2.multiply(photo, paper, scale=1 / 230), planes


def _placement(rng: Generator, page: RealPage, zoom: float, angle: float, ink_px: NDArray) -> NDArray:
    """An affine map from the page to the crop, which as a rule keeps the game's ink off the page's own."""
    size = np.array(page.pixels.shape[1::-1])
    margin = np.minimum(0.55 * CROP_PX / zoom, size / 2)
    offers, anywhere = [], rng.random() < ACROSS_WRITING
    for _ in range(PLACES_TRIED):
        linear = zoom * rotation(angle) * [rng.choice([1, -1]), rng.uniform(0.85, 1)]
        centre = rng.uniform(margin, size - margin)
        probes = ink_px if len(ink_px) else rng.uniform(0, CROP_PX, (20, 2))
        x, y = ((probes - CROP_PX / 2) @ np.linalg.inv(linear).T + centre).astype(int).clip(0, size - 1).T
        covered = (page.writing[y, x] | page.unlabelled[y, x]).mean()
        offers.append((covered if len(ink_px) else -covered, np.c_[linear, CROP_PX / 2 - linear @ centre]))
        if anywhere or (len(ink_px) and covered < 0.05) or (not len(ink_px) and covered > 0.55):
            break
    return min(offers, key=lambda offer: offer[0])[1]
