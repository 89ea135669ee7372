"""A small event in Chromium: three phones, and the organiser at a laptop."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.club.scans import blank_back, pile_of, played_sheet
from tests.service.phone import KEY, PATIENCE_MS

_ASK = """async ([method, path]) => {
    const answer = await fetch(path, { method });
    return [answer.status, answer.ok ? null : (await answer.json()).error.code];
}"""


@pytest.fixture
def organiser(new_phone):
    laptop = new_phone(size=(1280, 720), is_mobile=False)
    laptop.page.goto(f"{laptop.site}/organiser?key={KEY}")
    return laptop


def test_three_phones_and_the_organiser(organiser, new_phone):
    organiser.tap("Events")
    organiser.pick("Start a new event")
    organiser.page.get_by_label("Name", exact=True).fill("Friday <club>")
    organiser.pick("Start it")
    organiser.sees("Friday <club>", within="h1")
    link = organiser.page.locator(".entry img").get_attribute("alt")
    ana, cy, spare = new_phone(), new_phone(), new_phone()
    for phone in (ana, cy, spare):
        phone.page.goto(link)
    ana.start_match("Ana", "Ben").photograph(0)
    cy.start_match("Cy", "Cy").photograph("blurred")
    organiser.sees("Table 2 is stuck (Cy and Cy (2))", within=".notes")
    organiser.shows(".table img:visible")

    # Cy has come by the address of Ana's match.
    match_id = ana.page.url.rpartition("/")[2]
    cy.page.goto(ana.page.url)
    cy.sees("You are watching", within=".dock")
    with cy.page.expect_response(lambda reply: reply.url.endswith(match_id) and reply.status == 200) as news:
        ana.photograph(1)
    assert ["ruling" in entry for entry in news.value.json()["rounds"][0]["timeline"]] == [False, True]
    cy.sees("Legal move")
    assert cy.page.get_by_role("button", name="More").is_disabled()
    assert cy.page.get_by_role("button", name="Undo").is_disabled()
    cy.fits("watching")
    for method, action in (("POST", "/undo"), ("POST", "/close"), ("GET", "/invitation"), ("DELETE", "")):
        assert cy.page.evaluate(_ASK, [method, f"/api/matches/{match_id}{action}"]) == [403, "not_yours"]
    cy.tap("Home")
    cy.sees("Cy 0 – 0 Cy (2)", within="main")  # noqa: RUF001
    assert "Ana" not in cy.page.locator("main").inner_text()

    # Ana's phone dies, and the spare one takes over.
    ana.context.close()
    organiser.tap("Table 1")
    organiser.pick("Give it to a phone")
    spare.page.goto(organiser.page.locator("dialog img").get_attribute("alt"))
    organiser.fits("organiser-giving-back")
    organiser.pick("Done")
    spare.tap("More")
    spare.pick("Resign", "Ben resigns")
    organiser.sees("1Ana10", "2Ben01", within=".standings")
    organiser.fits("organiser-tables")


def test_the_pile_gets_its_names_and_becomes_a_site(organiser, tmp_path):
    page, won = organiser.page, played_sheet(3, ("ANA", "BEN"))
    pile = pile_of([won, blank_back(), played_sheet(4, ("CY", "DI"), moves=2)])
    organiser.tap("The pile")
    with page.expect_file_chooser() as chooser:
        organiser.tap("Add scanned sheets")
    chooser.value.set_files({"name": "scan.pdf", "mimeType": "application/pdf", "buffer": pile})

    # The names are typed while a game that needs a look arrives above them.
    page.get_by_label("First player").last.click()
    page.keyboard.type("Zoë")
    organiser.sees("3 pages read. Passed over as blank: page 2.", within=".files")
    page.keyboard.type("\n\u200b\n")
    organiser.sees("Not saved. A name needs at least one visible character", within=".games")
    page.get_by_label("Second player").last.fill("Ben")
    page.keyboard.press("Enter")
    organiser.sees("1 to look at, 0 won but without names", within=".pile > h2")
    organiser.sees("Sheet 4", "Not finished after 2 moves", within="article:first-child")
    for strip in page.locator(".strip").all():
        expect(strip).not_to_have_js_property("naturalWidth", 0, timeout=PATIENCE_MS)
    organiser.fits("organiser-pile")
    organiser.tap("Look and correct")
    organiser.shows(".viewer svg image")
    organiser.tap("More")
    organiser.pick("Enter the result by hand", "The second player won")
    organiser.sees("0 to look at, 1 won but without names", within=".pile > h2")

    organiser.tap("Results")
    with page.expect_download() as download:
        organiser.pick("Website A ZIP")
    zipfile.ZipFile(download.value.path()).extractall(tmp_path / "site")
    organiser.site = (tmp_path / "site").as_uri()
    page.goto(f"{organiser.site}/index.html")
    organiser.sees("1Zoë10" if won.winner == "first" else "1Ben10", within="#standings")
    organiser.fits("site")
    organiser.tap("Zoë")
    page.get_by_role("button", name="Back").click()
    organiser.sees(f"Move {won.moves - 1}", within="#now")
