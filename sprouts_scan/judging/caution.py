"""Reasons to hold back a ruling that lie in the photo and not in any one choice of the reading."""

from collections import Counter
from dataclasses import replace

import numpy as np

from sprouts_scan.drawing import Question
from sprouts_scan.judging.findings import Doubt, Reason
from sprouts_scan.judging.weighing import Outcome
from sprouts_scan.polyline import Place, Vector, as_place, distances, length, local_scale, middle_value
from sprouts_scan.rules.sketch import Meeting, Sketch, Stroke
from sprouts_scan.rules.violations import Foul, Violation
from sprouts_scan.seeing import conditions as seen
from sprouts_scan.seeing.conditions import Conditions
from sprouts_scan.seeing.look import Look
from sprouts_scan.seeing.pale_lines import Profile, is_smear

# Ink that fades into paper over more than this share of a dot's radius is too soft to show small dots
# and near touches, unless the edge is as sharp as the view's own pixels allow.
BLURRED_SHARE = 0.85
SHARP_EDGE_PX = 4.2
# Dots smaller than this, in the photo's own pixels, cannot be told from a thick place in a line.
MIN_DOT_RADIUS_PX = 2.0
# A line that takes less of the light than this may fade out altogether, so its end proves nothing.
CLEAR_LINE_CONTRAST = 0.15
# One with less than this share of the contrast of the game's paler lines may be a ghost.
CLEAR_LINE_SHARE = 0.55
# Lines this dark and dots this large, in the view, are not missed.
BOLD_LINE_CONTRAST = 0.2
BOLD_DOT_RADIUS_PX = 4.5
# When a game's typical line is fainter than this, a whole move could go unseen.
MIN_GAME_CONTRAST = 0.07
# Where bare dots are fainter than this, lines between them could go unseen.
MIN_BARE_DOT_CONTRAST = 0.14
# A loose end within this many dot widths of other ink may have been meant to reach it.
LOOSE_END_ROOM_WIDTHS = 1.5
# Where the typical line is shorter than this many dot widths, dots merge and fouls appear that are none.
TIGHT_LINE_WIDTHS = 3.8
# Lines that meet within this many dot widths of the centre of a dot that both end at may only be untidy.
BY_DOT_WIDTHS = 1.6
# More separate faults than this are a misreading or no game, sooner than that many fouls.
MAX_FOULS = 1
MAX_CONTACTS = 4

_MERGED = "This may be one dot with too many lines, or two dots that touch. Take a closer photo."


def why_nothing(look: Look, otherwise: Reason) -> Doubt:
    """The likeliest reason that the game could not be found in this photo."""
    if seen.too_dark(look):
        return Doubt(Reason.TOO_DARK)
    return Doubt(Reason.BLURRED if seen.out_of_focus(look) else otherwise)


