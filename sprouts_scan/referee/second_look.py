"""A close call is read once more from the photo's own pixels, at a larger scale.

The second ruling counts only if it rests on the drawing that the first look thought likeliest, and agrees on whether that is a foul.
A look can lose a faint dot or line, so it settles no foul that rests on something being absent.
For the same reason such a foul, or a count of bare dots, stands only if a second look finds no further dot.
No foul stands if the second look leaves it hanging on whether two lines touch, or on the question that would clear it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from sprouts_scan.game.drawing import Dot, Drawing, Question
from sprouts_scan.game.ruling import Finding, Result, Ruling, ScannedGame, State, Verdict
from sprouts_scan.polyline import distances, resample
from sprouts_scan.referee.decision import MARGIN, at_margin
from sprouts_scan.referee.findings import INKED_FOULS, Doubt, Reason, doubt_finding
from sprouts_scan.rules.violations import Violation

# In two looks, the same dot lies within this many of its radii.
SAME_DOT_RADII = 2.0
# Two looks are two chances to err. A first look in doubt led by half a margin on average, so with this many the two average one.
SETTLING_MARGINS = 1.5

_FOR_WANT_OF_A_DOT = (Violation.MISSING_DOT, Violation.LOOSE_END)


def settled[Ruled: (Ruling, ScannedGame)](
    firsts: Sequence[Ruled], look_again: Callable[[], Sequence[Ruled]]
) -> tuple[Ruled, ...]:
    """`firsts` and `look_again` give each look's rulings, one for each game.

    An unresolved first ruling comes with the violations of its likeliest reading. They are no ruling, and are dropped here.
    """

    @cache
    def seconds(margins: float) -> Sequence[Ruled]:
        with at_margin(margins * MARGIN.get()):
            return look_again()

    return tuple(_settled(first, seconds) for first in firsts)


def _settled[Ruled: (Ruling, ScannedGame)](
    first: Ruled, seconds: Callable[[float], Sequence[Ruled]]
) -> Ruled:
    if first.drawing and not first.doubts and (first.violations or _rests_on_absence(first, first.drawing)):
        doubts = (doubt for second in seconds(1) for doubt in _objections(first, second))
        return _held_back(first, doubt) if (doubt := next(doubts, None)) else first
    if first.drawing and first.doubts and all(_worth_a_look(doubt, first.drawing) for doubt in first.doubts):
        for second in seconds(SETTLING_MARGINS):
            inked = any(violation.code in INKED_FOULS for violation in second.violations)
            clear = second.verdict is not Verdict.UNRESOLVED and (
                inked if first.violations else not second.violations
            )
            if clear and second.drawing and _same(first.drawing, second.drawing):
                return second
    return replace(first, violations=()) if first.doubts else first


def _rests_on_absence[Ruled: (Ruling, ScannedGame)](ruled: Ruled, drawing: Drawing) -> bool:
    if ruled.violations:
        return all(violation.code in _FOR_WANT_OF_A_DOT for violation in ruled.violations)
    return isinstance(ruled, ScannedGame) and not drawing.lines


def _objections[Ruled: (Ruling, ScannedGame)](first: Ruled, second: Ruled) -> Iterator[Finding]:
    """What the second look holds against the first ruling. That is nothing if it is about another game."""
    if not (first.drawing and second.drawing):
        return
    further, lost = _dots_beyond(second.drawing, first.drawing), _dots_beyond(first.drawing, second.drawing)
    if _rests_on_absence(first, first.drawing) and not (second.violations or lost):
        for dot in further:
            yield doubt_finding(Doubt(Reason.UNCLEAR_DOT, (dot.x, dot.y), Question.DOT), np.eye(3))
    if first.violations and not further:
        deciding = {Question.TOUCH, *(violation.question for violation in first.violations)}
        yield from (doubt for doubt in second.doubts if doubt.question and doubt.question in deciding)


def _held_back[Ruled: (Ruling, ScannedGame)](ruled: Ruled, doubt: Finding) -> Ruled:
    undone: dict[str, Any] = (
        {"moves": ()} if isinstance(ruled, Ruling) else {"result": Result(State.UNRESOLVED)}
    )
    return replace(ruled, verdict=Verdict.UNRESOLVED, violations=(), doubts=(doubt,), **undone)


def _dots_beyond(drawing: Drawing, other: Drawing) -> list[Dot]:
    """Those that the other drawing lacks."""
    return [
        dot
        for dot in drawing.dots
        if distances(other.places, (dot.x, dot.y)).min(initial=np.inf) >= SAME_DOT_RADII * dot.radius_px
    ]


def _worth_a_look(doubt: Finding, drawing: Drawing) -> bool:
    """Lines check a second look at a dot on them. Nothing checks one at a bare mark, and a miscount spoils the whole game."""
    if doubt.question is not Question.DOT or doubt.x is None or doubt.y is None:
        return doubt.question is not None
    reach_px = SAME_DOT_RADII * max((dot.radius_px for dot in drawing.dots), default=0)
    return any(
        distances(resample(line.path, 2), (doubt.x, doubt.y)).min() < reach_px for line in drawing.lines
    )


def _same(first: Drawing, second: Drawing) -> bool:
    if len(first.dots) != len(second.dots) or _dots_beyond(first, second):
        return False
    twin = [int(distances(second.places, place).argmin()) for place in first.places]
    lines = sorted(sorted((twin[line.start], twin[line.end])) for line in first.lines)
    return lines == sorted(sorted((line.start, line.end)) for line in second.lines)
