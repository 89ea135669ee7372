"""Carries out the players' edits on a draft."""

from itertools import pairwise

import numpy as np
import shapely

from sprouts_scan.errors import InputError
from sprouts_scan.game.codes import Action
from sprouts_scan.game.edits import Edit
from sprouts_scan.nearness import Nearness
from sprouts_scan.polyline import Points, Vector, distances, length, local_scale, project, resample
from sprouts_scan.referee.crossings import HANDWRITING_WIDTHS
from sprouts_scan.referee.draft import REPEAT_SHARE, Draft, DraftDot, DraftLine
from sprouts_scan.referee.snapping import FINGER_WIDTHS, mark_at, on_ink, start_of
from sprouts_scan.rules.position import MAX_DEGREE
from sprouts_scan.vision.dots import DotCandidate, usual_radius_px
from sprouts_scan.vision.edge_rating import stroke_graph
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.stroke_graph import Kind

# A trace may end at a mark with this logit that was not read as a dot. One that it only passes needs the second.
END_LOGIT = -2.0
PASSED_LOGIT = 0.0
# A line passes through a dot if it comes within this many of its radii.
ON_LINE_RADII = 1.3
# Limits to a finger's reach, in dot widths. The work of snapping grows with its square.
REACH_WIDTHS = (0.5, 5.0)
# No line of a game is longer than this, in the view. It bounds that work too.
LONGEST_LINE_PX = 20_000
# A rub takes the lines of which it covers this share.
WIPED_SHARE = 0.5


