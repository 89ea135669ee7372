"""What goes wrong round a table: lost connections, second thoughts and a very small screen."""

import pytest

from sprouts_scan import Finding, Question, Referee, Ruling, Verdict
from tests.service.planted import OPENING, photo_of_three_games
from tests.service.tables import Table, ok, refusal, upload

pytestmark = pytest.mark.usefixtures("planted_scan")

PHOTO = photo_of_three_games()
_LOSE_ANSWERS = """() => {
    const { send } = XMLHttpRequest.prototype;
    XMLHttpRequest.prototype.send = function (body) {
        if (body instanceof FormData) this.onload = this.onerror;
        send.call(this, body);
    };
}"""
_POST = """(path) => fetch(`/api/${path}`, {method: "POST", headers: {"Content-Type": "application/json"},
    body: path.endsWith("close") ? '{"outcome": "resigned"}' : "{}"}).then((reply) => reply.json())"""


@pytest.fixture(autouse=True)
def planted_rulings(monkeypatch):
    """A round's first photo is accepted, and every later one raises a doubt."""

    def judge(referee, photo, **_):
        message = "Is there a dot in the ring? Draw over it or rub it out fully, and take the photo again."
        doubts = (Finding("unclear_dot", message, 250, 200, Question.DOT),) if referee.rulings else ()
        verdict = Verdict.UNRESOLVED if doubts else Verdict.START
        referee.rulings.append(Ruling(photo.name, verdict, OPENING, doubts=doubts))
        return referee.rulings[-1]

    monkeypatch.setattr(Referee, "judge", judge)


@pytest.fixture
def phone(new_phone):
    return new_phone(size=(320, 568)).scan_code()


def test_a_waiting_photo_is_listed_at_home_and_sent_from_there(phone):
    phone.start_match()
    phone.page.route("**/photos", lambda route: route.abort())
    phone.photograph(PHOTO)
    phone.sees("Waiting to send")
    phone.tap("Home")
    phone.page.reload()
    phone.sees("A photo of a match is waiting", within=".waiting")
    phone.fits("home-waiting")
    phone.page.unroute("**/photos")
    phone.shows(".waiting a", 0)
    phone.tap("Blue 0")
    phone.sees("Who began?")


def test_an_overtaken_photo_is_kept_until_the_players_choose(phone):
    phone.start_match()
    phone.page.route("**/api/matches/*", lambda route: route.abort())
    for action in ("close", "undo"):
        phone.page.evaluate(_POST, f"matches/{phone.page.url.split('/')[-1]}/{action}")
    phone.photograph(PHOTO)
    phone.sees("The match has moved on", within="dialog")
    phone.page.touchscreen.tap(160, 40)
    phone.settle()
    phone.fits("held")
    phone.tap("Send it anyway")
    phone.sees("Who began?")
    phone.tap("Reopened")
    phone.sees("Round 1 was reopened", "resigned")
    phone.fits("reopened")


def test_a_photo_that_is_discarded_after_a_lost_answer_does_not_count(phone):
    phone.start_match()
    phone.page.evaluate(_LOSE_ANSWERS)
    phone.photograph(PHOTO)
    phone.shows(".chip:text('Start')")
    phone.tap("Discard this photo")
    phone.shows(".chip.taken_back")
    phone.sees("Round 1")


def test_only_the_last_upload_can_be_withdrawn(client):
    table = Table(client)
    for key in "ab":
        ok(table.send(PHOTO, key))
    uploads = f"{table.path}/photos/uploads"
    assert refusal(client.delete(f"{uploads}/a")) == (409, "next_move_begun")
    assert [ok(client.delete(f"{uploads}/{key}"))["withdrawn"] for key in "cbb"] == [False, True, False]
    sheets = [
        ok(client.post("/api/sheets", files=[upload(PHOTO)], headers={"Idempotency-Key": key}))
        for key in "ab"
    ]
    names = {
        client.get(f"/api/sheets/{one['id']}/games/1/export").headers["content-disposition"] for one in sheets
    }
    assert len(names) == 2
    client.delete("/api/sheets/uploads/a")
    assert [one["id"] for one in ok(client.get("/api/sheets"))["sheets"]] == [sheets[1]["id"]]


