"""Paints a scene over a photo, with OpenCV, which smooths edges without enlarging so large a picture."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from sprouts_scan.render.palette import bgr
from sprouts_scan.render.scene import Area, Curve, Disc, Scene, Shape, Text

_FONT = cv2.FONT_HERSHEY_SIMPLEX
_SUBPIXEL_BITS = 4


def jpeg_file(scene: Scene, backdrop: NDArray[np.uint8]) -> bytes:
    """`backdrop` is BGR, and lies in the scene's top left corner. The file has no metadata."""
    width, height = scene.size
    pixels = np.full((height, width, 3), 255, np.uint8)
    pixels[: backdrop.shape[0], : backdrop.shape[1]] = backdrop
    _paint(pixels, scene)
    return cv2.imencode(".jpg", pixels)[1].tobytes()


def text_width_px(text: str, size: float, *, centred: bool = False) -> int:
    return cv2.getTextSize(text, _FONT, *_lettering(size, centred))[0][0]


def _lettering(size: float, centred: bool) -> tuple[float, int]:
    """OpenCV's scale and thickness. Centred text is a label, which must be bold to be read on a photo."""
    thickness = 2 if centred else 1
    return cv2.getFontScaleFromHeight(_FONT, round(size), thickness), thickness


def _paint(pixels: NDArray[np.uint8], scene: Scene) -> None:
    for shape in scene.shapes:
        layer = pixels.copy() if shape.opacity < 1 else pixels
        _paint_shape(layer, shape)
        if shape.opacity < 1:
            cv2.addWeighted(layer, shape.opacity, pixels, 1 - shape.opacity, 0, pixels)
    for (x, y), panel in scene.panels:
        _paint(pixels[round(y) :, round(x) :], panel)


def _paint_shape(pixels: NDArray[np.uint8], shape: Shape) -> None:
    colour, smooth = bgr(shape.colour), (cv2.LINE_AA, _SUBPIXEL_BITS)
    match shape:
        case Curve():
            cv2.polylines(pixels, [_fixed_point(shape.path)], False, colour, round(shape.width), *smooth)
        case Area():
            cv2.fillPoly(
                pixels, [_fixed_point(ring) for ring in (shape.outline, *shape.holes)], colour, *smooth
            )
        case Disc():
            centre, radius = _fixed_point(shape.centre).tolist(), int(_fixed_point(shape.radius))
            cv2.circle(pixels, centre, radius, colour, round(shape.ring_width) or cv2.FILLED, *smooth)
        case Text():
            left = round(shape.place[0]) - shape.centred * (
                text_width_px(shape.text, shape.size, centred=True) // 2
            )
            scale, thickness = _lettering(shape.size, shape.centred)
            origin = left, round(shape.baseline)
            cv2.putText(pixels, shape.text, origin, _FONT, scale, colour, thickness, cv2.LINE_AA)


def _fixed_point(lengths: ArrayLike) -> NDArray[np.int32]:
    return np.rint(np.multiply(lengths, 2**_SUBPIXEL_BITS)).astype(np.int32)
