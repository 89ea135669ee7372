"""Training tiles: small simulated photos, each with its target maps."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.polyline import Vector, heading
from sprouts_scan.simulator import writing
from sprouts_scan.simulator.camera import look_at
from sprouts_scan.simulator.contacts import Contacts, contacts_of
from sprouts_scan.simulator.marks import Ink
from sprouts_scan.simulator.page import A4_MM, Page
from sprouts_scan.simulator.render import Exposure, Thing, hand_over, outside_bar_mm, pencil_lying, photograph
from sprouts_scan.sources.photo import scaling

from .sheets import pick
from .targets import target_planes

TILE_PX = 192
# Each time a tile is used, a square of this side is cut from it.
CROP_PX = 176
TILES_PER_SHEET = 8
RULINGS = {"plain": 0.3, "lined": 0.25, "squared": 0.3, "dotted": 0.15}
TABLES = {"plain": 0.15, "white": 0.4, "wood": 0.15, "speckled": 0.12, "checked": 0.18}
# This share of the tiles shows ink on blank paper, to be laid on another real page each time it is used.
FOR_REAL_PAPER = 0.52


class Tile(NamedTuple):
    """The photo as JPEG, and its target planes, one below the other, as PNG."""

    photo: bytes
    planes: bytes
    px_per_mm: float
    for_real_paper: bool


def sheet_tiles(rng: Generator, ink: Ink) -> list[Tile]:
    contacts = contacts_of(ink)
    return [_tile(rng, ink, contacts) for _ in range(TILES_PER_SHEET)]


def _subject(rng: Generator, ink: Ink, contacts: Contacts) -> tuple[Vector, bool]:
    """Mostly dots and contacts, since they are rare and hard. Also whether the place is at the page's edge."""
    kind = rng.random()
    hard = [*contacts.crossings, *contacts.overlaps, *(spine for spine, _ in ink.scribbles)]
    if kind < 0.44:
        any_ink = [each.path for each in (ink.lines if ink.lines and kind < 0.28 else ink.marks)]
        paths = hard if hard and kind < 0.2 else any_ink
        path = paths[rng.integers(len(paths))]
        return path[rng.integers(len(path))], False
    if kind < 0.89:
        return ink.dots[rng.integers(len(ink.dots))][0], False
    if kind < 0.93:
        return np.array([20, A4_MM[1] / 2 + rng.choice([-40, 40, -120])]), True
    edge = rng.random(2) if kind < 0.98 else rng.integers(2, size=2).astype(float)
    edge[rng.integers(2)] = rng.choice([0.02, 1])
    return edge * A4_MM, True


def random_exposure(rng: Generator, px_per_mm: float, *, good: bool) -> Exposure:
    poor = rng.random() ** (5 if good else 1.8)
    return Exposure(
        brightness=rng.uniform(0.95 - 0.6 * poor, 1.05),
        shadow=rng.uniform(0.15, 0.65) * (rng.random() < (0.1 if good else 0.35)),
        blur_px=rng.random() ** (3 if good else 2) * min(1.7, 0.32 * px_per_mm) + 0.25,
        shake_px=rng.uniform(1, px_per_mm) * (rng.random() < 0.06),
        noise=rng.uniform(0, 1.5 + 5 * poor),
        sharpening=rng.uniform(0, 0.9) * (rng.random() < 0.4),
        denoising=rng.uniform(0, 6) * (rng.random() < 0.25),
        jpeg_quality=int(rng.integers(80 if good else 55, 100)),
    )


def _tile(rng: Generator, ink: Ink, contacts: Contacts) -> Tile:
    px_per_mm = float(np.exp(np.clip(rng.normal(np.log(4.5), 0.4), np.log(1.9), np.log(10))))
    centre, at_edge = _subject(rng, ink, contacts)
    centre = centre + rng.uniform(-0.35, 0.35, 2) * TILE_PX / px_per_mm
    camera = look_at(rng, centre, px_per_mm, (TILE_PX, TILE_PX), tilt_deg=42 * rng.random() ** 1.5)
    if rng.random() < 0.15:
        camera = replace(camera, curl_mm=rng.uniform(1, 7))
    blank = not at_edge and rng.random() < FOR_REAL_PAPER
    page = Page(
        "plain" if blank else pick(rng, RULINGS),
        pick(rng, TABLES),
        ruling_strength=rng.uniform(0.15, 0.75),
        punched=rng.random() < 0.5,
        folded=rng.random() < 0.25,
        seed=int(rng.integers(2**31)),
        printed=_printed_words(rng, ink, centre) if rng.random() < 0.07 else None,
    )
    exposure, things = random_exposure(rng, px_per_mm, good=blank), () if blank else _things(rng, centre)
    if rng.random() < 0.22:
        # A small photo, which the fine pass enlarges.
        side = round(TILE_PX / rng.uniform(1.15, 2.1))
        coarse = replace(
            camera, size_px=(side, side), homography=scaling(*[side / TILE_PX] * 2) @ camera.homography
        )
        exposure = replace(exposure, blur_px=rng.uniform(0.3, 1.0), shake_px=0)
        photo = cv2.resize(photograph(rng, page, ink, coarse, exposure, things), (TILE_PX, TILE_PX))
    else:
        photo = photograph(rng, page, ink, camera, exposure, things)
    planes = target_planes(ink, contacts, camera, px_per_mm)
    for bar in (bar for thing in things for bar in thing.bars):
        planes[:, outside_bar_mm(bar, camera.page_grid()) < 0] = 0
    return Tile(
        cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, 98])[1].tobytes(),
        cv2.imencode(".png", planes.reshape(-1, TILE_PX))[1].tobytes(),
        px_per_mm,
        blank,
    )


def _printed_words(rng: Generator, ink: Ink, near_mm: Vector) -> NDArray[np.uint8]:
    px_per_mm = 5
    picture = np.full((int(A4_MM[1] * px_per_mm), int(A4_MM[0] * px_per_mm)), 255, np.uint8)
    size = rng.uniform(0.5, 1.2)
    style = (cv2.FONT_HERSHEY_SIMPLEX, size, int(rng.integers(0, 120)), int(rng.integers(1, 3)), cv2.LINE_AA)
    if rng.random() < 0.5:
        side = heading(rng.uniform(0, 7))
        texts = [
            (
                str(rng.choice([*"0123012ABCDEFGOQ"])),
                centre + side * (radius + 1 + 2.6 * size) + [-1.8 * size, 2.2 * size],
            )
            for centre, radius in ink.dots
        ]
    else:
        letters = [*writing.GLYPHS, *"ospdgic0-:"]
        texts = [
            ("".join(rng.choice(letters, rng.choice([1, 4, 9]))), near_mm + rng.normal(0, 18, 2))
            for _ in range(8)
        ]
    for text, corner in texts:
        cv2.putText(picture, text, (corner * px_per_mm).astype(int).tolist(), *style)
    cv2.polylines(
        picture, [(line.path * px_per_mm).astype(np.int32) for line in ink.lines], False, 255, px_per_mm
    )
    for centre, radius in ink.dots:
        cv2.circle(
            picture, (centre * px_per_mm).astype(int).tolist(), int((radius + 0.5) * px_per_mm), 255, -1
        )
    return picture


def _things(rng: Generator, near_mm: Vector) -> tuple[Thing, ...]:
    direction = heading(rng.uniform(0, 7))
    kind = rng.random()
    if kind < 0.1:
        return (pencil_lying(rng, near_mm + direction * rng.uniform(0, 15), direction),)
    return (hand_over(rng, near_mm + direction * rng.uniform(10, 35)),) if kind < 0.14 else ()
