"""A page of figures as PNG."""

import io
from functools import lru_cache
from importlib.resources import files

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from sprouts_scan.export.figure import PAPER, RING_WIDTH, Disc, Figure, Page, Stroke
from sprouts_scan.export.formats import MAKER
from sprouts_scan.export.svg import BASELINE

# Pixels of the file to one unit of the figure: sharp on a phone and in print.
ZOOM = 2
# Pillow does not smooth edges, so shapes are drawn this many times too large and then reduced.
OVERSAMPLING = 2
_SCALE = ZOOM * OVERSAMPLING


def png_file(page: Page) -> bytes:
    width, height = page.size
    image = Image.new("RGB", (ZOOM * width, ZOOM * height), PAPER)
    for (x, y), figure in page.parts:
        image.paste(_drawn(figure), (round(ZOOM * x), round(ZOOM * y)))
    notes = PngInfo()
    for key, text in (("Software", MAKER), ("Title", page.title), ("Description", page.description)):
        notes.add_text(key, text)
    file = io.BytesIO()
    image.save(file, "PNG", pnginfo=notes)
    return file.getvalue()


def _drawn(figure: Figure) -> Image.Image:
    image = Image.new("RGB", (round(_SCALE * figure.width), round(_SCALE * figure.height)), PAPER)
    pen = ImageDraw.Draw(image)
    for shape in figure.shapes:
        if isinstance(shape, Stroke):
            points = [(x, y) for x, y in (_SCALE * shape.path).tolist()]
            pen.line(points, shape.colour, round(_SCALE * shape.width))
            for point in points:
                pen.circle(point, _SCALE * shape.width / 2 - 1, shape.colour)
        elif isinstance(shape, Disc):
            centre, fill = np.multiply(_SCALE, shape.centre).tolist(), None if shape.hollow else shape.colour
            pen.circle(centre, _SCALE * shape.radius, fill, shape.colour, round(_SCALE * RING_WIDTH))
        else:
            x, y = shape.place
            at, anchor = (_SCALE * x, _SCALE * (y + BASELINE * shape.size)), "ms" if shape.centred else "ls"
            pen.text(at, shape.text, shape.colour, _font(round(_SCALE * shape.size)), anchor)
    return image.reduce(OVERSAMPLING)


@lru_cache(maxsize=8)
def _font(size: int) -> ImageFont.FreeTypeFont:
    """ReportLab's Bitstream Vera, since Pillow's own font has no accents and a machine may have no other."""
    return ImageFont.truetype(io.BytesIO((files("reportlab") / "fonts" / "Vera.ttf").read_bytes()), size)
