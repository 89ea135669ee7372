"""Run inside an environment with the wheel installed: checks that it carries all its files and no more."""

import sys
from importlib.metadata import files
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INSTALLS_AS = {
    "sprouts_scan": "sprouts_scan",
    "service": "sprouts_scan/service",
    "models": "sprouts_scan/models",
}

installed = {path.as_posix() for path in files("sprouts-scan") or []}
expected = {
    f"{target}/{path.relative_to(ROOT / source).as_posix()}"
    for source, target in INSTALLS_AS.items()
    for path in (ROOT / source).rglob("*")
    if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
}
if missing := sorted(expected - installed):
    sys.exit(f"The wheel lacks {', '.join(missing)}. List them under package-data in pyproject.toml.")
if strangers := sorted(path for path in installed if not path.startswith(("sprouts_scan", "../"))):
    sys.exit(f"The wheel installs files outside its package: {', '.join(strangers)}.")
