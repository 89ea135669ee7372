"""A scanner's PDF becomes the club's table and site."""

import csv
import subprocess
import sys
import time

import psutil
import pytest

from sprouts_scan.referee import scanning
from tests.cli.running import run, run_json
from tests.club.scans import blank_back, pile_of, played_sheet, rules_page
from tests.service.planted import photo_of_three_games, three_games


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def photo(tmp_path, monkeypatch):
    """It is read as three games: one under way, one that the second player won, and a foul."""
    monkeypatch.setattr(scanning, "scan", three_games)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.jpg").write_bytes(photo_of_three_games())
    return "a.jpg"


def test_a_pile_with_names_becomes_a_table_and_a_site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    won, begun = played_sheet(3, ("ANA", "BEN")), played_sheet(4, ("CY", "DI"), moves=2)
    (tmp_path / "scan.pdf").write_bytes(pile_of([won, rules_page(), blank_back(), begun]))
    (tmp_path / "names.csv").write_text("sheet,first,second\n3,Zoë,=Ben\n4,Cy,Cy\n9,Ed,Flo", "utf-8")
    files = ("--export", "results.csv", "--site", "club", "--name-strips", "strips")
    status, printed = run("scan", "scan.pdf", "--names", "names.csv", *files)
    assert status == 0 and "rules or blank: 2 pages" in printed and "lines of the names: 4." in printed
    assert printed.rindex("page 4, sheet 4") < printed.rindex("page 1, sheet 3")
    columns = (
        "page",
        "sheet",
        "verdict",
        "starting_dots",
        "moves",
        "winner",
        "first_player",
        "second_player",
    )
    assert [[row[column] for column in columns] for row in rows_of(tmp_path / "results.csv")] == [
        ["1", "3", "legal", "3", str(won.moves), won.winner, "Zoë", "'=Ben"],
        ["4", "4", "legal", "3", "2", "", "Cy", "Cy (2)"],
    ]
    assert "Zoë" in (tmp_path / "club" / "game-1.html").read_text("utf-8")
    assert not list(tmp_path.glob("club/*.jpg")) and len(list(tmp_path.glob("strips/*.jpg"))) == 2
    assert run_json("scan", "scan.pdf", "--page", "4")[1]["sheet_number"] == 4
    assert run("scan", "scan.pdf", "--page", "5")[0] == 2


def test_what_was_typed_into_the_table_is_used_and_never_lost(photo, tmp_path):
    table = tmp_path / "results.csv"
    for _ in range(2):
        assert run_json("scan", photo, "--export", table)[1]["exports"] == [str(table)]
    rows = rows_of(table)
    rows[1] |= {"first_player": "Ana", "winner": "first"}
    rows[2] |= {"winner": "first"}
    with table.open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows([rows[0], *(row.values() for row in rows)])
    typed = table.read_bytes()
    (tmp_path / "other.csv").write_text("page,game,first,second\n1,2,Ana,Ben")
    for names in ((), ("--names", "other.csv")):
        assert run_json("scan", photo, "--export", table, *names)[1]["error"]["code"] == "would_overwrite"
    assert table.read_bytes() == typed
    run("scan", photo, "--export", table, "--names", table)
    rows = rows_of(table)
    assert [(row["winner"], row["first_player"]) for row in rows] == [
        ("", ""),
        ("second", "Ana"),
        ("first", ""),
    ]
    assert "by hand" in rows[2]["note"]


def test_a_site_replaces_only_an_earlier_site_and_takes_its_photos_down(photo, tmp_path):
    (site := tmp_path / "club").mkdir()
    (site / "index.html").write_text("The club's own page")
    assert run("scan", photo, "--site", site)[0] == 4 and len(list(site.iterdir())) == 1
    (site / "index.html").rename(site / "about.html")
    run("scan", photo, "--site", site, "--site-photos", "--title", "<b>$x")
    assert len(list(site.glob("*.jpg"))) == 3 and "<h1>&lt;b&gt;$x" in (site / "index.html").read_text(
        "utf-8"
    )
    run("scan", photo, "--site", site)
    assert not list(site.glob("*.jpg")) and (site / "about.html").exists()


@pytest.mark.slow
def test_sixty_pages_are_right_and_take_no_more_memory_than_the_first_twenty(tmp_path):
    sheets = {number: played_sheet(number) for number in range(1, 41)}
    backs = {0: [rules_page()], 2: [blank_back()]}
    pages = [page for number, sheet in sheets.items() for page in (sheet, *backs.get(number % 4, ()))]
    (tmp_path / "scan.pdf").write_bytes(pile_of(pages))
    (tmp_path / "names.csv").write_text("sheet,first,second\n" + "".join(f"{n},A{n},B\n" for n in sheets))
    words = (
        "scan scan.pdf --names names.csv --export results.csv --site club --site-photos --name-strips strips"
    )
    command = [sys.executable, "-m", "sprouts_scan", *words.split()]
    early_mb = most_mb = 0
    with psutil.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as scan:
        while scan.poll() is None:
            most_mb = max(most_mb, scan.memory_info().rss / 1e6)
            early_mb = early_mb if (tmp_path / "strips" / "scan-p20.names.jpg").exists() else most_mb
            time.sleep(0.05)
    print(f"At most {early_mb:.0f} MB up to page 20, and {most_mb:.0f} MB in all.")
    assert len(pages) == 60 and most_mb < 1.2 * early_mb
    found = [
        (row["sheet"], row["moves"], row["winner"], row["first_player"])
        for row in rows_of(tmp_path / "results.csv")
    ]
    assert found == [(str(n), str(sheet.moves), sheet.winner, f"A{n}") for n, sheet in sheets.items()]
    wins = sum(sheet.winner == "second" for sheet in sheets.values())
    assert f"<bdi>B</bdi></th><td>{wins}</td><td>{40 - wins}</td>" in (
        tmp_path / "club/index.html"
    ).read_text("utf-8")
    assert len(list(tmp_path.glob("club/game-*.html"))) == 40 and scan.returncode == 0
