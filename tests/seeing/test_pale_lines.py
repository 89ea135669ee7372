"""The second opinion on lines, from hand-made ink, so that the network plays no part."""

import cv2
import numpy as np
import pytest

from sprouts_scan.seeing.cutting import EVEN_LINE
from sprouts_scan.seeing.pale_lines import PENCIL_STRENGTH, SMEAR_STRENGTH, reweighed
from sprouts_scan.seeing.skeleton import Track

COLUMNS = np.arange(20.0, 280)
ROWS = np.arange(300.0)[:, None]


def stroke(row, contrast, sigma_px, *, sag_px=12):
    rows = row + sag_px * np.sin(np.arange(300) / 50)
    ink = contrast * np.exp(-0.5 * ((ROWS - rows) / sigma_px) ** 2)
    return np.column_stack([COLUMNS, rows[20:280]]), ink.astype(np.float32)


def strength_after(path, ink, strength):
    """Beside two ordinary firm lines."""
    (first, first_ink), (second, second_ink) = stroke(20, 0.5, 1.2), stroke(50, 0.5, 1.2)
    tracks = [
        Track((0, 1), each, np.full(len(each), level, np.float32))
        for each, level in ((first, 1), (second, 1), (path, strength))
    ]
    line = np.zeros_like(ink)
    cv2.polylines(line, [np.rint(track.path).astype(np.int32) for track in tracks], False, 1, 2)
    return float(reweighed(tracks, ink + first_ink + second_ink, line)[-1].strength.mean())


@pytest.mark.parametrize(
    ("contrast", "sigma_px"), [(0.3, 1.2), (0.09, 0.9), (0.7, 2.2)], ids=["pencil", "hairline", "marker"]
)
def test_a_doubtful_line_with_sharp_or_bold_ink_is_raised(contrast, sigma_px):
    assert strength_after(*stroke(200, contrast, sigma_px), 0.55) == pytest.approx(PENCIL_STRENGTH)


def test_a_broad_pale_line_is_a_ghost():
    assert strength_after(*stroke(200, 0.1, 2.2), 0.55) < EVEN_LINE
    assert strength_after(*stroke(200, 0.1, 2.2), 0.95) == pytest.approx(SMEAR_STRENGTH)


@pytest.mark.parametrize(("strength", "kept"), [(0.6, False), (0.97, True)])
def test_a_straight_line_like_the_ruling_beside_it_is_dropped_unless_beyond_doubt(strength, kept):
    path, ink = stroke(200, 0.2, 1, sag_px=0)
    ruling = sum(stroke(row, 0.2, 1, sag_px=0)[1] for row in (170, 230))
    assert (strength_after(path, ink + ruling, strength) > EVEN_LINE) == kept
