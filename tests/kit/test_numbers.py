from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
import pytest

from sprouts_scan import InputError, Photo, kit_pdf
from sprouts_scan.vision.kit_layout import MAX_SHEET_NUMBER, Layout, number_markers, number_of_markers
from sprouts_scan.vision.markers import find_kit
from sprouts_scan.vision.sheet_number import sheet_number
from tests.kit.sheets import PX_PER_MM, KitGame, as_photo, rendered


def number_on(photo):
    return sheet_number(photo, find_kit(photo))


def numbered(number, **options):
    return rendered(kit_pdf(sheets=1, first_number=number, rules=False, **options))


@pytest.mark.parametrize(("rules", "step"), [(True, 2), (False, 1)])
def test_a_class_gets_sheets_that_people_and_the_scanner_can_number(rules, step):
    pdf = kit_pdf(sheets=3, first_number=99, rules=rules, paper="letter")
    texts = [page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(pdf)]
    assert ["How to play" in text for text in texts] == [False, True][:step] * 3
    for index, number in enumerate((99, 100, 101)):
        assert f"Sheet {number}" in texts[index * step]
        assert number_on(as_photo(rendered(pdf, index * step))) == number


def test_every_number_has_its_own_markers_and_none_is_a_corners():
    for number in range(1, MAX_SHEET_NUMBER + 1):
        ids = number_markers(number)
        assert number_of_markers(ids) == number and not any(map(Layout.of_marker, ids))


def test_the_number_is_read_in_tilted_photos_and_in_a_mirror():
    game = KitGame(4)
    game.page, game.close_ups = replace(game.page, printed=numbered(4207)), 0
    for _ in range(2):
        assert number_on(Photo.from_bytes(game.shoot(game.inks[-1], "legal", game.board).jpeg)) == 4207
    assert number_on(as_photo(cv2.flip(game.page.printed, 1))) == 4207


@pytest.mark.parametrize("place", [0, 1])
def test_half_a_number_is_no_number(place):
    scrap = (Layout("a4", 3).number_outline(place) + 3) * PX_PER_MM
    assert number_on(as_photo(cv2.fillConvexPoly(numbered(1207), scrap.astype(np.int32), 120))) is None


@pytest.mark.parametrize(("name", "number"), [("version-1-a4-3", None), ("version-1-numbered", 1207)])
def test_sheets_that_are_printed_already_keep_their_number(name, number):
    assert number_on(as_photo(rendered(Path(__file__).with_name(f"{name}.pdf").read_bytes()))) == number


@pytest.mark.parametrize("options", [{"sheets": 0}, {"first_number": 0}, {"sheets": 2, "first_number": 9999}])
def test_numbers_that_cannot_be_printed_are_refused(options):
    with pytest.raises(InputError, match="not"):
        kit_pdf(**options)
