"""The clean drawing: a game as it lay on the paper, seen from straight above."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike

from sprouts_scan.game import captions
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.history import Game
from sprouts_scan.game.ruling import Finding, Verdict
from sprouts_scan.layout import laid_out
from sprouts_scan.polyline import (
    Place,
    Points,
    as_place,
    distances,
    heading,
    local_scale,
    project,
    resample,
    smooth,
)
from sprouts_scan.render.palette import GREY, INK, MAGENTA, PLAYER_COLOURS
from sprouts_scan.render.scene import Curve, Disc, Scene, Shape, Text, with_caption
from sprouts_scan.rules.position import Player

WIDTH = 800.0
MARGIN = 56.0
LINE_WIDTH = 4.0
DOT_RADIUS = 8.0
LABEL_SIZE = 24.0
FAULT_RADIUS = 26.0
FAULT_RING_WIDTH = 3.0
# A line that a picture is about is this many times as wide as the others.
BOLD = 2.0
# Up to this many dots get full-sized lines and labels; more share the same room.
ROOMY_DOTS = 20
# A game is at least this many dot radii across, so that one or two dots are not blown up.
SMALLEST_RADII = 20
# In scene pixels: enough to take out the skeleton's steps, too little to push a line over its neighbour.
SMOOTHING = 4.0
PATH_TOLERANCE = 0.15

# Sixteen directions from the upper right, where a label goes if nothing is in the way.
_ROUND = np.array([heading(angle) for angle in np.arange(-2, 14) * np.pi / 8])


class Flat:
    """Lays one photo's drawing flat and fits it to the scene. `also` are paths that must fit too, and `faults` get rings."""

    def __init__(self, drawing: Drawing, also: Sequence[Points] = (), faults: Sequence[Place] = ()) -> None:
        self._faults = np.array(faults, float).reshape(-1, 2)
        in_photo = [drawing.places, *(line.path for line in drawing.lines), *also, self._faults]
        ink = project(drawing.to_sheet, np.vstack(in_photo))
        low, high = ink.min(axis=0), ink.max(axis=0)
        radius = drawing.dots[0].radius_px * local_scale(drawing.to_sheet, drawing.places[0])
        scale = (WIDTH - 2 * MARGIN) / max(*(high - low), SMALLEST_RADII * radius, 1e-9)
        self.height = float(scale * (high - low)[1] + 2 * MARGIN)
        x, y = np.array([WIDTH, self.height]) / 2 - scale * (low + high) / 2
        self._to_scene = np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]]) @ drawing.to_sheet
        self._weight = min(1.0, (ROOMY_DOTS / len(drawing.dots)) ** 0.5)

    def places(self, points: ArrayLike) -> Points:
        return project(self._to_scene, points)

    def curve(self, path: Points, colour: str, *, move: int = 0, boldness: float = 1.0) -> Curve:
        even = smooth(resample(self.places(path), 1.0), SMOOTHING * self._weight)
        few = shapely.LineString(even).simplify(PATH_TOLERANCE)
        return Curve(np.array(few.coords), colour, boldness * LINE_WIDTH * self._weight, move=move)

    def dot(self, place: ArrayLike, colour: str, move: int = 0) -> Disc:
        return Disc(as_place(self.places(place)), DOT_RADIUS * self._weight, colour, move=move)

    def scene(self, stage: Drawing, starting_dots: int, moves: int, extra: Sequence[Shape] = ()) -> Scene:
        """The first `moves` have their players' colours; ink that no accepted move explains is grey."""

        def colour(move: int) -> str:
            return PLAYER_COLOURS[Player.of_move(move)] if move <= moves else GREY

        curves = [
            self.curve(line.path, colour(index // 2 + 1), move=min(index // 2, moves) + 1)
            for index, line in enumerate(stage.lines)
        ]
        births = [max(0, index + 1 - starting_dots) for index in range(len(stage.dots))]
        discs = [
            self.dot(place, colour(birth) if birth else INK, min(birth, moves + 1))
            for place, birth in zip(stage.places, births, strict=True)
        ]
        rings = [
            Disc(as_place(at), FAULT_RADIUS, MAGENTA, FAULT_RING_WIDTH, move=moves + 1)
            for at in self.places(self._faults)
        ]
        obstacles = [shape.path for shape in (*curves, *extra) if isinstance(shape, Curve)]
        obstacles += [ring.centre + ring.radius * _ROUND for ring in rings]
        labels = self._labels([dot.label for dot in stage.dots], discs, obstacles)
        return Scene(WIDTH, self.height, (*curves, *extra, *rings, *discs, *labels))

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


def clean_drawing(game: Game) -> Scene:
    """The accepted moves. A foul is shown with them, as is the reading of a game that was never accepted."""
    drawing = game.as_read
    if drawing is None or not drawing.dots:
        return Scene(WIDTH, 0)
    last = game.rulings[-1] if game.rulings else None
    if game.verdict is Verdict.ILLEGAL and last and last.drawing and _extends(last.drawing, drawing):
        drawing = last.drawing
    faults = places_of(last.violations + last.doubts) if last and drawing is last.drawing else []
    return Flat(drawing, faults=faults).scene(
        drawing, game.starting_dots or len(drawing.dots), len(game.moves)
    )


def game_scene(game: Game) -> Scene:
    """The clean drawing with its caption."""
    game = laid_out(game)
    scene = clean_drawing(game)
    return with_caption(scene, captions.title(game), key_of(scene), captions.description(game))


def places_of(findings: Sequence[Finding]) -> list[Place]:
    return [finding.place for finding in findings if finding.place]


def key_of(scene: Scene) -> dict[str, str]:
    """The names of the colours that the scene's lines have."""
    used = {shape.colour for shape in scene.shapes if isinstance(shape, Curve)}
    names = {f"{player} player": colour for player, colour in PLAYER_COLOURS.items()} | {"as read": GREY}
    return {name: colour for name, colour in names.items() if colour in used}


def _extends(later: Drawing, earlier: Drawing) -> bool:
    def ends(drawing: Drawing) -> list[set[int]]:
        return [{line.start, line.end} for line in drawing.lines[: len(earlier.lines)]]

    return len(later.dots) >= len(earlier.dots) and ends(later) == ends(earlier)
