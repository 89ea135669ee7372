"""Makes the training data in seeded files, and keeps them so that a run can be resumed."""

import pickle
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from sprouts_scan.files import write_atomically
from sprouts_scan.simulator.real_pages import RealPage, page_files, read_page

from .sheets import Strokes, random_board, random_sheet
from .tiles import Tile, sheet_tiles

FILES = 60
VALIDATION_FILE = 10_000
BOARDS_PER_FILE = 24
SHEETS_PER_FILE = 100


def cached[T](path: Path, make: Callable[[], T]) -> T:
    if not path.exists():
        write_atomically(path, pickle.dumps(make()))
    return pickle.loads(path.read_bytes())


def real_pages(data: Path, cache: Path, *, validation: bool) -> list[RealPage]:
    return [
        cached(cache / "pages" / f"{path.stem}.pickle", lambda path=path: read_page(path))  # type: ignore[misc]
        for path in page_files(data, validation=validation)
    ]


def tile_pool(cache: Path, seed: int, pages: list[RealPage]) -> list[Tile]:
    strokes = [stroke for page in pages for stroke in page.strokes]
    return [tile for number in range(FILES) for tile in tile_file(cache, seed, number, strokes)]


def validation_tiles(cache: Path, seed: int, pages: list[RealPage]) -> list[Tile]:
    return tile_file(cache, seed, VALIDATION_FILE, [stroke for page in pages for stroke in page.strokes])


def tile_file(cache: Path, seed: int, number: int, strokes: Strokes) -> list[Tile]:
    def make() -> list[Tile]:
        cv2.setNumThreads(1)
        rng = np.random.default_rng([seed, number])
        boards = [random_board(rng) for _ in range(BOARDS_PER_FILE)]
        pairs = rng.integers(BOARDS_PER_FILE, size=(SHEETS_PER_FILE, 2))
        sheets = (random_sheet(rng, boards[game], boards[erased], strokes) for game, erased in pairs)
        return [tile for ink in sheets for tile in sheet_tiles(rng, ink)]

    return cached(cache / "tiles" / f"{seed}-{number}.pickle", make)
