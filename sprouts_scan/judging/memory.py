"""The last accepted drawing, laid over a new photo: what should be there, and what is known not to count."""

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment

from sprouts_scan.drawing import Answer, Drawing, Question
from sprouts_scan.judging.answers import CERTAIN
from sprouts_scan.judging.nearness import Nearness
from sprouts_scan.polyline import Points, as_place, local_scale, project, resample
from sprouts_scan.seeing.choices import Topic
from sprouts_scan.seeing.dots import Spot
from sprouts_scan.seeing.evidence import Evidence
from sprouts_scan.seeing.guesses import Landmarks
from sprouts_scan.seeing.light import sample
from sprouts_scan.seeing.pale_lines import profile_of
from sprouts_scan.seeing.registration import Registration

# Old ink is expected within this many dot widths of where registration puts it; a line traced with a
# finger, within more.
TOLERANCE_WIDTHS = 0.4
TRACED_TOLERANCE_WIDTHS = 2.0
DOT_TOLERANCE_WIDTHS = 1.0
STRAYED_DOT_RATIO = 2.2
# In log-odds: for ink where the last photo had the game's ink, and against ink where it had stray marks.
KNOWN_ODDS = 12.0
STRAY_ODDS = -3.0
# A doubtful line in such a place is nearly always the same ghost again. A move redrawn over it is firm.
GHOST_ODDS = -5.0
# With less than this share of the palest old line's contrast, it is left out however firm.
KNOWN_GHOST_SHARE = 0.65
# Ink within this many dot widths of other ink is read together with it.
CLUSTER_WIDTHS = 4.0


def landmarks(drawing: Drawing) -> Landmarks:
    flat = drawing.to_sheet
    return Landmarks(
        project(flat, drawing.places),
        np.array([dot.radius_px * local_scale(flat, (dot.x, dot.y)) for dot in drawing.dots]),
        [project(flat, line.path) for line in drawing.lines if not line.traced],
        None if drawing.sheet_corners is None else project(flat, drawing.sheet_corners),
        project(
            flat,
            np.vstack([np.empty((0, 2)), *(m for m in drawing.strays + drawing.dismissed if len(m) == 1)]),
        ),
    )