def photo_doubt(conditions: Conditions, sketch: Sketch, dot_width_px: float) -> Doubt | None:
    """Whether the photo is too poor for any ruling on this game."""
    if not len(sketch.places):
        return None
    radius = float(np.median(sketch.radii))
    ink = np.vstack([sketch.places, *(stroke.path for stroke in sketch.strokes)])
    if conditions.too_dark:
        return Doubt(Reason.TOO_DARK)
    if conditions.edge_width_px(ink, 1.2 * radius + 2) > max(SHARP_EDGE_PX, BLURRED_SHARE * radius):
        return Doubt(Reason.BLURRED)
    if (cover := conditions.cover_over(ink, dot_width_px)) is not None:
        return Doubt(Reason.COVERED, as_place(cover))
    if radius * local_scale(conditions.look.to_photo, sketch.places[0]) < MIN_DOT_RADIUS_PX:
        return Doubt(Reason.TOO_SMALL)
    if not sketch.strokes and conditions.darkest_round(sketch.places, radius) < MIN_BARE_DOT_CONTRAST:
        return Doubt(Reason.UNCLEAR_DOT, as_place(sketch.places[0]))
    contrasts = [conditions.contrast_along(stroke.path) for stroke in sketch.strokes]
    if contrasts and np.median(contrasts) < MIN_GAME_CONTRAST:
        faintest = sketch.strokes[int(np.argmin(contrasts))].path
        return Doubt(Reason.FAINT_LINE, as_place(faintest[len(faintest) // 2]))
    return None


def sharing_blur(outcomes: list[Outcome]) -> list[Outcome]:
    """Blur hides lines first, so bare dots are no sharper than the other games on their sheet."""
    blur = [doubt for outcome in outcomes for doubt in outcome.doubts if doubt.reason is Reason.BLURRED][:1]
    return [replace(each, doubts=blur) if blur and not each.sketch.strokes else each for each in outcomes]


def hidden_first(doubts: list[Doubt]) -> list[Doubt]:
    """Ink that is out of sight explains the other doubts, so it is named before them."""
    return sorted(doubts, key=lambda doubt: doubt.reason not in (Reason.CROPPED, Reason.COVERED))


def all_bold(conditions: Conditions, sketch: Sketch) -> bool:
    """Whether this hand draws so plainly that no line or dot of it would go unseen."""
    lines_plain = all(
        conditions.contrast_along(s.path) > BOLD_LINE_CONTRAST and s.confidence > 0.99 for s in sketch.strokes
    )
    return (
        lines_plain and min(sketch.radii) > BOLD_DOT_RADIUS_PX and max(sketch.radii) < 2 * min(sketch.radii)
    )


def hidden_by(conditions: Conditions, place: Vector, dot_width_px: float) -> Doubt | None:
    """Why ink at this place might be out of sight."""
    if conditions.out_of_frame(place):
        return Doubt(Reason.CROPPED, as_place(place))
    if conditions.covered_at(place, dot_width_px):
        return Doubt(Reason.COVERED, as_place(place))
    return Doubt(Reason.GLARE, as_place(place)) if conditions.glare_at(place) else None


def with_caution(outcome: Outcome, conditions: Conditions, dot_width_px: float) -> Outcome:
    """Turns the fouls that a poor photo could have produced into doubts."""
    sketch = outcome.sketch
    doubts = [Doubt(Reason.CROWDED, c.place) for c in sketch.contacts if c.kind is Meeting.TANGLE]
    loose = [foul for foul in outcome.fouls if foul.violation is Violation.LOOSE_END]
    fouls = []
    for foul in outcome.fouls:
        doubt = (
            _loose_end_doubt(foul, len(loose), sketch, conditions, dot_width_px) if foul in loose else None
        )
        if foul.violation is Violation.DEGREE_EXCEEDED:
            (dot,) = foul.dots
            if conditions.spills_over(sketch.places[dot], sketch.radii[dot]):
                doubt = Doubt(Reason.CROWDED, foul.place, message=_MERGED)
        if foul.violation is Violation.OVERLAP and _has_a_scrap(foul, sketch, dot_width_px):
            doubt = Doubt(Reason.CROWDED, foul.place, Question.TOUCH)
        if foul.violation in (Violation.OVERLAP, Violation.CROSSING) and _by_shared_dot(
            foul, sketch, dot_width_px
        ):
            doubt = Doubt(Reason.CROWDED, foul.place, Question.TOUCH)
        if doubt:
            doubts.append(doubt)
        else:
            fouls.append(foul)
    doubts = hidden_first(doubts)
    if len(sketch.contacts) > MAX_CONTACTS:
        doubts.insert(0, Doubt(Reason.CROWDED, sketch.contacts[0].place))
    if fouls and not doubts and is_tight(sketch, dot_width_px):
        doubts.append(Doubt(Reason.CROWDED, fouls[0].place))
    if fouls and not doubts and (ghost := _ghost_in(sketch, conditions)):
        doubts.append(Doubt(Reason.FAINT_LINE, ghost, Question.LINE))
    if not doubts and _too_many(fouls):
        doubts.append(Doubt(Reason.CROWDED, fouls[0].place))
    return replace(outcome, fouls=fouls, doubts=outcome.doubts + doubts)


def _too_many(fouls: list[Foul]) -> bool:
    """One curve may cross often, or overfill the dots at both its ends. Other faults count one by one."""
    violations = {foul.violation for foul in fouls}
    overfull = {foul.place for foul in fouls if foul.violation is Violation.DEGREE_EXCEEDED}
    others = {foul.place for foul in fouls if foul.violation is not Violation.MOVE_AFTER_END} - overfull
    return len(others) + (len(overfull) + 1) // 2 > (
        MAX_CONTACTS if Violation.CROSSING in violations else MAX_FOULS
    )


def _ghost_in(sketch: Sketch, conditions: Conditions) -> Place | None:
    """The middle of a stroke that looks rubbed out. An erased foul is the likeliest source of a false one."""
    profiles = [conditions.profile_along(stroke.path) for stroke in sketch.strokes]
    usual = Profile(*middle_value(np.array(profiles or [Profile(0, 0)]).T))
    smears = (s.path for s, profile in zip(sketch.strokes, profiles, strict=True) if is_smear(profile, usual))
    return next((as_place(path[len(path) // 2]) for path in smears), None)


def _has_a_scrap(foul: Foul, sketch: Sketch, dot_width_px: float) -> bool:
    """Whether one of the strokes that touch is so short that it may be a bit of ruling or of a letter."""
    return any(length(stroke.path) < TIGHT_LINE_WIDTHS * dot_width_px for stroke in _meeting_at(foul, sketch))


def _by_shared_dot(foul: Foul, sketch: Sketch, dot_width_px: float) -> bool:
    """Whether the strokes meet only as they reach one dot, which untidy hands do without any foul."""
    ends = Counter(dot for stroke in _meeting_at(foul, sketch) for dot in stroke.dots)
    shared = sketch.places[[dot for dot, count in ends.items() if count > 1]]
    return foul.place is not None and bool(
        (distances(shared, foul.place) < BY_DOT_WIDTHS * dot_width_px).any()
    )


def _meeting_at(foul: Foul, sketch: Sketch) -> list[Stroke]:
    contacts = [contact for contact in sketch.contacts if contact.place == foul.place]
    return [sketch.strokes[index] for contact in contacts for index in contact.strokes]


def is_tight(sketch: Sketch, dot_width_px: float) -> bool:
    lengths = [length(stroke.path) for stroke in sketch.strokes]
    return len(lengths) > 2 and float(np.median(lengths)) < TIGHT_LINE_WIDTHS * dot_width_px


def _loose_end_doubt(
    foul: Foul, loose_ends: int, sketch: Sketch, conditions: Conditions, dot_width_px: float
) -> Doubt | None:
    tip = np.array(foul.place)
    if doubt := hidden_by(conditions, tip, dot_width_px):
        return doubt
    ranked = sorted(sketch.strokes, key=lambda stroke: distances(stroke.path[[0, -1]], tip).min())
    own = ranked[0].path
    last_stretch = own[distances(own, tip) < 4 * dot_width_px]
    others = [conditions.contrast_along(stroke.path) for stroke in ranked[1:9]]
    least = max(CLEAR_LINE_CONTRAST, CLEAR_LINE_SHARE * float(np.percentile(others or [0], 25)))
    if loose_ends > 1 or len(last_stretch) < 2 or conditions.contrast_along(last_stretch) < least:
        return Doubt(Reason.FAINT_LINE, foul.place, Question.JOIN)
    if any(distances(stroke.path, tip).min() < LOOSE_END_ROOM_WIDTHS * dot_width_px for stroke in ranked[1:]):
        return Doubt(Reason.CROWDED, foul.place, Question.JOIN)
    return None
