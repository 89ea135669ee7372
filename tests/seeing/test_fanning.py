import numpy as np

from sprouts_scan.polyline import resample
from sprouts_scan.seeing.dots import Spot
from sprouts_scan.seeing.fanning import fan_out
from sprouts_scan.seeing.web import Piece, Web


def headings_after_fanning(*paths):
    web = Web(12)
    web.dots[0] = Spot(np.zeros(2), 6, 7)
    pieces = [
        web.add(Piece((0, end), resample(np.array(path, float), 1))) for end, path in enumerate(paths, 1)
    ]
    before = [piece.path[1:].copy() for piece in pieces]
    fan_out(web)
    assert all(np.array_equal(piece.path[1:], path) for piece, path in zip(pieces, before, strict=True))
    return [np.arctan2(*piece.path[0, ::-1]) for piece in pieces]


def test_lines_that_start_in_the_wrong_order_take_the_order_in_which_they_part():
    upper, lower, _ = headings_after_fanning([(8, 1), (80, -30)], [(8, -1), (80, 30)], [(-8, 0), (-80, 0)])
    assert upper < lower


def test_lines_that_start_well_apart_are_left_alone():
    headings = headings_after_fanning([(0, 8), (80, 30)], [(8, 0), (80, -30)], [(-8, 0), (-80, 0)])
    assert headings == [np.pi / 2, 0, np.pi]
