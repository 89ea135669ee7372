"""Quality gates: reasons to hold back a ruling that lie in the photo, and the true cause of a doubt."""

from dataclasses import replace

import numpy as np

from sprouts_scan.game.drawing import Question
from sprouts_scan.nearness import Nearness
from sprouts_scan.polyline import Vector, as_complex, as_place, distances, local_scale
from sprouts_scan.referee.decision import Outcome
from sprouts_scan.referee.findings import INKED_FOULS, UNCLEAR_GAP, Doubt, Reason
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.rules.violations import Foul, Violation
from sprouts_scan.vision import quality
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.illumination import sample
from sprouts_scan.vision.quality import Conditions, contrast_of

# Ink that fades into paper over more than this share of a dot's radius is too soft to show small dots
# and near touches, unless the edge is as sharp as the view's own pixels allow.
BLURRED_SHARE = 0.85
SHARP_EDGE_PX = 4.2
# The softer ink within this many dot widths of a doubt shows whether the photo is blurred there.
LOCAL_WIDTHS = 4.0
SOFTEST_PERCENTILE = 75
# It is also blurred if that ink is this many times as soft as the sharper ink of the game. Pens alone differ less.
UNEVEN_FOCUS_RATIO = 1.5
# Dots smaller than this, in the photo's own pixels, cannot be told from a thick place in a line.
MIN_DOT_RADIUS_PX = 2.0
# A line that takes less of the light than this may fade out altogether, so its end proves nothing.
CLEAR_LINE_CONTRAST = 0.15
# Nor does an end with other ink in the maps within this many dot widths: the line may carry on there.
LOOSE_END_ROOM_WIDTHS = 1.8
POSSIBLE_INK = 0.2
OWN_INK_PX = 4.0
# Nor does one whose ink runs on with this share of its contrast, whatever the maps say.
RUNS_ON_SHARE = 0.5
# When a game's typical line is fainter than this, a whole move could go unseen.
MIN_GAME_CONTRAST = 0.07
# Where bare dots are fainter than this, lines between them could go unseen.
MIN_BARE_DOT_CONTRAST = 0.14
# A patch this many times as bright as the paper can hide a piece of pencil line, or a whole move.
GLARE_RATIO = 1.2
BLINDING_RATIO = 1.3
# More separate faults than this are a misreading, sooner than that many fouls. Besides, one curve may meet several lines.
MAX_FAULTS = 1
MAX_MEETINGS = 4
# A line with this share of the game's darkness is not faint.
BOLD_SHARE = 0.75

_STRAY_LINE = (
    "It is unclear whether this line is a move. Finish it, or rub it out fully, and take the photo again."
)

_ONWARD = np.exp(1j * np.radians(np.arange(-24, 25, 6)))[:, None] * np.linspace(0.3, 2, 20)
_DISC = np.array([(x, y) for x in range(-16, 17) for y in range(-16, 17) if x * x + y * y < 257]) / 16


def why_nothing(view: View, otherwise: Reason) -> Doubt:
    """The likeliest reason that the game could not be found in this photo."""
    if quality.too_dark(view):
        return Doubt(Reason.TOO_DARK)
    return Doubt(Reason.BLURRED if quality.out_of_focus(view) else otherwise)


def gated(outcome: Outcome, conditions: Conditions, dot_width_px: float) -> Outcome:
    """The outcome, unless the photo is too poor for it."""
    sketch = outcome.sketch
    if not len(sketch.places):
        return outcome
    glare = conditions.glare_in(sketch.ink, BLINDING_RATIO if outcome.legal else GLARE_RATIO)
    if glare is not None and (not outcome.fouls or outcome.doubts or _hinges_on_unseen_ink(outcome)):
        return replace(outcome, doubts=[Doubt(Reason.GLARE, as_place(glare))])
    if doubt := _photo_doubt(conditions, sketch, dot_width_px):
        return replace(outcome, doubts=[doubt])
    loose = [foul for foul in outcome.fouls if foul.violation is Violation.LOOSE_END]
    doubts = [doubt for foul in loose if (doubt := _loose_end_doubt(foul, sketch, conditions, dot_width_px))]
    doubts = outcome.doubts + doubts or [
        Doubt(Reason.CROWDED, foul.place) for foul in _too_many(outcome.fouls)[:1]
    ]
    return replace(
        outcome, doubts=hidden_first([_with_cause(d, conditions, sketch, dot_width_px) for d in doubts])
    )


def _hinges_on_unseen_ink(outcome: Outcome) -> bool:
    return not any(foul.violation in INKED_FOULS for foul in outcome.fouls)


def _is_blurred(conditions: Conditions, ink: np.ndarray, radius_px: float, percentile: float = 50) -> bool:
    return conditions.edge_width_px(ink, 1.2 * radius_px + 2, percentile) > max(
        SHARP_EDGE_PX, BLURRED_SHARE * radius_px
    )


def _is_softer(conditions: Conditions, part: np.ndarray, sketch: Sketch) -> bool:
    """Whether this part of the game is less in focus than its sharper lines."""
    reach_px = float(np.median(sketch.radii)) + 2
    sharp_px = conditions.edge_width_px(sketch.ink, reach_px, 100 - SOFTEST_PERCENTILE)
    soft_px = conditions.edge_width_px(part, reach_px, SOFTEST_PERCENTILE)
    return bool(sketch.strokes) and soft_px > UNEVEN_FOCUS_RATIO * sharp_px


