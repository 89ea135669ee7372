from pathlib import Path

import cv2
import numpy as np
import pytest

from sprouts_scan import Photo, kit_pdf
from sprouts_scan.club.pile import sort_page
from tests.club.scans import blank_back, rules_page, scanned
from tests.kit.sheets import rendered

EARLIER_KIT = Path(__file__).parents[1] / "kit" / "version-1-letter-9.pdf"


def passed_over(jpeg):
    return sort_page(Photo.from_bytes(jpeg), in_pile=True).passed_over


def test_rules_of_any_kit_are_passed_over_but_not_a_page_sent_alone():
    further_record = scanned(rendered(kit_pdf(starting_dots=30), 2), upside_down=True)
    for page in (scanned(rendered(EARLIER_KIT.read_bytes(), 1)), further_record):
        assert passed_over(page) == "rules"
    assert sort_page(Photo.from_bytes(rules_page()), in_pile=False).passed_over is None


def test_a_back_with_holes_dust_and_show_through_is_blank():
    assert passed_over(blank_back()) == "blank"


@pytest.mark.parametrize(("paper", "pencil"), [(255, 205), (0, 0)], ids=["faint and small", "black"])
def test_a_page_that_may_hold_a_game_is_not(paper, pencil):
    page = cv2.circle(np.full((2376, 1680), paper, np.uint8), (500, 700), 80, pencil, 3)
    assert passed_over(scanned(page)) is None
