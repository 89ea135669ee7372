"""Whole simulated photos with the places of their dots, for fitting the rating of marks."""

import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from sprouts_scan.simulator.camera import frame
from sprouts_scan.simulator.hasty import hasty_board
from sprouts_scan.simulator.marks import Ink
from sprouts_scan.simulator.page import Page
from sprouts_scan.simulator.render import Exposure, photograph

from .mixes import BROAD, FRESH, HASTY, LIGHT, TRICKY, Mix
from .sheets import random_board, random_sheet

SIZE_PX = (1100, 1100)
MIXES = (HASTY, TRICKY, HASTY, LIGHT, HASTY, TRICKY, BROAD)
# This share of the photos shows the start of a game, or its first move.
OPENINGS = 0.3
ANY_SHEETS = 900
FRESH_SHEETS = 500


def labelled_photo(folder: Path, seed: int, number: int) -> tuple[Path, list[tuple[float, float, float]]]:
    """The photo's file, and x, y and radius of each dot in it. What the folder holds already is reused."""
    photo, truth = (folder / f"photo-{seed}-{number}{suffix}" for suffix in (".jpg", ".json"))
    if not truth.exists():
        rng = np.random.default_rng((seed, number, 1))
        page, ink = _any_sheet(rng, MIXES[number % len(MIXES)]) if number < ANY_SHEETS else _fresh_sheet(rng)
        centres = np.array([centre for centre, _ in ink.dots])
        room = centres.mean(0) + np.array([[-35, -35], [35, 35], [-35, 35], [35, -35]])
        subject = np.vstack([centres, room, *(line[::8] for line in ink.lines)])
        camera = frame(rng, subject, SIZE_PX, tilt_deg=rng.uniform(0, 32), fill=rng.uniform(0.45, 0.92))
        exposure = Exposure(
            brightness=rng.uniform(0.55, 1),
            shadow=rng.uniform(0.2, 0.6) * (rng.random() < 0.35),
            blur_px=rng.uniform(0.4, 1.1),
            noise=rng.uniform(0.5, 4),
            sharpening=rng.uniform(0, 0.7) * (rng.random() < 0.5),
        )
        cv2.imwrite(str(photo), photograph(rng, replace(page, seed=number), ink, camera, exposure))
        dots = [(*camera.to_photo(at).tolist(), radius * camera.px_per_mm(at)) for at, radius in ink.dots]
        truth.write_text(json.dumps(dots))
    return photo, json.loads(truth.read_text())


def _any_sheet(rng: Generator, mix: Mix) -> tuple[Page, Ink]:
    board, erased = random_board(rng, mix), random_board(rng, HASTY)
    opening = rng.random() < OPENINGS
    return random_sheet(rng, board.rewound(int(rng.integers(2))) if opening else board, erased, mix)


def _fresh_sheet(rng: Generator) -> tuple[Page, Ink]:
    board = hasty_board(rng, int(rng.integers(2, 7)), 145, room_mm=10)
    return random_sheet(rng, board.rewound(int(rng.choice([0, 0, 1, 2]))), board, FRESH)
