"""Draws on PDF pages in millimetres from the top left corner, as the layout measures them."""

import io
from collections.abc import Callable, Iterable

from reportlab.lib.colors import HexColor
from reportlab.lib.units import mm
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

BLACK, WHITE, INK, GREY, RULE, WASH = "#000000", "#ffffff", "#22272b", "#6b7378", "#b9bfc3", "#eef3ef"
GREEN = "#2c6e49"
PLAIN, BOLD, DISPLAY = "Helvetica", "Helvetica-Bold", "Times-Bold"

Box = tuple[float, float, float, float]
"""Left, top, width and height."""


class Pen:
    def __init__(self, size_mm: tuple[float, float], title: str) -> None:
        self._file, self._height = io.BytesIO(), size_mm[1]
        self._pdf = Canvas(self._file, (size_mm[0] * mm, size_mm[1] * mm), invariant=True, lang="en")
        self._master_count = 0
        self._pdf.setTitle(title)
        self._pdf.setAuthor("sprouts-scan")
        self._pdf.setCreator("sprouts-scan")
        self._pdf.setSubject("A game sheet, a degree record and the rules")
        # Asks the print dialog for 100% scale.
        self._pdf.setViewerPreference("PrintScaling", "None")

    def text(
        self,
        x: float,
        y: float,
        words: str,
        size_pt: float,
        *,
        font: str = PLAIN,
        colour: str = INK,
        at: float = 0,
    ) -> None:
        """`y` is the baseline, and `at` is the share of the text's width that lies left of `x`."""
        self._pdf.setFont(font, size_pt)
        self._pdf.setFillColor(HexColor(colour))
        self._pdf.drawString(x * mm - at * self._pdf.stringWidth(words), (self._height - y) * mm, words)

    def paragraph(
        self, x: float, y: float, width: float, words: str, size_pt: float, colour: str = INK
    ) -> float:
        """Returns the baseline that a further line would have."""
        for row in simpleSplit(words, PLAIN, size_pt, width * mm):
            self.text(x, y, row, size_pt, colour=colour)
            y += 1.38 * size_pt / mm
        return y

    def line(self, x: float, y: float, across: float, down: float = 0, colour: str = RULE) -> None:
        self._pdf.setStrokeColor(HexColor(colour))
        self._pdf.setLineWidth(0.5)
        self._pdf.line(x * mm, (self._height - y) * mm, (x + across) * mm, (self._height - y - down) * mm)

    def boxes(self, boxes: Iterable[Box], fill: str, border: str | None = None) -> None:
        """As one shape, so that no hairline shows between boxes that adjoin."""
        path = self._pdf.beginPath()
        for left, top, width, height in boxes:
            path.rect(left * mm, (self._height - top - height) * mm, width * mm, height * mm)
        self._pdf.setFillColor(HexColor(fill))
        self._pdf.setStrokeColor(HexColor(border or fill))
        self._pdf.setLineWidth(0.5)
        self._pdf.drawPath(path, stroke=border is not None, fill=True)

    def disc(self, x: float, y: float, radius: float) -> None:
        self._pdf.setFillColor(HexColor(BLACK))
        self._pdf.circle(x * mm, (self._height - y) * mm, radius * mm, stroke=False, fill=True)

    def masters(self, draw: Callable[[], None]) -> list[str]:
        """Keeps the pages that `draw` makes, to be stamped on many. The file then holds each only once."""
        first = self._master_count
        self._begin_master()
        draw()
        self._pdf.endForm()
        return [f"master{index}" for index in range(first, self._master_count)]

    def next_master(self) -> None:
        self._pdf.endForm()
        self._begin_master()

    def _begin_master(self) -> None:
        self._pdf.beginForm(f"master{self._master_count}")
        self._master_count += 1

    def stamp(self, master: str) -> None:
        self._pdf.doForm(master)

    def end_page(self) -> None:
        self._pdf.showPage()

    def finished(self) -> bytes:
        self._pdf.save()
        return self._file.getvalue()
