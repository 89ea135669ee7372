"""The page that is played on. Only the starting dots are printed in its play area."""

import cv2
import numpy as np

from sprouts_scan.kit.pen import BLACK, BOLD, DISPLAY, GREEN, GREY, WHITE, Pen
from sprouts_scan.polyline import Points
from sprouts_scan.rules.labels import label_of
from sprouts_scan.vision.kit_layout import (
    DICTIONARY,
    DOT_RADIUS_MM,
    MARKER_INSET_MM,
    MARKER_MM,
    VERSION,
    Layout,
    number_markers,
)

_MARKER_CELLS = 7
_TEXT_INSET_MM = MARKER_INSET_MM + MARKER_MM + 8
_SCALE_BAR_MM = 50


def draw_game_sheet(pen: Pen, layout: Layout, *, numbered: bool) -> None:
    """All but the number itself."""
    for corner in range(4):
        _marker(pen, layout.marker_id(corner), layout.marker_outline(corner))
    _head(pen, layout)
    _foot(pen, layout)
    _scale_bar(pen, layout, numbered=numbered)
    for index, (x, y) in enumerate(layout.dots):
        label = label_of(index)
        size_pt = 7.5 if len(label) == 1 else 5
        pen.disc(x, y, DOT_RADIUS_MM)
        pen.text(x, y + 0.122 * size_pt, label, size_pt, font=BOLD, colour=WHITE, at=0.5)


def draw_number(pen: Pen, layout: Layout, number: int) -> None:
    """For the scanner at the foot, and for people there and beside their names."""
    for place, marker_id in enumerate(number_markers(number)):
        _marker(pen, marker_id, layout.number_outline(place))
    left, bottom = layout.number_outline(0)[3]
    pen.text(left - 4, bottom - 1, str(number), 20, font=BOLD, at=1)
    pen.text(_TEXT_INSET_MM, 26.5, f"Sheet {number}", 10, font=BOLD)


def _marker(pen: Pen, marker_id: int, outline: Points) -> None:
    cells = cv2.aruco.getPredefinedDictionary(DICTIONARY).generateImageMarker(marker_id, _MARKER_CELLS)
    (left, top), side = outline[0], (outline[1, 0] - outline[0, 0]) / _MARKER_CELLS
    pen.boxes(((left + x * side, top + y * side, side, side) for y, x in np.argwhere(cells == 0)), BLACK)


def _head(pen: Pen, layout: Layout) -> None:
    right = layout.size_mm[0] - _TEXT_INSET_MM
    pen.text(_TEXT_INSET_MM, 20.5, "Sprouts", 30, font=DISPLAY, colour=GREEN)
    for left, caption in ((right - 94, "First player"), (right - 44, "Second player")):
        pen.line(left, 19, 44)
        pen.text(left, 22.3, caption, 7, colour=GREY)


def _foot(pen: Pen, layout: Layout) -> None:
    y = layout.size_mm[1] - 19.5
    notes = (
        "Play in the open space between the top and bottom squares.",
        "Make each new dot bold. Keep the squares in the photo.",
    )
    for row, note in enumerate(notes):
        pen.text(_TEXT_INSET_MM, y + 3.8 * row, note, 7.5, colour=GREY)
    paper = layout.paper.capitalize()
    pen.text(_TEXT_INSET_MM, y + 7.6, f"sprouts-scan sheet, version {VERSION}, {paper}", 7.5, colour=GREY)


def _scale_bar(pen: Pen, layout: Layout, *, numbered: bool) -> None:
    """A number takes its usual place, and it goes above the notes."""
    (width, height), caption = layout.size_mm, f"{_SCALE_BAR_MM} mm at 100% scale"
    if numbered:
        left, y = _TEXT_INSET_MM, height - 23.3
        pen.text(left + _SCALE_BAR_MM + 2, y, caption, 7.5, colour=GREY)
    else:
        left, y = width - _TEXT_INSET_MM - _SCALE_BAR_MM, height - 16.1
        pen.text(left + _SCALE_BAR_MM / 2, y + 4.2, caption, 7.5, colour=GREY, at=0.5)
    pen.line(left, y, _SCALE_BAR_MM)
    for tick in range(0, _SCALE_BAR_MM + 1, 10):
        pen.line(left + tick, y, 0, -1.5)
