"""The printed kit: a game sheet that the scanner recognises, a degree record and the rules."""

from sprouts_scan.vision.kit_layout import MAX_STARTING_DOTS, Layout

__all__ = ["MAX_STARTING_DOTS", "kit_pdf"]


def kit_pdf(*, starting_dots: int = 3, paper: str = "a4") -> bytes:
    """The kit for `paper`, which is "a4" or "letter". Raises `InputError` for what cannot be printed."""
    # Reading photos needs this package's layout, and should not wait for the PDF library.
    from sprouts_scan.kit.pages import printed

    return printed(Layout.asked_for(paper, starting_dots))
