"""The phone page in real Chromium, at phone size, over plain HTTP."""

import io
import json
from dataclasses import replace

import pytest
from PIL import Image

from sprouts_scan import Finding, Question, Referee, Verdict
from tests.pictures import of_pages, saved
from tests.service import game
from tests.service.game import BLOT, FOUL_CURVE, THIRD_CURVE, B, D, E


@pytest.fixture
def phone(new_phone):
    return new_phone().scan_code()


def state_of(phone):
    return phone.page.evaluate("fetch(`/api/matches/${location.hash.split('/')[2]}`).then((r) => r.json())")


def test_a_match_of_two_rounds(phone):
    assert phone.page.evaluate("isSecureContext") is False and "key" not in phone.page.url
    phone.fits("home")
    phone.start_match()
    phone.fits("opening")
    phone.photograph(0)
    phone.sees("Ready to play", "Blue to move")
    phone.photograph(1, "Gallery")
    phone.sees("Legal move", "Blue drew A to B, new dot C. Plum to move.")

    phone.photograph("blurred")
    phone.sees("Cannot tell")
    phone.fits("blurred")
    phone.photograph("2 with a blot", "Retake photo")
    phone.sees("Not allowed")
    phone.tap("Correct the reading")
    phone.edit("Remove", game.places("2 with a blot", BLOT), (7, -7))
    phone.fits("dot-correction")
    phone.tap("Done")
    phone.sees("Legal move", "Plum drew A to B, new dot D.", "Accepted on the players")
    phone.fits("corrected")

    phone.photograph(3)
    phone.sees("new dot E")
    # Two bare dots are alike, so either may have got the first letter.
    a, b = "AB" if "A to C" in phone.page.inner_text(".card") else "BA"
    phone.page.reload()
    phone.sees(f"Blue drew {a} to C, new dot E. Plum to move.")
    phone.shows(".curve.new", 2)
    phone.shows(f"[aria-label='Dot {a}, 3 lines']")
    phone.fits("legal")
    assert phone.page.get_by_text("Hint").count() == phone.page.get_by_text("Review").count() == 0

    phone.touch(3, B)
    phone.sees(f"From {b} to")
    phone.touch(3, D)
    phone.sees(f"{b} to D: yes")
    phone.shows(".curve.route")
    phone.fits("route")
    phone.tap("Dot A")
    phone.tap("Dot B")
    phone.sees("A to B: no")
    phone.tap("Back to the game")
    phone.tap("Try a curve")
    phone.trace(3, FOUL_CURVE)
    phone.sees("That would be a foul", "crosses")
    phone.fits("traced-foul")
    phone.trace(3, (B, (20, 6), (8, 18), D))
    phone.sees("That is allowed")
    phone.tap("Back to the game")

    phone.photograph("3 and a foul")
    phone.sees("Not allowed", "crosses", "It is still Plum’s turn.")  # noqa: RUF001
    phone.shows(".ring.bad")
    phone.fits("foul")
    phone.photograph(4)
    phone.sees(f"Plum drew {b} to D")
    phone.tap("Any move left?")
    phone.sees("There is a move")
    phone.tap("Back to the game")
    phone.photograph(5)
    phone.sees("Blue wins round 1!")
    phone.fits("won")
    phone.tap("Any move left?")
    phone.sees("No move is left")
    phone.tap("Back to the game")

    phone.tap("Review")
    phone.sees("Move 4 let the win slip", "A winning move was")
    phone.shows(".curve.route")
    phone.fits("review")
    phone.tap("Earlier")
    phone.sees("Move 3", "Plum wins with best play")
    phone.tap("Back to the match")
    phone.tap("Foul, overruled")
    phone.sees("Not allowed", "The players overruled this reading.")
    phone.fits("overruled")
    phone.tap("Back to now")

    phone.tap("Start round 2")
    phone.sees("Round 2", "Plum will move first")
    phone.photograph(0)
    phone.sees("Plum to move")
    phone.photograph("blurred")
    phone.tap("Leave unresolved")
    phone.pick("Record it as unresolved")
    phone.sees("Round 2 is unresolved", "Nobody scores")
    phone.fits("unresolved")
    phone.tap("More")
    phone.fits("menu")
    record = json.loads(phone.download("Download the whole match"))
    assert (record["score"], [one["outcome"] for one in record["rounds"]]) == ([1, 0], ["won", "unresolved"])
    phone.tap("Home")
    phone.sees("Blue 1 – 0 Plum", within=".past a")  # noqa: RUF001
    phone.fits("past")


