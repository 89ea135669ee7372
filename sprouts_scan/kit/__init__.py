"""The printed kit: a game sheet that the scanner recognises, a degree record and the rules."""

from numbers import Integral

from sprouts_scan.errors import InputError, wrong_type
from sprouts_scan.kit.pages import printed
from sprouts_scan.vision.kit_layout import MAX_SHEET_NUMBER, MAX_STARTING_DOTS, Layout

__all__ = ["MAX_STARTING_DOTS", "kit_pdf"]


def kit_pdf(
    *,
    starting_dots: int = 3,
    paper: str = "a4",
    sheets: int | None = None,
    first_number: int = 1,
    rules: bool = True,
) -> bytes:
    """The kit for `paper`, which is "a4" or "letter". Raises `InputError` for what cannot be printed.

    With `sheets` there are that many game sheets, numbered from `first_number`. With `rules`, the rules
    and the degree record follow each of them.
    """
    counts = {"starting_dots": starting_dots, "first_number": first_number}
    for name, count in (counts if sheets is None else counts | {"sheets": sheets}).items():
        if not isinstance(count, Integral):
            raise wrong_type(name, "a whole number", count)
    if not isinstance(paper, str):
        raise wrong_type("paper", '"a4" or "letter"', paper)
    layout = Layout.asked_for(paper, starting_dots)
    if sheets is None and first_number == 1:
        return printed(layout, [None], rules=rules)
    return printed(layout, _numbers(first_number, 1 if sheets is None else sheets), rules=rules)


def _numbers(first: int, count: int) -> range:
    if count < 1:
        raise InputError("bad_option", f"At least one sheet must be printed, not {count}.")
    if not 1 <= first <= MAX_SHEET_NUMBER + 1 - count:
        message = (
            f"Sheets are numbered from 1 to {MAX_SHEET_NUMBER}, not from {first} to {first + count - 1}."
        )
        raise InputError("bad_option", message)
    return range(first, first + count)
