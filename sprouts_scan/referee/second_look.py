"""A close call is read once more from the photo's own pixels, at a larger scale.

The second ruling counts only if it rests on the drawing that the first look thought likeliest, and agrees on whether that is a foul.
A look can lose a faint dot or line, so it settles no foul that rests on something being absent.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from sprouts_scan.game.drawing import Drawing, Question
from sprouts_scan.game.ruling import Finding, Ruling, ScannedGame, Verdict
from sprouts_scan.polyline import distances, resample
from sprouts_scan.referee.findings import INKED_FOULS

# In two looks, the same dot lies within this many of its radii.
SAME_DOT_RADII = 2.0

_Ruled = TypeVar("_Ruled", Ruling, ScannedGame)


def settled(first: _Ruled, look_again: Callable[[], Sequence[_Ruled]]) -> _Ruled:
    """`look_again` gives the second look's rulings, one for each game.

    An unresolved `first` comes with the violations of its likeliest reading. They are no ruling, and are dropped here.
    """
    if first.drawing and first.doubts and all(_worth_a_look(doubt, first.drawing) for doubt in first.doubts):
        for second in look_again():
            inked = any(violation.code in INKED_FOULS for violation in second.violations)
            clear = second.verdict is not Verdict.UNRESOLVED and (
                inked if first.violations else not second.violations
            )
            if clear and second.drawing and _same(first.drawing, second.drawing):
                return second
    return replace(first, violations=()) if first.doubts else first


def _worth_a_look(doubt: Finding, drawing: Drawing) -> bool:
    """Lines check a second look at a dot on them. Nothing checks one at a bare mark, and a miscount spoils the whole game."""
    if doubt.question is not Question.DOT or doubt.x is None or doubt.y is None:
        return doubt.question is not None
    reach_px = SAME_DOT_RADII * max((dot.radius_px for dot in drawing.dots), default=0)
    return any(
        distances(resample(line.path, 2), (doubt.x, doubt.y)).min() < reach_px for line in drawing.lines
    )


def _same(first: Drawing, second: Drawing) -> bool:
    if len(first.dots) != len(second.dots):
        return False
    gaps = [distances(second.places, place) for place in first.places]
    twin = [int(away.argmin()) for away in gaps]
    near = all(
        away.min() < SAME_DOT_RADII * dot.radius_px for away, dot in zip(gaps, first.dots, strict=True)
    )
    lines = sorted(sorted((twin[line.start], twin[line.end])) for line in first.lines)
    return near and lines == sorted(sorted((line.start, line.end)) for line in second.lines)
