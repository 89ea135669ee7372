import re
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
import pytest
from scipy.spatial.distance import cdist, pdist

from sprouts_scan import InputError, kit_pdf
from sprouts_scan.rules.labels import label_of
from sprouts_scan.vision.kit_layout import MAX_STARTING_DOTS, PAPERS_MM, Layout
from sprouts_scan.vision.markers import find_kit
from tests.kit.sheets import PX_PER_MM, as_photo, game_sheet, rendered

POINTS_PER_MM = 72 / 25.4
LAYOUTS = [Layout(paper, count) for paper in PAPERS_MM for count in range(1, MAX_STARTING_DOTS + 1)]


@pytest.mark.parametrize(("paper", "size_pt"), [("a4", (595.3, 841.9)), ("Letter", (612, 792))])
def test_the_kit_is_two_true_pages_with_the_rules_and_a_record(paper, size_pt):
    data = kit_pdf(paper=paper)
    pdf = pypdfium2.PdfDocument(data)
    assert [page.get_size() for page in pdf] == [pytest.approx(size_pt, abs=0.1)] * 2
    assert b"/PrintScaling /None" in data
    text = pdf[1].get_textpage().get_text_bounded()
    assert all(words in text for words in ("How to play", "Degree record", "6 to 8 moves"))


@pytest.mark.parametrize("count", [1, 7, 30])
def test_each_dot_has_its_letter_on_the_sheet_and_its_row_in_the_record(count):
    sheet, *rest = pypdfium2.PdfDocument(kit_pdf(starting_dots=count))
    for index, (x, y) in enumerate(Layout("a4", count).dots):
        box = np.array([x - 2, 297 - y - 2, x + 2, 297 - y + 2]) * POINTS_PER_MM
        assert sheet.get_textpage().get_text_bounded(*box).strip() == label_of(index)
    words = re.findall(r"\w+", " ".join(page.get_textpage().get_text_bounded() for page in rest))
    assert {label_of(index) for index in range(4 * count - 1)} <= set(words)


def test_only_the_dots_are_printed_in_the_play_area():
    layout = Layout("letter", 5)
    (left, top), _, (right, bottom), _ = (layout.play_area * PX_PER_MM).astype(int)
    ink_mm = (
        np.argwhere(game_sheet(layout)[top:bottom, left:right] < 250)[:, ::-1] + (left, top)
    ) / PX_PER_MM
    assert cdist(ink_mm, layout.dots).min(1).max() < 2.5


def test_every_layout_has_its_own_markers_and_dots_that_fit():
    for layout in LAYOUTS:
        assert [Layout.of_marker(layout.marker_id(c)) for c in range(4)] == [(layout, c) for c in range(4)]
        assert (layout.dots > layout.play_area[0] + 8).all()
        assert (layout.dots < layout.play_area[2] - 8).all()
        assert pdist(layout.dots).min(initial=99) > 14
    assert Layout.of_marker(199) is None


def test_no_small_layout_looks_the_same_upside_down():
    for layout in (Layout(paper, count) for paper in PAPERS_MM for count in range(2, 12)):
        assert cdist(layout.dots, np.array(layout.size_mm) - layout.dots).min(1).max() > 15


@pytest.mark.parametrize(("name", "layout"), [("a4-3", Layout("a4", 3)), ("letter-9", Layout("letter", 9))])
def test_sheets_printed_from_version_1_are_still_read(name, layout):
    page = rendered(Path(__file__).with_name(f"version-1-{name}.pdf").read_bytes())
    kit = find_kit(as_photo(cv2.rotate(page, cv2.ROTATE_180)))
    assert (kit.layout, kit.markers, all(kit.seen)) == (layout, 4, True)
    assert np.array(layout.size_mm) - kit.dots / PX_PER_MM == pytest.approx(layout.dots, abs=0.5)


@pytest.mark.parametrize("options", [{"starting_dots": 0}, {"starting_dots": 101}, {"paper": "a3"}])
def test_what_cannot_be_printed_is_refused(options):
    with pytest.raises(InputError, match=str(*options.values())):
        kit_pdf(**options)
