"""Makes the training tiles, in seeded batches, and serves them cropped, turned and recoloured."""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.seeing.light import INK_STRENGTH, PAPER_LEVEL

from .mixes import MIXES
from .sheets import random_board, random_sheet
from .tiles import TILE_PX, sheet_tiles

BOARDS_PER_FILE = 20
SHEETS_PER_FILE = 160
CROP_PX = 160
SCOUT_CROP_PX = 128
BATCH = 8

Batch = tuple[NDArray[np.float32], NDArray[np.float32]]


def _write_file(path: Path, seed: tuple[int, int], mix: str) -> None:
    if path.exists():
        return
    cv2.setNumThreads(1)
    rng = np.random.default_rng(seed)
    boards = [random_board(rng, MIXES[mix]) for _ in range(BOARDS_PER_FILE)]
    pairs = rng.integers(BOARDS_PER_FILE, size=(SHEETS_PER_FILE, 2))
    sheets = (random_sheet(rng, boards[game], boards[erased], MIXES[mix]) for game, erased in pairs)
    tiles = [tile for page, ink in sheets for tile in sheet_tiles(rng, page, ink, MIXES[mix])]
    np.save(partial := path.with_suffix(".part.npy"), np.array(tiles))
    partial.rename(path)


def make_tiles(folder: Path, seed: int, numbers: range, mix: str) -> list[NDArray[np.uint8]]:
    """The tiles of these files. Files that are already in the folder are reused."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"tiles-{seed}-{number}.npy" for number in numbers]
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(_write_file, paths, [(seed, number) for number in numbers], [mix] * len(paths)))
    return [tile for path in paths for tile in np.load(path, mmap_mode="r")]


def batch(rng: Generator, tiles: list[NDArray[np.uint8]]) -> Batch:
    """Pictures and target maps, both of shape (BATCH, height, width, 3)."""
    return _as_batch(rng, [_cropped(rng, tiles[i], CROP_PX) for i in rng.integers(len(tiles), size=BATCH)])


def scout_batch(rng: Generator, tiles: list[NDArray[np.uint8]]) -> Batch:
    """The same seen from further off, as in a whole photo, with targets of half the size."""
    small = []
    for index in rng.integers(len(tiles), size=2 * BATCH):
        tile = _cropped(rng, tiles[index], int(rng.choice([SCOUT_CROP_PX, TILE_PX], p=[0.4, 0.6])))
        halves = [np.ascontiguousarray(half) for half in np.dsplit(tile, 2)]
        small.append(
            np.dstack([cv2.resize(h, (SCOUT_CROP_PX,) * 2, interpolation=cv2.INTER_AREA) for h in halves])
        )
    pictures, targets = _as_batch(rng, small)
    corners = np.array([targets[:, row::2, column::2] for row in (0, 1) for column in (0, 1)])
    # A thin line or a sharp peak would fade if it were averaged; a disc would grow if it were not.
    pooled = corners.max(0)
    pooled[..., 1] = corners[..., 1].mean(0)
    return pictures, pooled


def _cropped(rng: Generator, tile: NDArray[np.uint8], side_px: int) -> NDArray[np.uint8]:
    top, left = rng.integers(TILE_PX - side_px + 1, size=2)
    tile = np.rot90(tile[top : top + side_px, left : left + side_px], int(rng.integers(4)))
    return tile[::-1] if rng.random() < 0.3 else tile


def _as_batch(rng: Generator, tiles: list[NDArray[np.uint8]]) -> Batch:
    pictures = [cv2.LUT(_recoloured(rng, np.ascontiguousarray(t[..., :3])), INK_STRENGTH) for t in tiles]
    return np.array(pictures), np.array([tile[..., 3:] for tile in tiles], np.float32) / np.float32(255)


def _recoloured(rng: Generator, picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Other contrast, saturation and hue, with the paper left as it is."""
    colour = np.eye(3)[rng.permutation(3)] if rng.random() < 0.15 else np.eye(3)
    saturation = rng.uniform(0.3, 1.2)
    mix = (saturation * colour + (1 - saturation) / 3) * np.exp(rng.normal(-0.05, 0.15))
    return cv2.transform(picture, np.column_stack([mix, PAPER_LEVEL * (1 - mix.sum(1))]))
