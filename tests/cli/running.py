"""Runs the command line in this process, on the bundled photos."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from sprouts_scan.cli.main import main

_GAME = Path(__file__).parents[2] / "fixtures" / "two-dots"
TRUTH = json.loads((_GAME / "truth.json").read_text())
PHOTOS = [_GAME / photo["photo"] for photo in TRUTH["photos"] if "cause" not in photo]


def run(*arguments):
    """The exit status, and all that was printed."""
    printed = io.StringIO()
    with redirect_stdout(printed), redirect_stderr(printed):
        status = main([str(argument) for argument in arguments])
    return status, printed.getvalue()


def run_json(*arguments):
    status, printed = run(*arguments, "--json")
    return status, json.loads(printed)
