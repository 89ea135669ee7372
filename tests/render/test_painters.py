"""Every painter takes every shape of a scene."""

import io
from xml.dom import minidom

import numpy as np
import pytest
from PIL import Image

from sprouts_scan.render.jpeg import jpeg_file
from sprouts_scan.render.png import png_file
from sprouts_scan.render.scene import Area, Curve, Disc, Scene, Text
from sprouts_scan.render.svg import svg_file

SQUARE = np.array([[0, 0], [80, 0], [80, 80], [0, 80]], float)
PANEL = Scene(100, 100, (Disc((50, 50), 30, "#000000", ring_width=12),))
SHAPES = (
    Area(SQUARE, "#0000ff", (SQUARE / 2 + 20,)),
    Curve(np.array([[100.0, 40], [180, 40]]), "#000000", 20, opacity=0.5),
    Disc((40, 140), 20, "#ff0000"),
    Text((140, 20), "<A>", 12),
)
SCENE = Scene(200, 200, SHAPES, (((100, 100), PANEL),))
COLOUR_AT = {
    (10, 10): (0, 0, 255),
    (40, 40): (255, 255, 255),
    (140, 40): (128, 128, 128),
    (40, 140): (255, 0, 0),
    (150, 150): (255, 255, 255),
    (177, 150): (0, 0, 0),
}


@pytest.mark.parametrize(
    "paint", [png_file, lambda scene: jpeg_file(scene, np.full((9, 9, 3), 255, np.uint8))]
)
def test_pixels(paint):
    image = Image.open(io.BytesIO(paint(SCENE))).resize(SCENE.size)
    for place, colour in COLOUR_AT.items():
        assert image.getpixel(place) == pytest.approx(colour, abs=20)


def test_svg():
    document = minidom.parseString(svg_file(SCENE))
    area, curve = document.getElementsByTagName("path")
    assert (area.getAttribute("d").count("Z"), curve.getAttribute("opacity")) == (2, "0.50")
    assert [circle.parentNode.tagName for circle in document.getElementsByTagName("circle")] == ["svg", "g"]
    assert document.getElementsByTagName("text")[0].firstChild.data == "<A>"