def _photo_doubt(conditions: Conditions, sketch: Sketch, dot_width_px: float) -> Doubt | None:
    radius, ink = float(np.median(sketch.radii)), sketch.ink
    if conditions.too_dark:
        return Doubt(Reason.TOO_DARK)
    if _is_blurred(conditions, ink, radius):
        return Doubt(Reason.BLURRED)
    if (cover := conditions.cover_over(ink, dot_width_px)) is not None:
        return Doubt(Reason.COVERED, as_place(cover))
    if radius * local_scale(conditions.view.to_photo, sketch.places[0]) < MIN_DOT_RADIUS_PX:
        return Doubt(Reason.TOO_SMALL)
    if not sketch.strokes and conditions.darkest_round(sketch.places, radius) < MIN_BARE_DOT_CONTRAST:
        return Doubt(Reason.UNCLEAR_DOT, as_place(sketch.places[0]))
    contrasts = [contrast_of(stroke.path, conditions.view) for stroke in sketch.strokes]
    if contrasts and np.median(contrasts) < MIN_GAME_CONTRAST:
        faintest = sketch.strokes[int(np.argmin(contrasts))].path
        return Doubt(Reason.FAINT_LINE, as_place(faintest[len(faintest) // 2]))
    return None


def _with_cause(doubt: Doubt, conditions: Conditions, sketch: Sketch, dot_width_px: float) -> Doubt:
    """Drawing over a line does not help where the photo is out of focus, or where the line is bold already."""
    if doubt.place is None or doubt.reason not in (Reason.FAINT_LINE, Reason.UNCLEAR_DOT, Reason.CROWDED):
        return doubt
    ink = sketch.ink
    near = ink[distances(ink, doubt.place) < LOCAL_WIDTHS * dot_width_px]
    radius = float(np.median(sketch.radii))
    blurred = any(
        _is_blurred(conditions, part, radius, SOFTEST_PERCENTILE)
        for part in (near, sketch.places)
        if len(part)
    )
    parts = [sketch.places, near] if len(near) > dot_width_px else [sketch.places]
    if blurred or any(_is_softer(conditions, part, sketch) for part in parts):
        return Doubt(Reason.BLURRED, doubt.place, doubt.question)
    darkness = conditions.view.darkness
    is_bold = sample(darkness, np.array(doubt.place)) > BOLD_SHARE * np.median(sample(darkness, ink))
    is_about_a_line = doubt.reason is Reason.FAINT_LINE and doubt.question is Question.LINE
    return replace(doubt, message=_STRAY_LINE) if is_bold and is_about_a_line else doubt


def hidden_first(doubts: list[Doubt]) -> list[Doubt]:
    """Ink that is out of sight explains the other doubts, so it is named before them."""
    return sorted(
        doubts, key=lambda doubt: doubt.reason not in (Reason.CROPPED, Reason.COVERED, Reason.BLURRED)
    )


def hidden_by(conditions: Conditions, place: Vector, dot_width_px: float) -> Doubt | None:
    """Why ink at this place might be out of sight."""
    if conditions.out_of_frame(place):
        return Doubt(Reason.CROPPED, as_place(place))
    return Doubt(Reason.COVERED, as_place(place)) if conditions.covered_at(place, dot_width_px) else None


def _too_many(fouls: list[Foul]) -> list[Foul]:
    """The fouls, if they are more than one curve can commit. It may overfill the dots at both its ends."""
    overfull = {foul.place for foul in fouls if foul.violation is Violation.DEGREE_EXCEEDED}
    meetings = {foul.place for foul in fouls if foul.violation in (Violation.CROSSING, Violation.OVERLAP)}
    places = {foul.place for foul in fouls if foul.violation is not Violation.MOVE_AFTER_END}
    faults = len(places - overfull - meetings) + (len(overfull) + 1) // 2
    return fouls * (faults > MAX_FAULTS or len(meetings) > MAX_MEETINGS)


def _loose_end_doubt(foul: Foul, sketch: Sketch, conditions: Conditions, dot_width_px: float) -> Doubt | None:
    tip = np.array(foul.place)
    own = min(
        (stroke.path for stroke in sketch.strokes), key=lambda path: distances(path[[0, -1]], tip).min()
    )
    last_stretch = own[distances(own, tip) < 4 * dot_width_px]
    view = conditions.view
    faint = len(last_stretch) < 2 or contrast_of(last_stretch, view) < CLEAR_LINE_CONTRAST
    ahead = as_complex(tip - last_stretch[np.abs(distances(last_stretch, tip) - dot_width_px).argmin()])
    rays = as_complex(tip) + ahead * _ONWARD
    onward = max(contrast_of(np.column_stack([ray.real, ray.imag]), view) for ray in rays)
    runs_on = onward > RUNS_ON_SHARE * contrast_of(last_stretch, view)
    around = tip + LOOSE_END_ROOM_WIDTHS * dot_width_px * _DISC
    inked = around[np.maximum(sample(view.maps.line, around), sample(view.maps.disc, around)) > POSSIBLE_INK]
    crowded = (
        (~Nearness([own], OWN_INK_PX).of(inked)).sum() > 2
        or (around.min(0) < 0).any()
        or (around.max(0) > view.darkness.shape[::-1]).any()
    )
    doubt = Doubt(Reason.FAINT_LINE, foul.place, Question.JOIN, "" if faint else UNCLEAR_GAP)
    return hidden_by(conditions, tip, dot_width_px) or (doubt if faint or runs_on or crowded else None)
