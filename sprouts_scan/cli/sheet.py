"""`sprouts-scan sheet`."""

from pathlib import Path
from typing import Annotated

import typer

from sprouts_scan.cli import options
from sprouts_scan.cli.output import Status, print_json, say
from sprouts_scan.errors import InputError
from sprouts_scan.export.saving import check_replaceable
from sprouts_scan.files import write_atomically


def sheet(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The PDF to write.")] = Path("kit.pdf"),
    starting_dots: Annotated[
        int, typer.Option("--starting-dots", "--dots", metavar="N", help="How many dots to print, 1 to 100.")
    ] = 3,
    paper: Annotated[str, typer.Option(metavar="a4|letter", help="The size of the paper.")] = "a4",
    sheets: Annotated[
        int | None, typer.Option(metavar="N", help="Print this many game sheets, each with its number.")
    ] = None,
    first_number: Annotated[int, typer.Option(metavar="N", help="The number of the first of them.")] = 1,
    rules: Annotated[
        bool, typer.Option("--rules/--no-rules", help="Follow each sheet with the rules and a degree record.")
    ] = True,
    overwrite: options.Overwrite = False,
    as_json: options.Json = False,
) -> Status:
    """Write a kit to print: game sheets with corner markers, a degree record and the rules."""
    from sprouts_scan.kit import kit_pdf

    if out.suffix.lower() != ".pdf":
        raise InputError("bad_option", f"The kit is a PDF, so --out must end in .pdf, which {out} does not.")
    if not overwrite:
        check_replaceable(out)
    pdf = kit_pdf(
        starting_dots=starting_dots, paper=paper, sheets=sheets, first_number=first_number, rules=rules
    )
    write_atomically(out, pdf)
    if as_json:
        from sprouts_scan.game.schema import Kit

        print_json(Kit(out=str(out), paper=paper.lower(), starting_dots=starting_dots).to_json())
    else:
        say(f"Wrote {out}. Print it single-sided on {paper.capitalize()} paper at 100% scale.")
    return Status.IN_ORDER
