"""The link network's examples: the gaps and weak pieces of line that the starting network leaves, with the truth."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from sprouts_scan.nearness import Nearness
from sprouts_scan.polyline import Points, Vector, heading, resample
from sprouts_scan.simulator.marks import Ink
from sprouts_scan.simulator.real_pages import RealPage
from sprouts_scan.vision.detail import Detail
from sprouts_scan.vision.dots import propose_dots
from sprouts_scan.vision.illumination import Image, darkness_of, sample
from sprouts_scan.vision.links import course_of, link_strip
from sprouts_scan.vision.network import ink_maps
from sprouts_scan.vision.printed_lines import unruled
from sprouts_scan.vision.skeleton import find_tracks
from sprouts_scan.vision.stroke_graph import Edge, Kind, StrokeGraph, build_graph

from . import START
from .close_ups import Example, blank_parts, photographed, view_scale
from .examples import ON_LINE_PX, ON_LINE_SHARES
from .sheets import random_board, random_sheet
from .strip_scenes import played_board, stopped_scene

SIDE_PX = 176
# A link nearer than this to the view's edge is cut by it.
EDGE_PX = 24
SCENES_PER_BOARD = 25
# In this share of the scenes a move stops short of its dot. The others are whole sheets, with their clutter.
STOPPED_SHORT = 0.35
# The network closes most gaps itself. So that there are true links to learn from, its line map is wiped round so many
# places, to such a radius.
WIPED = 2
WIPED_PX = (2, 10)
# Pieces of skeleton above this in the line map teach little.
FIRM = 0.85
# A view gives at most so many true links, and as many false ones.
LINKS_PER_VIEW = 3


def link_examples(rng: Generator, pages: list[RealPage], scenes: int) -> list[Example]:
    """Their one truth is that a line runs there, as its player meant it."""
    papers, strokes = blank_parts(pages), [stroke for page in pages for stroke in page.strokes]
    boards = [(played_board(rng), random_board(rng)) for _ in range(1 + scenes // SCENES_PER_BOARD)]
    examples: list[Example] = []
    for _ in range(scenes):
        played, other = boards[rng.integers(len(boards))]
        if rng.random() < STOPPED_SHORT:
            ink, place = stopped_scene(rng, played, strokes)
        else:
            ink = random_sheet(rng, other, played, strokes)
            path = ink.marks[rng.integers(len(ink.marks))].path
            place = path[rng.integers(len(path))]
        examples += _examples_at(rng, ink, place, papers)
    return examples


def _examples_at(rng: Generator, ink: Ink, place_mm: Vector, papers: list[Image]) -> Iterator[Example]:
    detail, in_view = photographed(rng, ink, place_mm, SIDE_PX, view_scale(rng, ink), papers)
    lines = [resample(in_view(line.path), 1.0) for line in ink.lines]
    graph, links = _proposed(rng, detail, lines)
    near_lines = [Nearness([line], ON_LINE_PX) for line in lines]
    unsure, left = Nearness([in_view(path) for path in ink.unsure], 2 * ON_LINE_PX), [LINKS_PER_VIEW] * 2
    for index in rng.permutation(len(links)):
        course = course_of(links[index], graph)
        share = max((line.share_of(course) for line in near_lines), default=0.0)
        is_line = share > ON_LINE_SHARES[0]
        if (is_line or share < ON_LINE_SHARES[1]) and left[is_line] and not unsure.share_of(course):
            left[is_line] -= 1
            yield Example(link_strip(links[index], graph, detail), (is_line,))


def _proposed(rng: Generator, detail: Detail, lines: list[Points]) -> tuple[StrokeGraph, list[Edge]]:
    normalised, printed = unruled(detail.part(np.array([[0, 0], [SIDE_PX, SIDE_PX]]), 0, 1)[0])
    maps, darkness = ink_maps(normalised, printed, model=START), darkness_of(normalised)
    dots = propose_dots(maps, darkness)
    rims = [dot.place + 1.5 * dot.radius * heading(rng.uniform(0, 7)) for dot in dots if dot.logit > 0]
    places = [*rims, *(point for line in lines for point in line[::40] if _well_inside(point))]
    for index in rng.permutation(len(places))[:WIPED]:
        cv2.circle(maps.line, places[index].astype(int).tolist(), int(rng.integers(*WIPED_PX)), 0, -1)
    graph = build_graph(dots, find_tracks(maps.line, darkness) or [])
    return graph, [
        edge
        for edge in graph.edges
        if _well_inside(edge.path)
        and (edge.kind is not Kind.INK or sample(maps.line, edge.path).mean() < FIRM)
    ]


def _well_inside(points: Points) -> bool:
    return bool(points.min() > EDGE_PX and points.max() < SIDE_PX - EDGE_PX)
