"""Routes a curve that leaves each piece of the drawing on a chosen side.

A piece that lands on the wrong side is tied to the right one by a guide, and the curve is routed again.
A guide joins two separate pieces, so it never closes the way, and every piece needs at most one.
"""

import numpy as np

from sprouts_scan.polyline import Points
from sprouts_scan.routing.mesh import Doors, Mesh
from sprouts_scan.routing.paper import Paper
from sprouts_scan.routing.router import BACKSTOP, STALK_LEFT, STALK_RIGHT, Router, Way
from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.moves import Move, locate
from sprouts_scan.rules.position import Boundary, Corner, Position

# Names for the sides of the guides that tie pieces to the left and to the right.
TIED = {True: -5, False: -6}


def way_for_move(paper: Paper, move: Move) -> Way | None:
    position, (a, b) = paper.position, (move.start.dot, move.end.dot)
    here, there = locate(position, move.start), locate(position, move.end)
    router = Router(paper, {a, b})
    mesh = router.mesh
    if here.boundary != there.boundary:
        return router.way(mesh.doors_at(*move.start), mesh.doors_at(*move.end))

    pieces = list(position.regions[here.region])
    own = pieces.pop(here.boundary)
    on_left = {piece: any(dot in move.enclosed for dot, _ in piece) for piece in pieces}
    walk, cut = own[here.step :] + own[: here.step], (there.step - here.step) % len(own)
    anchors = {
        True: {TIED[True], BACKSTOP, *_darts(walk[cut:])},
        False: {TIED[False], STALK_LEFT, STALK_RIGHT, *_darts(walk[:cut])},
    }
    # A loop is routed round what is on its right. On a bare dot it can as well be drawn backwards.
    backwards = move.start.dart is None and 2 * sum(on_left.values()) < len(pieces)
    on_left = {piece: left != backwards for piece, left in on_left.items()}
    sides: tuple[int | None, int | None] | None = move.start.dart, move.end.dart
    if move.start == move.end:
        inside = next((piece for piece in pieces if not on_left[piece]), None)
        sides = router.open_loop(move.start, _doors_on(mesh, inside) if inside else None)
        anchors[False] |= _darts(inside or ())

    for _ in range(len(pieces) + 1):
        way = sides and router.way(mesh.doors_at(a, sides[0]), mesh.doors_at(b, sides[1]))
        if not way:
            return None
        left = _dots_on_left(paper, way.rough, a, b)
        astray = next((piece for piece in pieces if (piece[0].dot in left) != on_left[piece]), None)
        if astray is None:
            return Way(way.smooth[::-1], way.rough[::-1], a, b) if backwards else way
        side = on_left[astray]
        tie = router.way(_doors_on(mesh, astray), mesh.doors_along(anchors[side]))
        if tie is None:
            return None
        router.add_guide(tie, (TIED[side], TIED[side]))
        anchors[side] |= _darts(astray)
    return None


def position_after(paper: Paper, path: Points, a: int, b: int) -> Position:
    """The position that this flat curve from dot `a` to dot `b` makes, numbered as `play` does."""
    middle, new = len(path) // 2, len(paper.places)
    old = [(*ends, line) for ends, line in zip(paper.position.edges, paper.lines, strict=True)]
    halves = [(a, new, path[: middle + 1]), (new, b, path[middle:])]
    return embed(np.vstack([paper.places, path[middle]]), old + halves)


def _dots_on_left(paper: Paper, path: Points, a: int, b: int) -> set[int]:
    after = position_after(paper, path, a, b)
    left = after.regions[locate(after, Corner(a, 2 * len(paper.lines))).region]
    return {dot for boundary in left for dot, _ in boundary}


def _darts(corners: Boundary) -> set[int]:
    return {dart for _, dart in corners if dart is not None}


def _doors_on(mesh: Mesh, piece: Boundary) -> Doors:
    return mesh.doors_along(_darts(piece)) if _darts(piece) else mesh.doors_at(piece[0].dot)
