"""Who is let in. Every request here goes to loopback; only its headers differ."""

import pytest
from sprouts_scan.service.lan import lasting_key, ranked

from tests.service.phone import KEY
from tests.service.tables import Table, ok, refusal


def test_without_a_key_only_loopback_names_are_served(client):
    for host in ("localhost:8000", "127.0.0.1", "[::1]:8000"):
        assert client.get("/api/matches", headers={"Host": host}).status_code == 200
    for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test", "192.168.1.5", "a@localhost"):
        assert refusal(client.get("/api/matches", headers={"Host": host})) == (403, "wrong_host")


def test_other_websites_cannot_drive_it(client):
    foreign = [{"Origin": origin} for origin in ("http://other.test", "null", "http://127.0.0.1:1")]
    # All that a browser sends over plain HTTP with another site's picture or link.
    foreign += [{"Referer": page} for page in ("http://other.test/a", f"{client.base_url}0/")]
    for headers in (*foreign, {"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}):
        assert refusal(client.post("/api/matches", headers=headers)) == (403, "wrong_origin")
    assert ok(client.get("/api/matches"))["matches"] == []
    assert client.post("/api/matches", headers={"Origin": str(client.base_url).rstrip("/")}).is_success
    linked = client.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert linked.is_success and "frame-ancestors 'none'" in linked.headers["content-security-policy"]


def test_on_a_lan_entry_needs_the_key(connect):
    client = connect(key=KEY)
    client.headers["Host"] = "192.168.1.5:8000"
    assert client.get("/healthz").is_success
    assert client.get("/").status_code == client.get("/?key=wrong%C3%A9").status_code == 401
    for path in ("/api/matches", "/api/kit.pdf", "/openapi.json"):
        assert refusal(client.get(path, headers={"Authorization": "Bearer wrong"})) == (401, "key_needed")
    assert refusal(client.post("/api/scan")) == (401, "key_needed")
    assert client.get("/api/matches", headers={"Authorization": f"Bearer {KEY}"}).is_success

    welcome = client.get("/", params={"key": KEY})
    assert welcome.headers["location"] == "/" and "HttpOnly" in welcome.headers["set-cookie"]
    table = Table(client)
    link = ok(table.get("invitation"))["link"]
    assert link.endswith(f"#/match/{table.id}") and KEY not in link
    assert len(table.id) == 32
    assert refusal(client.get("/api/matches", headers={"Host": "other.test"})) == (403, "wrong_host")


def test_the_key_lasts_until_it_is_renewed(tmp_path):
    key = lasting_key(tmp_path)
    assert lasting_key(tmp_path) == key != lasting_key(tmp_path, renew=True)
    (tmp_path / "key-v1.txt").write_text("")
    assert len(lasting_key(tmp_path)) >= 22


@pytest.mark.parametrize("wifi", ["192.168.0.7", "10.1.2.3"])
def test_the_address_offered_first_is_the_wifis(wifi):
    others = [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("vboxnet0", "192.168.56.1")]
    assert ranked([*others, ("wlan0", wifi)]) == [wifi, "192.168.56.1", "172.17.0.1"]
