"""The `sprouts-scan` command. Errors of every subcommand are reported here."""

import io
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated

import typer

from sprouts_scan.cli.benchmark import benchmark
from sprouts_scan.cli.output import Status, print_json, printable
from sprouts_scan.cli.referee import referee
from sprouts_scan.cli.review import review
from sprouts_scan.cli.route import route
from sprouts_scan.cli.scan import scan
from sprouts_scan.cli.serve import serve
from sprouts_scan.cli.sheet import sheet
from sprouts_scan.cli.watch import watch
from sprouts_scan.errors import InputError, is_out_of_memory, out_of_memory

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (referee, watch, scan, route, review, sheet, serve, benchmark):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("sprouts-scan"))
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """A referee for the pencil game Sprouts that works from phone photos."""


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        with warnings.catch_warnings():
            # Pillow's remarks on a file's metadata mean nothing to players.
            warnings.filterwarnings("ignore", module=r"PIL\.")
            # Windows leaves wildcards to the program, and typer expands them only if it reads sys.argv itself.
            given = None if arguments is None and words else words or ["--help"]
            return int(app(given, prog_name="sprouts-scan", standalone_mode=False) or 0)
    except InputError as error:
        failure = error
    except typer.Abort:
        return 130
    except typer.TyperException as error:
        failure = InputError("bad_option", f"{error.format_message()} See 'sprouts-scan --help'.")
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        failure = out_of_memory()
    if "--json" in words:
        print_json(failure.to_json())
    else:
        print(f"sprouts-scan: {printable(failure.message)}", file=sys.stderr)
    return Status.USAGE if failure.code == "bad_option" else Status.BAD_FILE
