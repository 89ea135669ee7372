"""The clean drawing: a game as it lay on the paper, seen from straight above."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike

from sprouts_scan.export import captions
from sprouts_scan.export.figure import GREY, INK, Disc, Figure, Page, Shape, Stroke, Text, with_caption
from sprouts_scan.export.history import History
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.ruling import Verdict
from sprouts_scan.polyline import Points, as_place, distances, heading, local_scale, project, resample, smooth
from sprouts_scan.rules.position import Player

# From the Okabe-Ito palette, which people with any kind of colour blindness can tell apart.
PLAYER_COLOURS = {Player.FIRST: "#0072b2", Player.SECOND: "#d55e00"}
FAULT_COLOUR = "#b0246f"

WIDTH = 800.0
MARGIN = 56.0
LINE_WIDTH = 4.0
DOT_RADIUS = 8.0
LABEL_SIZE = 24.0
FAULT_RADIUS = 26.0
# Up to this many dots get full-sized lines and labels; more share the same room.
ROOMY_DOTS = 20
# A game is at least this many dot radii across, so that one or two dots are not blown up.
SMALLEST_RADII = 20
# In figure pixels: enough to take out the skeleton's steps, too little to push a line over its neighbour.
SMOOTHING = 4.0
PATH_TOLERANCE = 0.15

# Sixteen directions from the upper right, where a label goes if nothing is in the way.
_ROUND = np.array([heading(angle) for angle in np.arange(-2, 14) * np.pi / 8])


class Flat:
    """Lays one photo's drawing flat and fits it to the figure. `also` are paths that must fit too."""

    def __init__(self, drawing: Drawing, also: Sequence[Points] = ()) -> None:
        self.drawing = drawing
        in_photo = [drawing.places, *(line.path for line in drawing.lines), *also]
        ink = project(drawing.to_sheet, np.vstack(in_photo))
        low, high = ink.min(axis=0), ink.max(axis=0)
        radius = drawing.dots[0].radius_px * local_scale(drawing.to_sheet, drawing.places[0])
        scale = (WIDTH - 2 * MARGIN) / max(*(high - low), SMALLEST_RADII * radius, 1e-9)
        self.height = float(scale * (high - low)[1] + 2 * MARGIN)
        x, y = np.array([WIDTH, self.height]) / 2 - scale * (low + high) / 2
        self._to_figure = np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]]) @ drawing.to_sheet
        self._weight = min(1.0, (ROOMY_DOTS / len(drawing.dots)) ** 0.5)

    def places(self, points: ArrayLike) -> Points:
        return project(self._to_figure, points)

    def stroke(self, path: Points, colour: str, *, move: int = 0, boldness: float = 1.0) -> Stroke:
        even = smooth(resample(self.places(path), 1.0), SMOOTHING * self._weight)
        few = shapely.LineString(even).simplify(PATH_TOLERANCE)
        return Stroke(np.array(few.coords), colour, boldness * LINE_WIDTH * self._weight, move)

    def dot(self, place: ArrayLike, colour: str, move: int = 0) -> Disc:
        return Disc(as_place(self.places(place)), DOT_RADIUS * self._weight, colour, move)

    def figure(self, stage: Drawing, starting_dots: int, moves: int, extra: Sequence[Shape] = ()) -> Figure:
        """The first `moves` have their players' colours; ink that no accepted move explains is grey."""

        def colour(move: int) -> str:
            return PLAYER_COLOURS[Player.of_move(move)] if move <= moves else GREY

        strokes = [
            self.stroke(line.path, colour(index // 2 + 1), move=min(index // 2, moves) + 1)
            for index, line in enumerate(stage.lines)
        ]
        births = [max(0, index + 1 - starting_dots) for index in range(len(stage.dots))]
        discs = [
            self.dot(place, colour(birth) if birth else INK, min(birth, moves + 1))
            for place, birth in zip(stage.places, births, strict=True)
        ]
        obstacles = [shape.path for shape in (*strokes, *extra) if isinstance(shape, Stroke)]
        obstacles += [ring.centre + ring.radius * _ROUND for ring in extra if isinstance(ring, Disc)]
        labels = self._labels([dot.label for dot in stage.dots], discs, obstacles)
        return Figure(WIDTH, self.height, (*strokes, *extra, *discs, *labels))

    def _labels(self, names: list[str], discs: list[Disc], paths: list[Points]) -> list[Text]:
        """Each on the side of its dot that is farthest from other ink and earlier labels."""
        ink = np.vstack([[disc.centre for disc in discs], *(resample(path, 3) for path in paths)])
        size, labels = LABEL_SIZE * self._weight, []
        for name, disc in zip(names, discs, strict=True):
            reach = disc.radius + size * (0.5 + 0.25 * len(name))
            # Farther out is a last resort, for a dot that is ringed or hemmed in.
            for offers in (disc.centre + reach * _ROUND, disc.centre + 1.7 * reach * _ROUND):
                place = max(offers, key=lambda offer: round(distances(ink, offer).min()))
                if distances(ink, place).min() > size / 3:
                    break
            ink = np.vstack([ink, place + size / 2 * _ROUND])
            labels.append(Text(as_place(place), captions.as_text(name), size, move=disc.move, centred=True))
        return labels


def clean_figure(history: History) -> Figure:
    """The accepted moves. A foul is shown with them, as is the reading of a game that was never accepted."""
    drawing = history.as_read
    if drawing is None or not drawing.dots:
        return Figure(WIDTH, 0)
    last, moves = history.rulings[-1] if history.rulings else None, len(history.moves)
    if history.verdict is Verdict.ILLEGAL and last and last.drawing and _extends(last.drawing, drawing):
        drawing = last.drawing
    findings = (*last.violations, *last.doubts) if last and drawing is last.drawing else ()
    faults = np.array([(f.x, f.y) for f in findings if f.x is not None and f.y is not None]).reshape(-1, 2)
    flat = Flat(drawing, [faults])
    rings = [
        Disc(as_place(at), FAULT_RADIUS, FAULT_COLOUR, moves + 1, hollow=True) for at in flat.places(faults)
    ]
    return flat.figure(drawing, history.starting_dots or len(drawing.dots), moves, rings)


def clean_page(history: History) -> Page:
    figure, title = clean_figure(history), captions.title(history)
    sentences = captions.description(history)
    return Page(
        title, " ".join(sentences), (((0, 0), with_caption(figure, title, key_of(figure), sentences)),)
    )


def key_of(figure: Figure) -> dict[str, str]:
    """The names of the colours that the figure's lines have."""
    used = {shape.colour for shape in figure.shapes if isinstance(shape, Stroke)}
    names = {f"{player} player": colour for player, colour in PLAYER_COLOURS.items()} | {"as read": GREY}
    return {name: colour for name, colour in names.items() if colour in used}


def _extends(later: Drawing, earlier: Drawing) -> bool:
    def ends(drawing: Drawing) -> list[set[int]]:
        return [{line.start, line.end} for line in drawing.lines[: len(earlier.lines)]]

    return len(later.dots) >= len(earlier.dots) and ends(later) == ends(earlier)
