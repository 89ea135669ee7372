"""Makes the players' answers binding on a reading."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sprouts_scan.drawing import Answer, Question
from sprouts_scan.polyline import Homography, as_place, distances, project
from sprouts_scan.seeing.choices import Knowledge, Topic
from sprouts_scan.seeing.dots import Spot
from sprouts_scan.seeing.evidence import Evidence

# Log-odds that no evidence outweighs.
CERTAIN = 40.0
# An answer is about whatever lies within this many dot widths of it.
REACH_WIDTHS = 0.9


def carried(answers: Sequence[Answer], homography: Homography) -> tuple[Answer, ...]:
    places = (as_place(project(homography, (answer.x, answer.y))) for answer in answers)
    return tuple(replace(answer, x=x, y=y) for answer, (x, y) in zip(answers, places, strict=True))


def with_answered_dots(evidence: Evidence, answers: Sequence[Answer]) -> Evidence:
    """One candidate for each dot that the players vouch for: the best one near, or a new one."""
    spots = list(evidence.spots)
    for answer in answers:
        if answer.question is Question.DOT and answer.yes:
            place = np.array([answer.x, answer.y])
            near = [s for s in spots if np.hypot(*(s.place - place)) < REACH_WIDTHS * evidence.dot_width_px]
            spots = [spot for spot in spots if spot not in near]
            spot = near[0] if near else Spot(place, evidence.dot_width_px / 2, 0.0)
            spots.append(replace(spot, odds=CERTAIN))
    return evidence.narrowed(spots) if answers else evidence


def heeding(knowledge: Knowledge, answers: Sequence[Answer], dot_width_px: float) -> Knowledge:
    """The same knowledge, with the last answer about each spot overriding it."""

    def odds(topic: Topic, points: np.ndarray) -> float:
        for answer in reversed(answers):
            gap = distances(points, (answer.x, answer.y)).min()
            if answer.question is topic.question and gap < REACH_WIDTHS * dot_width_px:
                return CERTAIN if answer.yes else -CERTAIN
        return knowledge(topic, points)

    return odds if answers else knowledge
