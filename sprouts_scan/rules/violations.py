"""The ways to break the rules, found in one position or in the ink added to one."""

import math
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from sprouts_scan.polyline import Place, as_place, length, point_at
from sprouts_scan.rules.history import Birth, find_move_order
from sprouts_scan.rules.position import MAX_DEGREE, Position
from sprouts_scan.rules.sketch import Meeting, Sketch, Stroke


class Violation(StrEnum):
    CROSSING = "crossing"
    OVERLAP = "overlap"
    DEGREE_EXCEEDED = "degree_exceeded"
    THROUGH_DOT = "through_dot"
    MISSING_DOT = "missing_dot"
    EXTRA_DOT = "extra_dot"
    DOT_ON_OLD_LINE = "dot_on_old_line"
    LOOSE_END = "loose_end"
    INK_REMOVED = "ink_removed"
    MOVE_AFTER_END = "move_after_end"
    IMPOSSIBLE_POSITION = "impossible_position"


@dataclass(frozen=True)
class Foul:
    """`dots` are the dot at fault, or the ends of the line concerned; none when a curve meets itself."""

    violation: Violation
    place: Place | None
    dots: tuple[int, ...] = ()


def judge_position(sketch: Sketch) -> tuple[list[Foul], list[Birth]]:
    """All that is wrong with a drawing seen alone; if nothing is, one legal order of its moves."""
    fouls = _drawing_fouls(sketch, 0)
    fouls += [
        Foul(Violation.MISSING_DOT, _middle(stroke), tuple(stroke.dots))
        for stroke in sketch.strokes
        if stroke.start is not None and stroke.start == stroke.end
    ]
    if fouls:
        return fouls, []
    births = find_move_order(len(sketch.places), [(a, b) for a, b, _ in sketch.edges()])
    return ([Foul(Violation.IMPOSSIBLE_POSITION, None)], []) if births is None else ([], births)


def judge_change(before: Position, sketch: Sketch) -> tuple[list[Foul], list[Birth]]:
    """All that is wrong with the new ink; if nothing is, the moves that it makes.

    The sketch lists the dots and edges of `before` first, in their order. A birth's edges index the
    strokes that follow them.
    """
    old_dots, new = before.dot_count, sketch.strokes[len(before.edges) :]
    fouls = _drawing_fouls(sketch, len(before.edges))
    if new and before.is_over:
        fouls.insert(0, Foul(Violation.MOVE_AFTER_END, _middle(new[0])))
    edges = [(stroke.dots[0], stroke.dots[1]) for stroke in new if len(stroke.dots) == 2]
    if len(edges) < len(new):
        return fouls, []
    births = find_move_order(len(sketch.places), edges, old_dots=old_dots)
    if births is None:
        fouls = _dot_fouls(sketch, old_dots, new) + fouls
        fouls = fouls or [Foul(Violation.IMPOSSIBLE_POSITION, _middle(new[0]) if new else None)]
    return fouls, [] if fouls or births is None else births


def _middle(stroke: Stroke) -> Place:
    return as_place(point_at(stroke.path, length(stroke.path) / 2))


def _drawing_fouls(sketch: Sketch, first_new: int) -> list[Foul]:
    """Contacts, loose ends and overfull dots, as far as strokes from `first_new` on are involved."""
    fouls = []
    for contact in sketch.contacts:
        if max(contact.strokes) >= first_new:
            violation = Violation.CROSSING if contact.kind is Meeting.CROSSING else Violation.OVERLAP
            other = min(contact.strokes)
            itself = len(contact.strokes) == 1 or 0 < first_new <= other
            fouls.append(Foul(violation, contact.place, () if itself else tuple(sketch.strokes[other].dots)))

    def ends_on_a_line(tip: Place) -> bool:
        return any(
            math.dist(tip, contact.place) <= 2 * max(sketch.radii, default=0) for contact in sketch.contacts
        )

    for stroke in sketch.strokes[first_new:]:
        tips = [as_place(stroke.path[at]) for at, dot in ((0, stroke.start), (-1, stroke.end)) if dot is None]
        fouls += [
            Foul(Violation.LOOSE_END, tip, tuple(stroke.dots)) for tip in tips if not ends_on_a_line(tip)
        ]
    return fouls + [
        Foul(Violation.DEGREE_EXCEEDED, as_place(sketch.places[dot]), (dot,))
        for dot, degree in enumerate(sketch.degrees())
        if degree > MAX_DEGREE
    ]


def _dot_fouls(sketch: Sketch, old_dots: int, new: tuple[Stroke, ...]) -> list[Foul]:
    """Why new lines that all end at dots still make no series of moves: too few new dots, or too many."""
    new_dots = range(old_dots, len(sketch.places))
    ends = Counter(dot for stroke in new for dot in stroke.dots)
    for dot in new_dots:
        if ends[dot] == 1:
            return [Foul(Violation.LOOSE_END, as_place(sketch.places[dot]))]
    if 2 * len(new_dots) > len(new):
        dot = min(reversed(new_dots), key=lambda dot: ends[dot])
        return [Foul(Violation.EXTRA_DOT, as_place(sketch.places[dot]), (dot,))]
    if 2 * len(new_dots) == len(new):
        return []
    bare = min(new, key=lambda stroke: sum(dot >= old_dots for dot in stroke.dots))
    for dot in bare.dots:
        # Among several moves, a bare line may as well be a curve that the players forgot to dot before they went on.
        if dot < old_dots and ends[dot] == 2 and bare.start != bare.end and len(new_dots) < 2:
            return [Foul(Violation.THROUGH_DOT, as_place(sketch.places[dot]), (dot,))]
    return [Foul(Violation.MISSING_DOT, _middle(bare), tuple(bare.dots))]
