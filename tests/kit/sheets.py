"""Games drawn on the kit's real PDF, and simulated photos of them."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pypdfium2

from sprouts_scan.kit import kit_pdf
from sprouts_scan.simulator.board import Board
from sprouts_scan.simulator.hand import Hand
from sprouts_scan.simulator.marks import Ink
from sprouts_scan.simulator.play import play_out
from sprouts_scan.simulator.sequences import SimulatedGame, position_of
from sprouts_scan.sources.photo import Photo
from sprouts_scan.vision.kit_layout import Layout

PX_PER_MM = 8


def rendered(pdf, page=0):
    """A page as a grey picture, by an independent reader."""
    picture = pypdfium2.PdfDocument(pdf)[page].render(scale=PX_PER_MM * 25.4 / 72).to_numpy()
    return cv2.cvtColor(picture[..., :3], cv2.COLOR_BGR2GRAY)


@cache
def game_sheet(layout):
    return rendered(kit_pdf(starting_dots=layout.starting_dots, paper=layout.paper))


def as_photo(grey):
    return Photo("sheet", cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR), grey.shape[::-1])


def with_markers_hidden(layout, corners):
    """Each of these corners has a grey scrap over most of its marker."""
    picture = game_sheet(layout).copy()
    for corner in corners:
        scrap = (layout.marker_outline(corner) + np.array([3, -3])) * PX_PER_MM
        cv2.fillConvexPoly(picture, scrap.astype(np.int32), 170)
    return picture


class KitGame(SimulatedGame):
    """A whole game from the printed dots, which the players do not draw again."""

    def __init__(self, seed, tier="tidy", paper="a4", starting_dots=3, size_px=(1200, 1600)):
        super().__init__(seed, tier, 1, size_px)
        self.layout = layout = Layout(paper, starting_dots)
        origin = layout.play_area[0] + 6
        empty = Board(tuple(layout.play_area[2] - 6 - origin), layout.dots - origin)
        while not position_of(board := play_out(self.rng, empty)).is_over:
            pass
        self.board = board.moved(1.0, origin)
        self.page = replace(self.page, ruling="plain", size_mm=layout.size_mm)
        hand = Hand(self.rng, replace(self.habits, letters=False), self.board)
        hand.starting_dots()
        self.inks = [Ink()]
        for count, turn in enumerate(self.board.turns):
            self.inks.append(self.inks[-1] + hand.turn(self.board.rewound(count), turn))

    def after(self, moves, hidden=()):
        """A photo from a fresh random rotation and tilt."""
        self.page = replace(self.page, printed=with_markers_hidden(self.layout, hidden))
        return self.shoot(self.inks[moves], "legal" if moves else "start", self.board.rewound(moves))


def has_printed_labels(drawing, shot):
    """Whether A, B, C and so on are the dots printed with those letters."""
    printed = shot.camera.to_photo(shot.board.starting_dots)
    reach_px = 3 * shot.camera.px_per_mm(shot.board.dots[0])
    read = drawing.places[: len(printed)]
    return len(read) == len(printed) and np.hypot(*(read - printed).T).max() < reach_px
