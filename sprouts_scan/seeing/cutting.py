"""The first steps of a reading: which marks are dots, where they cut the skeleton, and which lines are real."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, distances, unit
from sprouts_scan.seeing.choices import Chooser, Topic
from sprouts_scan.seeing.dots import Spot
from sprouts_scan.seeing.skeleton import Track
from sprouts_scan.seeing.web import Piece, Web

# Hands miss by a certain distance even when they draw tiny dots.
MIN_DOT_WIDTH_PX = 11.0
# A dot owns the skeleton within its radius plus this, and lines that pass within NEAR_RADII are weighed.
RIM_PX = 2.0
NEAR_RADII = 1.5
# A passing line nearer the centre than this share of the radius runs through the dot beyond question.
CORE_SHARE = 0.75
# Log-odds per pixel by which a passing line is inside or outside the rim.
GRAZE_ODDS_PER_PX = 1.3
# Log-odds by the number of firm lines that leave a mark. Three that meet are evidence of a dot in
# themselves, four are more often a crossing, and a mark that no line reaches (-1) needs more.
ARMS_ODDS = {-1: -0.5, 3: 2.5, 4: -2.0}
# A mark this many times larger or smaller than the game's dots, beyond their own spread, is likely
# something else. The log-odds fall by so much per unit of log-size.
ODD_SIZE_RATIO = 1.4
ODD_SIZE_ODDS = 12.0
# Lines above FIRM are taken as they are. Others are weighed: even at EVEN_LINE, in log-odds from there.
FIRM = 0.8
EVEN_LINE = 0.42
ODDS_PER_LINE = 13.0
# The line map is averaged over this many points, and a shorter run takes after its neighbours.
RUN_POINTS = 9


@dataclass(frozen=True, eq=False)
class Evidence:
    """The candidates that readings of one game choose from."""

    spots: list[Spot]
    tracks: list[Track]

    @cached_property
    def points(self) -> Points:
        return np.vstack([np.empty((0, 2)), *(track.path for track in self.tracks)])

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        """Where each track begins in `points`, and where the last one ends."""
        return np.cumsum([0, *(len(track.path) for track in self.tracks)])

    @cached_property
    def dot_radius_px(self) -> float:
        likely = [spot for spot in self.spots if spot.odds > 0]
        joined = [spot for spot, runs in zip(self.spots, self.runs, strict=True) if spot.odds > 0 and runs]
        return float(np.median([spot.radius for spot in (joined if len(joined) > 2 else likely)] or [0]))

    @property
    def dot_width_px(self) -> float:
        return max(MIN_DOT_WIDTH_PX, 2 * self.dot_radius_px)

    @cached_property
    def runs(self) -> list[list[tuple[NDArray[np.intp], NDArray[np.float64]]]]:
        """For each spot, the stretches of skeleton near it, as indices into `points` with their distances."""
        found = []
        for spot in self.spots:
            away = distances(self.points, spot.place)
            near = np.flatnonzero(away < NEAR_RADII * spot.radius + 2 * RIM_PX)
            breaks = np.flatnonzero((np.diff(near) > 1) | np.isin(near[1:], self.starts)) + 1
            found.append([(run, away[run]) for run in np.split(near, breaks) if len(run)])
        return found

    @cached_property
    def firm(self) -> NDArray[np.bool_]:
        return np.concatenate([np.empty(0, bool), *(_firm_points(track) for track in self.tracks)])

    @cached_property
    def track_ends(self) -> frozenset[int]:
        return frozenset([*self.starts[:-1].tolist(), *(self.starts[1:] - 1).tolist()])

    @cached_property
    def spot_odds(self) -> list[float]:
        """Each spot's odds, given the lines that reach it and the size of the other dots."""
        sizes = np.log([spot.radius / self.dot_radius_px for spot in self.spots if spot.odds > 2])
        usual = np.log(ODD_SIZE_RATIO) + 2 * np.median(np.abs(sizes)) if len(sizes) else 0.0
        odds = []
        for spot, runs in zip(self.spots, self.runs, strict=True):
            exits = [int(i) for run, _ in runs for i in (run[0], run[-1]) if i not in self.track_ends]
            arms = sum(bool(self.firm[index]) for index in exits)
            shift = ARMS_ODDS.get(arms if exits else -1, 0.0)
            if len(sizes) >= 3:
                misfit = abs(np.log(spot.radius / self.dot_radius_px)) - usual
                shift -= ODD_SIZE_ODDS * min(max(0.0, misfit), 0.25 if arms else 1.0)
            odds.append(spot.odds + shift)
        return odds


def _firm_points(track: Track) -> NDArray[np.bool_]:
    if len(track.path) < 2 * RUN_POINTS or track.strength.min() > FIRM:
        return np.full(len(track.path), track.strength.mean() > FIRM)
    padded = np.pad(track.strength, RUN_POINTS // 2, mode="reflect")
    firm = np.convolve(padded, np.ones(RUN_POINTS) / RUN_POINTS, "valid") > FIRM
    for first, last in _spans(firm):
        if last - first < RUN_POINTS and firm[first]:
            firm[first:last] = False
    return firm


def _spans(values: NDArray) -> Iterator[tuple[int, int]]:
    return pairwise([0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)])


