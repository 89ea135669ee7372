"""The picture of each kind of result: what a notebook shows for it, and what an export writes."""

from collections.abc import Sequence
from dataclasses import replace

from sprouts_scan.files import known_suffix
from sprouts_scan.game import sentences
from sprouts_scan.game.captions import as_text
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.history import Game, GameSource
from sprouts_scan.game.ruling import Ruling, Scan
from sprouts_scan.polyline import Place, Points
from sprouts_scan.render.clean import (
    BOLD,
    LABEL_SIZE,
    MARGIN,
    WIDTH,
    Flat,
    clean_drawing,
    game_scene,
    key_of,
    places_of,
)
from sprouts_scan.render.palette import GREEN, MAGENTA
from sprouts_scan.render.png import png_file
from sprouts_scan.render.review_scene import review_scene
from sprouts_scan.render.scene import Curve, Disc, Scene, Shape, Text, side_by_side, with_caption
from sprouts_scan.render.svg import svg_file
from sprouts_scan.review.reviewing import GameReview
from sprouts_scan.routing.answers import RouteAnswer, RouteCheck

_PAINTERS = {".svg": svg_file, ".png": png_file}
# A thumbnail is shown at about a fifth of its size, and across a room.
THUMBNAIL_BOLDNESS = 2.5

Pictured = GameSource | Drawing | Ruling | RouteAnswer | RouteCheck | GameReview


def picture_of(result: Pictured, suffix: str, move: int | None = None) -> bytes:
    """As SVG or PNG. `move` picks one winning move of a review."""
    paint = _PAINTERS[known_suffix(suffix, _PAINTERS)]
    match result:
        case GameReview():
            return paint(review_scene(result, move))
        case Drawing():
            heading = f"{sentences.counted(len(result.dots), 'dot')}, {sentences.counted(len(result.lines), 'line')}"
            return paint(with_caption(_as_read(result), heading, {}, []))
        case Ruling():
            return paint(_ruling_scene(result))
        case RouteAnswer() | RouteCheck():
            return paint(_route_scene(result))
        case Scan() if len(result.games) > 1:
            panels = [_numbered(game_scene(Game.of(game)), n) for n, game in enumerate(result.games, 1)]
            return paint(side_by_side(panels, as_text(result.photo), sentences.counted(len(panels), "game")))
    return paint(game_scene(Game.of(result)))


def thumbnail_of(game: Game) -> bytes:
    """The clean drawing as SVG, in bold and without letters or a caption."""
    scene = clean_drawing(game)
    shapes: list[Shape] = []
    for shape in scene.shapes:
        if isinstance(shape, Curve):
            shapes.append(replace(shape, width=THUMBNAIL_BOLDNESS * shape.width))
        elif isinstance(shape, Disc):
            ring_width = THUMBNAIL_BOLDNESS * shape.ring_width
            shapes.append(replace(shape, radius=BOLD * shape.radius, ring_width=ring_width))
    return svg_file(replace(scene, shapes=tuple(shapes)))


def _numbered(scene: Scene, number: int) -> Scene:
    """In the top margin, counted from 1 as the command line does."""
    return replace(
        scene, shapes=(*scene.shapes, Text((MARGIN / 4, MARGIN / 4), f"Game {number}", LABEL_SIZE))
    )


def _as_read(
    drawing: Drawing | None, faults: Sequence[Place] = (), marked: Sequence[tuple[Points, str]] = ()
) -> Scene:
    """In grey, with a ring at each fault and the `marked` paths in their colours."""
    if drawing is None or not drawing.dots:
        return Scene(WIDTH, 0)
    flat = Flat(drawing, [path for path, _ in marked], faults)
    curves = [flat.curve(path, colour, boldness=BOLD) for path, colour in marked]
    return flat.scene(drawing, len(drawing.dots), 0, curves)


def _ruling_scene(ruling: Ruling) -> Scene:
    if ruling.verdict.accepted and (drawing := ruling.drawing):
        scene = Flat(drawing).scene(drawing, drawing.position.starting_dots, drawing.position.moves_played)
    else:
        scene = _as_read(ruling.drawing, places_of(ruling.violations + ruling.doubts))
    said = [as_text(sentence) for sentence in sentences.describe_ruling(ruling)]
    return with_caption(scene, ruling.verdict.replace("_", " ").capitalize(), key_of(scene), said)


def _route_scene(answer: RouteAnswer | RouteCheck) -> Scene:
    marked = [] if answer.path is None else [(answer.path, GREEN if answer.possible else MAGENTA)]
    faults = places_of(answer.doubts) + ([answer.tight_at] if answer.tight_at else [])
    if isinstance(answer, RouteAnswer):
        marked += [(wall.path, MAGENTA) for wall in answer.walls]
        dots = answer.drawing.dots if answer.drawing else ()
        faults += [(dot.x, dot.y) for dot in dots if dot.label in answer.full_dots]
    else:
        faults += places_of(answer.violations)
    heading = {True: "Possible", False: "Not possible", None: "No answer"}[answer.possible]
    return with_caption(_as_read(answer.drawing, faults, marked), heading, {}, [as_text(answer.message)])
