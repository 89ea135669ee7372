"""Whose foul it is, when one photo adds two curves."""

from collections import Counter
from dataclasses import replace

from sprouts_scan.polyline import as_place
from sprouts_scan.rules.history import Birth
from sprouts_scan.rules.position import Position
from sprouts_scan.rules.sketch import Sketch, Stroke
from sprouts_scan.rules.violations import Foul, Violation, judge_change

# One curve through a dot looks like a move and a second curve. With ink gone, the position before is in question.
_NO_MOVE_STANDS = (Violation.THROUGH_DOT, Violation.INK_REMOVED, Violation.MOVE_AFTER_END)


def move_before_foul(
    before: Position, sketch: Sketch, fouls: list[Foul]
) -> tuple[Sketch, list[Foul], list[Birth]]:
    """The legal move, if the new ink is just one such move and one other curve.

    The sketch and its fouls come back renumbered, with that move's dot and lines first after the old ones.
    Of two curves that are at fault only together, either may have been the first, so neither stands.
    Nor does a move whose course is a guess from where it meets the other curve.
    """
    old_dots, old_lines = list(range(before.dot_count)), list(range(len(before.edges)))
    new_dots, new_lines = range(len(old_dots), len(sketch.places)), range(len(old_lines), len(sketch.strokes))
    misplaced = [foul.place for foul in fouls if foul.violation is Violation.DOT_ON_OLD_LINE]
    found = []
    for dot in () if any(foul.violation in _NO_MOVE_STANDS for foul in fouls) else new_dots:
        to_old = [
            line
            for line in new_lines
            if len(ends := sketch.strokes[line].dots) == 2 and min(ends) in old_dots and max(ends) == dot
        ]
        more, births = judge_change(before, sketch.part([*old_dots, dot], old_lines + to_old))
        if births and not more and as_place(sketch.places[dot]) not in misplaced:
            found.append((dot, to_old, births))
    if len(found) != 1:
        return sketch, fouls, []
    dot, own, births = found[0]
    if any(contact.course_guessed and set(own) & set(contact.strokes) for contact in sketch.contacts):
        return sketch, fouls, []
    dots = [*old_dots, dot, *(other for other in new_dots if other != dot)]
    rest = [line for line in new_lines if line not in own]
    ordered = sketch.part(dots, old_lines + own + rest)
    if not _is_one_curve(ordered.strokes[len(old_lines) + 2 :], len(old_dots) + 1):
        return sketch, fouls, []
    return ordered, [replace(foul, dots=tuple(map(dots.index, foul.dots))) for foul in fouls], births


def _is_one_curve(strokes: tuple[Stroke, ...], first_new_dot: int) -> bool:
    ends = Counter(dot for stroke in strokes for dot in stroke.dots if dot >= first_new_dot)
    return max(ends.values(), default=0) <= 2 and len(strokes) == 1 + list(ends.values()).count(2)
