"""A link as a QR code, for the page and for the terminal."""

import io
import sys

import segno
from rich.console import Console

# Set outright, so that the code is dark on light whatever the terminal's own colours are.
_LIGHT_ON_DARK = "#ffffff on #000000"
# The light margin that the standard asks for, in modules.
_BORDER = 4


def code_svg(link: str) -> bytes:
    picture = io.BytesIO()
    segno.make_qr(link).save(picture, kind="svg", light="white", omitsize=True)
    return picture.getvalue()


def print_code(link: str) -> None:
    code, console = segno.make_qr(link), Console(highlight=False, soft_wrap=True)
    try:
        "▀▄█".encode(sys.stdout.encoding)
    except UnicodeError:
        for modules in code.matrix_iter(border=_BORDER):
            console.print("".join("[on #000000]  [/]" if dark else "[on #ffffff]  [/]" for dark in modules))
    else:
        code.terminal(blocks := io.StringIO(), border=_BORDER, compact=True)
        for row in blocks.getvalue().splitlines():
            console.print(row, style=_LIGHT_ON_DARK)
