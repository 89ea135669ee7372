"""Puts the lines round each dot in their true order, which is unclear where they leave it close together."""

import numpy as np

from sprouts_scan.polyline import Points, Vector, as_complex, distances
from sprouts_scan.seeing.web import Web

# Lines that are this far apart at a dot's rim are in order as they are.
CLEAR_PX = 6.0
# Otherwise their order is sought at these distances from the rim, in dot widths.
TRIED_WIDTHS = (0.5, 1.0, 2.0, 3.0, 4.5)
# Two lines that change places start this far to either side of their middle.
PARTING_RAD = 0.04


def fan_out(web: Web) -> None:
    """Lines that do not cross first reach any circle round their dot in the order in which they leave it.

    So the circle on which they are furthest apart decides, and where the rim disagrees two of them change places.
    """
    for node, dot in web.dots.items():
        arms = web.arms[node]
        if (
            len(arms) != 3
            or _apart_px(starts := np.array([arm.path[0] for arm in arms]), dot.place) > CLEAR_PX
        ):
            continue
        away = [distances(arm.path, dot.place) for arm in arms]
        reaches = [dot.radius + widths * web.dot_width_px for widths in TRIED_WIDTHS]
        exits = [
            [int((gaps > r).argmax()) for gaps in away] for r in reaches if all(g.max() > r for g in away)
        ]
        rings = [np.array([arm.path[at] for arm, at in zip(arms, cuts, strict=True)]) for cuts in exits]
        if not rings:
            continue
        best = int(np.argmax([_apart_px(ring, dot.place) for ring in rings]))
        if _is_clockwise(rings[best], dot.place) == _is_clockwise(starts, dot.place):
            continue
        # Only the first points are moved, since they alone set the order and the rest must stay on the ink.
        spokes = as_complex(starts - dot.place)
        first = int(np.abs(np.angle(spokes * spokes[[1, 2, 0]].conj())).argmin())
        pair = [first, (first + 1) % 3]
        for side in (1, -1):
            moved = spokes[pair].mean() * np.exp(1j * side * PARTING_RAD * np.array([1, -1]))
            starts[pair] = dot.place + np.column_stack([moved.real, moved.imag])
            if _is_clockwise(starts, dot.place) == _is_clockwise(rings[best], dot.place):
                break
        for arm, start in zip(arms, starts, strict=True):
            path = np.concatenate([start[None], arm.path[1:]])
            arm.piece.path = path[::-1] if arm.side else path


def _apart_px(points: Points, centre: Vector) -> float:
    """The least distance between two of three points, measured round the centre at the nearest one's radius."""
    spokes = as_complex(points - centre)
    return float(np.abs(np.angle(spokes * spokes[[1, 2, 0]].conj())).min() * np.abs(spokes).min())


def _is_clockwise(points: Points, centre: Vector) -> bool:
    first, second, third = np.angle(as_complex(points - centre))
    return bool((second - first) % (2 * np.pi) < (third - first) % (2 * np.pi))
