"""Mends a start that left out a bare dot, once a later photo shows that the mark there is one."""

from dataclasses import replace
from itertools import compress

import numpy as np

from sprouts_scan.game.drawing import Dot, Drawing, Question
from sprouts_scan.game.ruling import Ruling, Verdict
from sprouts_scan.polyline import Place, Points, as_place, distances, project
from sprouts_scan.referee.change import OVERLOOKED
from sprouts_scan.referee.findings import Doubt, Reason, doubt_finding
from sprouts_scan.referee.following import follow
from sprouts_scan.referee.residual_ink import LABEL_WIDTHS
from sprouts_scan.referee.scope import BARE_REACH_SHARE
from sprouts_scan.rules.labels import label_of
from sprouts_scan.vision.dots import dot_width_px
from sprouts_scan.vision.edge_rating import FIRM
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.quality import Conditions

# Each mark that is tried costs a whole comparison. The likeliest come first.
MAX_MARKS_TRIED = 2
# Above this logit a mark outweighs the earlier photo, which left it out.
PLAIN_LOGIT = 3.5


def with_recount(ruling: Ruling, before: Drawing, view: View) -> Ruling:
    """The ruling, unless it rests on a count of starting dots that this photo calls into question."""
    if ruling.verdict.accepted and not before.lines and (place := _uncounted(ruling, before, view)):
        doubt = Doubt(Reason.UNCLEAR_DOT, place, Question.DOT, OVERLOOKED)
        ruling = Ruling("", Verdict.UNRESOLVED, ruling.drawing, doubts=(doubt_finding(doubt, view.to_photo),))
    if any(doubt.code in (Reason.UNCLEAR_DOT, Reason.DIFFERENT_SHEET) for doubt in ruling.doubts):
        return _fresh_start(before, view) or ruling
    return ruling


def _plain_dots(view: View) -> Points:
    return np.array([dot.place for dot in view.dots if dot.logit > PLAIN_LOGIT]).reshape(-1, 2)


def _uncounted(ruling: Ruling, before: Drawing, view: View) -> Place | None:
    """A plain, bare dot near the game and not in it. Bare dots fit almost any drawing, with one left over."""
    if not ruling.drawing or before.dismissed or before.answers:
        return None
    counted = project(view.from_photo, ruling.drawing.places)
    conditions, size_px = Conditions(view, counted), np.ptp(counted, axis=0).max()
    width, on_lines = dot_width_px(view.dots), view.maps.on_lines(FIRM).astype(float)
    for place in _plain_dots(view):
        near = LABEL_WIDTHS * width < distances(counted, place).min() < BARE_REACH_SHARE * size_px
        bare = not (np.abs(distances(on_lines, place) - width) < 2).any()
        if near and bare and not conditions.off_paper(place):
            return as_place(place)
    return None


def _fresh_start(before: Drawing, view: View) -> Ruling | None:
    """A start with one more dot, if the photo is in order that way and shows that dot plainly.

    Only marks that the accepted photo showed are tried, so a dot that was added since stays a fault.
    """
    added = before.position.starting_dots
    for mark in [mark for mark in before.strays if len(mark) == 1][:MAX_MARKS_TRIED]:
        ruling = follow(_with_starting_dot(before, mark), view, ())
        drawing = ruling.drawing
        if ruling.verdict.accepted and drawing and (drawing.position.degree(added) or not before.lines):
            gaps = distances(_plain_dots(view), project(view.from_photo, drawing.places[added]))
            if (gaps < dot_width_px(view.dots) / 2).any():
                return Ruling("", Verdict.START, drawing)
    return None


def _with_starting_dot(drawing: Drawing, mark: Points) -> Drawing:
    count = drawing.position.starting_dots
    radius_px = float(np.median([dot.radius_px for dot in drawing.dots[:count]]))
    dots = [*drawing.dots[:count], Dot("", *as_place(mark[0]), radius_px), *drawing.dots[count:]]
    others = [stray is not mark for stray in drawing.strays]
    return replace(
        drawing,
        dots=tuple(replace(dot, label=label_of(index)) for index, dot in enumerate(dots)),
        lines=tuple(
            replace(line, start=line.start + (line.start >= count), end=line.end + (line.end >= count))
            for line in drawing.lines
        ),
        strays=tuple(compress(drawing.strays, others)),
    )
