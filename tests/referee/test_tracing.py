import numpy as np
import pytest

from sprouts_scan.polyline import heading, length, resample
from sprouts_scan.referee.search import Reading
from sprouts_scan.referee.tracing import trace
from sprouts_scan.vision.dots import DotCandidate
from sprouts_scan.vision.network import InkMaps
from sprouts_scan.vision.stroke_graph import Edge, StrokeGraph

BLANK = InkMaps(*np.zeros((3, 200, 200), np.float32), np.zeros((50, 50, 5), np.float32))


@pytest.mark.parametrize("radius_px", [10, 25])
@pytest.mark.parametrize("shared_px", [2, 6])
def test_a_curl_stays_on_its_line_where_thinning_has_made_two_junctions_of_the_crossing(radius_px, shared_px):
    left, right = np.array([100.0, 100]), np.array([100.0 + shared_px, 100])
    ring = [(left + right) / 2 + radius_px * (heading(a) - [0, 1]) for a in np.linspace(2, 7.4, 40)]
    paths = [[(20, 100), left], [left, right], [left, *ring, right], [right, (180, 100)]]
    edges = [
        Edge(nodes, resample(np.array(path, float), 1), logit=6)
        for nodes, path in zip([(0, 2), (2, 3), (2, 3), (3, 1)], paths, strict=True)
    ]
    graph = StrokeGraph([DotCandidate(np.array([x, 100.0]), 6, 9) for x in (14, 186)], edges, 12)
    (stroke,) = trace(graph, Reading((0, 1), {0: 1, 1: 2, 2: 1, 3: 1}), BLANK).strokes
    assert set(stroke.dots) == {0, 1}
    assert length(stroke.path) == pytest.approx(172 + shared_px + edges[2].length, abs=6)
