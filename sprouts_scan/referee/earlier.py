"""When a photo does not fit the last accepted position, the ones before it are tried."""

from dataclasses import replace

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.ruling import Finding, Ruling, Verdict
from sprouts_scan.polyline import as_place, project, resample
from sprouts_scan.referee.change import FADED
from sprouts_scan.referee.findings import Doubt, Reason, doubt_finding
from sprouts_scan.referee.following import follow, recall
from sprouts_scan.referee.memory import Memory
from sprouts_scan.rules.position import same_position
from sprouts_scan.rules.violations import Violation
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.quality import cover_along

# Each costs a whole comparison, and the less is left of a game, the more other games it fits.
MOST_MOVES_BACK = 2


def reconsidered(ruling: Ruling, before: Drawing, view: View) -> Ruling:
    """The ruling, with the offer of a `take_back` if the photo is in order without the last moves."""
    lost = any(doubt.code == Reason.DIFFERENT_SHEET for doubt in ruling.doubts)
    gone = any(violation.code == Violation.INK_REMOVED for violation in ruling.violations)
    # Old ink that is only faint may be an eraser's ghost. It proves no foul, but the players know.
    faint = any(d.code in (Reason.FAINT_LINE, Reason.UNCLEAR_DOT) and not d.question for d in ruling.doubts)
    if not (lost or gone or faint):
        return ruling
    # Against the backdrop, a move that is still there would pass for background. But so should its ghost.
    faded = any(doubt.message == FADED for doubt in ruling.doubts)
    stages = (before if faded else replace(before, backdrop=None)).stages()
    for back, earlier in enumerate(stages[-2::-1][:MOST_MOVES_BACK], 1):
        # Bare dots fit any fresh sheet.
        fit = follow(earlier, view, ()) if earlier.lines or back == 1 else None
        if not (fit and fit.drawing and fit.verdict.accepted and len(fit.moves) <= back):
            continue
        if not (gone or faded) and same_position(fit.drawing.position, before.position):
            return Ruling("", Verdict.NO_CHANGE, fit.drawing) if lost else ruling
        # Moves that read otherwise than before may only be misread, so it takes missing ink to call a foul.
        if not gone and (fit.moves or not lost):
            return replace(ruling, take_back=back)
        memory = recall(earlier, view)
        assert memory, "The photo has just been ruled on against this drawing."
        if cover := _cover(before, memory):
            return Ruling("", Verdict.UNRESOLVED, doubts=(cover,))
        foul = _ink_removed(before, memory)
        return Ruling("", Verdict.ILLEGAL, ruling.drawing or fit.drawing, violations=(foul,), take_back=back)
    return ruling


def _cover(before: Drawing, memory: Memory) -> Finding | None:
    """What hides the moves that this memory lacks, if they are only hidden."""
    for line in before.lines[len(memory.drawing.lines) :]:
        rim = cover_along(resample(memory.carry(line.path), 1.0), memory.view, memory.dot_width_px)
        if rim is not None:
            return doubt_finding(Doubt(Reason.COVERED, as_place(rim)), memory.view.to_photo)
    return None


def _ink_removed(before: Drawing, memory: Memory) -> Finding:
    earlier, view = memory.drawing, memory.view
    first, last = earlier.position.moves_played + 1, before.position.moves_played
    message = (
        f"Move {last} is gone, or is not as it was accepted. Draw it again, or take it back."
        if first == last
        else f"Moves {first} and {last} are gone, or are not as they were accepted. Draw them again, or take them back."
    )
    place = project(view.to_photo, memory.carry(before.places[[len(earlier.dots)]])[0])
    return Finding(Violation.INK_REMOVED.value, message, *as_place(place))
