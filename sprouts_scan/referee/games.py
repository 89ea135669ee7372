"""Tells the games on one sheet from each other, and from doodles and writing."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from statistics import median

import cv2
import numpy as np
import shapely

from sprouts_scan.polyline import Points, length
from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.sketch import Sketch

# A piece with no more loose ends and contacts than this per dot may be a game; more make it a doodle.
MAX_MESS_PER_DOT = 1.0
# Two are enough if its typical dot is less sure than this.
SURE_DOT = 0.95
# A bare dot this sure is plain to the players, whatever number of dots they gave.
PLAIN_DOT = 0.9
# A piece with this many dots is a game of its own, even if it cannot be read.
GROWN_DOTS = 7
# Gaps as shares of a game's size. Within NEAR, a stray piece belongs to the game, and two games might
# be one. Beyond FAR, even two unfinished drawings are separate games.
NEAR_SHARE = 0.5
FAR_SHARE = 1.6
# Two drawings with this many lines each are separate games as soon as they are not near.
WELL_ON_LINES = 6
# Bare marks beside a played game are holes or specks if their size differs from its dots' by this factor.
ODD_SIZE_RATIO = 2.0


@dataclass(frozen=True, eq=False)
class Group:
    """Some connected pieces of a sheet's sketch."""

    sheet: Sketch
    dots: list[int]
    strokes: list[int]

    def __add__(self, other: Group) -> Group:
        return Group(self.sheet, self.dots + other.dots, self.strokes + other.strokes)

    @cached_property
    def sketch(self) -> Sketch:
        return self.sheet.part(self.dots, self.strokes)

    @cached_property
    def points(self) -> Points:
        return np.vstack([self.sketch.places, *(stroke.path[::3] for stroke in self.sketch.strokes)])

    @cached_property
    def ink(self) -> shapely.Geometry:
        lines = [shapely.linestrings(_simplified(stroke.path)) for stroke in self.sketch.strokes]
        return shapely.GeometryCollection([shapely.MultiPoint(self.sketch.places), *lines])

    @cached_property
    def hull(self) -> shapely.Geometry:
        return self.ink.convex_hull

    @cached_property
    def size(self) -> float:
        return float(np.ptp(self.points, axis=0).max())

    @property
    def starting_dots(self) -> int:
        return max(1, len(self.dots) - len(self.strokes) // 2)

    @property
    def mess(self) -> int:
        return len(self.sketch.contacts) + sum(2 - len(stroke.dots) for stroke in self.sketch.strokes)

    @property
    def is_plain_dot(self) -> bool:
        return len(self.dots) == 1 and not self.strokes and self.sketch.confidences[0] > PLAIN_DOT

    @property
    def is_sure(self) -> bool:
        return median(self.sketch.confidences) >= SURE_DOT

    @property
    def is_doodle(self) -> bool:
        if not self.dots or len(self.dots) >= GROWN_DOTS:
            return not self.dots
        unsure = self.mess > 1 and not self.is_sure
        return unsure or self.mess > MAX_MESS_PER_DOT * len(self.dots) + 1

    @cached_property
    def is_played_out(self) -> bool:
        """Finished, or so far on that a misread line could be all that keeps it from being so."""
        if self.starting_dots < 2 and len(self.dots) < GROWN_DOTS:
            return False
        spare = sum(max(0, 3 - degree) for degree in self.sketch.degrees())
        nearly = len(self.dots) >= GROWN_DOTS and (
            spare <= self.starting_dots + 1 or self.mess > len(self.dots)
        )
        return nearly or self.is_over

    @cached_property
    def is_over(self) -> bool:
        return embed(self.sketch.places, self.sketch.edges()).is_over

    def encloses(self, other: Group) -> bool:
        return self.hull.contains(other.hull) and any(area.contains(other.hull) for area in self._walled_in)

    @cached_property
    def _walled_in(self) -> list[shapely.Polygon]:
        return [
            shapely.Polygon(wall.exterior) for wall in shapely.get_parts(self.ink.buffer(1.5, quad_segs=1))
        ]


def _simplified(path: Points) -> Points:
    corners = cv2.approxPolyDP(path[:-1].astype(np.float32), 1, False).reshape(-1, 2)
    return np.concatenate([corners, path[-1:]])


@dataclass(frozen=True)
class Split:
    """Games in reading order, everything else, and whether another split is plausible."""

    games: list[Group]
    clutter: list[Group]
    guessed: bool

    @property
    def doodled_strokes(self) -> int:
        """How many long strokes and crossings belong to no game."""
        sketches = [
            g.sketch for g in self.clutter + [game for game in self.games if game.mess > len(game.dots)]
        ]
        long = sum(length(s.path) > 30 and s.confidence > 0.97 for sketch in sketches for s in sketch.strokes)
        return long + sum(len(sketch.contacts) for sketch in sketches)


def split_into_games(pieces: list[Group], starting_dots: int | None) -> Split:
    clutter = [piece for piece in pieces if piece.is_doodle]
    groups = _nested([piece for piece in pieces if not piece.is_doodle])
    played_out = [group for group in groups if group.is_played_out]
    played = [
        group
        for group in played_out
        if group.starting_dots >= (starting_dots or 0) - bool(group.mess) or _is_one_of(group, played_out)
    ]
    rest = [group for group in groups if group not in played]
    if played:
        radius = np.median([radius for game in played for radius in game.sketch.radii])
        odd = [group for group in rest if not group.strokes and _is_odd_size(group.sketch, radius)]
        rest, clutter = [group for group in rest if group not in odd], clutter + odd
    games, guessed = list(played), False
    for group in _clusters(rest, starting_dots):
        if played and not _stands_alone(group, played, starting_dots):
            for part in (piece for piece in rest if piece.dots[0] in group.dots):
                host = min(range(len(played)), key=lambda index: played[index].ink.distance(part.ink))
                reach = FAR_SHARE if not part.strokes and not played[host].is_over else NEAR_SHARE
                if played[host].ink.distance(part.ink) < reach * played[host].size and not _is_full(
                    games[host], starting_dots, part
                ):
                    games[host] += part
                elif len(part.strokes) > 2 and not part.mess and not starting_dots:
                    # A whole game from one dot is too tidy for a doodle, and may belong to its neighbour.
                    games.append(part)
                else:
                    clutter.append(part)
        elif len(group.dots) > 1 or starting_dots == 1:
            games.append(group)
        else:
            clutter.append(group)
    if starting_dots is None:
        guessed = any(
            a.ink.distance(b.ink) < NEAR_SHARE * min(a.size, b.size)
            or not (_takes_no_more(a, b) or _takes_no_more(b, a))
            or min(a.starting_dots, b.starting_dots) == 1
            for a, b in combinations(games, 2)
        )
    return Split(_in_reading_order(games), clutter, guessed)


def _takes_no_more(game: Group, other: Group) -> bool:
    """Whether the other cannot be a part of this game. Bare dots may wait until all else is played out."""
    return game.is_played_out and (game.is_over or bool(other.strokes))


def _is_odd_size(bare: Sketch, usual_radius: float) -> bool:
    return not 1 / ODD_SIZE_RATIO < bare.radii[0] / usual_radius < ODD_SIZE_RATIO


def _is_one_of(game: Group, played_out: list[Group]) -> bool:
    """Whether it lies clear of other games that are played out. No given number of dots makes those one game."""
    gaps = [game.ink.distance(g.ink) / min(game.size, g.size) for g in played_out if g is not game]
    return min(gaps, default=0) > NEAR_SHARE


def _is_full(game: Group, starting_dots: int | None, part: Group) -> bool:
    return game.starting_dots == starting_dots and not (part.is_plain_dot or game.hull.intersects(part.hull))


def _nested(pieces: list[Group]) -> list[Group]:
    """Each piece together with those that lie inside it."""
    groups: list[Group] = []
    for piece in sorted(pieces, key=lambda piece: -piece.hull.area):
        host = next((index for index, group in enumerate(groups) if group.encloses(piece)), None)
        if host is None:
            groups.append(piece)
        else:
            groups[host] += piece
    return groups


def _clusters(pieces: list[Group], starting_dots: int | None) -> list[Group]:
    """Unfinished pieces joined, nearest first, until what is left are clearly separate games."""
    owner = list(range(len(pieces)))
    groups = dict(enumerate(pieces))
    gaps = sorted((a.ink.distance(b.ink), i, j) for (i, a), (j, b) in combinations(enumerate(pieces), 2))
    for gap, i, j in gaps:
        keep, drop = owner[i], owner[j]
        if keep != drop and not _apart(groups[keep], groups[drop], gap, starting_dots):
            groups[keep] += groups.pop(drop)
            owner = [keep if index == drop else index for index in owner]
    return list(groups.values())


def _apart(a: Group, b: Group, gap: float, starting_dots: int | None) -> bool:
    fewer, more = sorted((a.starting_dots, b.starting_dots))
    size = max(a.size, b.size)
    # The pieces of one game share its starting dots, so one is not plain where the other is doubtful.
    unlike = a.strokes and b.strokes and a.is_sure != b.is_sure
    if unlike and not starting_dots and gap > NEAR_SHARE * size:
        return True
    well_on = min(len(a.strokes), len(b.strokes)) >= WELL_ON_LINES
    if starting_dots and not (well_on or a.is_plain_dot or b.is_plain_dot):
        return fewer >= starting_dots or (more >= starting_dots and gap > NEAR_SHARE * size)
    if starting_dots and fewer >= starting_dots:
        return True
    return gap > (NEAR_SHARE if well_on else FAR_SHARE) * size and (well_on or more >= 3)


def _stands_alone(group: Group, played: list[Group], starting_dots: int | None) -> bool:
    """Whether unfinished pieces beside played games are a new game, and not leftovers or punched holes."""
    if group.starting_dots < (starting_dots or 2) or any(game.hull.intersects(group.hull) for game in played):
        return False
    if not group.strokes and sum(confidence > PLAIN_DOT for confidence in group.sketch.confidences) < 2:
        return False
    in_a_row = not group.strokes and group.hull.area < 0.02 * group.size**2
    return not (in_a_row and group.size / (len(group.dots) - 1 or 1) > 22 * max(group.sketch.radii))


def _in_reading_order(games: list[Group]) -> list[Group]:
    """Top to bottom, and left to right among games that share a row."""
    ordered: list[Group] = []
    waiting = sorted(games, key=lambda game: game.points[:, 1].min())
    while waiting:
        bottom = waiting[0].points[:, 1].max()
        row = [game for game in waiting if game.points[:, 1].mean() <= bottom]
        ordered += sorted(row, key=lambda game: game.points[:, 0].mean())
        waiting = [game for game in waiting if game not in row]
    return ordered
