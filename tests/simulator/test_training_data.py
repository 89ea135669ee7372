import cv2
import numpy as np
import pytest
from sprouts_scan.models.batches import batch, sample
from sprouts_scan.models.sheets import random_board, random_sheet
from sprouts_scan.models.strips import strip_examples
from sprouts_scan.models.targets import Plane
from sprouts_scan.models.tiles import CROP_PX, sheet_tiles

from sprouts_scan import InputError
from sprouts_scan.polyline import resample
from sprouts_scan.simulator.contacts import contacts_of
from sprouts_scan.simulator.marks import Curve, Ink
from sprouts_scan.simulator.real_pages import PAGE_SIDE_PX, page_files, read_page

DIAGRAM = """<!-- {"backgroundSize":500} -->
<definitions><sequenceFlow id="flow"/>
<BPMNEdge bpmnElement="flow"><waypoint x="100" y="102"/><waypoint x="300" y="102"/></BPMNEdge></definitions>"""
WORDS = """<annotation><size><width>1000</width></size>
<object><bndbox><xmin>100</xmin><ymin>400</ymin><xmax>300</xmax><ymax>450</ymax></bndbox></object></annotation>"""


@pytest.fixture
def data(tmp_path):
    """A folder in hdBPMN's layout. Each page has a line whose waypoints are 4 px off."""
    picture = cv2.line(np.full((700, 1000, 3), 230, np.uint8), (200, 200), (600, 200), (60, 60, 60), 2)
    for kind in ("images", "annotations", "words"):
        (tmp_path / "data" / kind / "ex00").mkdir(parents=True)
    for name in (f"ex00/ex00_writer000{number}" for number in (1, 2, 6)):
        cv2.imwrite(str(tmp_path / f"data/images/{name}.jpg"), picture)
        (tmp_path / f"data/annotations/{name}.bpmn").write_text(DIAGRAM)
        (tmp_path / f"data/words/{name}.xml").write_text(WORDS)
    split = "writer,split\nwriter0001,train\nwriter0002,test\nwriter0006,train\n"
    (tmp_path / "data/writer_split.csv").write_text(split)
    return tmp_path


def test_only_train_writers_are_used_and_some_are_kept_for_validation(data):
    assert [[path.stem[-1] for path in page_files(data, validation=kept)] for kept in (False, True)] == [
        ["1"],
        ["6"],
    ]


def test_another_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a copy of hdBPMN"):
        page_files(tmp_path, validation=False)


def test_waypoints_are_snapped_to_the_ink(data):
    page, zoom = read_page(page_files(data, validation=False)[0]), PAGE_SIDE_PX / 1000
    (line,) = page.lines
    assert line[:, 1] == pytest.approx(200.5 * zoom, abs=2)
    assert page.writing[round(425 * zoom), round(200 * zoom)]
    assert len(page.strokes) == 1


def test_a_seed_fixes_a_batch(data):
    page = read_page(page_files(data, validation=False)[0])

    def made():
        rng = np.random.default_rng(3)
        board = random_board(rng)
        tiles = sheet_tiles(rng, random_sheet(rng, board, board, page.strokes))
        return batch(rng, [sample(rng, tiles, [page], odd_stroke=bool(n % 2)) for n in range(12)])

    (pictures, planes), (again, _) = made(), made()
    assert np.array_equal(pictures, again)
    assert planes.shape[1:] == (len(Plane), CROP_PX, CROP_PX)
    assert planes[:, Plane.DISC].any()


SECOND_LINES = {
    "crosses far from the dot": ([(0, 0), (10, 8), (30, -8)], (True, False)),
    "swaps sides at the dot": ([(0, 0), (1.5, 0.8), (3, 0), (20, -15)], (False, False)),
    "runs along it for a little": ([(0, 0), (5, 0), (20, 15)], (False, False)),
    "runs along it for long": ([(0, 0), (25, 0), (30, 15)], (False, True)),
    "keeps a millimetre off": ([(0, 0), (4, 5), (12, 1.5), (30, 1.5), (35, 15)], (False, False)),
}


@pytest.mark.parametrize("name", SECOND_LINES)
def test_the_truth_allows_for_handwriting_at_a_shared_dot(name):
    corners, expected = SECOND_LINES[name]
    lines = [Curve(resample(np.array(path, float), 0.3), 0.5) for path in ([(0, 0), (50, 0)], corners)]
    found = contacts_of(Ink(lines=lines, dots=[(np.zeros(2), 1.5)]))
    assert (bool(found.crossings), bool(found.overlaps)) == expected


def test_strips_show_fouls_and_near_misses_with_a_line_along_their_middle(data):
    pages = [read_page(path) for path in page_files(data, validation=False)]
    examples = strip_examples(np.random.default_rng(1), pages, 60)
    assert {(each.is_foul, each.is_crossing) for each in examples} == {
        (False, False),
        (True, False),
        (True, True),
    }
    across = np.mean([each.strip[..., :3] for each in examples], axis=(0, 2, 3))
    assert abs(across.argmin() - len(across) / 2) < 3
