"""Finds where the photos of one game end and those of the next begin."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.ruling import Finding, Ruling, Verdict
from sprouts_scan.referee.findings import Reason
from sprouts_scan.rules.position import Position
from sprouts_scan.series.run import Run

# Bare dots after this many moves are a fresh start. After one, that move may have been rubbed out.
ABANDONED_AFTER_MOVES = 2

_NEW_GAME = "This belongs to a new game"


def set_aside_next_game(run: Run) -> str | None:
    """The name of the first photo of another game, if the series ends with one. No foul is called from there on."""
    drawing, rulings = run.referee.drawing, run.referee.rulings
    if drawing is None:
        return None
    resumed = len(run.start.rulings)
    last_accepted = max(
        index for index, ruling in enumerate(rulings) if ruling.verdict.accepted or ruling.moves
    )
    for index, ruling in list(enumerate(rulings))[last_accepted + 1 :]:
        if index < resumed:
            begins = any(doubt.message.startswith(_NEW_GAME) for doubt in ruling.doubts)
        else:
            begins = _begins_anew(drawing, ruling, partial(run.position_alone, run.pages[index - resumed]))
        if begins:
            rulings[index:] = [_of_another_game(later, ruling.photo) for later in rulings[index:]]
            return ruling.photo
    return None


def _begins_anew(last: Drawing, refused: Ruling, read_alone: Callable[[], Position | None]) -> bool:
    if last.position.is_over:
        shown = read_alone()
        return shown is not None and not shown.is_over
    has_new_lines = refused.drawing is not None and len(refused.drawing.lines) > len(last.lines)
    if has_new_lines or last.position.moves_played < ABANDONED_AFTER_MOVES:
        return False
    shown = read_alone()
    return shown is not None and not shown.moves_played


def _of_another_game(ruling: Ruling, first_photo: str) -> Ruling:
    message = f"{_NEW_GAME}, which begins at {Path(first_photo).name}."
    doubts = (Finding(Reason.DIFFERENT_SHEET.value, message),)
    return replace(
        ruling, verdict=Verdict.UNRESOLVED, drawing=None, moves=(), violations=(), doubts=doubts, take_back=0
    )
