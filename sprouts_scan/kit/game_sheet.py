"""The page that is played on. Only the starting dots are printed in its play area."""

import cv2
import numpy as np

from sprouts_scan.kit.pen import BLACK, BOLD, DISPLAY, GREEN, GREY, WHITE, Pen
from sprouts_scan.rules.labels import label_of
from sprouts_scan.vision.kit_layout import (
    DICTIONARY,
    DOT_RADIUS_MM,
    MARKER_INSET_MM,
    MARKER_MM,
    VERSION,
    Layout,
)

_MARKER_CELLS = 7
_TEXT_INSET_MM = MARKER_INSET_MM + MARKER_MM + 8
_SCALE_BAR_MM = 50


def draw_game_sheet(pen: Pen, layout: Layout) -> None:
    for corner in range(4):
        _marker(pen, layout, corner)
    _head(pen, layout)
    _foot(pen, layout)
    for index, (x, y) in enumerate(layout.dots):
        label = label_of(index)
        size_pt = 7.5 if len(label) == 1 else 5
        pen.disc(x, y, DOT_RADIUS_MM)
        pen.text(x, y + 0.122 * size_pt, label, size_pt, font=BOLD, colour=WHITE, at=0.5)


def _marker(pen: Pen, layout: Layout, corner: int) -> None:
    cells = cv2.aruco.getPredefinedDictionary(DICTIONARY).generateImageMarker(
        layout.marker_id(corner), _MARKER_CELLS
    )
    (left, top), side = layout.marker_outline(corner)[0], MARKER_MM / _MARKER_CELLS
    pen.boxes(((left + x * side, top + y * side, side, side) for y, x in np.argwhere(cells == 0)), BLACK)


def _head(pen: Pen, layout: Layout) -> None:
    right = layout.size_mm[0] - _TEXT_INSET_MM
    pen.text(_TEXT_INSET_MM, 20.5, "Sprouts", 30, font=DISPLAY, colour=GREEN)
    for left, caption in ((right - 94, "First player"), (right - 44, "Second player")):
        pen.line(left, 19, 44)
        pen.text(left, 22.3, caption, 7, colour=GREY)


def _foot(pen: Pen, layout: Layout) -> None:
    right, y = layout.size_mm[0] - _TEXT_INSET_MM, layout.size_mm[1] - 19.5
    notes = (
        "Play in the open space between the top and bottom squares.",
        "Make each new dot bold. Keep the squares in the photo.",
    )
    for row, note in enumerate(notes):
        pen.text(_TEXT_INSET_MM, y + 3.8 * row, note, 7.5, colour=GREY)
    paper = layout.paper.capitalize()
    pen.text(_TEXT_INSET_MM, y + 7.6, f"sprouts-scan sheet, version {VERSION}, {paper}", 7.5, colour=GREY)
    pen.line(right - _SCALE_BAR_MM, y + 3.4, _SCALE_BAR_MM)
    for tick in range(0, _SCALE_BAR_MM + 1, 10):
        pen.line(right - tick, y + 3.4, 0, -1.5)
    pen.text(
        right - _SCALE_BAR_MM / 2, y + 7.6, f"{_SCALE_BAR_MM} mm at 100% scale", 7.5, colour=GREY, at=0.5
    )
