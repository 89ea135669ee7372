"""Where everything lies on the game sheet, in millimetres from its top left corner.

This is version 1 of a stored format: sheets once printed must be read for ever, so nothing here may change.
Version 1 is the ids 200 to 999 of ArUco's 5 x 5 dictionary. Another layout takes another dictionary.
A numbered sheet has two more markers, with ids that no corner has, and is otherwise the same.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from sprouts_scan.errors import InputError
from sprouts_scan.polyline import Points

VERSION = 1
DICTIONARY = cv2.aruco.DICT_5X5_1000
# Calibration boards and other people's markers count up from 0.
FIRST_ID = 200
MAX_STARTING_DOTS = 100
PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}

MARKER_MM = 14.0
# Home printers leave up to 6.4 mm bare, and a marker needs white round it.
MARKER_INSET_MM = 11.0
PLAY_INSET_MM = (4.0, 30.0)
# Large enough to hold its letter, so that no letter lies where a curve may go.
DOT_RADIUS_MM = 2.1
MAX_IN_RING = 6

# Each of a number's two markers stands for two of its digits.
FIRST_NUMBER_ID = 100
MAX_SHEET_NUMBER = 9999
NUMBER_MARKER_MM = 10.0
NUMBER_GAP_MM = 4.0

_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


@dataclass(frozen=True)
class Layout:
    """Corners are numbered clockwise from the top left, and so are the points of every outline."""

    paper: str
    starting_dots: int

    @staticmethod
    def asked_for(paper: str, starting_dots: int) -> Layout:
        if paper.lower() not in PAPERS_MM:
            raise InputError("bad_option", f"The paper is a4 or letter, not {paper[:20]!r}.")
        if not 1 <= starting_dots <= MAX_STARTING_DOTS:
            message = f"A sheet has room for 1 to {MAX_STARTING_DOTS} starting dots, not {starting_dots}."
            raise InputError("bad_option", message)
        return Layout(paper.lower(), starting_dots)

    @staticmethod
    def of_marker(marker_id: int) -> tuple[Layout, int] | None:
        """The sheet and the corner that a marker stands for, if it is one of ours."""
        sheet, corner = divmod(marker_id - FIRST_ID, 4)
        extra_dots, paper = divmod(sheet, 2)
        if not 0 <= extra_dots < MAX_STARTING_DOTS:
            return None
        return Layout(list(PAPERS_MM)[paper], extra_dots + 1), corner

    def marker_id(self, corner: int) -> int:
        return FIRST_ID + 8 * (self.starting_dots - 1) + 4 * list(PAPERS_MM).index(self.paper) + corner

    @property
    def size_mm(self) -> tuple[float, float]:
        return PAPERS_MM[self.paper]

    def marker_outline(self, corner: int) -> Points:
        travel = np.array(self.size_mm) - 2 * MARKER_INSET_MM - MARKER_MM
        return MARKER_INSET_MM + _SQUARE[corner] * travel + _SQUARE * MARKER_MM

    def number_outline(self, place: int) -> Points:
        """Left of the bottom right marker, two gaps from it. Place 0 has the hundreds."""
        left, bottom = self.marker_outline(2)[3]
        left -= NUMBER_GAP_MM + (2 - place) * (NUMBER_MARKER_MM + NUMBER_GAP_MM)
        return np.array([left, bottom - NUMBER_MARKER_MM]) + _SQUARE * NUMBER_MARKER_MM

    @property
    def play_area(self) -> Points:
        """The outline of the band between the head and the foot, in which only the dots are printed."""
        return PLAY_INSET_MM + _SQUARE * (np.array(self.size_mm) - 2 * np.array(PLAY_INSET_MM))

    @cached_property
    def dots(self) -> Points:
        """The starting dots in reading order: a few in a ring, more set like a sunflower's seeds.

        No layout looks the same upside down, so bare dots cannot be mistaken for each other.
        """
        count, middle = self.starting_dots, np.array(self.size_mm) / 2
        numbers = np.arange(count)
        if count == 1:
            return middle[None]
        if count <= MAX_IN_RING:
            turns = np.pi * ((2 * numbers + 1 - count % 2) / count - 0.5)
            radii_mm, middle = np.array([38.0, 54.0]) + count, middle - (0, 0 if count % 2 else 12)
        else:
            turns = _GOLDEN_ANGLE * numbers + 0.6
            # A few dots leave most of the sheet for the curves that go round them. Many need it themselves.
            radii_mm = 0.93 * (middle - (8, 34)) * np.sqrt((numbers[:, None] + 0.8) / (count + 6))
        # The nudge keeps Letter's middle, 107.95, from rounding differently on different machines.
        places = np.round(middle + radii_mm * np.column_stack([np.cos(turns), np.sin(turns)]) + 0.003, 1)
        return places[np.lexsort(places.T)]


def number_markers(number: int) -> list[int]:
    return [FIRST_NUMBER_ID + digits for digits in divmod(number, 100)]


def number_of_markers(ids: Sequence[int]) -> int | None:
    digits = [one - FIRST_NUMBER_ID for one in ids if FIRST_NUMBER_ID <= one < FIRST_ID]
    return (100 * digits[0] + digits[1] or None) if len(digits) == 2 else None
