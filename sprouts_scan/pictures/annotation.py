"""Shows a ruling on its photo: labels, degrees, the new move, and a ring at any foul or doubt."""

import re

import numpy as np

from sprouts_scan import sentences
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.ruling import Finding, Ruling, Scan, Verdict
from sprouts_scan.pictures.canvas import AMBER, BLUE, DARK, GREEN, VERMILION, Canvas
from sprouts_scan.polyline import Points, distances, heading, resample
from sprouts_scan.sources.photo import Photo, PhotoSource, as_photo

# Labels are this share of the drawing's size high, within these limits.
LABEL_SHARE = 0.04
LABEL_RANGE_PX = (17, 34)


def annotate(photo: PhotoSource, ruling: Ruling | Scan, *, caption: bool = True) -> bytes:
    """The photo with its ruling drawn on it, as a JPEG. Without the caption it keeps the photo's shape."""
    return annotated(as_photo(photo), ruling, caption=caption).encoded()


def annotated(photo: Photo, ruling: Ruling | Scan, *, caption: bool = True) -> Canvas:
    canvas = Canvas(photo)
    parts = [ruling] if isinstance(ruling, Ruling) else ruling.games
    for part in parts:
        if part.drawing:
            mark_drawing(
                canvas, part.drawing, {move.new for move in part.moves} if isinstance(part, Ruling) else set()
            )
        _ring_findings(canvas, part.violations, part.doubts)
    if caption:
        verdicts = {part.verdict for part in parts} or {Verdict.UNRESOLVED}
        canvas.caption(_caption(ruling), VERMILION if Verdict.ILLEGAL in verdicts else DARK)
    return canvas


def _caption(ruling: Ruling | Scan) -> list[str]:
    if isinstance(ruling, Ruling):
        return list(_once_each(sentences.describe_ruling(ruling)))
    return [" ".join(_once_each(sentences.describe_game(game))) for game in ruling.games] + [
        doubt.message for doubt in ruling.doubts
    ]


def _once_each(said: list[str]) -> dict[str, None]:
    """The rings show the places, so one sentence serves all findings of a kind."""
    return dict.fromkeys(re.sub(r" \(at -?\d+, -?\d+\)$", "", sentence) for sentence in said)


def mark_drawing(canvas: Canvas, drawing: Drawing, new_dots: set[str], avoid: Points | None = None) -> None:
    """Traces the lines, the new ones boldly, and tags each dot with its label and degree.

    Tags keep off the lines, and off the path to `avoid`.
    """
    if not drawing.dots:
        return
    paths = [line.path for line in drawing.lines] + ([] if avoid is None else [avoid])
    ink = np.vstack([drawing.places, *(resample(path, 5 / canvas.zoom) for path in paths)])
    height_px = float(np.clip(LABEL_SHARE * np.ptp(ink, axis=0).max() * canvas.zoom, *LABEL_RANGE_PX))
    first_new = len(drawing.lines) - 2 * len(new_dots)
    for index, line in enumerate(drawing.lines):
        canvas.line(line.path, *((GREEN, 11, 0.55) if index >= first_new else (BLUE, 5, 0.3)))
    degrees = drawing.degrees
    for dot, place in zip(drawing.dots, drawing.places, strict=True):
        colour = GREEN if dot.label in new_dots else DARK if degrees[dot.label] >= 3 else BLUE
        radius_px = dot.radius_px * canvas.zoom + 3
        canvas.ring(place, radius_px, colour, 2)
        reach = (radius_px + 1.15 * height_px) / canvas.zoom
        offers = [place + reach * heading(angle) for angle in np.arange(-np.pi / 4, 5.4, np.pi / 8)]
        spot = max(offers, key=lambda offer: round(distances(ink, offer).min() * canvas.zoom))
        ink = np.vstack([ink, (spot + place) / 2, spot])
        canvas.tag(spot, f"{dot.label}{degrees[dot.label]}", colour, height_px)


def _ring_findings(canvas: Canvas, violations: tuple[Finding, ...], doubts: tuple[Finding, ...]) -> None:
    for findings, colour in ((violations, VERMILION), (doubts, AMBER)):
        for finding in findings:
            if finding.x is not None and finding.y is not None:
                canvas.ring((finding.x, finding.y), 42, colour, 6)
