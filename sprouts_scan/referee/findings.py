"""Violations and doubts in words for the players: what is wrong, and what to do next."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from sprouts_scan.game.drawing import Question
from sprouts_scan.game.ruling import Finding
from sprouts_scan.polyline import Homography, Place, as_place, project
from sprouts_scan.rules.violations import Foul, Violation

# These fouls show as ink that is there. The others can also come of ink that went unseen.
INKED_FOULS = (Violation.CROSSING, Violation.OVERLAP, Violation.DEGREE_EXCEEDED)


class Reason(StrEnum):
    BLURRED = "blurred"
    TOO_DARK = "too_dark"
    GLARE = "glare"
    COVERED = "covered"
    CROPPED = "cropped"
    TOO_SMALL = "too_small"
    CROWDED = "crowded"
    FAINT_LINE = "faint_line"
    UNCLEAR_DOT = "unclear_dot"
    DIFFERENT_SHEET = "different_sheet"
    NO_GAME = "no_game"
    UNREADABLE_FILE = "unreadable_file"


@dataclass(frozen=True)
class Doubt:
    """`message` replaces the reason's usual sentence."""

    reason: Reason
    place: Place | None = None
    question: Question | None = None
    message: str = ""


_DOUBTS = {
    Reason.BLURRED: "The photo is blurred. Hold the phone still, tap to focus, and take it again.",
    Reason.TOO_DARK: "The photo is too dark. Add light and take it again.",
    Reason.GLARE: "Glare hides part of the game. Tilt the phone or the sheet and take the photo again.",
    Reason.COVERED: "Something covers part of the game. Move it away and take the photo again.",
    Reason.CROPPED: "Part of the game is outside the photo. Move back and take it again.",
    Reason.TOO_SMALL: "The game is too small in the photo. Move closer and take it again.",
    Reason.CROWDED: "The lines here are too close to tell apart. Take a closer photo.",
    Reason.FAINT_LINE: "A line here is too faint to follow. Draw over it, or rub it out fully, and take the photo again.",
    Reason.UNCLEAR_DOT: "It is unclear whether there is a dot here. Make it bold, or rub it out fully, and take the photo again.",
    Reason.DIFFERENT_SHEET: "This does not look like the game so far. Take a photo of the whole of the same game.",
    Reason.NO_GAME: "No game of Sprouts was found. Take a photo that shows all of its dots and lines.",
}
UNCLEAR_GAP = "It is unclear whether the line carries on here. Close the gap and take the photo again."
UNCLEAR_PASSAGE = (
    "It is unclear whether a line joins the curve to this dot, which it may not pass through. "
    "Take a closer photo, or draw the curve further from the dot."
)

_FOULS = {
    Violation.CROSSING: "The curve crosses {line}.",
    Violation.OVERLAP: "The curve touches or runs along {line}.",
    Violation.DEGREE_EXCEEDED: "Dot {dot} has more than three lines.",
    Violation.THROUGH_DOT: "The curve passes through dot {dot}.",
    Violation.MISSING_DOT: "There is no new dot on {line}.",
    Violation.EXTRA_DOT: "There is one new dot too many: a move adds exactly one, on its curve.",
    Violation.DOT_ON_OLD_LINE: "The new dot is on an old line, {line}; it belongs on the new curve.",
    Violation.LOOSE_END: "The curve does not end at a dot that was there before.",
    Violation.INK_REMOVED: "Ink is gone: {line} was on the last accepted photo.",
    Violation.MOVE_AFTER_END: "The game was already over.",
    Violation.IMPOSSIBLE_POSITION: "No series of legal moves leads to this drawing: a dot or a line is missing or extra.",
}
_REMEDIES = {
    Violation.MISSING_DOT: "Add the dot and take the photo again.",
    Violation.INK_REMOVED: "Draw it again, or take the move back.",
    Violation.MOVE_AFTER_END: "Erase the new ink.",
    Violation.IMPOSSIBLE_POSITION: "Check that every curve has exactly one new dot.",
}


def touch_doubt(place: Place | None) -> Doubt:
    message = "It is unclear whether these lines touch. Take a closer photo."
    return Doubt(Reason.CROWDED, place, Question.TOUCH, message)


def doubt_finding(doubt: Doubt, to_photo: Homography) -> Finding:
    message = doubt.message or _DOUBTS[doubt.reason]
    return Finding(doubt.reason.value, message, *_in_photo(doubt.place, to_photo), doubt.question)


def foul_finding(foul: Foul, labels: Sequence[str], to_photo: Homography, *, in_play: bool) -> Finding:
    """`in_play`: the foul was just made, so the player can still put it right."""
    names = sorted((labels[dot] for dot in foul.dots), key=lambda label: (len(label), label))
    if len(names) == 2:
        line = (
            f"the loop at {names[0]}"
            if names[0] == names[1]
            else f"the line between {names[0]} and {names[1]}"
        )
    elif foul.violation is Violation.INK_REMOVED:
        line = f"dot {names[0]}"
    else:
        line = f"the line from {names[0]}" if names else "itself"
    fault = _FOULS[foul.violation].format(line=line, dot=names[0] if names else "")
    remedy = "Erase the move and play again." if in_play else "Erase that move to play on."
    message = f"{fault} {_REMEDIES.get(foul.violation, remedy)}"
    return Finding(
        foul.violation.value, message, *_in_photo(foul.place, to_photo), _DISPUTED_BY.get(foul.violation)
    )


# The question whose answer would clear a foul that was misread.
_DISPUTED_BY = {
    Violation.CROSSING: Question.TOUCH,
    Violation.OVERLAP: Question.TOUCH,
    Violation.MISSING_DOT: Question.DOT,
    Violation.EXTRA_DOT: Question.DOT,
    Violation.DOT_ON_OLD_LINE: Question.DOT,
    Violation.LOOSE_END: Question.JOIN,
}


def _in_photo(place: Place | None, to_photo: Homography) -> tuple[float | None, float | None]:
    return (None, None) if place is None else as_place(project(to_photo, place))
