"""Events, piles and their results, over HTTP."""

import csv
import io
import shutil
import zipfile
from pathlib import Path

import pytest
from sprouts_scan.service.events import piles
from sprouts_scan.service.store import FILE_NAME, StoreFailure

from tests.club.scans import blank_back, pile_of
from tests.service.planted import photo_of_three_games, three_games
from tests.service.tables import Table, ok, refusal, until, upload

pytestmark = pytest.mark.usefixtures("planted_scan")
FIRST = "/api/events/first"


@pytest.fixture
def pdf(monkeypatch):
    monkeypatch.setattr(piles, "scan", three_games)
    return pile_of([photo_of_three_games(), blank_back(), photo_of_three_games()])


def read(client, pdf, **fields):
    ok(client.post(f"{FIRST}/piles", files=[upload(pdf, name="=pile.pdf")], data=fields))
    until(lambda: not ok(client.get(FIRST))["piles"][0]["reading"])
    (pile,) = ok(client.get(FIRST))["piles"]
    return pile


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def standings_of(client, path=FIRST):
    return [(one["name"], one["won"], one["lost"]) for one in ok(client.get(path))["standings"]]


def test_matches_join_the_latest_event_and_earlier_ones_are_kept(client):
    early = Table(client, players=["Ana", "Ben"])
    path = f"/api/events/{ok(client.post('/api/events', json={'name': 'Spring'}))['id']}"
    late = Table(client, players=["Cy", "Di"])
    for table in (early, late):
        table.post("close", outcome="resigned")
    early.post("rounds")
    early.post("close", outcome="resigned", player=0)
    ok(client.post(f"{FIRST}/name", json={"name": "Winter"}))
    assert [one["name"] for one in ok(client.get("/api/events"))["events"]] == ["Spring", "Winter"]
    assert standings_of(client) == [("Ben", 2, 0), ("Ana", 0, 2)]
    assert standings_of(client, path) == [("Di", 1, 0), ("Cy", 0, 1)]
    rows = rows_of(client.get(f"{FIRST}/results.csv").content)
    assert [(row["game"], row["winner"], row["winner_name"]) for row in rows] == [
        ("1", "second", "Ben"),
        ("2", "first", "Ben"),
    ]
    unchanged = {"If-None-Match": client.get(path).headers["etag"]}
    assert client.get(path, headers=unchanged).status_code == 304
    client.delete(late.path)
    assert ok(client.get(path, headers=unchanged))["standings"] == []


def test_one_name_at_two_tables_is_pointed_out_and_can_be_changed(client):
    assert Table(client, players=["Di", " di"]).state["players"] == ["Di", "di (2)"]
    assert refusal(client.post("/api/matches", json={"players": ["Di", "\u3164"]})) == (422, "bad_field")
    Table(client, players=["Sam", "Ana"])
    other, _, _ = Table(client, players=["Ben", "SAM"]), Table(client), Table(client)
    assert ok(client.get(FIRST))["shared_names"] == ["SAM"]
    assert refusal(other.post("players", players=["Ben", "\u200b"])) == (422, "bad_field")
    assert other.post("players", players=["Ben", "Sam K"]).is_success
    assert ok(client.get(FIRST))["shared_names"] == [] and other.state["players"] == ["Ben", "Sam K"]


def test_what_the_first_release_stored_is_the_first_event(connect, tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(Path(__file__).with_name("store-version-1.sqlite3"), tmp_path / "data" / FILE_NAME)
    client = connect()
    (table,) = ok(client.get(FIRST))["tables"]
    assert table["score"] == [0, 1] and client.get(f"{FIRST}/site.zip?photos=true").is_success


def test_a_pile_becomes_results_and_a_site_and_counts_once(client, pdf, tmp_path):
    pile = read(client, pdf)
    assert read(client, pdf) == pile and (pile["pages_read"], pile["blank_pages"]) == (3, [2])
    assert [game["needs_a_look"] for game in pile["games"]] == [True, False, True] * 2
    assert refusal(client.post(f"{FIRST}/piles", files=[upload(pdf)], data={"misere": "true"}))[0] == 409
    naming = f"/api/piles/{pile['id']}/pages/{{}}/games/2/players"
    ok(client.post(naming.format(3), json={"players": ["<i>Zoë", "=Ben"]}))
    assert refusal(client.post(naming.format(2), json={"players": ["", ""]})) == (404, "not_found")
    assert standings_of(client) == [("=Ben", 1, 0), ("<i>Zoë", 0, 1)]
    named = rows_of(client.get(f"{FIRST}/results.csv").content)[4]
    assert (named["photo"], named["page"], named["winner_name"]) == ("'=pile.pdf", "3", "'=Ben")

    for photos in (False, True):
        site = zipfile.ZipFile(io.BytesIO(client.get(f"{FIRST}/site.zip", params={"photos": photos}).content))
        suffixes = [Path(name).suffix for name in site.namelist()]
        assert (suffixes.count(".html"), suffixes.count(".jpg")) == (7, 6 * photos)
        everything = b"".join(map(site.read, site.namelist()))
        assert b"pile.pdf" not in everything and "&lt;i&gt;Zoë" in site.read("index.html").decode()

    assert client.delete(f"/api/piles/{pile['id']}").is_success
    assert standings_of(client) == [] and not list((tmp_path / "data").glob("*.jpg"))


def test_a_pile_that_was_stopped_says_why_and_goes_on_when_sent_again(client, pdf, monkeypatch):
    def full(store, pile, file, page, read_page=piles.read_page):
        if page == 3:
            raise StoreFailure("No space left on device")
        return read_page(store, pile, file, page)

    with monkeypatch.context() as patch:
        patch.setattr(piles, "read_page", full)
        stopped = read(client, pdf)
    assert stopped["pages_read"] == 2 and "No space left" in stopped["failure"]
    whole = read(client, pdf)
    assert (whole["pages_read"], whole["failure"], len(whole["games"])) == (3, None, 6)
