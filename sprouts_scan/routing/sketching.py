"""Sketches a proposed curve as the reader would if it were ink: its ends, its new dot, and what it meets."""

from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from sprouts_scan.polyline import Points, Vector, arc_lengths, as_place, distances, length
from sprouts_scan.routing.clearance import subdivided
from sprouts_scan.routing.paper import Paper
from sprouts_scan.rules.sketch import Contact, Meeting, Sketch, Stroke

# All in dot radii. A curve that stops this near a dot means that dot, as a drawn one does.
REACH_RADII = 5.0
# This near its dot, a curve may run together with the dot's other lines.
HUB_RADII = 2.5
# Two pencil lines whose middles are this close touch.
TOUCH_RADII = 0.25
# Parts of one curve that are less than this apart along it are one bend, and do not touch each other.
BEND_RADII = 4.0
SAMPLE_RADII = 0.25
# Bounds the work on a scribble.
MAX_SAMPLES = 20_000


class Proposal:
    """A flat curve, carried on to the centres of the dots `start` and `end` where it reaches any."""

    def __init__(self, paper: Paper, points: Points) -> None:
        self.paper, self._radius = paper, paper.dot_radius
        self.start, self.end = self._dot_near(points[0]), self._dot_near(points[-1])
        path = subdivided(points, max(SAMPLE_RADII * self._radius, length(points) / MAX_SAMPLES))
        self.path = self._attached(self._attached(path, self.start)[::-1], self.end)[::-1]
        first = self._steps_in_hub(self.path, self.start)
        last = len(self.path) - self._steps_in_hub(self.path[::-1], self.end)
        # Per dot that the curve meets, the points at which it may meet that dot's lines too.
        self._hubs = [(self.start, range(first)), (self.end, range(last, len(self.path)))]
        self._body = range(first, last)
        self._passed = self._dots_passed()

    @property
    def leaves_its_dot(self) -> bool:
        if self.start is None or self.start != self.end:
            return len(self.path) > 2
        return bool(distances(self.path, self.path[0]).max() > self.paper.radii[self.start])

    def sketch(self) -> Sketch:
        """The old dots and lines, then the new dot and the pieces of the curve."""
        paper, new_dot = self.paper, len(self.paper.places)
        stops: list[tuple[int, int | None]] = [(0, self.start), *self._passed, (len(self.path) - 1, self.end)]
        middle = (stops[-2][0] + stops[-1][0]) // 2
        stops.insert(-1, (middle, new_dot))
        new = [Stroke(a, b, self.path[i : j + 1]) for (i, a), (j, b) in pairwise(stops)]
        if self._passed:
            # The rules blame the first dot of a stroke with two new ends, and a loop's own dot has two.
            new[0] = new[0].reversed()
        old = [Stroke(a, b, line) for (a, b), line in zip(paper.position.edges, paper.lines, strict=True)]
        return Sketch(
            np.vstack([paper.places, self.path[middle]]),
            (*paper.radii, self._radius),
            (1.0,) * (new_dot + 1),
            (*old, *new),
            (*self._meetings_with_lines(), *self._meetings_with_itself()),
        )

    def _dot_near(self, tip: Vector) -> int | None:
        gaps = distances(self.paper.places, tip)
        return int(gaps.argmin()) if gaps.min() < REACH_RADII * self._radius else None

    def _attached(self, path: Points, dot: int | None) -> Points:
        """From the dot's centre, without any overshoot."""
        if dot is None:
            return path
        centre = self.paper.places[dot]
        early = np.searchsorted(arc_lengths(path), min(2 * REACH_RADII * self._radius, length(path) / 2))
        rest = path[distances(path[: early + 1], centre).argmin() :]
        lead = np.linspace(centre, rest[0], int(np.hypot(*(rest[0] - centre)) / self._radius * 4) + 2)
        return np.vstack([centre, rest[1:]] if np.allclose(centre, rest[0]) else [lead[:-1], rest])

    def _hub_radius(self, dot: int) -> float:
        return max(HUB_RADII * self._radius, self.paper.radii[dot], self.paper.stems[dot])

    def _steps_in_hub(self, path: Points, dot: int | None) -> int:
        if dot is None:
            return 0
        away = distances(path, self.paper.places[dot])
        # Part of even the smallest curve must lie in neither hub, to show a region that both dots share.
        return int((away > min(self._hub_radius(dot), 0.45 * away.max())).argmax())

    def _dots_passed(self) -> list[tuple[int, int]]:
        """Each dot that the curve runs through, after the index of the point at which it does."""
        passed = []
        for dot, place in enumerate(self.paper.places):
            gaps = distances(self.path, place)
            # Leaving a dot and arriving at it is not passing through it, however long that takes.
            for owner, end in ((self.start, 0), (self.end, len(gaps) - 1)):
                if owner == dot:
                    gaps[slice(*_run_round(gaps < self.paper.radii[dot], end))] = np.inf
            step = int(gaps.argmin())
            if gaps[step] < self.paper.radii[dot] and 0 < step < len(gaps) - 2:
                passed.append((step, dot))
                self._hubs.append((dot, range(*_run_round(gaps < self._hub_radius(dot), step))))
        return sorted(passed)

    def _exposed_to(self, line: int) -> NDArray[np.bool_]:
        """The points of the curve that have no excuse for meeting this line."""
        exposed = np.ones(len(self.path), bool)
        for dot, steps in self._hubs:
            if dot in self.paper.position.edges[line]:
                exposed[steps] = False
        return exposed

    def _meetings_with_lines(self) -> list[Contact]:
        paper, curve = self.paper, shapely.LineString(self.path)
        nearest, offsets = paper.from_lines.nearest(self.path)
        grazing = self._needlessly_near(self.path, offsets)
        contacts = []
        for line, shape in enumerate(paper.shapes):
            exposed = self._exposed_to(line)
            hits = shapely.get_coordinates(curve & shape)
            hits = hits[exposed[KDTree(self.path).query(hits)[1]]] if len(hits) else hits
            grazes = self.path[grazing & exposed & (nearest == line)]
            crossing = next((hit for hit in hits if self._changes_sides(hit, curve, shape)), None)
            strokes = (line, len(paper.lines))
            if crossing is not None:
                contacts.append(Contact(Meeting.CROSSING, as_place(crossing), strokes))
            elif len(touches := np.vstack([hits, grazes])):
                contacts.append(Contact(Meeting.TOUCH, as_place(touches[len(touches) // 2]), strokes))
        return contacts

    def _needlessly_near(self, points: Points, offsets: Points) -> NDArray[np.bool_]:
        """Within a pencil's width of a line. In a gap too narrow to do better, that is only tight."""
        touch, gaps = TOUCH_RADII * self._radius, np.hypot(*offsets.T)
        near = gaps < touch
        aside = points[near] + offsets[near] * (touch / np.maximum(gaps[near], 1e-12))[:, None]
        room = np.minimum(self.paper.from_lines(aside), self.paper.from_dots(aside, ()))
        near[near] = room > gaps[near] + 0.9 * touch
        return near

    def _changes_sides(self, hit: Vector, curve: shapely.LineString, line: shapely.LineString) -> bool:
        point, nudge = shapely.Point(hit), 0.05 * self._radius

        def bearings(shape: shapely.LineString) -> NDArray[np.float64]:
            along = np.maximum(shape.project(point) + np.array([-nudge, nudge]), 0)
            x, y = (shapely.get_coordinates(shape.interpolate(along)) - hit).T
            return np.arctan2(y, x)

        behind, ahead = bearings(line)
        turns, between = (bearings(curve) - behind) % (2 * np.pi), (ahead - behind) % (2 * np.pi)
        along_line = np.abs(np.sin(turns / 2) * np.sin((turns - between) / 2)).min() < 0.01
        return bool((turns[0] < between) != (turns[1] < between) and not along_line)

    def _meetings_with_itself(self) -> list[Contact]:
        body, itself = self.path[self._body], (len(self.paper.lines),)
        if len(body) < 3:
            return []
        if not shapely.LineString(body).is_simple:
            simple, crossed = 2, len(body)
            while crossed - simple > 1:
                half = (simple + crossed) // 2
                is_simple = shapely.LineString(body[:half]).is_simple
                simple, crossed = (half, crossed) if is_simple else (simple, half)
            return [Contact(Meeting.CROSSING, as_place(body[simple]), itself)]
        touch, along = TOUCH_RADII * self._radius, arc_lengths(body)
        gaps, near = KDTree(body).query(body, 8, distance_upper_bound=touch)
        apart = np.abs(along[near.clip(max=len(body) - 1)] - along[:, None]) > BEND_RADII * self._radius
        roomy = self.paper.from_lines(body) > 4 * touch
        touching = np.flatnonzero((np.isfinite(gaps) & apart).any(1) & roomy)
        return [Contact(Meeting.TOUCH, as_place(body[step]), itself) for step in touching[:1]]


def _run_round(flags: NDArray[np.bool_], step: int) -> tuple[int, int]:
    """The bounds of the unbroken run of true flags that holds this step."""
    breaks = np.flatnonzero(~flags)
    return int(breaks[breaks < step].max(initial=-1)) + 1, int(breaks[breaks > step].min(initial=len(flags)))