def test_the_players_have_the_last_word_on_a_small_phone(new_phone, monkeypatch):
    phone = new_phone(size=(360, 600)).scan_code().start_match(options=["Hints"])
    phone.photograph(0)
    phone.sees("Ready to play")
    phone.photograph(1)
    phone.sees("Legal move")
    phone.tap("Hint")
    phone.sees("Try ", "Plum wins")
    phone.shows(".curve.route")
    phone.fits("small-hint")
    phone.tap("Back to the game")

    # Whether a real photo raises a doubt depends on the network's weights, so this one is planted.
    def doubting(referee, photo, *, answers=()):
        ruling = judge(referee, photo, answers=answers)
        doubt = Finding("unclear_dot", "Is there a dot here?", *game.view("2").at(D), Question.DOT)
        if not answers:
            referee.rulings[-1] = replace(ruling, verdict=Verdict.UNRESOLVED, moves=(), doubts=(doubt,))
        return referee.rulings[-1]

    judge = Referee.judge
    with monkeypatch.context() as patch:
        patch.setattr(Referee, "judge", doubting)
        phone.photograph(2)
        phone.sees("Is there a dot here?")
        phone.fits("small-doubt")
        phone.tap("That is a dot")
        phone.sees("Legal move", "new dot D")

    phone.photograph("3 half drawn")
    phone.tap("Correct the reading")
    phone.edit("Add", game.places("3 half drawn", *THIRD_CURVE), (-7, 7))
    phone.sees("Not legal as shown", "no new dot")
    phone.edit("Add", game.places("3 half drawn", E), (7, 7))
    phone.fits("small-tracing")
    phone.tap("Done")
    phone.sees("Legal move", "new dot E", "Accepted on the players")
    phone.fits("small-legal")

    for question in ("Undo it", "Undo it", "Remove it"):
        phone.tap("Undo")
        with phone.page.expect_response("**/undo"):
            phone.pick(question)
        phone.shows(".dock[inert]", 0)
        phone.shows(".chip.good", 2)
    phone.shows(".chip.taken_back")
    phone.tap("Undo")
    phone.sees("Too late to take back", within="dialog")
    phone.fits("small-too-late")
    phone.pick("Cancel")
    phone.tap("More")
    phone.pick("Resign", "Blue resigns")
    phone.sees("Plum wins round 1!", "Blue resigned.")


def test_a_photo_outlasts_a_lost_connection_and_a_reload_and_counts_once(phone):
    phone.start_match()
    phone.page.route("**/photos", lambda route: route.abort())
    phone.photograph(0)
    phone.sees("Waiting to send", "safe on this phone")
    phone.fits("waiting")
    phone.page.reload()
    phone.sees("Waiting to send")
    phone.page.unroute("**/photos")
    phone.sees("Ready to play")

    phone.page.evaluate(LOSE_NEXT_ANSWER)
    phone.photograph(1)
    phone.sees("Waiting to send")
    phone.sees("Legal move")
    assert len(state_of(phone)["rounds"][0]["timeline"]) == 2


LOSE_NEXT_ANSWER = """() => {
    const { send } = XMLHttpRequest.prototype;
    XMLHttpRequest.prototype.send = function (body) {
        if (body instanceof FormData) {
            this.onload = this.onerror;
            XMLHttpRequest.prototype.send = send;
        }
        send.call(this, body);
    };
}"""