class Memory:
    """Everything here is in the new view. `spots[i]` is the candidate for old dot i, if one was seen."""

    def __init__(self, drawing: Drawing, registration: Registration, seen: Evidence) -> None:
        self.drawing, self.registration, self.seen = drawing, registration, seen
        self.dot_width_px = seen.dot_width_px
        self.tolerance_px = max(4.5, TOLERANCE_WIDTHS * self.dot_width_px)
        self.expected = self._carry(drawing.places)
        self.spots = self._match_dots()
        self.places = np.array(
            [e if s is None else s.place for e, s in zip(self.expected, self.spots, strict=True)]
        )

    def _carry(self, points: Points) -> Points:
        return self.registration.carry(project(self.drawing.to_sheet, points))

    def _marks(self, marks: tuple[Points, ...]) -> list[Points]:
        return [self._carry(mark) if len(mark) == 1 else resample(self._carry(mark), 2.0) for mark in marks]

    def _match_dots(self) -> list[Spot | None]:
        spots = self.seen.spots
        gaps = np.linalg.norm(self.expected[:, None] - np.array([spot.place for spot in spots])[None], axis=2)
        reach = np.maximum(DOT_TOLERANCE_WIDTHS * self.dot_width_px, [spot.radius for spot in spots])
        odds = np.array(self.seen.spot_odds)
        # Far from the rest of the ink registration is rougher, and a sure dot a little off is still the one.
        reach = np.where(odds > 3, STRAYED_DOT_RATIO * reach, reach)
        costs = np.where(gaps < reach, gaps / self.dot_width_px - np.clip(odds, -6, 4) / 8, 100)
        matched: list[Spot | None] = [None] * len(self.expected)
        for dot, spot in zip(*linear_sum_assignment(costs), strict=True):
            if costs[dot, spot] < 100:
                matched[dot] = spots[spot]
        return matched

    @cached_property
    def lines(self) -> list[Points]:
        """The old lines, each shifted so that it ends exactly on its dots."""
        lines = []
        for line in self.drawing.lines:
            path = self._carry(line.path)
            along = np.linspace(0, 1, len(path))[:, None]
            path += (1 - along) * (self.places[line.start] - path[0]) + along * (
                self.places[line.end] - path[-1]
            )
            lines.append(
                np.vstack([path[:1], resample(path[1:-1], 1.5), path[-1:]])
                if len(path) > 3
                else resample(path, 1.5)
            )
        return lines

    def tolerance_of(self, line: int) -> float:
        return (
            TRACED_TOLERANCE_WIDTHS * self.dot_width_px
            if self.drawing.lines[line].traced
            else self.tolerance_px
        )

    @cached_property
    def ink(self) -> Points:
        return np.vstack([self.places, *self.lines])

    @cached_property
    def hull(self) -> shapely.Geometry:
        return shapely.MultiPoint(np.vstack([self.places, self.ink[::5]])).convex_hull

    @cached_property
    def answers(self) -> list[Answer]:
        """Earlier answers that still bind. A yes to a dot or a line is part of the drawing by now."""
        kept = [a for a in self.drawing.answers if not a.yes or a.question is Question.JOIN]
        places = [as_place(self._carry(np.array([[a.x, a.y]]))[0]) for a in kept]
        return [replace(answer, x=x, y=y) for answer, (x, y) in zip(kept, places, strict=True)]

    @cached_property
    def dismissed(self) -> list[Points]:
        return self._marks(self.drawing.dismissed)

    @cached_property
    def near_dismissed(self) -> Nearness:
        # Registration has no hold on dismissed ink, so it places it less exactly.
        return Nearness(self.dismissed, 3 * self.tolerance_px)

    @cached_property
    def near_strays(self) -> Nearness:
        return Nearness(self._marks(self.drawing.strays), 2 * self.tolerance_px)

    @cached_property
    def near_stray_dots(self) -> Nearness:
        return Nearness(
            self._marks(tuple(mark for mark in self.drawing.strays if len(mark) == 1)), self.tolerance_px
        )

    @cached_property
    def _near_lines(self) -> Nearness:
        return Nearness(self.lines, self.tolerance_px)

    @cached_property
    def _near_dismissed_dots(self) -> Nearness:
        return Nearness([mark for mark in self.dismissed if len(mark) == 1], 1.5 * self.tolerance_px)

    @cached_property
    def evidence(self) -> Evidence:
        """The candidates in and near this game. Old dots are certain; dismissed ink is left out."""
        radius = self.dot_width_px / 2
        old = [
            replace(spot, odds=CERTAIN) if spot else Spot(place, radius, CERTAIN)
            for place, spot in zip(self.places, self.spots, strict=True)
        ]
        spots = [
            s
            for s in self.seen.spots
            if s not in self.spots and not self._near_dismissed_dots.share_of(s.place[None])
        ]
        tracks = [
            track
            for track in self.seen.tracks
            if self.near_dismissed.share_of(track.path) < 0.8 or self._near_lines.share_of(track.path) > 0.8
        ]
        tracks = [track for track in tracks if not self._is_known_ghost(track.path)]
        near = self._connected([*(spot.place[None] for spot in spots), *(track.path for track in tracks)])
        return self.seen.narrowed(
            old + [spot for spot, kept in zip(spots, near, strict=False) if kept],
            [track for track, kept in zip(tracks, near[len(spots) :], strict=True) if kept],
        )

    def _is_known_ghost(self, path: Points) -> bool:
        """Whether this is pale ink, off the old lines, where the accepted photo had ink that was no line."""
        if not self.lines or self.near_strays.share_of(path) < 0.3 or self._near_lines.share_of(path) > 0.5:
            return False
        return profile_of(path, self.seen.darkness).contrast < KNOWN_GHOST_SHARE * self._palest_contrast

    @cached_property
    def _palest_contrast(self) -> float:
        return min(profile_of(line, self.seen.darkness).contrast for line in self.lines)

    def _connected(self, marks: list[Points]) -> list[bool]:
        """Which marks lie inside the game, or lead to it by small steps."""
        cell_px = CLUSTER_WIDTHS * self.dot_width_px / 2
        cells = [(mark / cell_px).astype(int).clip(0) for mark in (self.ink, *marks)]
        inked = np.vstack(cells)
        grid = np.zeros(inked.max(0)[::-1] + 2, np.uint8)
        grid[inked[:, 1], inked[:, 0]] = 1
        _, clusters = cv2.connectedComponents(cv2.dilate(grid, np.ones((2, 2), np.uint8)))
        with_game = set(sample(clusters, cells[0]).tolist())
        firsts = np.array([mark[0] for mark in (self.ink, *marks)])
        inside = shapely.contains_xy(self.hull, firsts)
        return [
            bool(within) or clusters[y, x] in with_game
            for within, (x, y) in zip(inside[1:], (cell[0] for cell in cells[1:]), strict=True)
        ]

    def knowledge(self, topic: Topic, points: Points) -> float:
        if topic is Topic.DOT:
            return (
                STRAY_ODDS * self.near_strays.share_of(points)
                if not self._near_lines.share_of(points)
                else 0.0
            )
        if topic in (Topic.FAINT_LINE, Topic.GAP, Topic.STUB) and self._near_lines.share_of(points) > 0.85:
            return KNOWN_ODDS if topic is not Topic.STUB and len(points) > 2 * self.tolerance_px else 0.0
        return GHOST_ODDS * self.near_strays.share_of(points) if topic is Topic.FAINT_LINE else 0.0
