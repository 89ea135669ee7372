"""The printed kit: a game sheet that the scanner recognises, a degree record and the rules."""

from numbers import Integral

from sprouts_scan.errors import wrong_type
from sprouts_scan.kit.pages import printed
from sprouts_scan.vision.kit_layout import MAX_STARTING_DOTS, Layout

__all__ = ["MAX_STARTING_DOTS", "kit_pdf"]


def kit_pdf(*, starting_dots: int = 3, paper: str = "a4") -> bytes:
    """The kit for `paper`, which is "a4" or "letter". Raises `InputError` for what cannot be printed."""
    if not isinstance(starting_dots, Integral):
        raise wrong_type("starting_dots", "a whole number", starting_dots)
    if not isinstance(paper, str):
        raise wrong_type("paper", '"a4" or "letter"', paper)
    return printed(Layout.asked_for(paper, starting_dots))
