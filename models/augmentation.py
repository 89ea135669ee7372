"""Changes made to a training crop each time it is used. Those that add a line also add it to the target `planes`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, Vector, heading, smooth
from sprouts_scan.simulator.marks import pen, pencil
from sprouts_scan.simulator.page import noise_field
from sprouts_scan.vision.illumination import PAPER_LEVEL, Image
from sprouts_scan.vision.printed_lines import Unruled, unruled
from sprouts_scan.vision.straight_lines import COLUMN_STEP_PX, StraightLines

from .targets import Plane
from .tiles import CROP_PX

# Lines are followed less exactly across a whole photo than across a crop, and this share of them is missed.
MISSED_LINES = 0.05
MAX_LINE_ERROR_PX = 0.35
# A straight line with this share of its length on a drawn one is that line. In a whole photo its ends would show so.
DRAWN_SHARE = 0.7
# Strokes are drawn this many times too large, for smooth edges.
SUBPIXELS = 3


def roughly_unruled(rng: Generator, normalised: Image, planes: NDArray[np.uint8]) -> Unruled:
    drawn = cv2.dilate(planes[Plane.LINE], None) > 0

    def chosen(lines: StraightLines, transposed: bool) -> StraightLines:
        columns = np.arange(lines.heights.shape[1])
        rows = lines.heights.round().astype(int).clip(0, CROP_PX - 1)
        on_drawn = (drawn.T if transposed else drawn)[rows, COLUMN_STEP_PX * columns + 2] & lines.seen
        phases = rng.uniform(0, 7, (len(rows), 1)) + columns * rng.uniform(0.05, 0.4)
        shaken = replace(lines, heights=lines.heights + rng.uniform(0, MAX_LINE_ERROR_PX) * np.sin(phases))
        return shaken.only(
            (on_drawn.sum(1) < DRAWN_SHARE * lines.seen.sum(1)) & (rng.random(len(rows)) > MISSED_LINES)
        )

    return unruled(normalised, chosen)


def ink_cover(strokes: Iterable[tuple[Points, int, int]]) -> NDArray[np.uint8]:
    """How far ink covers each pixel. A stroke is its path, its cover up to 255, and its width in subpixels."""
    cover = np.zeros((SUBPIXELS * CROP_PX,) * 2, np.uint8)
    for path, level, width in strokes:
        cv2.polylines(cover, [(SUBPIXELS * path + 1).astype(np.int32)], False, level, width)
    return cv2.GaussianBlur(cv2.resize(cover, (CROP_PX,) * 2, interpolation=cv2.INTER_AREA), (3, 3), 0.6)


def discs(planes: NDArray[np.uint8]) -> Iterator[tuple[Vector, float]]:
    """The centre and the radius of each dot that is not crossed out."""
    count, _, boxes, centres = cv2.connectedComponentsWithStats((planes[Plane.DISC] > 127).view(np.uint8))
    for box, centre in zip(boxes[1:count], centres[1:count], strict=True):
        if not planes[Plane.CROSSED_OUT, round(centre[1]), round(centre[0])]:
            yield centre, box[2:4].max() / 2


def with_stubs(rng: Generator, photo: Image, planes: NDArray[np.uint8]) -> Image:
    """Filled dots with tails, as the pen leaves them when it lands, or an eraser when it spares a dot."""
    paper = np.median(photo[::8, ::8], axis=(0, 1))
    for centre, radius in discs(planes):
        x, y = centre.round().astype(int)
        ink = np.median(photo[max(0, y - 1) : y + 2, max(0, x - 1) : x + 2], axis=(0, 1))
        if ink.sum() < 0.75 * paper.sum():
            cover = ink_cover(_stub(rng, centre, radius) for _ in range(rng.integers(1, 4)))[..., None]
            stubs = paper + (ink - paper).astype(np.float32) * (cover / np.float32(255))
            photo = np.where(cover > 8, np.minimum(photo, stubs.astype(np.uint8)), photo)
    return photo


def _stub(rng: Generator, centre: Vector, radius: float) -> tuple[Points, int, int]:
    ends = centre + heading(rng.uniform(0, 7)) * radius * np.array([[0.3], [rng.uniform(1.1, 1.75)]])
    return ends + rng.normal(0, 0.15 * radius, 2), int(rng.integers(130, 256)), int(rng.integers(3, 8))


def across(angle: float) -> NDArray[np.float32]:
    """For each pixel, how far it lies from a line through the middle of the crop, with a sign."""
    steps, (x, y) = np.arange(CROP_PX, dtype=np.float32) - CROP_PX / 2, heading(angle).tolist()
    return steps * x + steps[:, None] * y


def ruled(rng: Generator, photo: Image, angle: float) -> Image:
    """Lines of one width right across the crop, a margin rule, or both."""
    cover, kind = np.zeros((CROP_PX, CROP_PX), np.float32), rng.random()
    for pitch_px in [rng.uniform(25, 100)] * (kind < 0.75) + [CROP_PX * 1.2] * (kind > 0.45):
        off_line = np.abs(
            (across(angle + np.pi / 2 * (pitch_px < CROP_PX)) + rng.uniform(0, pitch_px)) % pitch_px
            - pitch_px / 2
        )
        cover += rng.uniform(0.1, 0.5) * np.exp(-((off_line / rng.uniform(0.7, 2.0)) ** 2))
    cover *= 1 + rng.uniform(0, 0.25) * noise_field(rng, cover.shape, rng.uniform(1.5, 6))
    absorbed = np.ones(3) if rng.random() < 0.6 else rng.uniform(0.3, 1, 3)
    return (photo * (1 - cover.clip(0, 1)[..., None] * absorbed.astype(np.float32))).astype(np.uint8)


def with_long_stroke(rng: Generator, photo: Image, planes: NDArray[np.uint8], angle: float) -> Image:
    """The middle of a long, steady line, far from its dots."""
    along, aside = across(angle), across(angle + np.pi / 2)
    knots = np.arange(-CROP_PX, CROP_PX + 1.0)

    def wandering(sigma_px: float) -> NDArray:
        noise = smooth(rng.normal(size=(len(knots), 2)), sigma_px)[:, 0]
        return noise / noise[60:-60].std()

    bend = rng.choice([-0.5, 0.5]) * knots**2 / np.exp(rng.uniform(np.log(250), np.log(4000)))
    middle = rng.uniform(-50, 50) + bend + rng.uniform(0.15, 0.8) * wandering(rng.uniform(8, 20))
    at = (along + CROP_PX).astype(int)
    off_line = np.abs(aside - np.interp(along, knots, middle))
    pressure = rng.uniform(0.13, 0.65) * np.exp(rng.uniform(0.03, 0.22) * wandering(rng.uniform(3, 15)))
    cover = pressure[at].clip(0, 0.9) * np.exp(-((off_line / rng.uniform(0.8, 1.9)) ** 2))
    absorbed = 1 - np.array((pen if rng.random() < 0.4 else pencil)(rng).tint)
    planes[Plane.LINE] = np.maximum(planes[Plane.LINE], 255 * np.clip(1.65 - off_line, 0, 1))
    planes[Plane.UNSURE_CONTACT][off_line < 12] = 255
    return (photo * (1 - cover[..., None] * absorbed / absorbed.max())).astype(np.uint8)


def banded(rng: Generator, photo: Image) -> Image:
    wave = np.sin(
        across(rng.uniform(0, 7)) * 2 * np.pi / np.exp(rng.uniform(np.log(12), np.log(120)))
        + rng.uniform(0, 7)
    )
    return (photo * (1 - rng.uniform(0.03, 0.2) * (1 + wave))[..., None]).astype(np.uint8)


def shaded(rng: Generator, photo: Image) -> Image:
    """The corner of a hard shadow, or of a patch of light. Normalising leaves a wedge there, which is no ink."""
    angle, (first, second) = rng.uniform(0, 7), rng.uniform(-50, 50, 2)
    depth_px = np.minimum(across(angle) - first, across(angle + rng.uniform(1, 2.3)) - second)
    inside = 0.5 + 0.5 * np.tanh(depth_px * float(rng.choice([1, 1, -1]) / np.exp(rng.uniform(0, 2.6))))
    return (photo * (1 - rng.uniform(0.2, 0.65) * inside)[..., None]).astype(np.uint8)


def recoloured(rng: Generator, picture: Image) -> Image:
    """Other contrast, saturation and hue, with the paper left as it is."""
    colour = np.eye(3)[rng.permutation(3)] if rng.random() < 0.15 else np.eye(3)
    saturation = rng.uniform(0.3, 1.2)
    mix = (saturation * colour + (1 - saturation) / 3) * np.exp(rng.normal(-0.03, 0.15))
    return cv2.transform(picture, np.column_stack([mix, PAPER_LEVEL * (1 - mix.sum(1))]))
