"""A reading while the players work on it: dots and lines that can be added and removed, in the view."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import shapely

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.nearness import Nearness
from sprouts_scan.polyline import Homography, Points, Vector, distances, local_scale, project, resample
from sprouts_scan.rules.sketch import Sketch, Stroke

# A new line repeats one between the same dots if this share of it lies within a dot's radius of that.
REPEAT_SHARE = 0.8


@dataclass(eq=False)
class DraftDot:
    """`placed`: by the players."""

    place: Vector
    radius: float
    confidence: float = 1.0
    placed: bool = False


@dataclass(eq=False)
class DraftLine:
    """The path leads from centre to centre, in steps of a pixel but for its first and its last."""

    start: DraftDot
    end: DraftDot
    path: Points
    confidence: float = 1.0
    traced: bool = False

    def gap_px(self, place: Vector) -> float:
        return float(distances(resample(self.path, 1), place).min())


@dataclass(eq=False)
class Draft:
    """New dots and lines go last, so those of the position before stay first. `removed` holds the marks taken out."""

    dots: list[DraftDot] = field(default_factory=list)
    lines: list[DraftLine] = field(default_factory=list)
    removed: list[Points] = field(default_factory=list)

    def take_in(self, drawing: Drawing, from_photo: Homography) -> None:
        dots = [
            DraftDot(project(from_photo, at), dot.radius_px * local_scale(from_photo, at), dot.confidence)
            for dot, at in zip(drawing.dots, drawing.places, strict=True)
        ]
        self.dots += dots
        for line in drawing.lines:
            start, end, path = dots[line.start], dots[line.end], project(from_photo, line.path)
            path = _between(start, resample(path[1:-1] if len(path) > 3 else path, 1), end)
            self.lines.append(DraftLine(start, end, path, line.confidence, line.traced))

    @property
    def sketch(self) -> Sketch:
        number = self.dots.index
        return Sketch(
            np.array([dot.place for dot in self.dots]).reshape(-1, 2),
            tuple(dot.radius for dot in self.dots),
            tuple(dot.confidence for dot in self.dots),
            tuple(Stroke(number(s.start), number(s.end), s.path, s.confidence) for s in self.lines),
        )

    def lines_at(self, dot: DraftDot) -> list[DraftLine]:
        return [line for line in self.lines if dot in (line.start, line.end)]

    def add_dot(self, dot: DraftDot, on: DraftLine | None = None) -> None:
        """A dot on a line cuts it in two."""
        self.dots.append(dot)
        if on:
            self.lines.remove(on)
            cut = int(distances(on.path, dot.place).argmin())
            for start, body, end in ((on.start, on.path[1:cut], dot), (dot, on.path[cut + 1 : -1], on.end)):
                path = _between(start, body[distances(body, dot.place) > dot.radius], end)
                self.lines.append(DraftLine(start, end, path, on.confidence, on.traced))

    def remove_dot(self, dot: DraftDot) -> None:
        """Two lines at the dot become one. Any other number would end nowhere, so they go with it."""
        lines = self.lines_at(dot)
        self.dots.remove(dot)
        self.removed.append(dot.place[None])
        if len(lines) != 2 or any(line.start is line.end for line in lines):
            for line in lines:
                self.remove_line(line)
            return
        (start, inward), (end, outward) = (
            (line.end, line.path) if line.start is dot else (line.start, line.path[::-1]) for line in lines
        )
        self.lines = [line for line in self.lines if line not in lines]
        path = np.vstack([inward[::-1], outward[1:]])
        self.lines.append(DraftLine(start, end, path, traced=any(line.traced for line in lines)))

    def remove_line(self, line: DraftLine) -> None:
        self.lines.remove(line)
        self.removed.append(line.path)

    def add_line(self, start: DraftDot, body: Points, end: DraftDot, forgiven_px: float) -> None:
        """Unless it is there already. Within `forgiven_px` of its dots it may stray over their other lines."""
        path = _between(start, body, end)
        twins = [line.path for line in self.lines if {line.start, line.end} == {start, end}]
        if Nearness(twins, start.radius).share_of(resample(path, 1)) > REPEAT_SHARE:
            return
        self.lines.append(DraftLine(start, end, path, traced=True))
        for dot in (start, end):
            self._fan_out(dot, forgiven_px)

    def _fan_out(self, dot: DraftDot, within_px: float) -> None:
        """Straightens a dot's lines as far as they cross, so that their order round it is that further out."""
        ends = [
            (line, step) for line in self.lines for step, at in ((1, line.start), (-1, line.end)) if at is dot
        ]
        ways = [line.path[::step][: max(2, len(line.path) // 2)] for line, step in ends]
        gaps = distances(_meetings(ways), dot.place)
        if not (gaps := gaps[(gaps > 0.1) & (gaps < within_px)]).size:
            return
        for (line, step), way in zip(ends, ways, strict=True):
            clear = np.flatnonzero(distances(way, dot.place) > gaps.max() + 1)
            path = line.path[::step]
            line.path = np.vstack([path[:1], path[clear[0] if clear.size else len(way) - 1 :]])[::step]


def _between(start: DraftDot, body: Points, end: DraftDot) -> Points:
    return np.vstack([start.place, body, end.place])


def _meetings(paths: Sequence[Points]) -> Points:
    curves = [shapely.LineString(path) for path in paths]
    return shapely.get_coordinates([a.intersection(b) for at, a in enumerate(curves) for b in curves[:at]])
