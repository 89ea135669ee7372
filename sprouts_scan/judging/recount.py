"""Mends a start that left out a bare dot, once a later photo shows that the mark there is one."""

from dataclasses import replace

import numpy as np

from sprouts_scan.drawing import Dot, Drawing, Question
from sprouts_scan.judging.change import LABEL_WIDTHS, OVERLOOKED
from sprouts_scan.judging.findings import Doubt, Reason, doubt_finding
from sprouts_scan.judging.following import follow
from sprouts_scan.judging.sharing import BARE_REACH_SHARE
from sprouts_scan.polyline import Place, Points, as_place, distances, project
from sprouts_scan.rules.labels import label_of
from sprouts_scan.ruling import Ruling, Verdict
from sprouts_scan.seeing.conditions import Conditions
from sprouts_scan.seeing.look import Look

# Each mark that is tried costs a whole comparison. The likeliest come first.
MAX_MARKS_TRIED = 2
# In log-odds. Above this a mark outweighs the earlier photo, which left it out.
PLAIN_ODDS = 3.5


def with_recount(ruling: Ruling, before: Drawing, look: Look) -> Ruling:
    """The ruling, unless it rests on a count of starting dots that this photo calls into question."""
    if ruling.verdict.accepted and not before.lines and (place := _uncounted(ruling, before, look)):
        doubt = Doubt(Reason.UNCLEAR_DOT, place, Question.DOT, OVERLOOKED)
        ruling = Ruling("", Verdict.UNRESOLVED, ruling.drawing, doubts=(doubt_finding(doubt, look.to_photo),))
    if any(doubt.code in (Reason.UNCLEAR_DOT, Reason.DIFFERENT_SHEET) for doubt in ruling.doubts):
        return _fresh_start(before, look) or ruling
    return ruling


def _plain_dots(look: Look) -> Points:
    return np.array([spot.place for spot in look.evidence.plausible if spot.odds > PLAIN_ODDS]).reshape(-1, 2)


def _uncounted(ruling: Ruling, before: Drawing, look: Look) -> Place | None:
    """A plain, bare dot near the game and not in it. Bare dots fit almost any drawing, with one left over."""
    if not ruling.drawing or before.dismissed or before.answers:
        return None
    counted, evidence = project(look.to_view, ruling.drawing.places), look.evidence
    conditions, size_px = Conditions(look, counted), np.ptp(counted, axis=0).max()
    for spot, odds, approach in zip(evidence.spots, evidence.spot_odds, evidence.approaches, strict=True):
        near = (
            LABEL_WIDTHS * evidence.dot_width_px
            < distances(counted, spot.place).min()
            < BARE_REACH_SHARE * size_px
        )
        if near and odds > PLAIN_ODDS and not approach.arms and not conditions.off_paper(spot.place):
            return as_place(spot.place)
    return None


def _fresh_start(before: Drawing, look: Look) -> Ruling | None:
    """A start with one more dot, if the photo is in order that way and shows that dot plainly.

    Only marks that the accepted photo showed are tried, so a dot that was added since stays a fault.
    """
    added = before.position.starting_dots
    for mark in [mark for mark in before.strays if len(mark) == 1][:MAX_MARKS_TRIED]:
        ruling = follow(_with_starting_dot(before, mark), look, ())
        drawing = ruling.drawing
        if ruling.verdict.accepted and drawing and (drawing.position.degree(added) or not before.lines):
            gaps = distances(_plain_dots(look), project(look.to_view, drawing.places[added]))
            if (gaps < look.evidence.dot_width_px / 2).any():
                return Ruling("", Verdict.START, drawing)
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
