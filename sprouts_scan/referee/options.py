"""Checks what callers say about a game before any photo is judged by it."""

from collections.abc import Collection, Sequence

from sprouts_scan.errors import InputError
from sprouts_scan.game.drawing import Answer
from sprouts_scan.game.edits import Edit
from sprouts_scan.game.options import check_starting_dots
from sprouts_scan.polyline import Box

__all__ = ["check_answers", "check_edits", "check_starting_dots", "crop_within"]

# Less than this holds no drawing that could be read.
MIN_CROP_PX = 16


def check_answers(answers: object) -> None:
    if not isinstance(answers, Collection) or not all(isinstance(answer, Answer) for answer in answers):
        raise TypeError(f"answers must be a list of Answer, not {answers!r:.60}.")


def check_edits(edits: object) -> None:
    if not isinstance(edits, Sequence) or not all(isinstance(edit, Edit) for edit in edits):
        raise TypeError(f"edits must be a list of Edit, not {edits!r:.60}.")


def crop_within(crop: Box | None, photo_size: tuple[int, int]) -> Box | None:
    """The part of the crop that is inside the photo."""
    if crop is None:
        return None
    try:
        x, y, width, height = (round(value) for value in crop)
    except TypeError, ValueError, OverflowError:
        raise TypeError(f"crop must be four numbers, (x, y, width, height), not {crop!r:.60}.") from None
    left, top, right, bottom = (
        max(x, 0),
        max(y, 0),
        min(x + width, photo_size[0]),
        min(y + height, photo_size[1]),
    )
    if min(right - left, bottom - top) < MIN_CROP_PX:
        raise InputError(
            "bad_option",
            f"The crop {x},{y},{width},{height} must cover at least {MIN_CROP_PX} x {MIN_CROP_PX} pixels "
            f"of the {photo_size[0]} x {photo_size[1]} photo. Give it as X,Y,W,H.",
        )
    return left, top, right - left, bottom - top
