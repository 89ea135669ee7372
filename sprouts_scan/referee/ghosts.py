"""A foul gets rubbed out, and leaves a ghost. The photo of the foul shows where that will lie."""

from collections.abc import Sequence
from dataclasses import replace

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.ruling import Ruling, Verdict
from sprouts_scan.referee.drawings import stored_path
from sprouts_scan.rules.position import same_position
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.rules.violations import Violation
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.quality import contrast_of

# An eraser leaves up to about this share of the ink. What is much darker has been kept, or drawn again.
GHOST_SHARE = 0.38


def expecting_ghosts(drawing: Drawing, sketch: Sketch, before: Drawing, view: View) -> Drawing:
    """The drawing of a foul, with the ghost of its new ink among the stray marks."""
    marks = [place[None] for place in sketch.places[len(before.dots) :]]
    marks += [stroke.path for stroke in sketch.strokes[len(before.lines) :]]
    contrasts = (round(GHOST_SHARE * contrast_of(mark, view), 3) for mark in marks)
    return replace(
        drawing,
        strays=(*drawing.strays, *(stored_path(mark, view) for mark in marks)),
        stray_contrasts=(*drawing.stray_contrasts, *contrasts),
    )


def last_seen(accepted: Drawing, rulings: Sequence[Ruling]) -> Drawing:
    """The accepted position as it lay in the photo of a foul made since, or else as it was accepted."""
    last = next(ruling for ruling in reversed(rulings) if ruling.verdict is not Verdict.UNRESOLVED)
    whole = all(violation.code != Violation.INK_REMOVED for violation in last.violations)
    # Answers about a foul bind nothing later, and bare dots may have been matched in another order.
    if last.verdict is not Verdict.ILLEGAL or last.answers or not (last.drawing and accepted.lines and whole):
        return accepted
    dots, lines = last.drawing.dots[: len(accepted.dots)], last.drawing.lines[: len(accepted.lines)]
    if [(line.start, line.end) for line in lines] != [(line.start, line.end) for line in accepted.lines]:
        return accepted
    seen = replace(last.drawing, dots=dots, lines=lines)
    return seen if same_position(seen.position, accepted.position) else accepted
