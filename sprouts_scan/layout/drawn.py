"""From a position to a drawing on an imaginary sheet."""

from functools import lru_cache

import numpy as np
from scipy.interpolate import CubicSpline

from sprouts_scan.errors import InputError
from sprouts_scan.game.drawing import Dot, Drawing, Line
from sprouts_scan.layout.relaxing import relaxed
from sprouts_scan.layout.scaffold import first_drawing
from sprouts_scan.layout.strings import Strings
from sprouts_scan.polyline import Points, arc_lengths
from sprouts_scan.rules.position import Position, same_position

# Twice the longest tournament game. Beyond it the labels of one picture are too small to read.
MAX_DOTS = 160
# Ten dot radii between lines, as on a tidy sheet.
GAP_PX = 60.0
DOT_RADIUS_PX = 6.0
# Room for a review to draw a curve round everything.
MARGIN_PX = 4 * GAP_PX
POINTS_PER_LINK = 6


# A game is often exported in several formats at once.
@lru_cache(maxsize=1)
def drawing_of(position: Position, labels: tuple[str, ...]) -> Drawing:
    """Dot i and line i are those of the position, whose move k made edges 2k and 2k + 1."""
    if position.dot_count > MAX_DOTS:
        message = f"A game of {position.dot_count} dots is too large to draw. The limit is {MAX_DOTS}."
        raise InputError("too_large", message)
    strings = relaxed(first_drawing(position))
    beads = _upright(strings)
    size = tuple(round(side + MARGIN_PX) for side in beads.max(axis=0))
    dots = tuple(
        Dot(label, x, y, DOT_RADIUS_PX) for label, (x, y) in zip(labels, beads.tolist(), strict=False)
    )
    for paths in (_smooth_paths(beads, strings.chains), [beads[chain] for chain in strings.chains]):
        lines = tuple(Line(a, b, path) for (a, b), path in zip(position.edges, paths, strict=True))
        drawing = Drawing(dots[: position.dot_count], lines, (size[0], size[1]))
        if same_position(drawing.position, position):
            return drawing
    raise InputError("too_large", "This game is nested too deeply to draw.")


def _upright(strings: Strings) -> Points:
    """In pixels, with the long way across and the first dot on the left. Turned, but never mirrored."""
    beads = strings.beads - strings.beads.mean()
    beads = beads * np.exp(-0.5j * np.angle(np.sum(beads**2)))
    beads = beads * (-GAP_PX if beads[0].real > 0 else GAP_PX)
    points = np.column_stack([beads.real, beads.imag])
    return points - points.min(axis=0) + MARGIN_PX


def _smooth_paths(beads: Points, chains: list[list[int]]) -> list[Points]:
    """One spline for each move, so that its curve runs smoothly through its new dot."""
    paths = []
    for first, second in zip(chains[::2], chains[1::2], strict=True):
        through = beads[first + second[1:]]
        along = arc_lengths(through)
        spline = CubicSpline(along, through, bc_type="periodic" if first[0] == second[-1] else "natural")
        for chain, part in ((first, along[: len(first)]), (second, along[len(first) - 1 :])):
            inner = spline(np.linspace(part[0], part[-1], POINTS_PER_LINK * len(part))[1:-1])
            paths.append(np.vstack([beads[chain[0]], inner, beads[chain[-1]]]))
    return paths
