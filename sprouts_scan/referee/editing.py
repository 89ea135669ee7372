"""Rules on a photo as the players have corrected it: their edits make a drawing, and the rules judge that."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sprouts_scan.errors import InputError
from sprouts_scan.game.codes import Action
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.edits import Edit
from sprouts_scan.game.ruling import Finding, Ruling, Verdict
from sprouts_scan.nearness import Nearness
from sprouts_scan.polyline import project
from sprouts_scan.referee.draft import Draft
from sprouts_scan.referee.draft_ruling import ruling_on
from sprouts_scan.referee.editor import Editor
from sprouts_scan.referee.findings import Reason
from sprouts_scan.referee.following import follow
from sprouts_scan.referee.overruling import declared_moves
from sprouts_scan.referee.picking import picked
from sprouts_scan.rules.violations import Violation
from sprouts_scan.sources.photo import Photo
from sprouts_scan.vision.fine_pass import View, view_of

# An edit settles what the reader said about places within this many dot widths of it.
SETTLED_WIDTHS = 3.0

# What the reader can say about one place, and a drawing cannot show.
_BEYOND_THE_DRAWING = (
    Reason.FAINT_LINE,
    Reason.UNCLEAR_DOT,
    Reason.CROWDED,
    Violation.LOOSE_END,
    Violation.OVERLAP,
    Violation.INK_REMOVED,
)
_STILL_UNSURE = "The marked place is still in doubt. Correct it too, or accept the reading as it stands."


def edited(
    reading: Ruling,
    edits: Sequence[Edit],
    photo: Photo,
    before: Drawing | None = None,
    view: View | None = None,
) -> Ruling:
    """`reading` is the referee's own, against the position `before`. Raises `InputError` for an edit that misses."""
    parts, own, offer = [reading], list(edits), reading.take_back
    if fresh := [at for at, edit in enumerate(edits) if edit.action in (Action.PICK, Action.TAKE_BACK)]:
        # Either has the photo read anew, so the edits before it have nothing left to bear on.
        first, *own = edits[fresh[-1] :]
        if first.action is Action.PICK:
            before, (parts, view) = None, picked(photo, first.places)
        else:
            before, view = _taken_back(before, offer or 1), view or view_of(photo)
            parts = [follow(before, view, ())]
    ruling = parts[0]
    if (drawn := [edit for edit in own if edit.action is not Action.RESULT]) or len(parts) > 1:
        before = None if ruling.verdict is Verdict.START else before
        ruling = _redrawn(parts, drawn, view or view_of(photo), before)
    return replace(
        ruling,
        photo=reading.photo,
        digest=reading.digest,
        answers=reading.answers,
        edits=tuple(edits),
        overruled=reading.overruled or bool(own),
        violations=() if ruling.doubts else ruling.violations,
    )


def _taken_back(before: Drawing | None, moves: int) -> Drawing:
    if before is None or before.position.moves_played < moves:
        raise InputError("bad_option", "There is no move to take back.")
    return before.stages()[-1 - moves]


def _redrawn(parts: list[Ruling], edits: Sequence[Edit], view: View, before: Drawing | None) -> Ruling:
    drawings = [part.drawing for part in parts if part.drawing]
    if before and not (drawings and _continues(drawings[0], before)):
        drawings = [drawing for drawing in [declared_moves(before, view, ()).drawing] if drawing]
    draft = Draft()
    for drawing in drawings:
        draft.take_in(drawing, view.from_photo)
    editor = Editor(draft, view, *((len(before.dots), len(before.lines)) if before else (0, 0)))
    for edit in (edit for edit in edits if edit.action is not Action.ACCEPT):
        editor.apply(edit)
    accepted = any(edit.action is Action.ACCEPT for edit in edits)
    ruling = ruling_on(editor, before if editor.keeps_the_old else None, drawings, accepted=accepted)
    doubts = () if accepted or ruling.doubts else _unsettled(parts, editor)
    return replace(ruling, verdict=Verdict.UNRESOLVED, moves=(), doubts=doubts) if doubts else ruling


def _continues(drawing: Drawing, before: Drawing) -> bool:
    ends = [[(line.start, line.end) for line in one.lines[: len(before.lines)]] for one in (drawing, before)]
    return len(drawing.dots) >= len(before.dots) and ends[0] == ends[1]


def _unsettled(parts: list[Ruling], editor: Editor) -> tuple[Finding, ...]:
    """Putting one place right must not pass off the others as looked at."""
    worked_on = Nearness(editor.touched + editor.draft.removed, SETTLED_WIDTHS * editor.width)
    return tuple(
        Finding(
            finding.code if finding in part.doubts else Reason.CROWDED.value, _STILL_UNSURE, *finding.place
        )
        for part in parts
        for finding in part.doubts + part.violations
        if finding.place
        and finding.code in _BEYOND_THE_DRAWING
        and not worked_on.share_of(project(editor.view.from_photo, np.array([finding.place])))
    )