def test_a_large_sideways_photo_is_sent_small_and_upright_and_can_be_pinched(phone):
    large, file = (
        Image.open(io.BytesIO(game.photo(0))).crop((90, 0, 630, 720)).resize((3000, 4000)),
        io.BytesIO(),
    )
    exif = Image.Exif()
    exif[0x0112] = 6
    large.rotate(90, expand=True).save(file, "JPEG", exif=exif)
    phone.start_match()
    phone.photograph(b"no photo")
    phone.sees("is not a JPEG", within="dialog")
    phone.pick("OK")
    phone.photograph(file.getvalue())
    phone.sees("Ready to play")
    assert state_of(phone)["rounds"][0]["timeline"][0]["photo_size"] == [1500, 2000]

    width = "document.querySelector('.viewer > svg').viewBox.baseVal.width"
    before = phone.page.evaluate(width)
    phone.gesture([[{"x": 195 + side * gap, "y": 380} for side in (-1, 1)] for gap in (30, 50, 70, 90)])
    assert phone.page.evaluate(width) < 0.6 * before


def test_a_photo_that_is_nearly_small_enough_is_sent_as_it_is(phone):
    is_kept = """async ([bytes, sidePx]) => {
        const file = new Blob([new Uint8Array(bytes)]);
        return (await (await import("/page/shrink.js")).shrink(file, sidePx)) === file;
    }"""
    assert [phone.page.evaluate(is_kept, [list(game.photo(0)), side]) for side in (700, 360)] == [True, False]


def test_a_second_phone_follows_and_names_stay_text(phone, new_phone):
    name = "<img src=x onerror=alert(1)>"
    phone.start_match(name, "W" * 40)
    phone.tap("More")
    phone.pick("Add a second phone")
    link = phone.page.locator("dialog img").get_attribute("alt")
    phone.fits("invitation")
    phone.pick("OK")

    other = new_phone()
    other.page.goto(other.site)
    other.sees("Scan the QR code first", within="h1")
    other.fits("locked")
    other.page.goto(link)
    other.photograph(0)
    phone.sees(f"{name} to move")
    phone.shows("img", 0)
    phone.fits("long-names")

    polls = "**/api/matches/*"
    phone.page.route(polls, lambda route: route.abort())
    phone.sees("No connection", within="#offline:visible")
    other.photograph(1)
    other.sees("Legal move")
    phone.photograph("1 again")
    phone.sees("The match has moved on", within="dialog")
    phone.pick("Send it anyway")
    other.sees("Nothing new")
    phone.page.unroute(polls)

    other.tap("More")
    other.pick("Delete the match", "Delete it")
    phone.sees("There is no such match", within="main")
    phone.fits("deleted")


def test_digitizing_a_sheet_and_printing_the_kit(phone):
    phone.tap("Print the kit")
    phone.fits("kit")
    assert phone.download("Letter paper").startswith(b"%PDF")
    phone.tap("Digitize a sheet")
    phone.sees("Photograph the sheet")
    phone.fits("digitize")
    phone.photograph("two games", "Gallery")
    phone.sees("2 games found")
    phone.page.reload()
    phone.shows("rect.ring", 2)
    phone.fits("pick-a-game")
    phone.touch("two games", (0, -48))
    phone.sees("The first player won", "2 starting dots, 5 moves")
    assert phone.page.locator(".viewer img").evaluate(
        "(image) => image.decode().then(() => image.naturalWidth)"
    )
    phone.fits("clean-drawing")
    phone.tap("Download")
    phone.fits("downloads")
    assert b"<svg" in phone.download("Drawing")


def test_every_page_of_a_file_is_digitized_and_a_cut_photo_is_called_damaged(phone):
    large = saved(Image.open(io.BytesIO(game.photo(5))).resize((4100, 4100)), "JPEG")
    phone.tap("Digitize a sheet")
    phone.photograph(large[: len(large) // 2], "Gallery")
    phone.sees("is damaged or cut short", within="dialog")
    phone.fits("cut-short")
    phone.pick("OK")
    phone.photograph(of_pages([game.photo(sheet) for sheet in (5, 1, 0)], "TIFF")[:-100_000], "Gallery")
    phone.sees("The first player won")
    phone.fits("first-page")
    phone.tap("Page 3")
    phone.sees("This page cannot be read", "page 3 is damaged")
    phone.fits("bad-page")
    phone.tap("Delete")
    phone.pick("Delete it")
    phone.sees("The first player won")
    phone.shows("nav[aria-label=Pages] button", 2)
    phone.tap("Page 2")
    phone.sees("Not finished yet")
    phone.tap("Home")
    phone.sees("Page 2", within="section.past:last-child")
    phone.fits("pages-at-home")
