"""A foul gets rubbed out, and leaves a ghost. The photo of the foul shows where that will lie."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.ruling import Ruling


def last_seen(accepted: Drawing, rulings: Sequence[Ruling]) -> Drawing:
    """The accepted drawing, with the ink of the photos that were refused since."""
    since = takewhile(lambda ruling: not ruling.verdict.accepted, reversed(rulings))
    refused = (ruling.drawing.refused for ruling in since if ruling.drawing)
    return replace(accepted, refused=next(filter(None, refused), None))
