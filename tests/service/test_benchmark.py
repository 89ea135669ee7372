import pytest
from sprouts_scan.service.benchmark.load import measure


@pytest.mark.parametrize(("tables", "photos"), [(2, 4), pytest.param(30, 150, marks=pytest.mark.slow)])
def test_tables_uploading_at_once_all_get_right_answers(tables, photos):
    load = measure(tables=tables, photos=photos, side_px=800, games=1)
    assert load.right == len(load.upload_s) == photos
    assert load.health_s and load.memory_mb[photos] > 0
