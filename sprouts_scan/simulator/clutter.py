"""What else gets onto a sheet: words, doodles, specks and old ghosts."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from sprouts_scan.polyline import Points, Vector, distances, heading, normals, resample, rotation, smooth
from sprouts_scan.simulator import dot_shapes, writing
from sprouts_scan.simulator.marks import Curve, Ink, Mark, Tool, pen


def words(rng: Generator, centre: Vector, tool: Tool) -> Ink:
    height_mm, angle = rng.uniform(2.5, 7), rng.uniform(0, 7)
    if rng.random() < 0.4:
        return writing.cursive(rng, centre, height_mm, angle, tool)
    return writing.write(rng, writing.random_word(rng), centre, height_mm, angle, tool)


def doodle(rng: Generator, centre: Vector, size_mm: float, tool: Tool) -> Ink:
    """Long strokes that cross, meet and turn corners with no dot. They are lines, though of no game."""
    strokes: list[Points] = []
    for _ in range(rng.integers(1, 4)):
        corners = rng.uniform(-size_mm, size_mm, (rng.integers(2, 6), 2)) + centre
        if strokes and rng.random() < 0.6:
            corners[0] = strokes[-1][rng.integers(len(strokes[-1]))]
        strokes.append(smooth(resample(corners, 0.3), float(rng.choice([1, 3, 12, 30]))))
    return Ink(
        [Mark(stroke, tool) for stroke in strokes], [Curve(stroke, tool.width_mm) for stroke in strokes]
    )


def close_lines(rng: Generator, centre: Vector, tool: Tool) -> Ink:
    """Lines that run side by side and nearly touch, as in a crowded endgame."""
    along = np.linspace(-25, 25, 160)
    turned, bend = rotation(rng.uniform(0, 7)), rng.normal(0, 0.015)
    offset = np.zeros_like(along)
    strokes = []
    for _ in range(rng.integers(2, 5)):
        offset = (
            offset
            + tool.width_mm
            + rng.uniform(0.15, 1.2)
            + rng.uniform(0, 0.012) * (along - rng.normal(0, 8)) ** 2
        )
        strokes.append(np.column_stack([along, offset + bend * along**2]) @ turned + centre)
    return Ink(
        [Mark(stroke, tool) for stroke in strokes], [Curve(stroke, tool.width_mm) for stroke in strokes]
    )


def zigzag(rng: Generator, centre: Vector, tool: Tool) -> Ink:
    """A line in waves or corners. It is looser than a scribble, whose strokes lie side by side."""
    along = np.arange(-25, 25, 0.15)
    wave = np.sin(along * rng.uniform(0.5, 1.5) + rng.uniform(0, 2) * np.sin(along / rng.uniform(6, 15)))
    wave = np.arcsin(wave) / 1.5 if rng.random() < 0.6 else wave
    spine = np.column_stack([along, rng.normal(0, 0.015) * along**2]) @ rotation(rng.uniform(0, 7)) + centre
    path = resample(spine + normals(spine) * rng.uniform(0.8, 2.7) * wave[:, None], 0.25)
    return Ink([Mark(path, tool)], [Curve(path, tool.width_mm)])


def retraced(rng: Generator, ink: Ink) -> Ink:
    """Stretches of some lines drawn over a second time, and the blobs that a ballpoint leaves."""
    marks = []
    for mark in ink.marks:
        path, kind = mark.path, rng.random()
        if len(path) < 60 or np.ptp(path, axis=0).max() < 10:
            continue
        first = int(rng.integers(len(path) - 40))
        if kind < 0.2:
            part = path[first : first + int(rng.integers(40, 200))]
            from_mm, to_mm = rng.normal(0, 0.6 * mark.tool.width_mm, 2)
            aside = np.linspace(from_mm, to_mm, len(part))
            marks.append(Mark(part + normals(part) * aside[:, None], mark.tool))
        elif kind < 0.35:
            blob = replace(mark.tool, width_mm=mark.tool.width_mm * rng.uniform(1, 1.4), pressure=1.0)
            marks.append(Mark(path[first : first + int(rng.integers(2, 6))], blob))
    return Ink(marks)


def stubs(rng: Generator, ink: Ink) -> Ink:
    """Tails on the dots, as the pen leaves them when it lands, or an eraser when it spares a dot."""
    marks = []
    for centre, radius in ink.dots:
        tool = min(ink.marks, key=lambda mark: distances(mark.path, centre).min()).tool
        for angle in rng.uniform(0, 7, rng.integers(4)):
            marks.append(Mark(centre + radius * heading(angle) * [[0.5], [rng.uniform(1.2, 1.8)]], tool))
    return Ink(marks)


def blot(rng: Generator, place: Vector, radius_mm: float) -> Ink:
    """Where some pen was once set down."""
    tool = replace(pen(rng), width_mm=1.4 * radius_mm, pressure=rng.uniform(0.25, 1))
    return Ink([Mark(place + rng.normal(0, 0.3 * radius_mm, (4, 2)), tool)])


def speck(rng: Generator, centre: Vector, tool: Tool) -> Ink:
    """A slip of the pen or a fleck in the paper: no wider than a line."""
    path = np.array([centre, centre + heading(rng.uniform(0, 7)) * rng.uniform(0.1, 1.2) ** 2])
    return Ink([Mark(path, Tool(tool.tint, tool.width_mm * rng.uniform(0.5, 1.1), rng.uniform(0.2, 1), 0.3))])


def stain(rng: Generator, centre: Vector) -> Ink:
    tint = (rng.uniform(0.1, 0.5), 0.5, rng.uniform(0.5, 0.7))
    path = dot_shapes.scribble(rng, 1)[0] * rng.uniform(0.5, 4) + centre
    return Ink([Mark(path, Tool(tint, 1.0, 0.5, 0.3), rng.uniform(0.5, 1.5), rng.uniform(0.05, 0.3))])