def cut_at_dots(evidence: Evidence, chooser: Chooser) -> Web:
    """The skeleton as pieces that stop at the chosen dots, and wherever a firm line turns doubtful."""
    web = Web(evidence.dot_width_px)
    chosen = []
    for index, (spot, odds) in enumerate(zip(evidence.spots, evidence.spot_odds, strict=True)):
        choice = chooser.choose(Topic.DOT, spot.place[None], odds)
        if choice.taken:
            node = web.new_node()
            web.dots[node], web.dot_confidences[node] = spot, choice.confidence
            chosen.append((node, index))
    # Each point's label: the dot that owns it (negative), or whether the line is firm there.
    labels = evidence.firm.astype(int)
    claims = np.full(len(labels), np.inf)
    for node, index in chosen:
        spot = evidence.spots[index]
        for run, away in evidence.runs[index]:
            owned = away <= _reach(evidence, spot, run, away, chooser)
            owned &= away - spot.radius < claims[run]
            labels[run[owned]], claims[run[owned]] = node, away[owned] - spot.radius
    for track, (first, last) in zip(evidence.tracks, pairwise(evidence.starts), strict=True):
        _cut_track(web, track, labels[first:last])
    return web


def _reach(evidence: Evidence, spot: Spot, run: NDArray, away: NDArray, chooser: Chooser) -> float:
    """How far from its centre the dot owns this stretch of line: not at all, if the line only passes by."""
    nearest = int(away.argmin())
    passes = int(run[0]) not in evidence.track_ends and int(run[-1]) not in evidence.track_ends
    if not passes or away[nearest] < CORE_SHARE * spot.radius:
        return spot.radius + RIM_PX
    path = evidence.points[run]
    # Two lines that meet at the rim make a point that aims at the dot.
    pointed = max(0.0, float(((path[0] + path[-1]) / 2 - path[nearest]) @ unit(path[nearest] - spot.place)))
    odds = GRAZE_ODDS_PER_PX * (spot.radius + 1.2 - away[nearest] + 1.5 * pointed)
    on_dot = chooser.choose(Topic.GRAZE, np.array([spot.place, path[nearest], path[nearest]]), odds)
    return max(spot.radius + RIM_PX, away[nearest] + 1) if on_dot.taken else -1.0


def _cut_track(web: Web, track: Track, labels: NDArray) -> None:
    spans = list(_spans(labels))
    node = track.nodes[0]
    for (first, last), following in zip(spans, [*spans[1:], None], strict=True):
        label, next_label = int(labels[first]), None if following is None else int(labels[following[0]])
        if label < 0:
            if next_label is not None and next_label < 0:
                web.add(
                    Piece((label, next_label), track.path[last - 1 : last + 1], float(track.strength[last]))
                )
            node = label
            continue
        end = track.nodes[1] if next_label is None else next_label if next_label < 0 else web.new_node()
        path = track.path[max(0, first - 1 if node in web.dots else first) : last + 1]
        if len(path) == 1:
            path = track.path[-2:]
        web.add(
            Piece((node, end), path, 1.0 if label else min(FIRM, float(track.strength[first:last].mean())))
        )
        node = end


def weigh_faint_lines(web: Web, chooser: Chooser) -> None:
    """Keep or drop each connected run of doubtful pieces as a whole: it is one ghost, or one faint line."""
    waiting = dict.fromkeys(piece for piece in web.pieces if piece.strength <= FIRM)
    while waiting:
        group = [waiting.popitem()[0]]
        for piece in group:
            for node in piece.nodes:
                near = (
                    [] if node in web.dots else [arm.piece for arm in web.arms[node] if arm.piece in waiting]
                )
                for other in dict.fromkeys(near):
                    del waiting[other]
                    group.append(other)
        _weigh_group(web, group, chooser)


def _weigh_group(web: Web, group: list[Piece], chooser: Chooser) -> None:
    points = np.vstack([piece.path for piece in sorted(group, key=lambda piece: piece.length)])
    strength = sum(piece.strength * len(piece.path) for piece in group) / len(points)
    anchors = {
        node
        for piece in group
        for node in piece.nodes
        if node in web.dots or any(arm.piece not in group for arm in web.arms[node])
    }
    short = len(points) < 2 * web.dot_width_px
    if short and len(anchors) < 2:
        # The fading end of a line, or a scrap: later steps judge it by its length.
        if strength < EVEN_LINE and not any(web.degree(node) == 2 for node in anchors):
            for piece in group:
                web.remove(piece)
        return
    carries_on = sum(node not in web.dots and web.degree(node) == 2 for node in anchors)
    odds = ODDS_PER_LINE * (strength - EVEN_LINE) + (2.5 if short else 1.0) * carries_on
    choice = chooser.choose(Topic.FAINT_LINE, points, odds)
    for piece in group:
        piece.confidence = choice.confidence
        if not choice.taken:
            web.remove(piece)
