"""What a reading has to go on: candidate dots and lines, and how they bear on each other."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, distances, unit
from sprouts_scan.seeing.dots import Spot
from sprouts_scan.seeing.likeness import Approach, rate_spots
from sprouts_scan.seeing.skeleton import Track
from sprouts_scan.seeing.trails import Trails

# Hands miss by a certain distance even when they draw tiny dots.
MIN_DOT_WIDTH_PX = 11.0
# A dot owns the skeleton within its radius plus this, and lines that pass within NEAR_RADII are weighed.
RIM_PX = 2.0
NEAR_RADII = 1.5
# Lines above FIRM in the line map are taken as they are. The map is averaged over RUN_POINTS.
FIRM = 0.8
RUN_POINTS = 9
# A line is meant for a mark if it ends within this many dot widths of it, and 60 degrees of heading for it.
STOPS_SHORT_WIDTHS = 1.3
AIMED_COSINE = 0.5
# A blot shows the size of the dots even at these log-odds, since the network can take it for a hole.
BLOT_ODDS = -2.25
# Marks below these log-odds are not used as landmarks.
PLAUSIBLE_ODDS = -3.0


@dataclass(frozen=True, eq=False)
class Evidence:
    """The candidates that readings of one game choose from, and the ink itself as `darkness`."""

    spots: list[Spot]
    tracks: list[Track]
    darkness: NDArray[np.float32]

    def narrowed(self, spots: list[Spot], tracks: list[Track] | None = None) -> "Evidence":
        return Evidence(spots, self.tracks if tracks is None else tracks, self.darkness)

    @cached_property
    def trails(self) -> Trails:
        return Trails(self.darkness)

    @cached_property
    def points(self) -> Points:
        return np.vstack([np.empty((0, 2)), *(track.path for track in self.tracks)])

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        """Where each track begins in `points`, and where the last one ends."""
        return np.cumsum([0, *(len(track.path) for track in self.tracks)])

    @cached_property
    def dot_radius_px(self) -> float:
        likely = [spot for spot in self.spots if spot.odds > (BLOT_ODDS if spot.is_blot else 0)]
        joined = [spot for spot, runs in zip(self.spots, self.runs, strict=True) if spot.odds > 0 and runs]
        return float(np.median([spot.radius for spot in (joined if len(joined) > 2 else likely)] or [0]))

    @property
    def dot_width_px(self) -> float:
        return max(MIN_DOT_WIDTH_PX, 2 * self.dot_radius_px)

    @cached_property
    def runs(self) -> list[list[tuple[NDArray[np.intp], NDArray[np.float64]]]]:
        """For each spot, the stretches of skeleton near it, as indices into `points` with their distances."""
        found, track_starts = [], set(self.starts.tolist())
        for spot in self.spots:
            away = distances(self.points, spot.place)
            near = (away < near_px(spot)).nonzero()[0]
            steps = enumerate(pairwise(near.tolist()), 1)
            breaks = [at for at, (last, point) in steps if point > last + 1 or point in track_starts]
            runs = (near[first:last] for first, last in pairwise([0, *breaks, len(near)]))
            found.append([(run, away[run]) for run in runs if len(run)])
        return found

    @cached_property
    def firm(self) -> NDArray[np.bool_]:
        return np.concatenate([np.empty(0, bool), *(_firm_points(track) for track in self.tracks)])

    @cached_property
    def track_ends(self) -> frozenset[int]:
        return frozenset([*self.starts[:-1].tolist(), *(self.starts[1:] - 1).tolist()])

    @cached_property
    def approaches(self) -> list[Approach]:
        found = []
        tips, headings = self._free_tips
        for spot, runs in zip(self.spots, self.runs, strict=True):
            exits = [int(i) for run, _ in runs for i in (run[0], run[-1]) if i not in self.track_ends]
            gaps = distances(tips, spot.place)
            aimed = ((spot.place - tips) * headings).sum(1) > AIMED_COSINE * gaps
            aimed &= gaps < spot.radius + STOPS_SHORT_WIDTHS * self.dot_width_px
            arms = sum(self._leads_to_firm(index) for index in exits)
            arms = max(arms, min(3, arms + int((aimed & (gaps >= near_px(spot))).sum())))
            arms = max(arms, min(3, int(aimed.sum())))
            found.append(Approach(arms, int((aimed & (gaps > spot.radius)).sum())))
        return found

    def _leads_to_firm(self, point: int) -> bool:
        """A line fades towards its end, so its track is judged a little way along too."""
        track = int(self.starts.searchsorted(point, "right")) - 1
        first, last = self.starts[track : track + 2].tolist()
        return bool(self.firm[max(first, point - 3 * RUN_POINTS) : min(last, point + 3 * RUN_POINTS)].any())

    @cached_property
    def _free_tips(self) -> tuple[Points, Points]:
        """Where long, firm lines end in the open or turn doubtful, and which way they were heading."""
        ends = []
        for track, (start, stop) in zip(self.tracks, pairwise(self.starts.tolist()), strict=True):
            firm = self.firm[start:stop]
            for first, last in spans(firm):
                if firm[first] and last - first > 2 * RUN_POINTS:
                    path = track.path[first:last]
                    ends.append((None if first else track.nodes[0], path))
                    ends.append((None if last < len(firm) else track.nodes[1], path[::-1]))
        degrees = Counter(node for node, _ in ends)
        free = [(p[0], unit(p[0] - p[RUN_POINTS])) for node, p in ends if node is None or degrees[node] == 1]
        tips, headings = np.array(free).reshape(-1, 2, 2).transpose(1, 0, 2)
        return tips, headings

    @cached_property
    def spot_odds(self) -> list[float]:
        return rate_spots(self.spots, self.approaches, self.dot_width_px, self.darkness)

    @cached_property
    def plausible(self) -> list[Spot]:
        """The spots that may well be dots, with all that is known folded into their odds, best first."""
        rated = (replace(spot, odds=odds) for spot, odds in zip(self.spots, self.spot_odds, strict=True))
        return sorted((spot for spot in rated if spot.odds > PLAUSIBLE_ODDS), key=lambda spot: -spot.odds)


def near_px(spot: Spot) -> float:
    return NEAR_RADII * spot.radius + 2 * RIM_PX


def _firm_points(track: Track) -> NDArray[np.bool_]:
    if len(track.path) < 2 * RUN_POINTS or track.strength.min() > FIRM:
        return np.full(len(track.path), track.strength.mean() > FIRM)
    strength, half = track.strength, RUN_POINTS // 2
    padded = np.concatenate([strength[half:0:-1], strength, strength[-2 : -half - 2 : -1]])
    firm = np.convolve(padded, np.ones(RUN_POINTS) / RUN_POINTS, "valid") > FIRM
    for first, last in spans(firm):
        if last - first < RUN_POINTS and firm[first]:
            firm[first:last] = False
    return firm


def spans(values: NDArray) -> Iterator[tuple[int, int]]:
    return pairwise([0, *((values[1:] != values[:-1]).nonzero()[0] + 1).tolist(), len(values)])
