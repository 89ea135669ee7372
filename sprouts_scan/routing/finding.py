"""Answers "can these dots be joined?" The rules say whether, and the router shows how."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import shapely

from sprouts_scan.errors import InputError, wrong_type
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.history import GameSource
from sprouts_scan.polyline import Points, project
from sprouts_scan.routing import wording
from sprouts_scan.routing.answers import RouteAnswer, RouteCheck
from sprouts_scan.routing.asking import answer_for
from sprouts_scan.routing.checking import check_flat
from sprouts_scan.routing.enclosing import position_after, way_for_move
from sprouts_scan.routing.paper import Paper
from sprouts_scan.routing.refusals import refusal
from sprouts_scan.routing.router import Router, Way
from sprouts_scan.rules.moves import Move, corner_pairs, play, same_position

# Asked for any move, this many are tried for one that a pencil can draw.
MAX_TRIES = 8
# Points that lie within this many dot radii of straight are dropped from a route.
ROUTE_TOLERANCE_RADII = 0.01


def find_route(
    drawing: Drawing | GameSource, start: str | None = None, end: str | None = None
) -> RouteAnswer:
    """A route between the dots with these labels, or why there is none. It takes a drawing or a game.

    With one label, any move from that dot; with none, any move. Raises `InputError` for an unknown label.
    """
    return answer_for(drawing, RouteAnswer, lambda asked_about: _find(asked_about, start, end))


def _find(drawing: Drawing, start: str | None, end: str | None) -> RouteAnswer:
    asked = [_dot_named(drawing, label) for label in (start, end) if label is not None]
    pairs = _pairs_asked_for(drawing.position.open_pairs(), asked)
    if not pairs:
        return refusal(drawing, asked)
    paper = Paper(drawing)
    best: RouteCheck | None = None
    for a, b in islice(_easiest_first(paper, pairs), MAX_TRIES):
        check = next((check for _, check in _legal_versions(paper, _way_between(paper, a, b))), None)
        if check and (best is None or not check.tight):
            best = check
        if best and not best.tight:
            break
    first, last = (drawing.dots[dot].label for dot in pairs[0])
    route = best or RouteCheck(True, "", first, last, tight=True)
    message = wording.open_route(
        str(route.start), str(route.end), any_move=len(asked) < 2, tight=route.tight, drawn=best is not None
    )
    return RouteAnswer(True, message, route.start, route.end, route.path, route.tight, route.tight_at)


def route_for_move(drawing: Drawing, move: Move) -> Points | None:
    """A curve in the photo that makes exactly this move, or None if the ink leaves no gap for one.

    Raises `ValueError` if the move is not legal in the drawing's position.
    """
    wanted, paper = play(drawing.position, move), Paper(drawing)
    for path, _ in _legal_versions(paper, way_for_move(paper, move)):
        if same_position(position_after(paper, path, move.start.dot, move.end.dot), wanted):
            return project(paper.to_photo, path)
    return None


def _dot_named(drawing: Drawing, label: str) -> int:
    labels = [dot.label for dot in drawing.dots]
    if not isinstance(label, str):
        raise wrong_type("A dot's label", 'text, such as "A" or "1"', label)
    if label.strip().upper() not in labels:
        known = wording.listed(labels) if labels else "none"
        raise InputError("bad_option", f"There is no dot {label[:20]!r}. The dots of this game are {known}.")
    return labels.index(label.strip().upper())


def _pairs_asked_for(open_pairs: list[tuple[int, int]], asked: list[int]) -> list[tuple[int, int]]:
    """Each in the direction of the question."""
    if not asked:
        return open_pairs
    from_start = [(asked[0], sum(pair) - asked[0]) for pair in open_pairs if asked[0] in pair]
    return [pair for pair in from_start if pair[1] == asked[1]] if len(asked) == 2 else from_start


def _easiest_first(paper: Paper, pairs: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """A few curves between different dots, then a few loops, then the rest."""
    joins, loops = [(a, b) for a, b in pairs if a != b], [(a, b) for a, b in pairs if a == b]
    if len(joins) > 1:
        router = Router(paper, {dot for pair in joins for dot in pair})
        costs = {a: router.costs_from(a) for a in sorted({a for a, _ in joins})[:MAX_TRIES]}
        joins.sort(key=lambda pair: costs[pair[0]][pair[1]] if pair[0] in costs else np.inf)
    half = MAX_TRIES // 2
    yield from (*joins[:half], *loops[:half], *joins[half:], *loops[half:])


def _way_between(paper: Paper, a: int, b: int) -> Way | None:
    router = Router(paper, {a, b})
    sides = router.open_loop(next(corner_pairs(paper.position, a, a))[0]) if a == b else (None, None)
    return sides and router.way(router.mesh.doors_at(a, sides[0]), router.mesh.doors_at(b, sides[1]))


def _legal_versions(paper: Paper, way: Way | None) -> Iterator[tuple[Points, RouteCheck]]:
    """The versions of a way that pass the route check, neatest first."""
    if way is None:
        return
    lean = shapely.LineString(way.smooth).simplify(ROUTE_TOLERANCE_RADII * paper.dot_radius)
    for path in (shapely.get_coordinates(lean), way.smooth, way.rough):
        check = check_flat(paper, path)
        if check.legal:
            yield path, replace(check, path=project(paper.to_photo, path))
