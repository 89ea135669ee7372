"""Puts moves that came with no pause between them in order, by glimpses of the sheet while they were drawn."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import cv2
import networkx as nx
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.ruling import Move, Ruling, Verdict
from sprouts_scan.nearness import Nearness
from sprouts_scan.polyline import Points, project, resample
from sprouts_scan.sources.frames import glimpse_of
from sprouts_scan.sources.photo import Photo, scaling
from sprouts_scan.vision.illumination import sample
from sprouts_scan.watching.combining import Grey, corners_in, laid_back, motion

# In a glimpse: wider than any line, and how far off a line may lie.
PAPER_WINDOW_PX = 9
SLACK_PX = 5
# Paper is in plain sight if its brightness is within this share of what it is now, and a line is there if it has this
# share of its ink.
SAME_PAPER_SHARE = 0.2
INKED_SHARE = 0.45
# A glimpse shows one curve before another if it has this share of the one and misses this share of the other.
# The one may lack no more than the last share.
SHOWN_SHARE = 0.25
STRAY_SHARE = 0.1


def needs_order(ruling: Ruling) -> bool:
    return ruling.verdict is Verdict.LEGAL and len(ruling.moves) > 1


def in_order_seen(ruling: Ruling, photo: Photo, glimpses: Sequence[Grey]) -> Ruling:
    """The ruling stays as it is if it has no several moves, or if nothing shows their order."""
    drawing, moves = ruling.drawing, ruling.moves
    if drawing is None or not needs_order(ruling):
        return ruling
    born = {move.new: at for at, move in enumerate(moves)}
    earlier = nx.DiGraph(
        (born[end], at) for at, move in enumerate(moves) for end in (move.start, move.end) if end in born
    )
    earlier.add_nodes_from(range(len(moves)))
    for inked, bare in _sightings(drawing, moves, photo, glimpses):
        for first, second in permutations(range(len(moves)), 2):
            if inked[first] > SHOWN_SHARE and bare[first] < STRAY_SHARE and bare[second] > SHOWN_SHARE:
                earlier.add_edge(first, second)
    if not nx.is_directed_acyclic_graph(earlier):
        return ruling
    order = list(nx.lexicographical_topological_sort(earlier))
    return replace(_reordered(ruling, drawing, order), in_order=nx.is_path(earlier, order))


def _sightings(
    drawing: Drawing, moves: Sequence[Move], photo: Photo, glimpses: Sequence[Grey]
) -> list[tuple[list[float], list[float]]]:
    """For each glimpse, the share of each move's curve that shows as ink, and the share that shows as bare paper."""
    now = glimpse_of(photo.pixels)
    shrink = scaling(*np.divide(now.shape[::-1], photo.size))
    paths = [resample(project(shrink, line.path), 1.0) for line in drawing.lines]
    curves = [_by_itself(paths, 2 * move.number - 2) for move in moves]
    corners, (paper_now, ink_now) = corners_in(now), _paper_and_ink(now)
    sightings = []
    for glimpse in glimpses:
        if (onward := motion(now, corners, glimpse)) is None:
            continue
        paper, ink = _paper_and_ink(laid_back(glimpse, onward))
        light = paper / paper_now
        in_sight = np.abs(light / np.median(light[::8, ::8]) - 1) < SAME_PAPER_SHARE
        inked = ink > INKED_SHARE * ink_now
        sightings.append((_shares(in_sight & inked, curves), _shares(in_sight & ~inked, curves)))
    return sightings


def _shares(mask: NDArray[np.bool_], curves: list[Points]) -> list[float]:
    return [sample(mask, curve).sum() / max(1, len(curve)) for curve in curves]


def _by_itself(paths: list[Points], first: int) -> Points:
    """The points of a move's two lines that no other line comes near."""
    curve = np.vstack(paths[first : first + 2])
    return curve[~Nearness(paths[:first] + paths[first + 2 :], SLACK_PX).of(curve)]


def _paper_and_ink(glimpse: Grey) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The brightness without lines, and the largest share of it that a line nearby takes."""
    soft = cv2.blur(glimpse.astype(np.float32), (2, 2)) + 1
    paper = cv2.morphologyEx(soft, cv2.MORPH_CLOSE, np.ones((PAPER_WINDOW_PX,) * 2))
    return paper, cv2.dilate(1 - soft / paper, np.ones((SLACK_PX,) * 2))


def _reordered(ruling: Ruling, drawing: Drawing, order: list[int]) -> Ruling:
    old_dots, old_lines = len(drawing.dots) - len(order), len(drawing.lines) - 2 * len(order)
    dots = [*range(old_dots), *(old_dots + at for at in order)]
    lines = [*range(old_lines), *(old_lines + 2 * at + half for at in order for half in (0, 1))]
    labels = [dot.label for dot in drawing.dots]
    relabelled = {labels[old]: labels[new] for new, old in enumerate(dots)}

    def renamed(move: Move, number: int) -> Move:
        start, end = sorted((relabelled[move.start], relabelled[move.end]), key=labels.index)
        return Move(number, start, end, relabelled[move.new])

    return replace(
        ruling,
        moves=tuple(
            renamed(ruling.moves[at], slot.number) for at, slot in zip(order, ruling.moves, strict=True)
        ),
        drawing=replace(
            drawing,
            dots=tuple(replace(drawing.dots[old], label=relabelled[labels[old]]) for old in dots),
            lines=tuple(
                replace(line, start=dots.index(line.start), end=dots.index(line.end))
                for line in map(drawing.lines.__getitem__, lines)
            ),
        ),
    )
