"""Simulated photos of one two-dot game, in which the second player throws away the win at move 4."""

from functools import cache

import cv2
import numpy as np
from scipy.interpolate import CubicSpline

from tests.sheets import View, dots, line, shifted

A, B, C, D, E, F, G = (-36, 0), (36, 0), (0, -34), (0, 34), (-13, -12), (13, 12), (0, 0)
BLOT = (-24, 25)
SPECK = (20, 55)
CROSSING = (26, 23)


def curve(*through):
    steps = np.arange(len(through))
    return line(*CubicSpline(steps, through, bc_type="natural")(np.linspace(0, steps[-1], 80)))


SECOND_CURVE = (A, BLOT, D, (24, 25), B)
THIRD_CURVE = (A, (-24, -4), E, (-5, -22), C)
MOVES = [
    curve(A, (-24, -25), C, (24, -25), B) + dots(C),
    curve(*SECOND_CURVE) + dots(D),
    curve(*THIRD_CURVE) + dots(E),
    curve(B, (24, 4), F, (5, 22), D) + dots(F),
    curve(E, G, F) + dots(G),
]
FOUL_CURVE = (D, (6, 20), (17, 15), CROSSING, (40, 34), (52, 16), B)


def ink_after(moves):
    return sum(MOVES[:moves], dots(A, B))


SHEETS = {
    **{str(moves): ink_after(moves) for moves in range(len(MOVES) + 1)},
    "1 again": ink_after(1),
    "2 with a blot": ink_after(2) + dots(BLOT),
    "2 without its dot": ink_after(1) + curve(*SECOND_CURVE),
    "3 half drawn": ink_after(2) + curve(*THIRD_CURVE[:3]),
    "3 and a foul": ink_after(3) + curve(*FOUL_CURVE) + dots((40, 34)),
    "blurred": ink_after(2),
    "two games": shifted(ink_after(5), (0, -48), 0.6) + shifted(ink_after(2), (0, 48), 0.6),
    "three dots": dots(A, B, SPECK),
    "2 again": ink_after(2),
}


def view(name):
    """Each photo is taken from its own side."""
    return View(1 + list(SHEETS).index(name), tilt_deg=10, size=(720, 720))


def places(name, *millimetres):
    return [view(str(name)).at(place) for place in millimetres]


@cache
def photo(name):
    """The JPEG of a sheet in `SHEETS`. A number stands for the sheet after that many moves."""
    if not isinstance(name, str):
        return photo(str(name))
    pixels = view(name).pixels(SHEETS[name], **({"blur_px": 12} if name == "blurred" else {}))
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()
