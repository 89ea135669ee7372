"""Flaws of the paper and of the light, laid under a line. Where the two meet they look like a dot, and are none."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.polyline import as_complex, distances
from sprouts_scan.vision.illumination import Image

# A blemish keeps this many dot radii from every dot, which would otherwise be a dot and a blemish at once.
CLEAR_RADII = 5.0

_Offsets = NDArray[np.complexfloating]


def blemished(rng: Generator, photo: Image, on_lines: NDArray, dots: NDArray, radius_px: float) -> Image:
    """With a blemish at one of the points `on_lines`. `radius_px` is the usual one of the dots."""
    for dot in dots:
        on_lines = on_lines[distances(on_lines, dot) > CLEAR_RADII * radius_px]
    if not len(on_lines):
        return photo
    y, x = np.indices(photo.shape[:2], np.float32)
    place = as_complex(on_lines[rng.integers(len(on_lines))] + rng.normal(0, 0.3 * radius_px, 2))
    offsets = np.asarray(x + 1j * y - complex(place)) * complex(np.exp(1j * rng.uniform(0, 7)) / radius_px)
    shade = (_hole_rim, _hole_rim, _crease, _shadow_corner)[rng.integers(4)](rng, offsets)
    return (photo * (1 - shade[..., None] * rng.uniform(0.88, 1, 3))).clip(0, 255).astype(np.uint8)


def _hole_rim(rng: Generator, offsets: _Offsets) -> NDArray:
    """A punched hole with the next sheet under it, so that only a crescent of shadow shows. `offsets` are in dot radii."""
    radius, width = rng.uniform(2.2, 6), rng.uniform(0.25, 0.9)
    from_middle = offsets - radius * np.exp(1j * rng.normal(0, 0.5))
    inward = radius - np.abs(from_middle)
    inside = 0.5 + 0.5 * np.tanh(inward / rng.uniform(0.1, 0.35))
    facing = (0.5 - 0.5 * np.cos(np.angle(from_middle))) ** rng.uniform(1, 5)
    crescent = rng.uniform(0.25, 0.75) * facing * np.exp(-inward.clip(0) / width)
    return inside * (crescent + rng.uniform(-0.08, 0.08))


def _crease(rng: Generator, offsets: _Offsets) -> NDArray:
    """A short dent, dark on one flank and light on the other."""
    across = (offsets.imag + rng.normal(0, 0.04) * offsets.real**2) / rng.uniform(0.25, 0.7)
    flanks = np.exp(-(across**2)) - rng.uniform(0, 0.4) * np.exp(-((across - 2) ** 2))
    return rng.uniform(0.12, 0.4) * flanks * np.exp(-((offsets.real / rng.uniform(2.5, 8)) ** 2))


def _shadow_corner(rng: Generator, offsets: _Offsets) -> NDArray:
    """Normalising leaves a wedge inside its tip."""
    half_angle = rng.uniform(0.45, 1)
    depth = (offsets.real + rng.uniform(0, 2.5)) * np.sin(half_angle) - np.abs(offsets.imag) * np.cos(
        half_angle
    )
    return rng.uniform(0.2, 0.6) * (0.5 + 0.5 * np.tanh(depth / rng.uniform(0.15, 1)))
