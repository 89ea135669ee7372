"""Makes the training tiles, in seeded batches, and serves them cropped, turned and recoloured."""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.seeing.light import INK_STRENGTH, PAPER_LEVEL

from .tiles import MIXES, TILE_PX, random_board, sheet_tiles

BOARDS_PER_FILE = 20
SHEETS_PER_FILE = 160
CROP_PX = 160


def _write_file(path: Path, seed: tuple[int, int], mix: str) -> None:
    if path.exists():
        return
    cv2.setNumThreads(1)
    rng = np.random.default_rng(seed)
    boards = [random_board(rng) for _ in range(BOARDS_PER_FILE)]
    pairs = rng.integers(BOARDS_PER_FILE, size=(SHEETS_PER_FILE, 2))
    tiles = [
        tile for game, erased in pairs for tile in sheet_tiles(rng, boards[game], boards[erased], MIXES[mix])
    ]
    np.save(partial := path.with_suffix(".part.npy"), np.array(tiles))
    partial.rename(path)


def make_tiles(folder: Path, seed: int, numbers: range, mix: str) -> list[NDArray[np.uint8]]:
    """The tiles of these files. Files that are already in the folder are reused."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"tiles-{seed}-{number}.npy" for number in numbers]
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(_write_file, paths, [(seed, number) for number in numbers], [mix] * len(paths)))
    return [tile for path in paths for tile in np.load(path)]


def batch(
    rng: Generator, tiles: list[NDArray[np.uint8]], size: int
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Pictures and target maps, both of shape (size, height, width, 3)."""
    pictures, targets = [], []
    for index in rng.integers(len(tiles), size=size):
        top, left = rng.integers(TILE_PX - CROP_PX + 1, size=2)
        tile = np.rot90(tiles[index][top : top + CROP_PX, left : left + CROP_PX], int(rng.integers(4)))
        tile = tile[::-1] if rng.random() < 0.3 else tile
        pictures.append(cv2.LUT(_recoloured(rng, np.ascontiguousarray(tile[..., :3])), INK_STRENGTH))
        targets.append(tile[..., 3:])
    return np.array(pictures), np.array(targets, np.float32) / np.float32(255)


def _recoloured(rng: Generator, picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Other contrast, saturation and hue, with the paper left as it is."""
    colour = np.eye(3)[rng.permutation(3)] if rng.random() < 0.15 else np.eye(3)
    saturation = rng.uniform(0.3, 1.2)
    mix = (saturation * colour + (1 - saturation) / 3) * np.exp(rng.normal(-0.05, 0.15))
    return cv2.transform(picture, np.column_stack([mix, PAPER_LEVEL * (1 - mix.sum(1))]))
