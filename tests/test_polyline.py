import numpy as np
import pytest

from sprouts_scan.polyline import angle_between_deg, distances, length, middle_value, normals, resample

CORNER = np.array([(0, 0), (3, 0), (3, 4)])


@pytest.mark.parametrize("path", [CORNER, CORNER.astype(np.float32), CORNER[::-1].astype(float)])
def test_any_kind_of_array_is_measured_alike(path):
    assert length(path) == 7
    assert sorted(distances(path, (0, 0))) == [0, 3, 5]
    assert resample(path, 1)[[0, -1]].tolist() == path[[0, -1]].tolist()
    assert len(resample(path, 1)) == 8


def test_directions():
    assert normals(CORNER)[[0, -1]].tolist() == [[0, 1], [-1, 0]]
    assert angle_between_deg(np.array([1, 0]), np.array([-1, -1])) == pytest.approx(135)


@pytest.mark.parametrize("count", [1, 4, 7])
def test_the_middle_value_is_the_median(count):
    values = np.random.default_rng(count).random((3, count))
    assert middle_value(values) == pytest.approx(np.median(values, axis=1))