def test_the_lists_recover_from_a_failure_and_follow_a_change(phone):
    ids = [phone.page.evaluate(_POST, "matches")["id"] for _ in range(12)]
    phone.page.route("**/api/**", lambda route: route.abort())
    phone.page.goto(f"{phone.site}/#/match/{ids[0]}")
    phone.tap("Go to the start")
    phone.shows(".past p", 2)
    phone.page.unroute("**/api/**")
    phone.page.get_by_role("button", name="Try again").first.tap()
    phone.shows(".past a", 10)
    phone.page.route("**/api/**", lambda route: route.abort())
    phone.tap("Show older ones")
    phone.shows(".past p", 2)
    phone.page.unroute("**/api/**")
    phone.page.evaluate(_POST, f"matches/{ids[0]}/close")
    phone.tap("Show older ones")
    phone.shows(".past a", 12)
    links = phone.page.locator(".past a").evaluate_all("(links) => links.map((link) => link.hash.slice(8))")
    assert links == [ids[0], *ids[:0:-1]]


def test_nothing_is_covered_on_the_smallest_phone_and_a_new_round_can_be_undone(phone):
    phone.start_match()
    phone.begin_with(PHOTO)
    phone.photograph(PHOTO)
    phone.sees("Cannot tell")
    phone.page.route("**/api/matches/*", lambda route: route.abort())
    phone.sees("No connection", within="#offline:visible")
    parts = ("#offline", ".score", ".card", ".viewer", ".history", ".dock")
    boxes = [phone.page.locator(part).bounding_box() for part in parts]
    edges = [round(edge) for box in boxes for edge in (box["y"], box["y"] + box["height"])]
    assert edges == sorted(edges) and edges[-1] <= 568
    phone.fits("smallest-doubt")
    phone.tap("Leave unresolved")
    phone.pick("Record it as unresolved")
    phone.tap("Start round 2")
    phone.sees("Plum will move first")
    phone.tap("Undo")
    phone.pick("Go back")
    phone.sees("Round 1 is unresolved")
    phone.fits("smallest-closed")


def test_a_saved_sheet_shows_its_results_and_can_be_scored_as_misere(phone):
    phone.shows(".primer figure", 4)
    phone.page.locator(".primer").scroll_into_view_if_needed()
    phone.fits("primer")
    phone.tap("Digitize a sheet")
    phone.photograph(PHOTO)
    phone.tap("Game 2")
    phone.sees("The second player won")
    phone.tap("Score as misère")
    phone.sees("The first player won", "Misère")
    phone.fits("misere")
    phone.tap("Home")
    phone.sees("not finished, first player won, a foul", "misère", within=".past a")
    phone.page.locator(".past img").scroll_into_view_if_needed()
    assert (
        phone.page.locator(".past img").evaluate("(img) => img.decode().then(() => img.naturalWidth)") == 240
    )
    phone.fits("saved-sheets")


def test_the_review_opens_where_the_game_was_lost_and_tells_like_moves_apart(phone):
    call = "async ([name, value]) => (await import('/page/review.js'))[name](value)"
    turns = [("second", True), ("second", False), ("second", None), ("first", None), ("first", False)]
    moves = [{"winning": winning, "threw_away_win": threw} for winning, threw in turns]
    for count, deciding in ((5, 4), (3, 1)):
        review = {"moves": moves[:count], "winning_at_start": "first", "winning": turns[count - 1][0]}
        assert phone.page.evaluate(call, ["decidingMove", review]) == deciding
    loop, words = {"from": "A", "to": "A"}, "a loop at A, with B on one side and C on the other"
    assert (
        phone.page.evaluate(call, ["betterWords", loop | {"instead": loop | {"description": words}}]) == words
    )
