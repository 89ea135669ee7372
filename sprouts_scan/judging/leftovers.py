"""A last check on a legal reading: does ink that the reading left out make another move?"""

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from sprouts_scan.drawing import Question
from sprouts_scan.judging.caution import is_tight
from sprouts_scan.judging.findings import Doubt, Reason
from sprouts_scan.polyline import Points, as_place, distances, middle_value
from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.position import MAX_DEGREE
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.seeing.conditions import Conditions
from sprouts_scan.seeing.evidence import PLAUSIBLE_ODDS, Evidence

# Left-out ink counts if it has this share of the contrast of the game's paler lines, which a ghost has not,
# and this many times that of the ruling, which is what all but RULING_PERCENTILE of the paper stays under.
LINE_SHARE = 0.6
OVER_RULING = 1.5
# Ink that would be a foul must have this share, since every erased foul leaves a ghost just like it.
PLAIN_LINE_SHARE = 0.7
# No letter is this many dot widths long.
LETTER_WIDTHS = 3.0
RULING_PERCENTILE = 96
MIN_CONTRAST = 0.08
# The game's own ink is masked this far round its lines and dots.
OWN_INK_PX = 4
# Dots whose centres are within this many times the sum of their radii leave no paper to see a move on.
TOUCHING_RADII = 1.35
# Ink reaches a dot or a line if it comes this near, in dot widths, beyond that.
REACH_WIDTHS = 0.45
# Lines this many dot widths outside the bare dots still lie among them.
AMONG_WIDTHS = 2.5
# Printed ruling seldom takes this share of the light.
BOLDER_THAN_RULING = 0.3

_STRAY_LINES = (
    "There are lines between the dots that belong to no move. Rub them out, or begin on clean paper."
)


def overlooked(sketch: Sketch, evidence: Evidence, conditions: Conditions) -> Doubt | None:
    width = evidence.dot_width_px
    if not sketch.strokes:
        return _lines_among_bare_dots(sketch, evidence, conditions)
    hidden = _hidden_in_a_mark(sketch, evidence, conditions) if is_tight(sketch, width) else None
    return hidden or overlooked_move(sketch, conditions, width) or overlooked_line(sketch, conditions, width)


