"""Follows a game whose start is held back only by marks that may be bare dots, until play shows what they are.

Meanwhile each ruling is unresolved. Its drawing has those marks as dots, and each bare dot's `confidence` pools the photos so far.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from sprouts_scan.game.drawing import Answer, Drawing, Question
from sprouts_scan.game.ruling import Finding, Ruling, Verdict
from sprouts_scan.polyline import project
from sprouts_scan.referee.change import OVERLOOKED
from sprouts_scan.referee.decision import MARGIN, START_MARGINS
from sprouts_scan.referee.findings import Reason
from sprouts_scan.referee.following import follow
from sprouts_scan.referee.ghosts import last_seen
from sprouts_scan.rules.labels import label_of
from sprouts_scan.rules.position import MAX_DEGREE, Position
from sprouts_scan.rules.violations import Violation
from sprouts_scan.vision.dots import dot_width_px
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.network import logit
from sprouts_scan.vision.stroke_graph import HOPELESS_LOGIT

# Each costs another reading of the first photo.
MOST_MARKS = 3
# Players save about this share of the starting dots for the end, so a mark that stays unused proves only so much.
SAVED_SHARE = 0.04

_SHORT_OF_A_DOT = (Violation.MISSING_DOT, Violation.THROUGH_DOT)
_HELD_BACK = (
    "It is unclear whether this mark is a starting dot. Make it bold, cross it out, or give the number of dots. "
    "Or play on: the moves will show."
)


def held_back(ruling: Ruling, view: View, reread: Callable[[Sequence[Answer]], Ruling]) -> Ruling:
    """A first ruling, made provisional if all that is unsure is whether some bare marks are dots."""
    supposed, marks = ruling, list[Answer]()
    while len(marks) < MOST_MARKS and supposed.doubts:
        doubt = supposed.doubts[0]
        if doubt.question is not Question.DOT or doubt.place is None:
            return ruling
        marks.append(Answer(Question.DOT, *doubt.place, True))
        supposed = reread(marks)
    drawing = supposed.drawing
    if not (drawing and supposed.verdict is Verdict.START) or len(drawing.vouched_bare_dots) < len(marks):
        return ruling
    logits = _bare_logits(drawing, view)
    doubtful = drawing.vouched_bare_dots | _unproved(logits)
    return _waiting(replace(drawing, answers=()), logits, doubtful) if doubtful else ruling


def followed_on(rulings: Sequence[Ruling], view: View) -> Ruling | None:
    """The ruling by the last provisional drawing. None if there is none, or if the photo had better be read alone."""
    waiting = [at for at, ruling in enumerate(rulings) if any(d.message == _HELD_BACK for d in ruling.doubts)]
    if not waiting or (before := rulings[waiting[-1]].drawing) is None:
        return None
    ruling = follow(last_seen(before, rulings[waiting[-1] + 1 :]), view, ())
    if _may_come_of_a_mark(ruling, _marks(before, rulings[waiting[-1]].doubts), view):
        return None
    if ruling.verdict is Verdict.ILLEGAL:
        # Any other foul is one whatever the marks are, but no move can stand before the game has started.
        return replace(ruling, moves=())
    if ruling.violations and ruling.drawing and all(doubt.message != OVERLOOKED for doubt in ruling.doubts):
        # Read alone, a foul's extra dots would pass for starting dots, though the earlier photos lack them.
        return replace(ruling, violations=())
    if not ruling.verdict.accepted or (drawing := ruling.drawing) is None:
        return None
    pooled = {
        dot: float(logit(before.dots[dot].confidence) + now) / 2
        for dot, now in _bare_logits(drawing, view).items()
    }
    least = -MARGIN.get() - _unused_logit(drawing.position)
    strays = {dot for dot, value in pooled.items() if value < least}
    if doubtful := _unproved(pooled) - strays:
        return _waiting(drawing, pooled, doubtful)
    return Ruling("", Verdict.START, _without(drawing, strays))


def _marks(drawing: Drawing, doubts: Sequence[Finding]) -> set[int]:
    """The dots that these doubts are about."""
    places = {doubt.place for doubt in doubts}
    return {index for index, dot in enumerate(drawing.dots) if (dot.x, dot.y) in places}


def _may_come_of_a_mark(ruling: Ruling, marks: set[int], view: View) -> bool:
    """Whether the ruling has a foul that may come of a mark which is no dot, and was laid on one.

    That may be the move's new dot. Bare dots fit in any order, so it may also be an old dot, which then takes the new one's place.
    """
    if not (ruling.violations and ruling.drawing):
        return False
    bare = _bare_logits(ruling.drawing, view)
    short = any(violation.code in _SHORT_OF_A_DOT for violation in ruling.violations)
    return not marks.issubset(_unproved(bare) if short else bare)


def _unproved(logits: dict[int, float]) -> set[int]:
    return {dot for dot, value in logits.items() if value < START_MARGINS * MARGIN.get()}


def _waiting(drawing: Drawing, logits: dict[int, float], doubtful: Collection[int]) -> Ruling:
    dots = tuple(
        replace(dot, confidence=float(expit(logits[index]))) if index in logits else dot
        for index, dot in enumerate(drawing.dots)
    )
    doubts = tuple(
        Finding(Reason.UNCLEAR_DOT.value, _HELD_BACK, dots[index].x, dots[index].y, Question.DOT)
        for index in sorted(doubtful, key=logits.__getitem__)
    )
    return Ruling("", Verdict.UNRESOLVED, replace(drawing, dots=dots), doubts=doubts)


def _bare_logits(drawing: Drawing, view: View) -> dict[int, float]:
    """What this photo alone makes of each dot that has no line."""
    reach_px = dot_width_px(view.dots) / 2
    return {
        dot: max(
            (seen.logit for seen in view.dots if math.dist(seen.place, place) < reach_px),
            default=HOPELESS_LOGIT,
        )
        for dot, place in enumerate(project(view.from_photo, drawing.places))
        if not any(dot in (line.start, line.end) for line in drawing.lines)
    }


def _unused_logit(position: Position) -> float:
    """The logarithm of the chance that all moves so far miss one starting dot, if each takes two free ends at random."""
    free_ends = MAX_DEGREE * position.starting_dots - np.arange(position.moves_played)
    missed = np.square(1 - MAX_DEGREE / free_ends.clip(MAX_DEGREE)).prod()
    return math.log(SAVED_SHARE + (1 - SAVED_SHARE) * missed)


def _without(drawing: Drawing, marks: set[int]) -> Drawing:
    kept = [index for index in range(len(drawing.dots)) if index not in marks]
    return replace(
        drawing,
        dots=tuple(replace(drawing.dots[old], label=label_of(new)) for new, old in enumerate(kept)),
        lines=tuple(
            replace(line, start=kept.index(line.start), end=kept.index(line.end)) for line in drawing.lines
        ),
        strays=(*(drawing.places[[mark]] for mark in sorted(marks)), *drawing.strays),
    )
