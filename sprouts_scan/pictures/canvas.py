"""A copy of a photo to draw on, addressed in the photo's own pixels."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from sprouts_scan.polyline import Points, project
from sprouts_scan.sources.photo import Photo, scaling

Colour = tuple[int, int, int]
"""Blue, green and red."""

# From the Okabe-Ito palette, which people with any kind of colour blindness can tell apart.
BLUE: Colour = (178, 114, 0)
GREEN: Colour = (115, 158, 0)
VERMILION: Colour = (0, 70, 213)
AMBER: Colour = (0, 159, 230)
DARK: Colour = (50, 45, 40)
WHITE: Colour = (255, 255, 255)

LONG_SIDE_PX = 1600
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_SUBPIXEL_BITS = 4


class Canvas:
    """Places are photo pixels; widths and radii are canvas pixels, and `zoom` converts to them."""

    def __init__(self, photo: Photo, long_side_px: int = LONG_SIDE_PX) -> None:
        self.zoom = long_side_px / max(photo.size)
        size = [max(1, round(side * self.zoom)) for side in photo.size]
        shrinking = size[0] < photo.pixels.shape[1]
        self.pixels = cv2.resize(
            photo.pixels, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC
        )
        self._from_photo = scaling(size[0] / photo.size[0], size[1] / photo.size[1])

    def fixed_point(self, points: ArrayLike) -> NDArray[np.int32]:
        return np.rint(project(self._from_photo, points) * 2**_SUBPIXEL_BITS).astype(np.int32)

    def line(self, path: Points, colour: Colour, width_px: int, opacity: float = 1.0) -> None:
        layer = self.pixels.copy() if opacity < 1 else self.pixels
        cv2.polylines(layer, [self.fixed_point(path)], False, colour, width_px, cv2.LINE_AA, _SUBPIXEL_BITS)
        if opacity < 1:
            self.pixels = cv2.addWeighted(layer, opacity, self.pixels, 1 - opacity, 0)

    def ring(self, place: ArrayLike, radius_px: float, colour: Colour, width_px: int) -> None:
        centre, radius = self.fixed_point(place).tolist(), round(radius_px * 2**_SUBPIXEL_BITS)
        cv2.circle(self.pixels, centre, radius, colour, width_px, cv2.LINE_AA, _SUBPIXEL_BITS)

    def tag(self, place: ArrayLike, text: str, colour: Colour, height_px: float) -> None:
        """White text on a rounded patch of colour, centred on the place."""
        x, y = np.rint(project(self._from_photo, place)).astype(int).tolist()
        scale = cv2.getFontScaleFromHeight(_FONT, round(height_px), 2)
        width = cv2.getTextSize(text, _FONT, scale, 2)[0][0]
        reach = max(1, round(width / 2 - 0.3 * height_px))
        cv2.line(self.pixels, (x - reach, y), (x + reach, y), colour, round(1.25 * height_px), cv2.LINE_AA)
        cv2.putText(
            self.pixels,
            text,
            (x - width // 2, y + round(0.36 * height_px)),
            _FONT,
            scale,
            WHITE,
            2,
            cv2.LINE_AA,
        )

    def caption(self, sentences: list[str], colour: Colour) -> None:
        """Adds a band of text under the picture."""
        width = self.pixels.shape[1]
        height_px = max(14, width // 42)
        scale = cv2.getFontScaleFromHeight(_FONT, height_px, 1)
        rows: list[str] = []
        for sentence in sentences:
            rows.append("")
            for word in sentence.split():
                if (
                    rows[-1]
                    and cv2.getTextSize(rows[-1] + word, _FONT, scale, 1)[0][0] > width - 2 * height_px
                ):
                    rows.append("")
                rows[-1] += word + " "
        step = round(1.4 * height_px)
        band = np.full((step * len(rows) + height_px, width, 3), colour, np.uint8)
        for number, row in enumerate(rows, 1):
            cv2.putText(band, row, (height_px, step * number), _FONT, scale, WHITE, 1, cv2.LINE_AA)
        self.pixels = np.vstack([self.pixels, band])

    def encoded(self, suffix: str = ".jpg") -> bytes:
        """The picture as a JPEG or PNG file, with none of the photo's metadata."""
        return cv2.imencode(suffix, self.pixels)[1].tobytes()
