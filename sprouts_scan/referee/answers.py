"""Makes the players' answers binding on a reading."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sprouts_scan.game.drawing import Answer, Question
from sprouts_scan.game.ruling import Ruling
from sprouts_scan.polyline import Homography, Points, as_place, distances, project
from sprouts_scan.vision.dots import DotCandidate, dot_width_px
from sprouts_scan.vision.stroke_graph import Edge, Kind, StrokeGraph

# A logit that no evidence outweighs.
CERTAIN = 40.0
# An answer is about whatever lies within this many dot widths of it.
REACH_WIDTHS = 0.9

_NOT_SETTLED = "Even with that answer this place cannot be read. Correct the reading, or take a closer photo."


def carried(answers: Sequence[Answer], homography: Homography) -> tuple[Answer, ...]:
    places = (as_place(project(homography, (answer.x, answer.y))) for answer in answers)
    return tuple(replace(answer, x=x, y=y) for answer, (x, y) in zip(answers, places, strict=True))


def never_asking_twice(ruling: Ruling) -> Ruling:
    """Without the doubts that its own answers speak to. If those are all, one that asks for an edit instead."""
    radii = [dot.radius_px for dot in ruling.drawing.dots] if ruling.drawing else []
    reach_px = 2 * REACH_WIDTHS * float(np.median(radii or [1.0]))
    others = tuple(
        doubt
        for doubt in ruling.doubts
        if not any(
            doubt.question is one.question
            and doubt.place
            and math.dist(doubt.place, (one.x, one.y)) < reach_px
            for one in ruling.answers
        )
    )
    if others or not ruling.doubts:
        return replace(ruling, doubts=others)
    return replace(ruling, doubts=(replace(ruling.doubts[0], message=_NOT_SETTLED, question=None),))


def answered_logit(
    logit: float, question: Question, points: Points, answers: Sequence[Answer], width_px: float
) -> float:
    """The logit, unless the players answered this question about these points. Their last answer counts."""
    for answer in reversed(answers):
        if (
            answer.question is question
            and distances(points, (answer.x, answer.y)).min() < REACH_WIDTHS * width_px
        ):
            return CERTAIN if answer.yes else -CERTAIN
    return logit


def answered_dots(dots: list[DotCandidate], answers: Sequence[Answer]) -> list[DotCandidate]:
    """Without the candidates that the players deny, and with just one for each dot that they vouch for."""
    width = dot_width_px(dots)
    for answer in (answer for answer in answers if answer.question is Question.DOT):
        place = np.array([answer.x, answer.y])
        near = [dot for dot in dots if np.hypot(*(dot.place - place)) < REACH_WIDTHS * width]
        vouched = replace(
            near[0] if near else DotCandidate(place, width / 2, 0.0),
            logit=CERTAIN,
            crossed_out=0.0,
            scribbled=0.0,
        )
        dots = [vouched] * answer.yes + [dot for dot in dots if dot not in near]
    return dots


def answered_edges(graph: StrokeGraph, answers: Sequence[Answer]) -> StrokeGraph:
    """An answer holds for the edge that it most likely means, but a no to a join holds for every bridge there."""
    edges = list(graph.edges)
    for answer in (answer for answer in answers if answer.question in (Question.LINE, Question.JOIN)):
        gaps = np.array([distances(edge.path, (answer.x, answer.y)).min() for edge in edges])
        near = np.flatnonzero(gaps < REACH_WIDTHS * graph.dot_width_px).tolist()
        meant = [
            index for index in near if (edges[index].kind is Kind.INK) == (answer.question is Question.LINE)
        ]
        nearest = sorted(meant or near, key=lambda index: _unlikeliness(edges[index], float(gaps[index])))[:1]
        for index in nearest if answer.yes or answer.question is Question.LINE else meant or nearest:
            edges[index] = replace(edges[index], logit=CERTAIN if answer.yes else -CERTAIN)
    return replace(graph, edges=edges)


def _unlikeliness(edge: Edge, gap_px: float) -> float:
    return gap_px if edge.kind is Kind.INK else gap_px - edge.logit
