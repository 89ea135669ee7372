"""Cuts, scales and warps parts of a photo, keeping track of where each pixel came from."""

import cv2
import numpy as np

from sprouts_scan.photo import Photo, scaling
from sprouts_scan.polyline import Homography, Points, local_scale, project
from sprouts_scan.seeing.light import Image

Box = tuple[int, int, int, int]
"""x, y, width and height."""


def corners_of(box: Box) -> Points:
    x, y, width, height = box
    return np.array([[x, y], [x + width, y], [x + width, y + height], [x, y + height]]) - 0.5


def resized(picture: Image, zoom: float) -> Image:
    size = [max(4, round(side * zoom)) for side in picture.shape[1::-1]]
    # Halving is several times faster than a general area resize, and the rest needs no averaging.
    while picture.shape[1] >= 1.9 * size[0] and picture.shape[0] >= 1.9 * size[1]:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if zoom < 0.75 else cv2.INTER_LINEAR)


def cut(photo: Photo, outline: Points, zoom: float) -> tuple[Image, Homography]:
    """The part of the photo round this outline, scaled from photo pixels by `zoom`, and the way back."""
    if zoom > 1.4 * photo.to_pixels[0, 0]:
        photo = photo.sharper()
    inside = project(photo.to_pixels, outline) + 0.5
    last = np.array(photo.pixels.shape[1::-1])
    left, top = np.clip(np.floor(inside.min(0) + 1e-6), 0, last - 1).astype(int)
    right, bottom = np.clip(np.ceil(inside.max(0)), (left + 1, top + 1), last).astype(int)
    part = resized(photo.pixels[top:bottom, left:right], zoom / photo.to_pixels[0, 0])
    back = scaling((right - left) / part.shape[1], (bottom - top) / part.shape[0])
    back[:2, 2] += left, top
    return part, np.linalg.inv(photo.to_pixels) @ back


def warp(photo: Photo, to_view: Homography, size: tuple[int, int]) -> Image:
    outline = project(np.linalg.inv(to_view), corners_of((0, 0, *size)))
    zoom = local_scale(to_view, outline.mean(0))
    part, to_photo = cut(photo, outline, zoom)
    return cv2.warpPerspective(
        part, to_view @ to_photo, size, flags=cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