class Editor:
    """The first `old_dots` and `old_lines` of the draft were accepted on earlier photos."""

    def __init__(self, draft: Draft, view: View, old_dots: int, old_lines: int) -> None:
        self.draft, self.view = draft, view
        self.old: list[DraftDot | DraftLine] = [*draft.dots[:old_dots], *draft.lines[:old_lines]]
        self.graph = stroke_graph(view)
        self.width = self.graph.dot_width_px
        self.touched: list[Points] = []
        """Where the players have worked."""
        self._unseen: list[DraftDot] = []
        """Dots that they added where no mark shows."""
        self._denied: list[Vector] = []
        """Marks that they said are no dots. A dot that only went with its lines comes back with them."""

    @property
    def keeps_the_old(self) -> bool:
        return all(part in self.draft.dots or part in self.draft.lines for part in self.old)

    def apply(self, edit: Edit) -> None:
        # A finger may slip off the photo, and out there the flat view of the sheet grows without bound.
        in_photo = np.clip(edit.places, 0, self.view.photo_size)
        places, reach_px = project(self.view.from_photo, in_photo), FINGER_WIDTHS * self.width
        if edit.reach_px:
            reach_px = edit.reach_px * local_scale(self.view.from_photo, in_photo[0])
            reach_px = float(np.clip(reach_px, *(self.width * np.array(REACH_WIDTHS))))
        if length(places) > LONGEST_LINE_PX:
            raise _missed("That trace is too long. Trace one line at a time.")
        path = resample(places, 1)
        match edit.action:
            case Action.ADD_DOT:
                self._add_dot(places[0], reach_px)
            case Action.REMOVE_DOT:
                self._remove_dot(places[0], reach_px)
            case Action.ADD_LINE:
                self._add_line(path, reach_px)
            case Action.REMOVE_LINE:
                self._remove_line(places[0], reach_px)
            case Action.WIPE:
                self._wipe(path, reach_px)
        self.touched.append(path)

    def _unread(self, least_logit: float = -np.inf) -> list[DotCandidate]:
        places = self.draft.sketch.places
        return [
            mark
            for mark in self.view.dots
            if mark.logit > least_logit and (distances(places, mark.place) > self.width * 0.75).all()
        ]

    def _nearest_line(self, place: Vector, reach_px: float) -> DraftLine | None:
        near = [line for line in self.draft.lines if line.gap_px(place) < reach_px]
        return min(near, key=lambda line: (line in self.old, line.gap_px(place)), default=None)

    def _add_dot(self, place: Vector, reach_px: float) -> None:
        mark, read = mark_at(place, self._unread(), reach_px), self.draft.sketch.places
        if mark and (distances(read, place) > np.hypot(*(mark.place - place)) / 2).all():
            self._dot_of(mark)
            return
        if line := self._nearest_line(place, reach_px):
            path = resample(line.path, 1)
            place = path[distances(path, place).argmin()]
        if (distances(read, place) < self.width).any():
            raise _missed("There is a dot there already.")
        self._unseen.append(DraftDot(place, usual_radius_px(self.view.dots), placed=True))
        self.draft.add_dot(self._unseen[-1], line)

    def _dot_of(self, mark: DotCandidate) -> DraftDot:
        dot = DraftDot(mark.place, mark.radius, placed=True)
        self.draft.add_dot(dot, self._nearest_line(mark.place, self._rim_px(mark.radius)))
        return dot

    def _rim_px(self, radius_px: float) -> float:
        return ON_LINE_RADII * max(radius_px, self.width / 2)

    def _remove_dot(self, place: Vector, reach_px: float) -> None:
        gaps = distances(self.draft.sketch.places, place)
        if not (gaps < reach_px).any():
            raise _missed("The reading has no dot there.")
        dot = self.draft.dots[gaps.argmin()]
        self.draft.remove_dot(dot)
        self._denied.append(dot.place)

    def _remove_line(self, place: Vector, reach_px: float) -> None:
        line = min(self.draft.lines, key=lambda line: line.gap_px(place), default=None)
        if line is None or line.gap_px(place) > reach_px:
            raise _missed("The reading has no line there.")
        self.draft.remove_line(line)

    def _wipe(self, path: Points, reach_px: float) -> None:
        """Takes what a rub covers or rings. What earlier photos showed is safe from it, and so are the ends of a line."""
        rub = shapely.LineString(path).buffer(reach_px)
        area, draft = shapely.Polygon(rub.exterior), self.draft
        lines = [
            line
            for line in draft.lines
            if line not in self.old and shapely.contains_xy(area, resample(line.path, 1)).mean() > WIPED_SHARE
        ]
        read = Nearness([line.path for line in draft.lines], self.width / 2)
        draft.removed += [
            edge.path
            for edge in self.graph.edges
            if edge.kind is Kind.INK
            and shapely.contains_xy(area, edge.path).any()
            and not read.share_of(edge.path) > WIPED_SHARE
        ]
        ends = [dot for line in lines for dot in (line.start, line.end)]
        for line in lines:
            draft.remove_line(line)
        for dot in [dot for dot in draft.dots if dot not in self.old]:
            if shapely.contains_xy(area, *dot.place) and not (dot in ends and draft.lines_at(dot)):
                draft.remove_dot(dot)
                self._denied += [dot.place] * (dot not in ends)
        draft.removed += [
            mark.place[None] for mark in self._unread() if shapely.contains_xy(area, *mark.place)
        ]

    def _add_line(self, trace: Points, reach_px: float) -> None:
        start, lead = self._start_of(trace, reach_px)
        end, tail = self._start_of(trace[::-1], reach_px)
        rough = np.vstack([start.place, trace[lead : len(trace) - tail], end.place])
        path = on_ink(rough, self.view, [line.path for line in self.draft.lines], reach_px)
        outside = np.flatnonzero(
            (distances(path, start.place) > self._rim_px(start.radius))
            & (distances(path, end.place) > self._rim_px(end.radius))
        )
        if start is end and len(outside) < self.width:
            raise _missed("Trace the whole line, from a dot to a dot.")
        path = path[outside[0] : outside[-1] + 1] if outside.size else path[:0]
        stops = [(-1, start), *self._dots_on(path, (start, end), reach_px), (len(path), end)]
        for (first, a), (last, b) in pairwise(stops):
            body = path[first + 1 : last]
            body = body[(distances(body, a.place) > a.radius) & (distances(body, b.place) > b.radius)]
            self.draft.add_line(a, body, b, max(reach_px, HANDWRITING_WIDTHS * self.width))

    def _start_of(self, trace: Points, reach_px: float) -> tuple[DraftDot, int]:
        offers: list[DraftDot | DotCandidate] = [*self.draft.dots, *self._not_removed(END_LOGIT)]
        if (found := start_of(trace, [(one, one.place) for one in offers], reach_px)) is None:
            raise _missed(
                "Trace the whole line, from a dot to a dot. If one of them is not marked, add it first."
            )
        dot, skipped = found
        return dot if isinstance(dot, DraftDot) else self._dot_of(dot), skipped

    def _not_removed(self, least_logit: float) -> list[DotCandidate]:
        removed = np.array(self._denied).reshape(-1, 2)
        return [
            mark for mark in self._unread(least_logit) if (distances(removed, mark.place) > self.width).all()
        ]

    def _dots_on(
        self, path: Points, ends: tuple[DraftDot, DraftDot], reach_px: float
    ) -> list[tuple[int, DraftDot]]:
        """The dots that a line passes, each with the point at which it does. One trace can thus be a whole move."""
        if not len(path):
            return []
        for mark in self._not_removed(PASSED_LOGIT):
            if distances(path, mark.place).min() < self._rim_px(mark.radius):
                self._dot_of(mark)
        stops = []
        for dot in (dot for dot in self.draft.dots if dot not in ends):
            # Tapped in ahead of its line, such a dot is only as exact as the finger.
            waiting = dot in self._unseen and not self.draft.lines_at(dot)
            if (gaps := distances(path, dot.place)).min() < max(self._rim_px(dot.radius), reach_px * waiting):
                stops.append((int(gaps.argmin()), dot))
        return sorted((stop for stop in stops if self._has_room(path, *stop)), key=lambda stop: stop[0])

    def _has_room(self, path: Points, at: int, dot: DraftDot) -> bool:
        """A line that would overfill a dot only passes close by it. One that does end there is traced to there."""
        own, span = self.draft.lines_at(dot), round(HANDWRITING_WIDTHS * self.width)
        retraced = Nearness([line.path for line in own], dot.radius)
        sides = (path[max(0, at - span) : at + 1], path[at : at + span])
        return len(own) + sum(retraced.share_of(side) <= REPEAT_SHARE for side in sides) <= MAX_DEGREE


def _missed(message: str) -> InputError:
    return InputError("bad_option", message)
