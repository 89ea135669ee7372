"""Small simulated photos of drawings given as polylines in millimetres, for tests that name each stroke."""

import json
import math
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from sprouts_scan import Photo
from sprouts_scan.polyline import project, resample, smooth
from sprouts_scan.simulator import dot_shapes
from sprouts_scan.simulator.camera import Camera, look_at
from sprouts_scan.simulator.marks import Ink, Mark, Tool
from sprouts_scan.simulator.page import Page
from sprouts_scan.simulator.render import Exposure, photograph
from sprouts_scan.vision import fine_pass

_RATED_DOTS = fine_pass.View.dots.func
FIXTURES = Path(__file__).parent.parent / "fixtures"
PENCIL = Tool((0.2, 0.2, 0.2), 0.5, 0.9, 0.2)
MIDDLE = np.array([105.0, 148.0])
A, B, C = (-30, -20), (32, -24), (4, 30)
D = (0, -34)


def fixture_truth(game):
    return json.loads((FIXTURES / game / "truth.json").read_text())


def dots(*places, style="filled", radius=1.5, tool=PENCIL):
    rng = np.random.default_rng(1)
    shape = dot_shapes.SHAPES[style][0]
    return Ink(
        [
            Mark(stroke * radius + place + MIDDLE, tool)
            for place in places
            for stroke in shape(rng, tool.width_mm / radius)
        ]
    )


def line(*corners, tool=PENCIL):
    """A curve through these points, slightly rounded."""
    return Ink([Mark(smooth(resample(np.array(corners, float), 0.3), 5) + MIDDLE, tool)])


def shifted(ink, offset, scale=1.0):
    return Ink([replace(mark, path=(mark.path - MIDDLE) * scale + MIDDLE + offset) for mark in ink.marks])


START = dots(A, B, C)
ONE_MOVE = START + line(A, (-16, -32), D, (18, -33), B) + dots(D)


class View:
    """One camera position. Without a seed it looks straight down, unturned."""

    def __init__(self, seed=None, *, tilt_deg=15, px_per_mm=4.5, size=(720, 720), centre=(0, 0)):
        self.rng = np.random.default_rng(seed or 0)
        if seed is None:
            x, y = np.array(size) / 2 - px_per_mm * (MIDDLE + centre)
            self.camera = Camera(size, np.array([[px_per_mm, 0, x], [0, px_per_mm, y], [0, 0, 1]]))
        else:
            self.camera = look_at(self.rng, MIDDLE + centre, px_per_mm, size, tilt_deg=tilt_deg)

    def at(self, place):
        return tuple(self.camera.to_photo(MIDDLE + place).tolist())

    def pixels(self, ink, page=None, things=(), **exposure):
        return photograph(self.rng, page or Page(), ink, self.camera, Exposure(**exposure), things)

    def photo(self, ink, *args, **options):
        return as_photo(self.pixels(ink, *args, **options))


def as_photo(pixels):
    return Photo.from_bytes(cv2.imencode(".png", pixels)[1].tobytes())


def rate_dot(monkeypatch, place, logit):
    """From now on the networks give this logit to the candidate at this place in the photo."""

    def rated(view):
        in_view = project(view.from_photo, place)
        return [replace(d, logit=logit) if math.dist(d.place, in_view) < 8 else d for d in _RATED_DOTS(view)]

    monkeypatch.setattr(fine_pass.View.dots, "func", rated)


def label_at(drawing, place):
    dot = min(drawing.dots, key=lambda dot: np.hypot(dot.x - place[0], dot.y - place[1]))
    assert np.hypot(dot.x - place[0], dot.y - place[1]) < 12
    return dot.label


def codes(findings):
    return [finding.code for finding in findings]
