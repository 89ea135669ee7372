"""Each phone changes only what is its own. Every request here goes to loopback; only its headers differ."""

import re
from contextlib import ExitStack

import httpx
import pytest
from sprouts_scan.service.lan import public_origin

from tests.service.phone import KEY
from tests.service.planted import photo_of_three_games
from tests.service.running import HOST, running
from tests.service.tables import Table, ok, refusal, upload

pytestmark = pytest.mark.usefixtures("planted_scan")
BEARER = {"Authorization": f"Bearer {KEY}"}


@pytest.fixture
def organiser(connect):
    return connect(key=KEY, host_names=(HOST,))


@pytest.fixture
def new_client():
    """A browser on the Wi-Fi, which has followed this link."""
    with ExitStack() as stack:

        def make(server, link=None, **options):
            client = httpx.Client(
                base_url=server.base_url, headers={"Host": HOST}, trust_env=False, **options
            )
            follow(stack.enter_context(client), link or ok(server.get("/api/events"))["link"])
            return client

        yield make


def follow(client, link):
    return client.get(httpx.URL(link).raw_path.decode())


def listed(client, kind="matches"):
    return {one["id"] for one in ok(client.get(f"/api/{kind}"))[kind]}


def test_no_route_of_anothers_match_or_sheet_is_open_but_those_that_watch(organiser, new_client):
    owner, other = new_client(organiser), new_client(organiser)
    table, files = Table(owner), [upload(photo_of_three_games())]
    sheet = ok(owner.post("/api/sheets", files=files, headers={"Idempotency-Key": "k"}))["id"]
    before, open_routes = table.state, []
    for template, operations in ok(other.get("/openapi.json"))["paths"].items():
        path = re.sub(r"{\w+}", "1", template.replace("{match_id}", table.id).replace("{sheet_id}", sheet))
        for method in operations if table.id in path or sheet in path else ():
            if other.request(method, path).status_code != 403:
                open_routes.append(f"{method} {template.removeprefix('/api/matches/{match_id}')}")
    assert sorted(open_routes) == ["get ", "get /entries/{entry_id}/lines", "get /photos/{photo_id}"]
    assert refusal(other.post(f"{table.path}/close", json={"outcome": "resigned"})) == (403, "not_yours")
    assert other.delete("/api/sheets/uploads/k").is_success
    assert ok(other.get(table.path)) == table.state == before
    assert (listed(other), listed(other, "sheets")) == (set(), set())
    for client in (owner, organiser):
        assert (listed(client), listed(client, "sheets")) == ({table.id}, {sheet})
    assert refusal(other.delete("/api/matches/none")) == (404, "not_found")


def test_a_phone_is_no_organiser_and_its_link_does_not_hold_the_key(organiser, new_client):
    link, phone = ok(organiser.get("/api/events"))["link"], new_client(organiser)
    table = Table(phone)
    for response in (
        phone.get("/api/events"),
        phone.get("/api/events/first/results.csv"),
        phone.post("/api/events", json={"name": "Mine"}),
        phone.delete(f"{table.path}/phones"),
    ):
        assert refusal(response) == (403, "organiser_only")
    code = httpx.URL(link).params["join"]
    assert phone.get("/organiser").status_code == 403 and KEY not in link + str(phone.cookies)
    assert refusal(phone.get("/api/events", headers={"Authorization": f"Bearer {code}"})) == (
        401,
        "key_needed",
    )
    assert phone.get("/api/events", headers=BEARER).is_success
    follow(phone, link)
    assert listed(phone) == {table.id}, "A phone that scans again is the same phone."
    assert new_client(organiser, f"/organiser?key={KEY}").get("/organiser").status_code == 200


def test_an_invitation_gives_one_match_until_the_organiser_ends_it(organiser, new_client):
    dead = new_client(organiser)
    table, _ = Table(dead), Table(dead)
    link = ok(organiser.get(f"{table.path}/invitation"))["link"]
    table.client = new_client(organiser, link)
    assert listed(table.client) == {table.id} and table.post("close", outcome="resigned").is_success
    assert organiser.delete(f"{table.path}/phones").is_success
    for phone in (dead, table.client, new_client(organiser, link)):
        assert ok(phone.get("/api/access", params={"match": table.id}))["can_change"] is False
    follow(table.client, ok(organiser.get(f"{table.path}/invitation"))["link"])
    assert table.post("undo").is_success


def test_loopback_is_the_organiser_unless_a_proxy_speaks(organiser):
    assert ok(organiser.get("/api/access"))["organiser"]
    for headers in ({"X-Forwarded-For": "192.168.1.9"}, {"Forwarded": "for=_a"}, {"Host": HOST}):
        assert refusal(organiser.get("/api/access", headers=headers)) == (401, "key_needed")


def test_behind_a_public_url_loopback_is_nobody(connect):
    client = connect(key=KEY, public_url=(url := public_origin("https://Club.example:443/")))
    assert refusal(client.get("/api/events")) == (401, "key_needed")
    assert client.get("/").status_code == 401 and client.get("/organiser").status_code == 403
    link = ok(client.get("/api/events", headers=BEARER))["link"]
    cookie, *attributes = follow(client, link).headers["set-cookie"].split("; ")
    assert link.startswith("https://club.example/?join=") and {"Secure", "HttpOnly"} <= {*attributes}
    # One proxy passes the Host on, and another puts its own.
    for host in ({"Host": "club.example"}, {}):
        assert client.post("/api/matches", headers={"Origin": url, "Cookie": cookie, **host}).is_success


def test_two_servers_on_one_computer_keep_their_cookies_apart(organiser, new_client, tmp_path):
    phone = new_client(organiser)
    table = Table(phone)
    with running(tmp_path / "other", key=KEY[::-1], host_names=(HOST,)) as second:
        also = new_client(second, cookies=phone.cookies)
        assert listed(also) == set()
    phone.cookies = also.cookies
    assert listed(phone) == {table.id}


def test_a_phone_of_the_first_release_stays_in_as_a_phone(organiser, new_client):
    phone = new_client(organiser, "/", cookies={"sprouts_key": KEY})
    assert ok(phone.get("/api/access"))["organiser"] is False
