"""Training tiles: small simulated photos with maps of their lines, dots and dot centres."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.photo import scaling
from sprouts_scan.polyline import Vector, as_place, heading
from sprouts_scan.seeing.light import even_out
from sprouts_scan.simulator import writing
from sprouts_scan.simulator.camera import Camera, look_at
from sprouts_scan.simulator.marks import Ink
from sprouts_scan.simulator.page import A4_MM, Page
from sprouts_scan.simulator.render import Exposure, Thing, hand_over, outside_bar_mm, pencil_lying, photograph

from .mixes import Mix

TILE_PX = 192
TILES_PER_SHEET = 6


def sheet_tiles(rng: Generator, page: Page, ink: Ink, mix: Mix) -> list[NDArray[np.uint8]]:
    """Tiles of one sheet, each of shape (size, size, 6): evened BGR, then the three maps."""
    return [
        _tile(rng, replace(page, seed=int(rng.integers(2**31))), ink, mix) for _ in range(TILES_PER_SHEET)
    ]


def _subject(rng: Generator, ink: Ink) -> Vector:
    """Mostly dots, since they are rare and hard; sometimes the page's edge or any mark at all."""
    kind = rng.random()
    if kind < 0.62:
        return ink.dots[rng.integers(len(ink.dots))][0]
    if kind < 0.82:
        path = ink.marks[rng.integers(len(ink.marks))].path
        return path[rng.integers(len(path))]
    if kind < 0.88:
        return np.array([16, A4_MM[1] / 2 + rng.choice([-40, 40, -120])])
    edge = rng.random(2) if kind < 0.97 else rng.integers(2, size=2).astype(float)
    edge[rng.integers(2)] = rng.choice([0.02, 1])
    return edge * A4_MM


def _tile(rng: Generator, page: Page, ink: Ink, mix: Mix) -> NDArray[np.uint8]:
    px_per_mm = float(np.exp(np.clip(rng.normal(np.log(mix.px_per_mm), 0.38), np.log(1.7), np.log(8))))
    centre = _subject(rng, ink) + rng.uniform(-0.35, 0.35, 2) * TILE_PX / px_per_mm
    camera = look_at(rng, centre, px_per_mm, (TILE_PX, TILE_PX), tilt_deg=rng.uniform(0, 42))
    if rng.random() < 0.15:
        camera = replace(camera, curl_mm=rng.uniform(1, 7))
    if rng.random() < 0.09:
        page = replace(page, printed=_printed_words(rng, ink, centre))
    poor = rng.random() ** (4 if mix.light_touch else 2)
    exposure = Exposure(
        brightness=rng.uniform(0.95 - 0.6 * poor, 1.05),
        shadow=rng.uniform(0.15, 0.65) * (rng.random() < 0.3),
        blur_px=rng.random() ** (4 if mix.light_touch else 2) * min(1.5, 0.32 * px_per_mm) + 0.2,
        shake_px=rng.uniform(1, px_per_mm) * (rng.random() < 0.08),
        noise=rng.uniform(0, 1.5 + 5 * poor),
        sharpening=rng.uniform(0, 1) * (rng.random() < 0.3),
        jpeg_quality=int(rng.integers(55, 100)),
    )
    if mix.hasty and rng.random() < 0.5:
        # A phone's full-size photo, smoothed and sharpened by the phone and then reduced.
        exposure = replace(
            exposure,
            blur_px=rng.uniform(0.2, 0.7),
            shake_px=0,
            noise=rng.uniform(0, 2.5),
            denoising=rng.uniform(0, 6),
            sharpening=rng.uniform(0, 0.7),
            jpeg_quality=int(rng.integers(75, 100)),
        )
    things = _things(rng, centre)
    if mix.enlarged and rng.random() < mix.enlarged:
        side = round(TILE_PX / rng.uniform(1.15, 2.1))
        coarse = replace(
            camera, size_px=(side, side), homography=scaling(*[side / TILE_PX] * 2) @ camera.homography
        )
        noisy = replace(
            exposure, blur_px=rng.uniform(0.3, 1.0), shake_px=0, noise=exposure.noise * rng.uniform(1, 1.7)
        )
        photo = cv2.resize(photograph(rng, page, ink, coarse, noisy, things), (TILE_PX, TILE_PX))
    else:
        photo = photograph(rng, page, ink, camera, exposure, things)
    targets = np.dstack(_targets(ink, camera))
    for bar in (bar for thing in things for bar in thing.bars):
        targets[outside_bar_mm(bar, camera.page_grid()) < 0] = 0
    return np.dstack([even_out(photo), targets])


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
    cv2.polylines(picture, [(line * px_per_mm).astype(np.int32) for line in ink.lines], False, 255, px_per_mm)
    for centre, radius in ink.dots:
        cv2.circle(
            picture, (centre * px_per_mm).astype(int).tolist(), int((radius + 0.5) * px_per_mm), 255, -1
        )
    return picture


def _things(rng: Generator, near_mm: Vector) -> tuple[Thing, ...]:
    direction = heading(rng.uniform(0, 7))
    kind = rng.random()
    if kind < 0.08:
        return (pencil_lying(rng, near_mm + direction * rng.uniform(0, 15), direction),)
    return (hand_over(rng, near_mm + direction * rng.uniform(10, 35)),) if kind < 0.11 else ()


def _targets(ink: Ink, camera: Camera) -> list[NDArray[np.uint8]]:
    """Lines about 2 px wide whatever the pen; each dot as a disc; a bump at each dot's centre."""
    fine = np.full((3 * TILE_PX, 3 * TILE_PX), 255, np.uint8)
    paths = [np.rint((camera.to_photo(line) * 3 + 1) * 16).astype(np.int32) for line in ink.lines]
    cv2.polylines(fine, paths, False, 0, 1, cv2.LINE_8, 4)
    off_line = cv2.distanceTransform(fine, cv2.DIST_L2, 3)[1::3, 1::3] / 3
    line = np.clip(1.65 - off_line, 0, 1)
    disc, bump = np.zeros((2, TILE_PX, TILE_PX), np.float32)
    pixels = np.arange(TILE_PX, dtype=np.float32)
    for centre, radius_mm in ink.dots:
        cx, cy = as_place(camera.to_photo(centre))
        if -30 < cx < TILE_PX + 30 and -30 < cy < TILE_PX + 30:
            radius = max(2.2, float(radius_mm) * camera.px_per_mm(centre) + 0.5)
            away = np.sqrt((pixels - cx) ** 2 + (pixels[:, None] - cy) ** 2)
            disc = np.maximum(disc, np.clip(radius + 0.5 - away, 0, 1))
            bump = np.maximum(bump, np.exp(-0.5 * np.minimum(away / (1.0 + 0.3 * radius), 6) ** 2))
    return [np.rint(255 * target).astype(np.uint8) for target in (line, disc, bump)]
