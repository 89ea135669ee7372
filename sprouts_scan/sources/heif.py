"""Decodes a very large HEIC without Pillow's copy of it, which would take half as much memory again."""

import io

import cv2
import numpy as np
import pillow_heif

from sprouts_scan.sources.pixels import Raster


def heif_raster(data: bytes, side_px: int) -> Raster:
    """For a picture in colour with no transparency. The decoder turns it upright."""
    picture = pillow_heif.open_heif(io.BytesIO(data), bgr_mode=True)
    pixels = np.asarray(picture)
    return reduced(Raster(pixels, picture.size), side_px)


def reduced(raster: Raster, side_px: int) -> Raster:
    """By the largest whole factor that leaves the long side at least `side_px`."""
    factor = max(1, max(raster.pixels.shape) // side_px)
    size = [max(1, side // factor) for side in raster.pixels.shape[1::-1]]
    return raster._replace(pixels=cv2.resize(raster.pixels, size, interpolation=cv2.INTER_AREA))
