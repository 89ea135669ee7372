"""The `serve` command, as a process of its own on loopback."""

import re
import socket

import cv2
import httpx
import numpy as np
import pytest
from sprouts_scan.service.benchmark.process import served
from sprouts_scan.service.qr_codes import print_code

from sprouts_scan.cli.main import main
from tests.service.tables import Table, ok, refusal


def client_of(server):
    """A phone, since it asks for the computer by its address on the Wi-Fi."""
    address, headers = f"http://127.0.0.1:{server.port}", {"Host": "192.168.1.5"}
    return httpx.Client(base_url=address, headers=headers, timeout=120, trust_env=False)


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


@pytest.mark.parametrize("url", ["club.example", "https://club.example/sprouts", "ftp://club.example", ""])
def test_a_public_url_that_cannot_work_is_explained(url, tmp_path, capsys):
    assert main(["serve", "--public-url", url, "--data-dir", str(tmp_path)]) == 2
    assert "--public-url takes" in capsys.readouterr().err


def test_the_terminals_code_scans_whatever_the_terminals_own_colours(monkeypatch, capsys):
    for name, value in {
        "FORCE_COLOR": "1",
        "COLORTERM": "truecolor",
        "TERM": "xterm",
        "NO_COLOR": "",
    }.items():
        monkeypatch.setenv(name, value)
    print_code(link := "http://192.168.1.5:8000/?join=0123456789abcdefghijkl")
    rows = []
    for row in capsys.readouterr().out.splitlines():
        colours = re.fullmatch(r"\x1b\[38;2;(\d+);\d+;\d+;48;2;(\d+);\d+;\d+m(.*)\x1b\[0m", row)
        ink, paper, blocks = colours.groups()
        rows += [[ink if block in inked else paper for block in blocks] for inked in ("█▀", "█▄")]
    picture = np.kron(np.array(rows, np.uint8), np.ones((6, 6), np.uint8))
    assert picture[0, 0] == 255 and cv2.QRCodeDetector().detectAndDecode(picture)[0] == link
