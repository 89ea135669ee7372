"""The patch network's examples: whatever the starting network proposes as a dot in training crops, with the truth."""

from enum import Enum, auto
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from sprouts_scan.simulator.real_pages import RealPage
from sprouts_scan.vision.dot_patches import PATCH_PX, patch_at
from sprouts_scan.vision.dots import propose_dots
from sprouts_scan.vision.illumination import PAPER_LEVEL, Image, darkness_of
from sprouts_scan.vision.network import ink_maps

from . import START
from .augmentation import recoloured
from .batches import sample
from .targets import Plane
from .tiles import CROP_PX, Tile

# Patches are kept larger than they are used, so that they can be turned.
KEPT_PX = 84
# A candidate nearer than this to the crop's edge is cut by it.
EDGE_PX = 14
# Of the dots that the first network gives this logit, only this share is kept. They teach little.
EASY_LOGIT = 4.0
EASY_SHARE = 0.4
# A candidate is a dot if the true centre map is above the first of these there, and none if the disc map is below the second.
ON_CENTRE = 0.3
OFF_DISC = 0.5


class Crop(Enum):
    """What is added to each crop."""

    PLAIN = auto()
    ODD_STROKE = auto()
    BLEMISH = auto()


class Patch(NamedTuple):
    """`proposed` is the first network's logit."""

    pixels: Image
    is_dot: bool
    crossed_out: bool
    proposed: float


def proposed_patches(
    rng: Generator, tiles: list[Tile], pages: list[RealPage], crops: int, kind: Crop
) -> list[Patch]:
    patches = []
    for _ in range(crops):
        picture, planes = sample(
            rng, tiles, pages, for_dots=True, odd_stroke=kind is Crop.ODD_STROKE, blemish=kind is Crop.BLEMISH
        )
        colours = np.ascontiguousarray(picture[..., :3])
        for dot in propose_dots(ink_maps(colours, picture[..., 3].copy(), model=START), darkness_of(colours)):
            x, y = dot.place.astype(int)
            truth = planes[:, y, x] / 255
            is_dot = bool(truth[Plane.CENTRE] > ON_CENTRE)
            clear = (is_dot or truth[Plane.DISC] < OFF_DISC) and not truth[Plane.UNSURE_DOT]
            wanted = not is_dot or dot.logit < EASY_LOGIT or rng.random() < EASY_SHARE
            if clear and wanted and min(x, y, CROP_PX - x, CROP_PX - y) > EDGE_PX:
                pixels = patch_at(colours, dot.place, dot.radius, KEPT_PX)
                patches.append(Patch(pixels, is_dot, bool(truth[Plane.CROSSED_OUT]), dot.logit))
    return patches


def varied(rng: Generator, patch: Patch) -> Image:
    """The patch at its working size: turned, mirrored, stretched and recoloured at random."""
    middle = (KEPT_PX - 1) / 2
    turned = cv2.getRotationMatrix2D((middle, middle), rng.uniform(0, 360), np.exp(rng.normal(0, 0.1)))
    turned[:, 2] += rng.normal(0, 0.7, 2) - middle
    turned *= np.exp(rng.normal(0, 0.07, (2, 1))) * [[rng.choice([1, -1])], [1]]
    turned[:, 2] += (PATCH_PX - 1) / 2
    return recoloured(
        rng, cv2.warpAffine(patch.pixels, turned, (PATCH_PX,) * 2, borderValue=(PAPER_LEVEL,) * 3)
    )
