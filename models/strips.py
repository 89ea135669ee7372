"""The strip network's examples: the places where lines come close in small simulated scenes, with the truth."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree

from sprouts_scan.polyline import Points, distances, length, normals, smooth
from sprouts_scan.referee.meetings import JOINED_AT_RIM_PX
from sprouts_scan.simulator.contacts import contacts_of
from sprouts_scan.simulator.marks import Ink
from sprouts_scan.simulator.real_pages import RealPage
from sprouts_scan.vision.dots import MIN_DOT_WIDTH_PX
from sprouts_scan.vision.illumination import Image
from sprouts_scan.vision.strips import COLUMNS, LEAD_COLUMNS, strip_along

from .close_ups import Example, blank_parts, photographed, view_scale
from .strip_scenes import fork_scene, game_scene, played_board

# This share of the scenes is from played games, each of which gives so many.
FROM_GAMES = 0.6
SCENES_PER_BOARD = 25
# Lines come close within so many pixels of the view. A contact this near the stretch is in question.
NEAR_PX = (4.5, 7.0)
IN_QUESTION_MM = 1.0
# Of the stretches that are over within half a dot width of their dot, this share is kept. They teach little.
EASY_SHARE = 0.25


def strip_examples(rng: Generator, pages: list[RealPage], scenes: int) -> list[Example]:
    """Their truths: that the lines are a foul, and that it is a crossing."""
    papers = blank_parts(pages)
    strokes = [stroke for page in pages for stroke in page.strokes]
    boards = [played_board(rng) for _ in range(1 + int(FROM_GAMES * scenes / SCENES_PER_BOARD))]
    inks = (
        game_scene(rng, boards[rng.integers(len(boards))], strokes)
        if rng.random() < FROM_GAMES
        else fork_scene(rng, strokes)
        for _ in range(scenes)
    )
    return [each for ink in inks for each in _examples_in(rng, ink, papers)]


def _examples_in(rng: Generator, ink: Ink, papers: list[Image]) -> Iterator[Example]:
    """For each stretch where the last line comes close to another, a strip along either."""
    centres, radii = map(np.array, zip(*ink.dots, strict=True))
    px_per_mm = view_scale(rng, ink)
    width_mm = max(MIN_DOT_WIDTH_PX / px_per_mm, 2 * np.median(radii))
    *old_lines, new = (line.path for line in ink.lines)
    away, at = KDTree(centres).query(new)
    in_the_open, contacts = away > radii[at] + JOINED_AT_RIM_PX / px_per_mm, contacts_of(ink, len(old_lines))
    for old in old_lines:
        gaps, nearest = KDTree(old).query(new, distance_upper_bound=rng.uniform(*NEAR_PX) / px_per_mm)
        near = np.flatnonzero(np.isfinite(gaps) & in_the_open)
        shared = np.flatnonzero(np.maximum(*(KDTree(line).query(centres)[0] for line in (old, new))) < radii)
        for run in np.split(near, np.flatnonzero(np.diff(near) > 4) + 1) if len(near) else ():
            crossing, overlap, debatable = (
                any(KDTree(places).query(new[run])[0].min() < IN_QUESTION_MM for places in kind)
                for kind in (contacts.crossings, contacts.overlaps, contacts.debatable)
            )
            dot = min(shared, key=lambda dot: distances(new[run], centres[dot]).min(), default=None)
            at_rim = dot is not None and distances(new[run], centres[dot]).max() < radii[dot] + width_mm / 2
            if (debatable and not (crossing or overlap)) or (at_rim and rng.random() > EASY_SHARE):
                continue
            side_px = max(COLUMNS, 1.3 * length(new[run]) * px_per_mm + LEAD_COLUMNS)
            detail, in_view = photographed(rng, ink, new[run[len(run) // 2]], side_px, px_per_mm, papers)
            for guide, points, beside in ((old, nearest[run], new[run]), (new, run, old[nearest[run]])):
                traced, rim = in_view(_as_traced(rng, guide, points, beside, px_per_mm)), None
                if dot is not None:
                    radius_px = px_per_mm * radii[dot] * rng.uniform(0.9, 1.25)
                    rim = (in_view(centres[dot]), radius_px, px_per_mm * width_mm)
                yield Example(
                    strip_along(detail, traced, traced[points], rim), (crossing or overlap, crossing)
                )


def _as_traced(rng: Generator, guide: Points, run: np.ndarray, beside: Points, px_per_mm: float) -> Points:
    """The skeleton is a little off, and cuts corners, and may keep to the other line where the two run together."""
    shift = np.zeros_like(guide)
    shift[run] = (beside - guide[run]) * rng.random() ** 2
    wavering = smooth(rng.normal(size=(len(guide) + 60, 2)), 10)[30:-30, :1] * rng.uniform(0, 4) / px_per_mm
    return smooth(guide, 8 * rng.random() ** 2) + smooth(shift, 4) + normals(guide) * wavering
