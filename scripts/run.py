"""Sets up .venv if need be, then runs one task. It needs nothing but the Python that .python-version names.

python3 scripts/run.py demo             referee a bundled game
python3 scripts/run.py test [ARGS]      run the tests; ARGS go to pytest
python3 scripts/run.py lint             run ruff, mypy and import-linter
python3 scripts/run.py wheel            build the wheel and try it outside the checkout
python3 scripts/run.py oldest           try the oldest versions that pyproject.toml allows
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PINS = ROOT / "scripts" / "constraints.txt"
PYTHON = (ROOT / ".python-version").read_text().strip()
DEMO_GAME = Path("fixtures") / "three-dots"


def program(environment: Path, name: str) -> Path:
    return environment / ("Scripts" if os.name == "nt" else "bin") / name


def run(*words: object, cwd: Path = ROOT) -> None:
    if status := subprocess.call([str(word) for word in words], cwd=cwd):
        sys.exit(status)


def install(environment: Path, *what: object) -> None:
    settings = environment / "pyvenv.cfg"
    usable = shutil.which("python", path=program(environment, "python").parent) and settings.exists()
    if not (usable and f"version = {PYTHON}." in settings.read_text("utf-8")):
        venv.create(environment, clear=True, with_pip=True)
    run(
        program(environment, "python"),
        "-m",
        "pip",
        "install",
        "-q",
        "--disable-pip-version-check",
        "-c",
        PINS,
        *what,
    )


def set_up(*, for_development: bool) -> Path:
    """The project's environment, installed again only when its requirements have changed."""
    environment = ROOT / ".venv"
    wanted = hashlib.sha256(
        (ROOT / "pyproject.toml").read_bytes() + PINS.read_bytes() + bytes(ROOT)
    ).hexdigest()
    stamp = environment / ("installed-dev" if for_development else "installed")
    if not stamp.exists() or stamp.read_text() != wanted:
        print("Installing into .venv ...", flush=True)
        install(environment, "-e", ".[dev]" if for_development else ".")
        stamp.write_text(wanted)
    return environment


def try_wheel(python: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(python, "-m", "build", "--quiet", "--outdir", folder)
        install(folder / "env", *folder.glob("*.whl"))
        command = [str(program(folder / "env", "sprouts-scan")), "referee", str(ROOT / DEMO_GAME), "--json"]
        result = json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout)[
            "result"
        ]
        winner = json.loads((ROOT / DEMO_GAME / "truth.json").read_text())["winner"]
        if result != {"state": "finished", "winner": winner}:
            sys.exit(f"The installed wheel misjudged the bundled game: {result}")
        run(program(folder / "env", "python"), "-I", ROOT / "scripts" / "check_installed.py", cwd=folder)
    print("The wheel works outside the checkout.")


def try_oldest(python: Path) -> None:
    """Each dependency at its stated minimum, with whatever those need at its newest."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    oldest = [requirement.replace(">=", "==") for requirement in project["dependencies"]]
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder)
        other = program(Path(folder), "python")
        # uv installs these several times faster than pip.
        uv = (python, "-m", "uv", "pip", "install", "--quiet", "--system-certs", "--python", other)
        run(*uv, "--only-binary", ":all:", *oldest, "httpx", "pytest", "-e", ".")
        run(other, "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/test_dependencies.py")


def main(task: str = "", *arguments: str) -> None:
    if task not in ("demo", "test", "lint", "wheel", "oldest"):
        sys.exit(__doc__)
    if not sys.version.startswith(f"{PYTHON}."):
        other = shutil.which(f"python{PYTHON}")
        if other is None:
            sys.exit(f"Run this with Python {PYTHON}, the latest for which ONNX Runtime has a build.")
        sys.exit(subprocess.call([other, __file__, task, *arguments]))
    environment = set_up(for_development=task != "demo")
    python = program(environment, "python")
    if task == "demo":
        run(program(environment, "sprouts-scan"), "referee", DEMO_GAME, "--annotate", Path("build") / "demo")
        print("The annotated photos are in build/demo.")
    elif task == "test":
        run(python, "-m", "pytest", *arguments)
    elif task == "lint":
        run(python, "-m", "ruff", "check", ".")
        run(python, "-m", "ruff", "format", "--check", ".")
        run(python, "-m", "mypy")
        run(program(environment, "lint-imports"), "--no-cache")
    elif task == "oldest":
        try_oldest(python)
    else:
        try_wheel(python)


if __name__ == "__main__":
    main(*sys.argv[1:])
