"""Paints a scene as PNG."""

import io
from functools import lru_cache
from importlib.resources import files

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from sprouts_scan.maker import MAKER
from sprouts_scan.polyline import Place, Points
from sprouts_scan.render.palette import WHITE
from sprouts_scan.render.scene import Area, Curve, Disc, Scene, Shape, Text

# Pixels of the file to one unit of the scene: sharp on a phone and in print.
ZOOM = 2
# Pillow does not smooth edges, so shapes are drawn this many times too large and then reduced.
OVERSAMPLING = 2
_SCALE = ZOOM * OVERSAMPLING
# Those with the most scripts that Linux, macOS and Windows come with.
_SYSTEM_FONTS = ("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "Arial Unicode.ttf", "arial.ttf", "msyh.ttc")
# No font has it, so each draws its sign for a missing letter.
_NO_LETTER = "\uffff"


def png_file(scene: Scene) -> bytes:
    notes = PngInfo()
    for key, text in (("Software", MAKER), ("Title", scene.title), ("Description", scene.description)):
        notes.add_text(key, text)
    file = io.BytesIO()
    _painted(scene).save(file, "PNG", pnginfo=notes)
    return file.getvalue()


def _painted(scene: Scene) -> Image.Image:
    """A panel at a time, since a whole review would take gigabytes while it is oversampled."""
    scale = _SCALE if scene.shapes else ZOOM
    image = Image.new("RGB", (scale * scene.size[0], scale * scene.size[1]), WHITE)
    for shape in scene.shapes:
        if shape.opacity < 1 or isinstance(shape, Area):
            mask = Image.new("L", image.size)
            _paint_shape(ImageDraw.Draw(mask), shape, round(255 * shape.opacity))
            image.paste(shape.colour, mask=mask)
        else:
            _paint_shape(ImageDraw.Draw(image), shape, shape.colour)
    image = image.reduce(scale // ZOOM)
    for (x, y), panel in scene.panels:
        image.paste(_painted(panel), (round(ZOOM * x), round(ZOOM * y)))
    return image


def _paint_shape(pen: ImageDraw.ImageDraw, shape: Shape, ink: str | int) -> None:
    match shape:
        case Curve():
            pen.line(points := _scaled(shape.path), ink, round(_SCALE * shape.width))
            for point in points:
                pen.circle(point, _SCALE * shape.width / 2 - 1, ink)
        case Area():
            pen.polygon(_scaled(shape.outline), ink)
            for hole in shape.holes:
                pen.polygon(_scaled(hole), 0)
        case Disc():
            centre, fill = np.multiply(_SCALE, shape.centre).tolist(), None if shape.ring_width else ink
            pen.circle(centre, _SCALE * shape.radius, fill, ink, round(_SCALE * shape.ring_width))
        case Text():
            at, anchor = (_SCALE * shape.place[0], _SCALE * shape.baseline), "ms" if shape.centred else "ls"
            pen.text(at, shape.text, ink, _font(round(_SCALE * shape.size), shape.text), anchor)


def _scaled(path: Points) -> list[Place]:
    return [(x, y) for x, y in (_SCALE * path).tolist()]


def _font(size: int, text: str) -> ImageFont.FreeTypeFont:
    """The bundled font has only Western letters, so a name in another script gets one from the system."""
    fonts = filter(None, (_loaded(name, size) for name in (None, *_SYSTEM_FONTS)))
    return next((font for font in fonts if _has_letters(font, text)), None) or _bundled(size)


def _has_letters(font: ImageFont.FreeTypeFont, text: str) -> bool:
    def drawn(char: str) -> bytes:
        return bytes(font.getmask(char))

    return text.isascii() or drawn(_NO_LETTER) not in {drawn(char) for char in text if char.isalpha()}


@lru_cache(maxsize=32)
def _loaded(name: str | None, size: int) -> ImageFont.FreeTypeFont | None:
    try:
        return _bundled(size) if name is None else ImageFont.truetype(name, size)
    except OSError:
        return None


def _bundled(size: int) -> ImageFont.FreeTypeFont:
    """ReportLab's Bitstream Vera, since Pillow's own font has no accents and a machine may have no other."""
    return ImageFont.truetype(io.BytesIO((files("reportlab") / "fonts" / "Vera.ttf").read_bytes()), size)
