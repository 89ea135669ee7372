"""A labelled example: a photo without its metadata, and the game on it as the players have it, in one ZIP."""

import io
import json
import zipfile
from typing import Any

import numpy as np
from PIL import Image

from sprouts_scan.errors import InputError
from sprouts_scan.game.ruling import Ruling, Verdict

EXAMPLE_FORMAT = 1
PHOTO_NAME, TRUTH_NAME = "photo.jpg", "truth.json"
# Faint pencil has to survive in the copy.
JPEG_QUALITY = 92
# A dot that is read within this many radii of a labelled dot is that dot.
TOLERANCE_RADII = 2.5
# The labelled crop leaves this share of the game's size round it.
CROP_MARGIN_SHARE = 0.1


def example_file(ruling: Ruling, jpeg: bytes) -> bytes:
    """`jpeg` is upright, and may be smaller than the photo that was judged."""
    truth = {"format": EXAMPLE_FORMAT, "games": [_truth(ruling, Image.open(io.BytesIO(jpeg)).size)]}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        # A ZipInfo of its own has no time in it.
        archive.writestr(zipfile.ZipInfo(PHOTO_NAME), jpeg)
        archive.writestr(zipfile.ZipInfo(TRUTH_NAME), json.dumps(truth))
    return file.getvalue()


def _truth(ruling: Ruling, size: tuple[int, int]) -> dict[str, Any]:
    drawing = ruling.drawing
    if drawing is None or ruling.verdict is Verdict.UNRESOLVED:
        message = "A game that is unresolved has no truth to save. Correct its reading, or accept it, first."
        raise InputError("bad_option", message)
    scale, position = size[0] / drawing.photo_size[0], drawing.position
    paths = [line.path * scale for line in drawing.lines]
    ink = np.vstack([drawing.places * scale, *paths])
    radius_px = scale * float(np.median([dot.radius_px for dot in drawing.dots]))
    margin = CROP_MARGIN_SHARE * np.ptp(ink, axis=0).max() + 4 * radius_px
    low, high = (ink.min(0) - margin).clip(0, size), (ink.max(0) + margin).clip(0, size)
    truth = {
        "photo": PHOTO_NAME,
        "labels": "corrected by the players" if ruling.edits else "as read by sprouts-scan",
        "crop": np.rint([*low, *(high - low)]).astype(int).tolist(),
        "tolerance_px": round(TOLERANCE_RADII * radius_px, 1),
        "dots": (drawing.places * scale).round(1).tolist(),
        "edges": position.edges,
        "paths": [path.round(1).tolist() for path in paths],
    }
    if ruling.violations:
        return truth | {"verdict": "illegal", "violation": ruling.violations[0].code}
    return truth | {
        "verdict": "legal",
        "open_pairs": list(position.open_pairs()),
        "starting_dots": position.starting_dots,
        "moves_played": position.moves_played,
    }
