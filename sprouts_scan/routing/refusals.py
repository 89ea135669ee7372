"""Why there is no route: the dots that are full, or the lines in the way and the regions they close."""

import networkx
import shapely

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.polyline import Points
from sprouts_scan.routing import wording
from sprouts_scan.routing.answers import RouteAnswer, Shade, Wall
from sprouts_scan.routing.paper import Paper
from sprouts_scan.rules.embedding import OUTER_REGION, region_outlines
from sprouts_scan.rules.position import Position


def refusal(drawing: Drawing, asked: list[int]) -> RouteAnswer:
    """The no for two dots, for any move from one dot, or for any move at all."""
    position, labels = drawing.position, [dot.label for dot in drawing.dots]
    start, end = [*(labels[dot] for dot in asked), None, None][:2]
    if full := tuple(dict.fromkeys(labels[dot] for dot in asked if not position.lives(dot))):
        return RouteAnswer(False, wording.full_dots(full), start, end, full_dots=full)
    if start and start == end:
        return RouteAnswer(False, wording.no_room_for_loop(start), start, end, full_dots=(start,))
    live = asked or [dot for dot in range(position.dot_count) if position.lives(dot)]
    regions = _shades(drawing, live)
    if start and end:
        walls = tuple(_wall(drawing, line) for line in _lines_between(position, *asked))
        return RouteAnswer(
            False, wording.walled_apart(start, end, walls), start, end, walls=walls, regions=regions
        )
    message = wording.stranded(start) if start else wording.game_over([labels[dot] for dot in live])
    return RouteAnswer(False, message, start, regions=regions)


def _regions_at(position: Position, dot: int) -> list[int]:
    return [index for index, region in enumerate(position.regions) if dot in position.live_dots(region)]


def _lines_between(position: Position, a: int, b: int) -> list[int]:
    """The fewest lines that close one dot off from the other: a least cut in the map's dual."""
    region_of = {
        dart: index for index, region in enumerate(position.regions) for walk in region for _, dart in walk
    }
    banks = [(region_of[2 * line], region_of[2 * line + 1]) for line in range(len(position.edges))]
    dual = networkx.Graph()
    for pair in banks:
        dual.add_edge(*pair, capacity=dual.get_edge_data(*pair, {"capacity": 0})["capacity"] + 1)
    for name, dot in (("from", a), ("to", b)):
        dual.add_edges_from((name, region) for region in _regions_at(position, dot))
    _, (near, _) = networkx.minimum_cut(dual, "from", "to")
    return [line for line, (left, right) in enumerate(banks) if (left in near) != (right in near)]


def _wall(drawing: Drawing, index: int) -> Wall:
    line = drawing.lines[index]
    first, last = sorted((line.start, line.end))
    path = line.path if first == line.start else line.path[::-1]
    return Wall(drawing.dots[first].label, drawing.dots[last].label, path)


def _shades(drawing: Drawing, dots: list[int]) -> tuple[Shade, ...]:
    if not dots:
        return ()
    outlines = region_outlines(drawing.position, drawing.places, drawing.curves)
    shades = []
    for dot in dots:
        for region in _regions_at(drawing.position, dot):
            areas = [_inside(outline) for outline in outlines[region]]
            whole = Paper(drawing).sheet if region == OUTER_REGION else areas.pop(0)
            for part in shapely.get_parts(whole - shapely.union_all([shapely.Polygon(), *areas])):
                if part.area:
                    rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(part)]
                    shades.append(Shade(drawing.dots[dot].label, rings[0], tuple(rings[1:])))
    return tuple(shades)


def _inside(outline: Points) -> shapely.Geometry:
    """The area within a walk, which goes up and down every line that closes nothing."""
    if len(outline) < 4:
        return shapely.Polygon()
    return shapely.make_valid(shapely.Polygon(outline), method="structure", keep_collapsed=False)