def _lines_among_bare_dots(sketch: Sketch, evidence: Evidence, conditions: Conditions) -> Doubt | None:
    """A fresh game has no long strokes between its dots. The rings of noughts and crosses have.

    The network may take such a grid for ruling, so bold ink counts as well as firm lines.
    """
    width, among = evidence.dot_width_px, shapely.MultiPoint(sketch.places).convex_hull
    firm = evidence.points[evidence.firm]
    firm = firm[shapely.contains_xy(among.buffer(AMONG_WIDTHS * width, quad_segs=2), firm)]
    longest_px = max(LETTER_WIDTHS * width, np.ptp(sketch.places, axis=0).max())
    least = max(
        BOLDER_THAN_RULING, PLAIN_LINE_SHARE * conditions.darkest_round(sketch.places, max(sketch.radii))
    )
    outlines, _ = cv2.findContours(
        (conditions.look.darkness > least).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    bold = [
        shapely.linestrings(o.reshape(-1, 2)) for o in outlines if max(cv2.boundingRect(o)[2:]) > longest_px
    ]
    if len(firm) > longest_px or shapely.intersects(among, bold).any():
        return Doubt(Reason.NO_GAME, as_place(sketch.places.mean(0)), message=_STRAY_LINES)
    return None


def _hidden_in_a_mark(sketch: Sketch, evidence: Evidence, conditions: Conditions) -> Doubt | None:
    """Where lines are very short, a whole move can hide in a mark that was left out, or in two merged dots."""
    for spot, runs in zip(evidence.spots, evidence.runs, strict=True):
        if (
            spot.odds > PLAUSIBLE_ODDS
            and runs
            and distances(sketch.places, spot.place).min() > min(sketch.radii)
        ):
            return Doubt(Reason.UNCLEAR_DOT, as_place(spot.place), Question.DOT)
    for place, radius in zip(sketch.places, sketch.radii, strict=True):
        touching = (distances(sketch.places, place) < TOUCHING_RADII * np.add(sketch.radii, radius)).sum() > 1
        if touching or conditions.spills_over(place, radius):
            return Doubt(Reason.CROWDED, as_place(place))
    return None


def overlooked_move(sketch: Sketch, conditions: Conditions, dot_width_px: float) -> Doubt | None:
    """Ink that leads from a dot with a line to spare to another such dot, or onto a line elsewhere."""
    live = [dot for dot, degree in enumerate(sketch.degrees()) if degree < MAX_DEGREE]
    if not sketch.strokes or embed(sketch.places, sketch.edges()).is_over:
        return None
    reach_px = OWN_INK_PX + REACH_WIDTHS * dot_width_px
    for mark in _left_out(sketch, conditions, dot_width_px, LINE_SHARE):
        reached = [
            dot for dot in live if distances(mark, sketch.places[dot]).min() < sketch.radii[dot] + reach_px
        ]
        if len(reached) > 1 or (
            reached and _ends_on_a_line(mark, sketch, reached[0], dot_width_px, reach_px)
        ):
            return Doubt(Reason.FAINT_LINE, as_place(mark[len(mark) // 2]), Question.LINE)
    return None


def overlooked_line(sketch: Sketch, conditions: Conditions, dot_width_px: float) -> Doubt | None:
    """Ink as plain as any line that joins two dots, full or not. The network can take a straight one for ruling."""
    reach_px = OWN_INK_PX + REACH_WIDTHS * dot_width_px
    for mark in _left_out(sketch, conditions, dot_width_px, PLAIN_LINE_SHARE) if sketch.strokes else ():
        if np.ptp(mark, axis=0).max() > LETTER_WIDTHS * dot_width_px:
            gaps = [
                distances(mark, place).min() - radius
                for place, radius in zip(sketch.places, sketch.radii, strict=True)
            ]
            if sum(gap < reach_px for gap in gaps) > 1:
                return Doubt(Reason.FAINT_LINE, as_place(mark[len(mark) // 4]), Question.LINE)
    return None


def _ends_on_a_line(mark: Points, sketch: Sketch, dot: int, dot_width_px: float, reach_px: float) -> bool:
    """A letter lies beside its dot and that dot's own lines, so those do not count."""
    away = distances(mark, sketch.places[dot])
    far_end = mark[away.argmax()]
    others = [stroke.path for stroke in sketch.strokes if dot not in stroke.dots]
    return away.max() > LETTER_WIDTHS * dot_width_px and any(
        distances(path, far_end).min() < reach_px for path in others
    )


def _left_out(sketch: Sketch, conditions: Conditions, dot_width_px: float, share: float) -> list[Points]:
    """The pixels of each connected mark in and round the game that is as strong as its lines."""
    ink = np.concatenate([sketch.places, *(stroke.path for stroke in sketch.strokes)])
    corner = (ink.min(0) - 4 * dot_width_px).clip(0).astype(int)
    right, bottom = (ink.max(0) + 4 * dot_width_px).astype(int)
    darkness = conditions.look.darkness[corner[1] : bottom, corner[0] : right]
    free = _free_paper(sketch, corner, darkness.shape)
    contrasts = np.sort([conditions.contrast_along(stroke.path) for stroke in sketch.strokes])
    paler = float(middle_value(contrasts[: (len(contrasts) + 1) // 2]))
    ruling = float(np.percentile((darkness[::3, ::3] * free[::3, ::3]), RULING_PERCENTILE))
    strong = (darkness > max(MIN_CONTRAST, share * paler, OVER_RULING * ruling)).view(np.uint8) & free
    outlines, _ = cv2.findContours(cv2.dilate(strong, None), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return [
        outline.reshape(-1, 2) + corner.astype(float) for outline in outlines if len(outline) > dot_width_px
    ]


def _free_paper(sketch: Sketch, corner: NDArray[np.intp], shape: tuple[int, ...]) -> NDArray[np.uint8]:
    free = np.ones(shape, np.uint8)
    paths = [np.rint(stroke.path[::3] - corner).astype(np.int32) for stroke in sketch.strokes]
    cv2.polylines(free, paths, False, 0, 2 * OWN_INK_PX + 1)
    for place, radius in zip(np.rint(sketch.places - corner).astype(int).tolist(), sketch.radii, strict=True):
        cv2.circle(free, place, round(radius) + OWN_INK_PX, 0, -1)
    return free
