"""Mends a start that left out a bare dot, once a later photo shows that the mark there is one."""

from dataclasses import replace

import numpy as np

from sprouts_scan.drawing import Dot, Drawing
from sprouts_scan.judging.findings import Reason
from sprouts_scan.judging.following import follow
from sprouts_scan.polyline import Points, as_place, distances, project
from sprouts_scan.rules.labels import label_of
from sprouts_scan.ruling import Ruling, Verdict
from sprouts_scan.seeing.likeness import SURE_ODDS
from sprouts_scan.seeing.look import Look

# Each mark that is tried costs a whole comparison. The likeliest come first.
MAX_MARKS_TRIED = 3


def recount(before: Drawing, look: Look, declined: Ruling) -> Ruling | None:
    """A fresh start with one more starting dot, if the photo is in order that way and a curve ends at that dot.

    Only marks that the accepted photo showed are tried, so a dot that was added since stays a fault.
    """
    if not any(doubt.code in (Reason.UNCLEAR_DOT, Reason.DIFFERENT_SHEET) for doubt in declined.doubts):
        return None
    added = before.position.starting_dots
    sure = np.array([spot.place for spot in look.evidence.plausible if spot.odds > SURE_ODDS]).reshape(-1, 2)
    for mark in [mark for mark in before.strays if len(mark) == 1][:MAX_MARKS_TRIED]:
        ruling = follow(_with_starting_dot(before, mark), look, ())
        if ruling.moves and ruling.drawing and ruling.drawing.position.degree(added):
            gaps = distances(sure, project(look.to_view, ruling.drawing.places[added]))
            if (gaps < look.evidence.dot_width_px / 2).any():
                return Ruling("", Verdict.START, ruling.drawing)
    return None


def _with_starting_dot(drawing: Drawing, mark: Points) -> Drawing:
    count = drawing.position.starting_dots
    radius_px = float(np.median([dot.radius_px for dot in drawing.dots[:count]]))
    dots = [*drawing.dots[:count], Dot("", *as_place(mark[0]), radius_px), *drawing.dots[count:]]
    return replace(
        drawing,
        dots=tuple(replace(dot, label=label_of(index)) for index, dot in enumerate(dots)),
        lines=tuple(
            replace(line, start=line.start + (line.start >= count), end=line.end + (line.end >= count))
            for line in drawing.lines
        ),
        strays=tuple(stray for stray in drawing.strays if stray is not mark),
    )
