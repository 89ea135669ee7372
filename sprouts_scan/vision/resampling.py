"""Cuts, scales and warps parts of a photo, keeping track of where each pixel came from."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from sprouts_scan.polyline import Box, Homography, Points, local_scale, project
from sprouts_scan.sources.photo import Photo, scaling
from sprouts_scan.vision.illumination import Image


def corners_of(box: Box) -> Points:
    x, y, width, height = box
    return np.array([[x, y], [x + width, y], [x + width, y + height], [x, y + height]]) - 0.5


def resized(picture: Image, zoom: float) -> Image:
    size = [max(4, round(side * zoom)) for side in picture.shape[1::-1]]
    return cv2.resize(_ready_for(picture, zoom), size, interpolation=cv2.INTER_LINEAR)


def _ready_for(picture: Image, zoom: float) -> Image:
    """Halved and softened, so that linear sampling averages as an area resize would, in a fifth of the time."""
    while zoom < 0.53 and min(picture.shape[:2]) >= 8:
        picture, zoom = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 2 * zoom
    if zoom > 0.75:
        return picture
    # The variance of a box one new pixel wide, less what linear sampling brings along.
    variance = min((1 / zoom**2 - 1) / 12, 0.5)
    return cv2.GaussianBlur(picture, (3, 3), (-0.5 / math.log(variance / 2 / (1 - variance))) ** 0.5)


def cut(photo: Photo, outline: Points, zoom: float) -> tuple[Image, Homography]:
    """The part of the photo round this outline, scaled from photo pixels by `zoom`, and the way back."""
    return _part(photo, outline, zoom, resized)


def warp(photo: Photo, to_view: Homography, size: tuple[int, int]) -> Image:
    outline = project(np.linalg.inv(to_view), corners_of((0, 0, *size)))
    part, to_photo = _part(photo, outline, local_scale(to_view, outline.mean(0)), _ready_for)
    return cv2.warpPerspective(
        part, to_view @ to_photo, size, flags=cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )


def _part(
    photo: Photo, outline: Points, zoom: float, scale: Callable[[Image, float], Image]
) -> tuple[Image, Homography]:
    if zoom > 1.4 * photo.to_pixels[0, 0]:
        photo = photo.sharper()
    inside = project(photo.to_pixels, outline) + 0.5
    last = np.array(photo.pixels.shape[1::-1])
    left, top = np.clip(np.floor(inside.min(0) + 1e-6), 0, last - 1).astype(int)
    right, bottom = np.clip(np.ceil(inside.max(0)), (left + 1, top + 1), last).astype(int)
    part = scale(photo.pixels[top:bottom, left:right], zoom / photo.to_pixels[0, 0])
    back = scaling((right - left) / part.shape[1], (bottom - top) / part.shape[0])
    back[:2, 2] += left, top
    return part, np.linalg.inv(photo.to_pixels) @ back
