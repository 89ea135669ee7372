"""The `serve` command, as a process of its own on loopback."""

import socket

import httpx
from sprouts_scan.service.benchmark.process import served

from sprouts_scan.cli.main import main
from tests.service.tables import Table, ok, refusal


def client_of(server):
    return httpx.Client(base_url=f"http://127.0.0.1:{server.port}", timeout=120, trust_env=False)


def test_an_acknowledged_ruling_and_the_key_survive_kill_9(tmp_path):
    options = ("--lan", "--host", "127.0.0.1")
    with served(tmp_path, *options) as server, client_of(server) as client:
        assert "█" in server.greeting
        assert refusal(client.get("/api/matches")) == (401, "key_needed")
        client.get(server.link)
        table = Table(client, 1)
        acknowledged = ok(table.send(2, "last"))["match"]
        server.process.kill()
    with served(tmp_path, *options) as server, client_of(server) as table.client:
        table.client.cookies = client.cookies
        assert table.state == acknowledged
        assert ok(table.send(2, "last"))["repeated"] and table.play(3) == ["legal"]


def test_a_port_in_use_is_explained(tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["serve", "--port", str(port), "--data-dir", str(tmp_path)]) == 2
    assert f"Cannot listen on 127.0.0.1 port {port}" in capsys.readouterr().err
