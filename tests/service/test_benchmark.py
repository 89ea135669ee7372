import pytest
from sprouts_scan.service.benchmark.afternoon import measure_afternoon
from sprouts_scan.service.benchmark.load import measure


@pytest.mark.parametrize(("tables", "photos"), [(2, 4), pytest.param(30, 150, marks=pytest.mark.slow)])
def test_tables_uploading_at_once_all_get_right_answers(tables, photos):
    load = measure(tables=tables, photos=photos, side_px=800, games=1)
    assert load.right == len(load.upload_s) == photos
    assert load.health_s and load.memory_mb[photos] > 0


@pytest.mark.slow
def test_tables_at_their_own_pace_get_right_answers_beside_reviews():
    found = measure_afternoon(tables=2, duration_s=6, side_px=800, games=1, reviewers=1, move_every_s=(1, 2))
    assert found.load.right == len(found.load.upload_s) > 0
    assert found.reviews and found.most_memory_mb > 0
