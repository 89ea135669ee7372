"""A phone in Chromium, worked as a player works it: by what the screen says, and by touch."""

import os
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

from sprouts_scan.polyline import resample
from tests.service import game

KEY = "a-key-that-only-the-tests-know"
PATIENCE_MS = 60_000

_ON_SCREEN = """(places) => {
    const matrix = document.querySelector(".viewer > svg").getScreenCTM();
    return places.map(([x, y]) => new DOMPoint(x, y).matrixTransform(matrix)).map(({x, y}) => [x, y]);
}"""


class Phone:
    def __init__(self, browser, site, size=(390, 780), *, is_mobile=True, **options):
        self.site, self.faults = site, []
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            device_scale_factor=2 if os.environ.get("SPROUTS_SCREENSHOTS") else 1,
            is_mobile=is_mobile,
            has_touch=True,
            reduced_motion="reduce",
            **options,
        )
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = page = self.context.new_page()
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", lambda note: "Content Security" in note.text and self.faults.append(note.text))
        page.on("request", lambda request: self.site in request.url or self.faults.append(request.url))

    def scan_code(self):
        self.page.goto(f"{self.site}/?key={KEY}")
        return self

    def start_match(self, first="Blue", second="Plum", *, options=()):
        self.page.get_by_label("First player").fill(first)
        self.page.get_by_label("Second player").fill(second)
        for option in options:
            self.page.get_by_label(option).tap()
        self.tap("Start the match")
        self.sees("Round 1")
        return self

    def tap(self, label):
        top = self.page.locator("dialog" if self.page.locator("dialog[open]").count() else "main")
        top.get_by_role("button", name=label).or_(top.get_by_role("link", name=label)).last.tap()

    def pick(self, *labels):
        """Goes through a menu or a question, one dialog after another."""
        for label in labels:
            self.page.locator("dialog[open]").get_by_role("button", name=label).tap()

    def begin_with(self, sheet):
        """Starts the round from a sheet that holds moves already."""
        self.photograph(sheet)
        self.tap("Blue began")

    def edit(self, mode, points, miss=(0, 0)):
        """In the editor, a tap on one point of the photo or a trace through several, all off by `miss`."""
        self.page.get_by_role("button", name=mode, exact=True).tap()
        path = self.on_photo(points) + miss
        with self.page.expect_response("**/edits"):
            if len(path) == 1:
                self.page.touchscreen.tap(*path[0])
            else:
                self.gesture([[{"x": x, "y": y}] for x, y in resample(path, 12)])
        self.shows(".card progress", 0)

    def photograph(self, sheet, button="Take photo"):
        data = sheet if isinstance(sheet, bytes) else game.photo(sheet)
        with self.page.expect_file_chooser() as chooser:
            self.tap(button)
        chooser.value.set_files({"name": "image.jpg", "mimeType": "image/jpeg", "buffer": data})

    def sees(self, *texts, within=".card"):
        for text in texts:
            expect(self.page.locator(within)).to_contain_text(text, timeout=PATIENCE_MS)

    def shows(self, selector, count=1):
        expect(self.page.locator(selector)).to_have_count(count, timeout=PATIENCE_MS)

    def settle(self):
        self.page.locator("dialog").wait_for(state="detached")
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def on_screen(self, sheet, places):
        """Where the photo on screen shows these places of the sheet, which are given in millimetres."""
        return self.on_photo([game.view(str(sheet)).at(place) for place in places])

    def on_photo(self, pixels):
        self.settle()
        return np.array(self.page.evaluate(_ON_SCREEN, np.array(pixels, float).tolist()))

    def touch(self, sheet, place):
        self.page.touchscreen.tap(*self.on_screen(sheet, [place])[0])

    def trace(self, sheet, places):
        points = self.on_screen(sheet, resample(np.array(places, float), 6))
        self.gesture([[{"x": x, "y": y}] for x, y in points])

    def gesture(self, steps):
        """Each step lists where the fingers are."""
        devtools = self.context.new_cdp_session(self.page)
        kinds = ["touchStart", *["touchMove"] * (len(steps) - 1), "touchEnd"]
        for kind, fingers in zip(kinds, [*steps, []], strict=True):
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    def download(self, label):
        with self.page.expect_download() as download:
            self.pick(label)
        return download.value.path().read_bytes()

    def fits(self, name):
        """Checks that nothing sticks out sideways. With SPROUTS_SCREENSHOTS set, saves the screen there."""
        assert self.page.evaluate("document.documentElement.scrollWidth") == self.page.viewport_size["width"]
        if folder := os.environ.get("SPROUTS_SCREENSHOTS"):
            self.page.wait_for_timeout(500)
            self.page.screenshot(path=Path(folder) / f"{name}.png")
