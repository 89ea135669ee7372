"""Builds a scene on top of a photo, addressed in the photo's own pixels."""

from collections.abc import Collection, Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.polyline import Points, as_place, distances, heading, project, resample
from sprouts_scan.render.jpeg import jpeg_file, text_width_px
from sprouts_scan.render.palette import BLUE, DARK, GREEN, MAGENTA, WHITE
from sprouts_scan.render.scene import BASELINE, Area, Curve, Disc, Scene, Shape, Text
from sprouts_scan.rules.position import MAX_DEGREE
from sprouts_scan.sources.photo import Photo, scaling

# Sharp on a phone's screen, and small enough to send in a message.
LONG_SIDE_PX = 1600
# Labels are this share of the drawing's size high, within these limits.
LABEL_SHARE = 0.04
LABEL_RANGE_PX = (17, 34)
# A game's number is larger than any label, so that the two are never confused.
GAME_NUMBER_PX = 40
# A zoomed picture has this share of the game's size as a margin, which leaves room for labels and rings.
MARGIN_SHARE = 0.18
# It shows at least this share of the photo's long side, since enlarging further shows only blur.
LEAST_SHARE = 0.2


class Overlay:
    """Places are pixels of the photo. Widths and radii are pixels of the scene, and `zoom` converts to them."""

    def __init__(self, photo: Photo, around: Points | None = None) -> None:
        """With `around`, only the part of the photo that holds those places is shown."""
        photo = photo if around is None else photo.sharper()
        pixels, to_pixels = photo.pixels, photo.to_pixels
        extent = np.array(photo.size, float)
        if around is not None:
            left, top, right, bottom = _window(project(to_pixels, around), pixels.shape[1], pixels.shape[0])
            pixels = pixels[top:bottom, left:right]
            extent = np.array([right - left, bottom - top]) / np.diag(to_pixels)[:2]
            to_pixels = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ to_pixels
        self.zoom = LONG_SIDE_PX / float(extent.max())
        self._width, self._height = size = [max(1, round(side * self.zoom)) for side in extent.tolist()]
        shrinking = self._width < pixels.shape[1]
        self._backdrop = cv2.resize(
            pixels, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC
        )
        self._from_photo = scaling(self._width / pixels.shape[1], self._height / pixels.shape[0]) @ to_pixels
        self._shapes: list[Shape] = []

    def jpeg(self) -> bytes:
        return jpeg_file(Scene(self._width, self._height, tuple(self._shapes)), self._backdrop)

    def line(self, path: Points, colour: str, width_px: int, opacity: float = 1.0) -> None:
        self._shapes.append(Curve(project(self._from_photo, path), colour, width_px, opacity=opacity))

    def ring(self, place: ArrayLike, radius_px: float, colour: str, width_px: int) -> None:
        self._shapes.append(Disc(as_place(project(self._from_photo, place)), radius_px, colour, width_px))

    def shade(self, outline: Points, holes: Sequence[Points], colour: str, opacity: float) -> None:
        outer, *inner = (project(self._from_photo, ring) for ring in (outline, *holes))
        self._shapes.append(Area(outer, colour, tuple(inner), opacity=opacity))

    def tag(self, place: ArrayLike, text: str, colour: str, height_px: float) -> None:
        """White text on a rounded patch of colour, centred on the place."""
        x, y = as_place(np.rint(project(self._from_photo, place)))
        reach = max(1, round(text_width_px(text, height_px, centred=True) / 2 - 0.3 * height_px))
        patch = Curve(np.array([[x - reach, y], [x + reach, y]]), colour, 1.25 * height_px)
        self._shapes += [patch, Text((x, y), text, height_px, WHITE, centred=True)]

    def mark_drawing(
        self, drawing: Drawing, new_dots: Collection[str] = (), avoid: Points | None = None
    ) -> None:
        """Traces the lines, the new ones boldly, and tags each dot with its label and degree.

        Tags keep off the lines, and off the path to `avoid`.
        """
        if not drawing.dots:
            return
        paths = [line.path for line in drawing.lines] + ([] if avoid is None else [avoid])
        ink = np.vstack([drawing.places, *(resample(path, 5 / self.zoom) for path in paths)])
        height_px = float(np.clip(LABEL_SHARE * np.ptp(ink, axis=0).max() * self.zoom, *LABEL_RANGE_PX))
        first_new = len(drawing.lines) - 2 * len(new_dots)
        for index, line in enumerate(drawing.lines):
            self.line(line.path, *((GREEN, 11, 0.55) if index >= first_new else (BLUE, 5, 0.3)))
        degrees = drawing.degrees
        for dot, place in zip(drawing.dots, drawing.places, strict=True):
            colour = GREEN if dot.label in new_dots else DARK if degrees[dot.label] >= MAX_DEGREE else BLUE
            radius_px = dot.radius_px * self.zoom + 3
            self.ring(place, radius_px, colour, 2)
            reach = (radius_px + 1.15 * height_px) / self.zoom
            offers = [place + reach * heading(angle) for angle in np.arange(-np.pi / 4, 5.4, np.pi / 8)]
            spot = max(offers, key=lambda offer: round(distances(ink, offer).min() * self.zoom))
            ink = np.vstack([ink, (spot + place) / 2, spot])
            self.tag(spot, f"{dot.label}{degrees[dot.label]}", colour, height_px)

    def number_game(self, drawing: Drawing, number: int) -> None:
        """Above the drawing, or as near to that as the picture's edge allows."""
        if not drawing.dots:
            return
        ink = project(self._from_photo, ink_of(drawing))
        above = (ink[:, 0].min() + ink[:, 0].max()) / 2, ink[:, 1].min() - 2.2 * GAME_NUMBER_PX
        margin = GAME_NUMBER_PX * np.array([2.5, 0.8])
        inside = np.clip(above, margin, (self._width, self._height) - margin)
        self.tag(project(np.linalg.inv(self._from_photo), inside), f"Game {number}", MAGENTA, GAME_NUMBER_PX)

    def caption(self, sentences: Sequence[str], colour: str) -> None:
        """Adds a band of text under the photo."""
        size, top = max(14, self._width // 42), self._height
        rows: list[str] = []
        for sentence in sentences:
            rows.append("")
            for word in sentence.split():
                if rows[-1] and text_width_px(rows[-1] + word, size) > self._width - 2 * size:
                    rows.append("")
                rows[-1] += word + " "
        step = round(1.4 * size)
        self._height += step * len(rows) + size
        band = np.array([[0, top], [self._width, top], [self._width, self._height], [0, self._height]], float)
        self._shapes.append(Area(band, colour))
        for number, row in enumerate(rows, 1):
            self._shapes.append(Text((size, top + step * number - BASELINE * size), row, size, WHITE))


def ink_of(drawing: Drawing) -> Points:
    return np.vstack([drawing.places, *(line.path for line in drawing.lines)])


def _window(places: Points, width: int, height: int) -> tuple[int, int, int, int]:
    """The left, top, right and bottom of a part of the picture that holds these places with a margin."""
    places = np.clip(places, 0, (width, height))
    middle, spans = (places.min(0) + places.max(0)) / 2, np.ptp(places, axis=0)
    half = np.maximum(spans / 2 + MARGIN_SHARE * spans.max(), LEAST_SHARE * max(width, height) / 2)
    left, top = np.maximum(np.floor(middle - half), 0)
    right, bottom = np.minimum(np.ceil(middle + half), (width, height))
    return int(left), int(top), int(right), int(bottom)
