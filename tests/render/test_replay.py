"""The replay page and the SVG, in a real browser."""

import os
import shutil

import pytest

from sprouts_scan import save_game
from tests.game.games import fouled, opening


@pytest.fixture(scope="module")
def page():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed, so the replay page is not tested.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser.new_page(viewport={"width": 390, "height": 844})
        browser.close()


def shown(page):
    return page.locator("svg path:not(.later)").count(), page.locator("svg text:visible").all_text_contents()


def test_the_page_replays_the_game_and_asks_for_nothing_else(page, tmp_path):
    file, requests = tmp_path / "game.html", []
    save_game(fouled(), file)
    page.clock.install()
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    assert requests == [file.as_uri()]
    assert shown(page) == (6, list("ABCDEF")) and "Illegal" in page.inner_text("#now")
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    page.click("#back")
    assert shown(page) == (4, list("ABCDE")) and "a loop at A" in page.inner_text("#now")
    assert page.inner_text("tr.latest").split() == ["2", "second", "A-E-A", *"31022", "first"]
    page.keyboard.press("ArrowLeft")
    assert shown(page) == (2, list("ABCD"))
    page.click("text=Start >> visible=true")
    assert shown(page) == (0, list("ABC"))
    page.click("#play")
    page.clock.run_for(10_000)
    assert shown(page)[0] == 6 and page.inner_text("#play") == "Play"


def test_the_svg_opens_with_all_its_text_inside_the_frame(page, tmp_path):
    save_game(opening(misere=True), tmp_path / "game.svg")
    page.goto((tmp_path / "game.svg").as_uri())
    boxes = page.evaluate(
        "[...document.querySelectorAll('text')].map(t => t.getBBox()).map(b => b.x + b.width)"
    )
    assert len(boxes) > 5 and min(boxes) > 0 and max(boxes) < 800
