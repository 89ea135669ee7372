"""What the rules make of a draft, as a ruling whose drawing binds later photos."""

from collections.abc import Sequence
from dataclasses import replace

from sprouts_scan.game.drawing import Answer, Drawing, Question
from sprouts_scan.game.ruling import Finding, Move, Ruling, Verdict
from sprouts_scan.nearness import Nearness
from sprouts_scan.polyline import Points, as_place, project, resample
from sprouts_scan.referee.background import marks_beside
from sprouts_scan.referee.crossings import crossings_in
from sprouts_scan.referee.drawings import drawing_of
from sprouts_scan.referee.editor import Editor
from sprouts_scan.referee.findings import Reason, foul_finding
from sprouts_scan.referee.picking import NO_DOTS
from sprouts_scan.rules.blame import move_before_foul
from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.history import Birth, birth_order
from sprouts_scan.rules.labels import label_of
from sprouts_scan.rules.position import Position, same_position
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.rules.violations import Foul, judge_change, judge_position

# A mark with this logit would be read into the game on the next photo, so the players' drawing dismisses it.
# Fainter ones stay strays, which a later move may still be drawn over.
DISMISSED_LOGIT = -1.0
# A mark is part of the drawing if this share of it lies within a dot's radius of that.
DRAWN_SHARE = 0.6


def ruling_on(editor: Editor, before: Drawing | None, read: Sequence[Drawing], *, accepted: bool) -> Ruling:
    """Against `before`, or else alone. `read` are the drawings that the draft began as."""
    draft = editor.draft
    if not draft.dots:
        return Ruling("", Verdict.UNRESOLVED, doubts=(Finding(Reason.NO_GAME.value, NO_DOTS),))
    sketch = replace(draft.sketch, contacts=crossings_in(draft.sketch, 0, editor.width))
    # A new dot with fewer than two lines is no move's. On the players' word it was there from the start.
    recounted = any(
        dot not in editor.old and (dot.placed or accepted) and len(draft.lines_at(dot)) < 2
        for dot in draft.dots
    )
    alone = judge_position(sketch)
    if before and _starts_as(sketch, before.position) and not (recounted and not alone[0]):
        verdict, (sketch, fouls, moves) = Verdict.LEGAL, _as_change(sketch, before.position)
    else:
        verdict, (fouls, births), moves = Verdict.START, alone, ()
        sketch = sketch if fouls else _in_order(sketch, birth_order(len(sketch.places), births), births, 0)
    drawing = _drawing(sketch, editor, read)
    labels = [dot.label for dot in drawing.dots]
    violations = tuple(
        foul_finding(foul, labels, editor.view.to_photo, in_play=bool(before)) for foul in fouls
    )
    if fouls:
        return Ruling("", Verdict.ILLEGAL, drawing, moves, violations)
    return Ruling(
        "", Verdict.NO_CHANGE if verdict is Verdict.LEGAL and not moves else verdict, drawing, moves
    )


def _starts_as(sketch: Sketch, before: Position) -> bool:
    old = embed(sketch.places[: before.dot_count], sketch.edges()[: len(before.edges)])
    return same_position(old, before)


def _as_change(sketch: Sketch, before: Position) -> tuple[Sketch, list[Foul], tuple[Move, ...]]:
    fouls, births = judge_change(before, sketch)
    dots = list(range(len(sketch.places)))
    if fouls:
        sketch, fouls, births = move_before_foul(before, sketch, fouls)
    else:
        dots = [*range(before.dot_count), *(birth.new for birth in births)]
        sketch = _in_order(sketch, dots, births, len(before.edges))
    moves = tuple(
        Move(number, *map(label_of, (*sorted(map(dots.index, (one.start, one.end))), dots.index(one.new))))
        for number, one in enumerate(births, before.moves_played + 1)
    )
    return sketch, fouls, moves


def _in_order(sketch: Sketch, dots: list[int], births: list[Birth], old_lines: int) -> Sketch:
    return sketch.part(dots, [*range(old_lines), *(old_lines + edge for one in births for edge in one.edges)])


def _drawing(sketch: Sketch, editor: Editor, read: Sequence[Drawing]) -> Drawing:
    draft, view, graph = editor.draft, editor.view, editor.graph
    firm = replace(
        graph,
        dots=[dot for dot in graph.dots if dot.logit > DISMISSED_LOGIT],
        edges=[edge for edge in graph.edges if edge.logit > DISMISSED_LOGIT],
    )
    earlier = [project(view.from_photo, mark) for drawing in read for mark in drawing.dismissed]
    dots, lines = [sketch.places], [resample(stroke.path, 1) for stroke in sketch.strokes]
    dismissed = _not_on([*earlier, *draft.removed, *marks_beside(firm, sketch)], dots, lines, editor.width)
    kinds = [[mark for mark in dismissed if (len(mark) > 1) == is_line] for is_line in (False, True)]
    vouched = [
        Answer(Question.DOT, *as_place(project(view.to_photo, dot.place)), True)
        for dot in draft.dots
        if dot.placed
    ]
    traced = [line.path for line in draft.lines if line.traced]
    drawing = drawing_of(
        sketch,
        view,
        strays=_not_on(marks_beside(graph, sketch), kinds[0], kinds[1], editor.width),
        answers=[*(answer for drawing in read for answer in drawing.answers), *vouched],
        dismissed=dismissed,
        traced=[
            at for at, stroke in enumerate(sketch.strokes) if any(stroke.path is path for path in traced)
        ],
    )
    # A game that was read through a crop keeps the scale that suits it.
    return (
        replace(drawing, to_sheet=read[0].to_sheet, sheet_corners=read[0].sheet_corners) if read else drawing
    )


def _not_on(marks: list[Points], dots: list[Points], lines: list[Points], width_px: float) -> list[Points]:
    """The marks of one point that lie on none of `dots`, and the longer ones that lie along none of `lines`."""
    near = [Nearness(paths, width_px / 2) for paths in (dots, lines)]
    return [mark for mark in marks if near[len(mark) > 1].share_of(mark) < DRAWN_SHARE]
