from itertools import combinations
from pathlib import Path

import cv2
import numpy as np
import pytest

from sprouts_scan import Photo
from sprouts_scan.polyline import project
from sprouts_scan.simulator.camera import frame
from sprouts_scan.vision.fine_pass import view_of
from sprouts_scan.vision.kit_layout import DICTIONARY, Layout
from sprouts_scan.vision.markers import find_kit
from tests.kit.sheets import PX_PER_MM, as_photo, game_sheet, with_markers_hidden

HIDDEN = [corners for count in range(4) for corners in combinations(range(4), count)]


@pytest.mark.parametrize(("seed", "hidden"), list(enumerate(HIDDEN)))
def test_any_markers_give_the_page_and_its_dots(seed, hidden):
    layout = Layout(("a4", "letter")[seed % 2], 2 + seed)
    page = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * np.array(layout.size_mm)
    view = frame(np.random.default_rng(seed), page, (1500, 2000), tilt_deg=20, fill=0.95).homography
    sheet = cv2.GaussianBlur(with_markers_hidden(layout, hidden), (0, 0), 1)
    picture = cv2.warpPerspective(sheet, view @ np.diag([1 / PX_PER_MM, 1 / PX_PER_MM, 1]), (1500, 2000))
    kit = find_kit(as_photo(picture))
    assert (kit.layout, kit.markers) == (layout, 4 - len(hidden))
    to_page = np.linalg.inv(view)
    assert project(to_page, kit.dots) == pytest.approx(layout.dots, abs=0.6)
    assert project(to_page, kit.corners) == pytest.approx(layout.play_area, abs=(0.5, 1, 2, 6)[len(hidden)])


def test_a_covered_dot_is_expected_but_not_vouched_for():
    layout = Layout("a4", 3)
    sheet = game_sheet(layout).copy()
    cv2.circle(sheet, (layout.dots[1] * PX_PER_MM).astype(int).tolist(), 60, 200, -1)
    assert find_kit(as_photo(sheet)).seen == (True, False, True)


def test_two_sheets_are_read_as_plain_paper():
    assert find_kit(as_photo(np.hstack([game_sheet(Layout("a4", 3))] * 2))) is None


@pytest.mark.parametrize("marker_id", [7, 216])
def test_somebody_elses_marker_is_no_kit(marker_id):
    page = np.full((1400, 1000), 255, np.uint8)
    page[50:120, 50:120] = cv2.aruco.getPredefinedDictionary(DICTIONARY).generateImageMarker(marker_id, 70)
    assert find_kit(as_photo(page)) is None


def test_ordinary_photos_are_no_kit():
    games = sorted((Path(__file__).parents[2] / "fixtures").glob("*/truth.json"))
    photos = [Photo.open(max(truth.parent.glob("*.jpg"))) for truth in games]
    assert [view_of(photo).kit for photo in photos] == [None] * max(1, len(games))
    assert find_kit(as_photo(np.zeros((1, 1), np.uint8))) is None
