from sprouts_scan.sources.arrivals import STALLED_S, UNCHANGED_S, Arrivals
from tests.pictures import noise, saved

JPEG = saved(noise(), "JPEG")


def names(arrivals, now_s):
    return [page.path.name for page in arrivals.ready(now_s)]


def test_a_half_written_photo_is_waited_for_and_keeps_its_turn(tmp_path):
    arrivals = Arrivals(tmp_path)
    (tmp_path / "1.jpg").write_bytes(JPEG[:2000])
    (tmp_path / "2.jpg").write_bytes(JPEG)
    assert names(arrivals, 0) == names(arrivals, 10) == []
    (tmp_path / "1.jpg").write_bytes(JPEG)
    assert names(arrivals, 11) == []
    assert names(arrivals, 11 + UNCHANGED_S) == ["1.jpg", "2.jpg"]
    assert names(arrivals, 20) == []


def test_a_photo_that_never_gets_whole_is_given_up(tmp_path):
    arrivals = Arrivals(tmp_path)
    (tmp_path / "1.jpg").touch()
    assert (names(arrivals, 0), names(arrivals, 5), names(arrivals, STALLED_S)) == ([], [], ["1.jpg"])


def test_a_sync_programs_own_files_are_passed_over(tmp_path):
    arrivals = Arrivals(tmp_path)
    for name in (".syncthing.1.jpg.tmp", "1.jpg.part", "2.jpg.crdownload"):
        (tmp_path / name).write_bytes(JPEG)
    (tmp_path / "notes.txt").write_text("3 dots")
    assert names(arrivals, 0) == names(arrivals, 5) == []
    (tmp_path / "1.jpg.part").rename(tmp_path / "1.jpg")
    assert (names(arrivals, 6), names(arrivals, 8)) == ([], ["1.jpg"])
