import json

import pytest

from sprouts_scan import kit_pdf
from sprouts_scan.cli.main import main


def test_sheet_writes_the_kit_asked_for(tmp_path, capsys):
    out = tmp_path / "new" / "kit.pdf"
    assert main(["sheet", "--out", str(out), "--paper", "letter", "--starting-dots", "5", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["starting_dots"] == 5
    assert out.read_bytes() == kit_pdf(starting_dots=5, paper="letter")


@pytest.mark.parametrize("options", [["--paper", "a3"], ["--starting-dots", "0"], ["--out", "photo.jpg"]])
def test_wrong_options_write_nothing(options, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["sheet", *options]) == 2
    assert options[1] in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
