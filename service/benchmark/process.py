"""Runs `sprouts-scan serve` as a process of its own, on a free port."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Served:
    process: subprocess.Popen[str]
    greeting: str
    """What it printed, up to and including its link."""

    @property
    def link(self) -> str:
        return self.greeting.split()[-1]

    @property
    def port(self) -> int:
        return urlsplit(self.link).port or 80


@contextmanager
def served(folder: Path, *options: str) -> Iterator[Served]:
    """The port is open by the time the link is printed, so requests can be sent at once."""
    command = [
        sys.executable,
        "-m",
        "sprouts_scan",
        "serve",
        "--port",
        "0",
        "--data-dir",
        str(folder),
        *options,
    ]
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=environment) as process:
        try:
            greeting = ""
            for line in process.stdout or ():
                greeting += line
                if line.startswith("The referee is at"):
                    break
            else:
                raise RuntimeError(f"The service did not start: {greeting}")
            yield Served(process, greeting)
        finally:
            process.terminate()
