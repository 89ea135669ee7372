"""Takes the players' word for what a photo shows, in place of the reading."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from sprouts_scan.errors import InputError
from sprouts_scan.game.drawing import Answer, Drawing, Question
from sprouts_scan.game.ruling import Move, Ruling, Verdict
from sprouts_scan.nearness import Nearness
from sprouts_scan.polyline import Place, Points, as_place, distances, project, resample
from sprouts_scan.referee.answers import carried
from sprouts_scan.referee.background import marks_beside
from sprouts_scan.referee.crossings import crossings_in
from sprouts_scan.referee.draft import Draft
from sprouts_scan.referee.drawings import drawing_of
from sprouts_scan.referee.following import recall
from sprouts_scan.referee.memory import TRACED_TOLERANCE_WIDTHS, Memory
from sprouts_scan.referee.scanning import scan_view
from sprouts_scan.referee.snapping import FINGER_WIDTHS, mark_at
from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.history import birth_order, find_move_order
from sprouts_scan.rules.labels import label_of
from sprouts_scan.rules.moves import find_move
from sprouts_scan.rules.sketch import Sketch, Stroke
from sprouts_scan.vision.dots import DotCandidate, dot_width_px, usual_radius_px
from sprouts_scan.vision.edge_rating import stroke_graph
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.stroke_graph import StrokeGraph


@dataclass(frozen=True)
class TracedMove:
    """A move as the players trace it on the photo, from dot to dot, and the place of its new dot.

    Without `new_dot`, the likeliest dot on the trace is taken, or else the trace's middle.
    """

    path: Sequence[Place]
    new_dot: Place | None = None


def declared_start(view: View, dots: Sequence[Place]) -> Ruling:
    """A start from dots at these places, with the moves that are drawn from them. Every other mark is dismissed."""
    graph = stroke_graph(view)
    tapped = project(view.from_photo, _checked(dots, 1))
    places = np.array([_snapped(place, graph.dots, graph.dot_width_px) for place in tapped])
    if len(np.unique(places, axis=0)) < len(places):
        raise InputError("bad_option", "Two of the starting dots are in the same place. Mark each dot once.")
    for game in scan_view(view, len(places), False, None, _vouching(places, view)).games:
        gaps = [distances(project(view.from_photo, game.drawing.places), place) for place in places]
        marked = [int(away.argmin()) for away in gaps if away.min() < graph.dot_width_px]
        if any(game.drawing.position.degree(dot) for dot in marked):
            return _start_under_way(game.drawing, marked, len(places), view)
    sketch = Sketch(places, (usual_radius_px(graph.dots),) * len(places), (1.0,) * len(places), ())
    drawing = drawing_of(sketch, view, dismissed=_unexplained(graph, sketch, []))
    return Ruling("", Verdict.START, drawing, overruled=True)


def _vouching(places: Points, view: View) -> list[Answer]:
    return [Answer(Question.DOT, *as_place(place), True) for place in project(view.to_photo, places)]


def _start_under_way(read: Drawing, marked: list[int], count: int, view: View) -> Ruling:
    draft = Draft()
    draft.take_in(read, view.from_photo)
    born = [dot for dot, degree in enumerate(read.position.degrees) if degree and dot not in marked]
    sketch = draft.sketch.part(marked + born, list(range(len(read.lines))))
    births = find_move_order(len(sketch.places), [(a, b) for a, b, _ in sketch.edges()], old_dots=count)
    if births is None or len(set(marked)) < count or crossings_in(sketch, 0, dot_width_px(view.dots)):
        message = (
            "No legal moves lead from those dots to the lines on this sheet. Correct the reading instead."
        )
        raise InputError("bad_option", message)
    sketch = sketch.part(birth_order(len(sketch.places), births), [e for one in births for e in one.edges])
    drawing = drawing_of(sketch, view, dismissed=_unexplained(stroke_graph(view), sketch, []))
    return Ruling("", Verdict.START, drawing, overruled=True)


def declared_moves(before: Drawing, view: View, traces: Sequence[TracedMove]) -> Ruling:
    """The old drawing plus these moves, which must be legal as traced. Every other mark is dismissed."""
    memory = recall(before, view)
    if memory is None:
        raise InputError(
            "different_sheet",
            "The game so far cannot be found in this photo. Take another one, or pick the game to start from this one.",
        )
    sketch = _remembered(memory)
    moves = []
    for number, trace in enumerate(traces, before.position.moves_played + 1):
        sketch = _with_trace(sketch, trace, memory, view)
        ends = sorted((sketch.strokes[-2].dots[0], sketch.strokes[-1].dots[1]))
        moves.append(Move(number, label_of(ends[0]), label_of(ends[1]), label_of(len(sketch.places) - 1)))
    traced = [i for i in range(len(sketch.strokes)) if i >= len(before.lines) or before.lines[i].traced]
    drawing = drawing_of(
        sketch,
        view,
        answers=carried(memory.answers, view.to_photo),
        dismissed=[*memory.dismissed, *_unexplained(memory.graph, sketch, traced)],
        traced=traced,
    )
    return Ruling("", Verdict.LEGAL if moves else Verdict.NO_CHANGE, drawing, tuple(moves), overruled=True)


def _checked(places: Sequence[Place], fewest: int) -> Points:
    points = np.array(places, float).reshape(-1, 2)
    if len(points) < fewest or not (np.abs(points) < 1e5).all():
        raise InputError("bad_option", f"Give at least {fewest} places on the photo, each as x and y.")
    return points


def _snapped(place: np.ndarray, dots: list[DotCandidate], width_px: float) -> np.ndarray:
    mark = mark_at(place, dots, FINGER_WIDTHS * width_px)
    return mark.place if mark else place


def _remembered(memory: Memory) -> Sketch:
    dots = memory.drawing.dots
    radii = tuple(dot.radius for dot in memory.graph.dots[: len(dots)])
    return Sketch(memory.places, radii, tuple(dot.confidence for dot in dots), tuple(memory.remembered))


def _with_trace(sketch: Sketch, trace: TracedMove, memory: Memory, view: View) -> Sketch:
    width = memory.dot_width_px
    path = resample(project(view.from_photo, _checked(trace.path, 2)), 1.5)
    start, end = (int(distances(sketch.places, tip).argmin()) for tip in path[[0, -1]])
    inner = path[
        np.minimum(distances(path, sketch.places[start]), distances(path, sketch.places[end])) > width
    ]
    misses = np.hypot(*(path[[0, -1]] - sketch.places[[start, end]]).T)
    if misses.max() > 2 * FINGER_WIDTHS * width or len(inner) < 3:
        raise InputError("illegal_trace", "Trace the whole curve, from a dot to a dot.")
    wanted = (
        project(view.from_photo, _checked([trace.new_dot], 1))[0]
        if trace.new_dot
        else _likeliest_dot(inner, sketch, memory)
    )
    cut = int(np.clip(distances(inner, wanted).argmin(), 1, len(inner) - 2))
    place, new = _snapped(inner[cut], _free_spots(sketch, memory), width), len(sketch.places)
    halves = (
        Stroke(start, new, np.vstack([sketch.places[start], inner[:cut], place])),
        Stroke(new, end, np.vstack([place, inner[cut + 1 :], sketch.places[end]])),
    )
    after = Sketch(
        np.vstack([sketch.places, place]),
        (*sketch.radii, width / 2),
        (*sketch.confidences, 1.0),
        (*sketch.strokes, *halves),
    )
    curve = shapely.LineString(inner)
    crosses = not curve.is_simple or any(curve.intersects(shapely.LineString(s.path)) for s in sketch.strokes)
    if crosses or find_move(embed(sketch.places, sketch.edges()), embed(after.places, after.edges())) is None:
        fault = (
            "crosses a line"
            if crosses
            else "gives a dot a fourth line, or leaves a dot on the wrong side of a line"
        )
        raise InputError(
            "illegal_trace", f"As traced, the curve {fault}. Trace it again, keeping clear of the lines."
        )
    return after


def _free_spots(sketch: Sketch, memory: Memory) -> list[DotCandidate]:
    return [s for s in memory.seen.dots if distances(sketch.places, s.place).min() > memory.dot_width_px]


def _likeliest_dot(path: Points, sketch: Sketch, memory: Memory) -> np.ndarray:
    reach = FINGER_WIDTHS * memory.dot_width_px
    near = [spot.place for spot in _free_spots(sketch, memory) if distances(path, spot.place).min() < reach]
    return near[0] if near else path[len(path) // 2]


def _unexplained(graph: StrokeGraph, sketch: Sketch, traced: list[int]) -> list[Points]:
    """The marks that the drawing, as the players have it, does not account for."""
    reach_px = TRACED_TOLERANCE_WIDTHS * graph.dot_width_px
    roughly = Nearness([sketch.strokes[index].path for index in traced], reach_px)
    return [mark for mark in marks_beside(graph, sketch) if len(mark) == 1 or roughly.share_of(mark) < 0.7]
