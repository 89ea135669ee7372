"""Makes the photo: page, ink, things in the way, light, lens and sensor."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.polyline import Vector, heading, rotation
from sprouts_scan.simulator.camera import Camera
from sprouts_scan.simulator.marks import Ink
from sprouts_scan.simulator.page import Page, noise_field, reflectance
from sprouts_scan.simulator.strokes import lay_ink


@dataclass(frozen=True, eq=False)
class Thing:
    """Rounded bars of one colour lying on the page: (from, to, width), all in millimetres."""

    bars: tuple[tuple[Vector, Vector, float], ...]
    colour: Vector


@dataclass(frozen=True)
class Exposure:
    """`shadow` is the share of light that a hard shadow takes; `noise` and `denoising` are in grey levels."""

    brightness: float = 0.9
    shadow: float = 0.0
    blur_px: float = 0.7
    shake_px: float = 0.0
    noise: float = 2.0
    sharpening: float = 0.0
    jpeg_quality: int = 88
    denoising: float = 0.0


def pencil_lying(rng: Generator, tip_mm: Vector, direction: Vector) -> Thing:
    colour = rng.permutation([0.05, rng.uniform(0.05, 0.6), rng.uniform(0.05, 0.7)])
    return Thing(((tip_mm, tip_mm + 150 * direction, rng.uniform(5, 9)),), colour)


def hand_over(rng: Generator, place_mm: Vector) -> Thing:
    turned = rotation(rng.uniform(0, 7))
    bars = [((40, 0), (250, 0), 62.0), *(((45, y), (-12 + abs(y), 1.2 * y), 16.0) for y in (-22, -7, 7, 22))]
    placed = tuple((place_mm + np.array(a) @ turned, place_mm + np.array(b) @ turned, w) for a, b, w in bars)
    return Thing(placed, rng.uniform(0.25, 0.85) * np.array([rng.uniform(0.4, 0.65), 0.7, 1.0]))


def photograph(
    rng: Generator, page: Page, ink: Ink, camera: Camera, exposure: Exposure, things: tuple[Thing, ...] = ()
) -> NDArray[np.uint8]:
    """The photo as BGR pixels, after one round of JPEG."""
    grid = camera.page_grid()
    px_per_mm = camera.px_per_mm(grid[grid.shape[0] // 2, grid.shape[1] // 2].astype(float))
    picture = reflectance(page, grid, px_per_mm).astype(np.float32)
    lay_ink(rng, picture, ink.marks, camera)
    for thing in things:
        _lay_thing(picture, thing, grid, px_per_mm)
    picture *= _light(rng, picture.shape, exposure, px_per_mm)
    pixels = _through_lens(rng, picture * 255, exposure)
    _, encoded = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, exposure.jpeg_quality])
    return cv2.imdecode(encoded, cv2.IMREAD_COLOR)


def outside_bar_mm(bar: tuple[Vector, Vector, float], grid_mm: NDArray) -> NDArray:
    """For each pixel, how far it lies outside one bar of a thing."""
    first, last, width_mm = bar
    x, y = grid_mm[..., 0] - float(first[0]), grid_mm[..., 1] - float(first[1])
    dx, dy = (last - first).tolist()
    along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy), 0, 1)
    return np.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2) - width_mm / 2


def _lay_thing(picture: NDArray, thing: Thing, grid_mm: NDArray, px_per_mm: float) -> None:
    for bar in thing.bars:
        out_mm, width_mm = outside_bar_mm(bar, grid_mm), bar[2]
        picture *= (1 - 0.3 * np.exp(-np.maximum(out_mm, 0) / 1.5))[..., None]
        cover = np.clip(0.5 - out_mm * px_per_mm, 0, 1)[..., None]
        rounded = 0.65 + 0.35 * np.sqrt(np.clip(-2 * out_mm / width_mm, 0, 1))
        picture += cover * (rounded[..., None] * thing.colour.astype(np.float32) - picture)


def _light(rng: Generator, shape: tuple[int, ...], exposure: Exposure, px_per_mm: float) -> NDArray:
    light = exposure.brightness * (1 + 0.06 * noise_field(rng, shape, 90 * px_per_mm))
    warmth = rng.uniform(-0.06, 0.25) * rng.random() * 1.5
    colour = np.array([1 - warmth, 1 - 0.3 * warmth, 1 + min(warmth, 0)], np.float32)
    if not exposure.shadow:
        return light[..., None] * colour
    y, x = np.ogrid[: shape[0], : shape[1]]
    (cx, cy), (ux, uy) = rng.uniform(0.2, 0.8, 2) * [shape[1], shape[0]], heading(rng.uniform(0, 7))
    u, v = (
        ((x - cx) * ux + (y - cy) * uy).astype(np.float32),
        ((y - cy) * ux - (x - cx) * uy).astype(np.float32),
    )
    depth_px = np.minimum(u, rng.uniform(15, 50) * px_per_mm - np.abs(v - rng.normal(0, 20) * px_per_mm))
    shaded = 0.5 + 0.5 * np.tanh(depth_px / (px_per_mm * np.exp(rng.uniform(-1, 2))))
    lost = (exposure.shadow * np.array([rng.uniform(0.85, 1), 1, 1.02])).astype(np.float32)
    return light[..., None] * colour * (1 - shaded[..., None] * lost)


def _through_lens(rng: Generator, picture: NDArray, exposure: Exposure) -> NDArray[np.uint8]:
    if exposure.blur_px > 0.2:
        picture = cv2.GaussianBlur(picture, (0, 0), exposure.blur_px)
    if exposure.shake_px > 1:
        middle = int(exposure.shake_px) + 1
        streak = np.zeros((2 * middle + 1, 2 * middle + 1), np.float32)
        half = heading(rng.uniform(0, 7)) * exposure.shake_px / 2
        cv2.line(streak, *(np.rint(middle + side * half).astype(int).tolist() for side in (-1, 1)), 1.0)
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    grain = noise_field(rng, picture.shape, rng.uniform(0.7, 1.8))[..., None]
    picture = picture + exposure.noise * (grain + 0.5 * rng.standard_normal(picture.shape, np.float32))
    if exposure.denoising:
        picture = cv2.bilateralFilter(picture.astype(np.float32), 5, 3 * exposure.denoising, 2)
    if exposure.sharpening:
        picture += exposure.sharpening * (picture - cv2.GaussianBlur(picture, (0, 0), rng.uniform(1, 2.5)))
    return np.clip(picture, 0, 255).astype(np.uint8)
