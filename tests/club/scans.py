"""Pages as a school's scanner gives them: a little askew, some upside down, with dust and show-through."""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from PIL import Image

from sprouts_scan import kit_pdf
from sprouts_scan.simulator.camera import Camera
from sprouts_scan.simulator.render import Exposure, photograph
from sprouts_scan.simulator.writing import write
from tests.kit.sheets import KitGame, rendered
from tests.pictures import of_pages, saved

PX_PER_MM = 150 / 25.4
SIZE_PX = (1240, 1754)
SHOW_THROUGH = 0.06


@dataclass(frozen=True)
class Played:
    jpeg: bytes
    moves: int
    winner: str


def feeding(rng, upside_down):
    """From millimetres on the page to pixels of the scan."""
    turn = cv2.getRotationMatrix2D(
        (105, 148.5), rng.uniform(-1.5, 1.5) + 180 * upside_down, rng.uniform(0.96, 1)
    )
    return np.diag([PX_PER_MM, PX_PER_MM, 1]) @ np.vstack([turn, [0, 0, 1]])


def scanned(printed, seed=0, *, upside_down=False):
    """`printed` is a page from `rendered`."""
    rng = np.random.default_rng(seed)
    to_scan = feeding(rng, upside_down) @ np.diag([210 / printed.shape[1], 297 / printed.shape[0], 1])
    page = cv2.warpPerspective(cv2.GaussianBlur(printed, (0, 0), 0.8), to_scan, SIZE_PX, borderValue=200)
    for place in rng.uniform(0, SIZE_PX, (12, 2)):
        cv2.circle(page, place.astype(int).tolist(), 1, 90, -1)
    grain = rng.normal(0, 2, page.shape)
    return saved(Image.fromarray(np.clip(0.95 * page + grain, 0, 255).astype(np.uint8)), "JPEG")


@cache
def rules_page(seed=0):
    return scanned(rendered(kit_pdf(), 1), seed, upside_down=seed % 2)


@cache
def blank_back(seed=0):
    page = (255 - SHOW_THROUGH * (255 - rendered(kit_pdf())[:, ::-1])).astype(np.uint8)
    for y in (870, 1510):
        cv2.circle(page, (96, y), 24, 40, -1)
    return scanned(page, seed)


@cache
def played_sheet(number, names=("", ""), *, moves=None):
    """A whole game, or its first `moves`, on the sheet with this number. Every third is upside down."""
    game = KitGame(number)
    page = replace(game.page, printed=rendered(kit_pdf(sheets=1, first_number=number, rules=False)))
    whole = len(game.inks) - 1
    ink = game.inks[moves := whole if moves is None else moves]
    for name, x_mm in zip(names, (103, 153), strict=True):
        ink += write(game.rng, name, np.array([x_mm, 15.0]), 5.0, 0.0, game.habits.tools[0])
    camera = Camera(SIZE_PX, feeding(game.rng, number % 3 == 0))
    pixels = photograph(game.rng, page, ink, camera, Exposure(brightness=1, shadow=0, blur_px=0.5, noise=1))
    winner = "" if moves < whole else "first" if moves % 2 else "second"
    return Played(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes(), moves, winner)


def pile_of(pages):
    return of_pages([getattr(page, "jpeg", page) for page in pages], "PDF", resolution=150, quality=85)
