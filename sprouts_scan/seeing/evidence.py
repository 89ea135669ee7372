"""What a reading has to go on: candidate dots and lines, and how they bear on each other."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, distances, unit
from sprouts_scan.seeing.dots import Spot
from sprouts_scan.seeing.skeleton import Track

# Hands miss by a certain distance even when they draw tiny dots.
MIN_DOT_WIDTH_PX = 11.0
# A dot owns the skeleton within its radius plus this, and lines that pass within NEAR_RADII are weighed.
RIM_PX = 2.0
NEAR_RADII = 1.5
# Lines above FIRM in the line map are taken as they are. The map is averaged over RUN_POINTS.
FIRM = 0.8
RUN_POINTS = 9
# Log-odds by the number of firm lines that leave a mark. Three that meet are evidence of a dot in
# themselves, and four are more often a crossing.
BARE = -1
ARMS_ODDS = {3: 3.0, 4: -2.5}
# A line counts too if it ends within this many dot widths of the mark, and 45 degrees of heading for it.
STOPS_SHORT_WIDTHS = 1.3
AIMED_COSINE = 0.7
# Marks with these log-odds or more show what this game's dots look like.
SURE_ODDS = 2.0
# A mark this many times larger or smaller than they are, beyond their own scatter, is likely something
# else. Its log-odds fall by so much per unit of log-size.
ODD_SIZE_RATIO = 1.45
ODD_SIZE_ODDS = 12.0
# Where dots are filled beyond SOLID_FILL, a mark with under this share of their ink is likely a
# ghost, a letter or the inside of a bend.
SOLID_FILL = 0.62
PALE_SHARE = 0.5
PALE_ODDS = 8.0
# On a line, only a mark that the network rates below these log-odds loses any for its looks.
UNMISTAKABLE_ODDS = 6.0
# A mark of the usual size that is not hollow, with this share of the dots' ink, gains these log-odds.
HOLLOW_FILL = 0.55
ALIKE_INK_SHARE = 0.75
ALIKE_ODDS = 2.0
# A bare mark within this many dot widths of a better dot may be its label, by up to these log-odds.
LABEL_WIDTHS = 2.8
LABEL_ODDS = 10.0


@dataclass(frozen=True, eq=False)
class Evidence:
    """The candidates that readings of one game choose from, and the ink itself as `darkness`."""

    spots: list[Spot]
    tracks: list[Track]
    darkness: NDArray[np.float32]

    def narrowed(self, spots: list[Spot], tracks: list[Track] | None = None) -> "Evidence":
        return Evidence(spots, self.tracks if tracks is None else tracks, self.darkness)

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
            near = np.flatnonzero(away < near_px(spot))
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
    def arms(self) -> list[int]:
        """For each spot, the number of firm lines that leave it or stop just short of it; BARE if no line at all does."""
        counts = []
        tips, headings = self._free_tips
        for spot, runs in zip(self.spots, self.runs, strict=True):
            exits = [int(i) for run, _ in runs for i in (run[0], run[-1]) if i not in self.track_ends]
            gaps = distances(tips, spot.place)
            aimed = ((spot.place - tips) * headings).sum(1) > AIMED_COSINE * gaps
            short = (
                aimed
                & (gaps >= near_px(spot))
                & (gaps < spot.radius + STOPS_SHORT_WIDTHS * self.dot_width_px)
            )
            count = sum(self._leads_to_firm(index) for index in exits)
            count = max(count, min(3, count + int(short.sum())))
            counts.append(count if exits or count else BARE)
        return counts

    def _leads_to_firm(self, point: int) -> bool:
        """A line fades towards its end, so its track is judged a little way along too."""
        track = int(np.searchsorted(self.starts, point, "right")) - 1
        first, last = (
            max(self.starts[track], point - RUN_POINTS),
            min(self.starts[track + 1], point + RUN_POINTS),
        )
        return bool(self.firm[first:last].any())

    @cached_property
    def _free_tips(self) -> tuple[Points, Points]:
        """Where long, firm lines end in the open, and which way they were heading."""
        firm = [t for t in self.tracks if len(t.path) > 2 * RUN_POINTS and np.median(t.strength) > FIRM]
        degrees = Counter(node for track in firm for node in track.nodes)
        ends = [
            (path[0], unit(path[0] - path[RUN_POINTS]))
            for track in firm
            for node, path in zip(track.nodes, (track.path, track.path[::-1]), strict=True)
            if degrees[node] == 1
        ]
        tips, headings = np.array(ends).reshape(-1, 2, 2).transpose(1, 0, 2)
        return tips, headings

    @cached_property
    def spot_odds(self) -> list[float]:
        """Each spot's odds, given the lines that reach it and how the other dots look."""
        sure = [spot for spot in self.spots if spot.odds > SURE_ODDS]
        return [
            spot.odds
            + ARMS_ODDS.get(arms, 0.0)
            - self._oddness(spot, sure, bare=arms == BARE)
            - self._label_odds(index)
            for index, (spot, arms) in enumerate(zip(self.spots, self.arms, strict=True))
        ]

    def _oddness(self, spot: Spot, sure: list[Spot], *, bare: bool) -> float:
        """Log-odds against a mark that is unlike the game's other dots; negative if it is just like them."""
        others = [other for other in sure if other is not spot]
        if len(others) < 2:
            return 0.0
        usual_size = median(math.log(other.radius) for other in others)
        scatter = median(abs(math.log(other.radius) - usual_size) for other in others)
        misfit = abs(math.log(spot.radius) - usual_size) - math.log(ODD_SIZE_RATIO) - 2 * scatter
        odds = ODD_SIZE_ODDS * min(max(0.0, misfit), 1.0 if bare else 0.25)
        paler_dots = sorted(other.ink for other in others)[len(others) // 3]
        if median(other.fill for other in others) > SOLID_FILL:
            odds += PALE_ODDS * min(max(0.0, math.log(PALE_SHARE * paler_dots / max(spot.ink, 0.01))), 1.0)
        alike = abs(math.log(spot.radius) - usual_size) < math.log(ODD_SIZE_RATIO)
        if alike and spot.fill > HOLLOW_FILL and spot.ink > ALIKE_INK_SHARE * paler_dots:
            odds -= ALIKE_ODDS
        return odds if bare else min(odds, max(0.0, UNMISTAKABLE_ODDS - spot.odds))

    def _label_odds(self, index: int) -> float:
        """Log-odds against a bare mark that stands beside a dot, where a label would."""
        spot, odds = self.spots[index], 0.0
        if self.arms[index] != BARE:
            return odds
        for other, arms in zip(self.spots, self.arms, strict=True):
            if (
                other is not spot
                and other.odds > 0
                and math.dist(other.place, spot.place) < LABEL_WIDTHS * self.dot_width_px
            ):
                lesser = (
                    other.odds - spot.odds + LABEL_ODDS * math.log(max(other.ink, 0.01) / max(spot.ink, 0.01))
                )
                odds = max(odds, min(LABEL_ODDS, lesser + (LABEL_ODDS / 2 if arms != BARE else 0)))
        return odds


def near_px(spot: Spot) -> float:
    return NEAR_RADII * spot.radius + 2 * RIM_PX


def _firm_points(track: Track) -> NDArray[np.bool_]:
    if len(track.path) < 2 * RUN_POINTS or track.strength.min() > FIRM:
        return np.full(len(track.path), track.strength.mean() > FIRM)
    padded = np.pad(track.strength, RUN_POINTS // 2, mode="reflect")
    firm = np.convolve(padded, np.ones(RUN_POINTS) / RUN_POINTS, "valid") > FIRM
    for first, last in spans(firm):
        if last - first < RUN_POINTS and firm[first]:
            firm[first:last] = False
    return firm


def spans(values: NDArray) -> Iterator[tuple[int, int]]:
    return pairwise([0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)])
