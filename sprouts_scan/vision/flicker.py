"""Removes the bands that a flickering lamp leaves. The sensor is read row by row, so they run straight across the photo."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from sprouts_scan.sources.photo import Photo

# So many pixels of each row give its brightness.
SAMPLES = 48
# Bands repeat at least this often in a photo, and change the light by at least this share.
MIN_BANDS = 8
MIN_DEPTH = 0.015
# One frequency and its neighbours hold this share of the variation. A drawing's edges spread theirs widely.
PERIODIC_SHARE = 0.5
# A tablecloth repeats too, but only a lamp's bands show on the paper, with at least this share of their depth.
ON_PAPER_SHARE = 0.7


def without_flicker(photo: Photo) -> Photo:
    for axis in (0, 1):
        rows = np.moveaxis(photo.pixels[..., 1], axis, 0)
        if len(rows) < 8 * MIN_BANDS:
            continue
        light = np.log(rows[:, :: rows.shape[1] // SAMPLES + 1] + 8.0)
        bands = _ripple(np.median(light, axis=1))
        power = np.abs(np.fft.rfft(bands)) ** 2
        peak = np.convolve(power, np.ones(5), "same")[MIN_BANDS:].max()
        if bands.std() > MIN_DEPTH and peak > PERIODIC_SHARE * power.sum() and _show_on_paper(bands, light):
            gain = np.expand_dims(np.exp(np.percentile(bands, 30) - bands), (1 - axis, 2)).astype(np.float32)
            return Photo(photo.name, (photo.pixels * gain).clip(0, 255).astype(np.uint8), photo.size)
    return photo


def _ripple(light: NDArray) -> NDArray:
    return light - gaussian_filter1d(light, len(light) / MIN_BANDS / 2, axis=0)


def _show_on_paper(bands: NDArray, light: NDArray) -> bool:
    """`light` has a column for each sample. The brightest quarter of them is taken to cross the paper."""
    brightness = light.mean(axis=0)
    on_paper = _ripple(light[:, brightness >= np.percentile(brightness, 75)])
    return bool(np.median(bands @ on_paper) > ON_PAPER_SHARE * (bands @ bands))
