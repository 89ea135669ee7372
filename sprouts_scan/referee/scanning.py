"""Reads the games on one photo, with nothing known beforehand."""

from collections.abc import Sequence
from dataclasses import replace

from sprouts_scan.game.drawing import Answer
from sprouts_scan.game.ruling import Result, Scan, ScannedGame, State, Verdict
from sprouts_scan.referee.answers import answered_dots, answered_edges, carried
from sprouts_scan.referee.background import marks_beside
from sprouts_scan.referee.decision import Case, Outcome, decide
from sprouts_scan.referee.drawings import drawing_of
from sprouts_scan.referee.findings import Doubt, Reason, doubt_finding, foul_finding
from sprouts_scan.referee.games import Group, split_into_games
from sprouts_scan.referee.gates import gated, why_nothing
from sprouts_scan.referee.lone_position import assess_alone, checked_alone, is_no_game, with_hidden_dot
from sprouts_scan.referee.options import check_starting_dots, crop_within
from sprouts_scan.referee.printed_dots import PrintedDots
from sprouts_scan.referee.scope import inside_crop, on_paper, scope_of
from sprouts_scan.referee.search import Prior
from sprouts_scan.referee.second_look import settled
from sprouts_scan.referee.survey import survey
from sprouts_scan.rules.history import birth_order
from sprouts_scan.sources.photo import PhotoSource, as_photo
from sprouts_scan.stopwatch import timed
from sprouts_scan.vision.edge_rating import stroke_graph
from sprouts_scan.vision.fine_pass import View, view_of
from sprouts_scan.vision.quality import Conditions
from sprouts_scan.vision.resampling import Box
from sprouts_scan.vision.stroke_graph import StrokeGraph

_GUESSED = "The drawings lie close together and may be one game. If so, correct the reading and pick the whole of it."


def scan(
    photo: PhotoSource,
    *,
    starting_dots: int | None = None,
    misere: bool = False,
    crop: Box | None = None,
    answers: Sequence[Answer] = (),
) -> Scan:
    """Read every game on a photo. `crop` is (x, y, width, height). Raises `InputError` for a bad file."""
    check_starting_dots(starting_dots)
    with timed("decode"):
        opened = as_photo(photo)
    crop = crop_within(crop, opened.size)
    return replace(scan_view(view_of(opened, crop), starting_dots, misere, crop, answers), photo=opened.name)


def scan_view(
    view: View, starting_dots: int | None, misere: bool, crop: Box | None, answers: Sequence[Answer]
) -> Scan:
    first = _scan_once(view, starting_dots, misere, crop, answers)
    games = settled(
        first.games, lambda: _scan_once(view.closer(), starting_dots, misere, crop, answers).games
    )
    return replace(first, games=games)


def _scan_once(
    view: View, starting_dots: int | None, misere: bool, crop: Box | None, answers: Sequence[Answer]
) -> Scan:
    printed = PrintedDots.on(view, starting_dots, crop)
    starting_dots = printed.count or starting_dots
    in_view = printed.answers + carried(answers, view.from_photo)
    with timed("stroke graph"):
        graph = answered_edges(stroke_graph(view, on_paper(view, answered_dots(view.dots, in_view))), in_view)
    with timed("search and rules"):
        sketch = None if view.tracks is None else survey(graph, view.maps)
        pieces = [Group(sketch, *piece) for piece in sketch.pieces()] if sketch else []
        split = split_into_games(inside_crop(view, pieces, crop) if crop else pieces, starting_dots)
        outcomes = []
        for game in split.games:
            own = scope_of(game, graph, split, pieces)
            prior = Prior(starting_dots=starting_dots)
            outcome = decide(
                Case(own, view, prior, lambda read: assess_alone(read, starting_dots, printed), in_view)
            )
            outcome = outcome if len(outcome.sketch.places) else replace(outcome, sketch=game.sketch)
            if starting_dots and not printed.count:
                outcome = with_hidden_dot(outcome, game.sketch, starting_dots)
            outcome = checked_alone(outcome, graph, view)
            if printed.count or not is_no_game(outcome, graph, view):
                outcomes.append(gated(outcome, Conditions(view, game.points), own.dot_width_px))
    if not outcomes:
        return Scan("", (), (doubt_finding(why_nothing(view, Reason.NO_GAME), view.to_photo),), misere=misere)
    games = tuple(_scanned(outcome, view, graph, misere, answers) for outcome in _sharing_blur(outcomes))
    doubts = (doubt_finding(Doubt(Reason.CROWDED, message=_GUESSED), view.to_photo),) * split.guessed
    return Scan("", games, doubts, split.guessed, misere)


def _sharing_blur(outcomes: list[Outcome]) -> list[Outcome]:
    """Blur hides lines first, so bare dots are no sharper than the other games on their sheet."""
    blur = [doubt for outcome in outcomes for doubt in outcome.doubts if doubt.reason is Reason.BLURRED][:1]
    return [replace(each, doubts=blur) if blur and not each.sketch.strokes else each for each in outcomes]


def _scanned(
    outcome: Outcome, view: View, graph: StrokeGraph, misere: bool, answers: Sequence[Answer]
) -> ScannedGame:
    sketch = outcome.sketch
    if outcome.legal:
        strokes = [index for birth in outcome.births for index in birth.edges]
        sketch = sketch.part(birth_order(len(sketch.places), outcome.births), strokes)
    drawing = drawing_of(sketch, view, strays=marks_beside(graph, sketch), answers=answers)
    labels = [dot.label for dot in drawing.dots]
    violations = tuple(foul_finding(foul, labels, view.to_photo, in_play=False) for foul in outcome.fouls)
    if outcome.doubts:
        doubts = tuple(doubt_finding(doubt, view.to_photo) for doubt in outcome.doubts[:3])
        return ScannedGame(
            Verdict.UNRESOLVED, drawing, Result(State.UNRESOLVED), violations, doubts, misere=misere
        )
    if violations:
        return ScannedGame(Verdict.ILLEGAL, drawing, Result(State.IN_PROGRESS), violations, misere=misere)
    return ScannedGame(Verdict.LEGAL, drawing, Result.of(drawing, misere=misere), misere=misere)
