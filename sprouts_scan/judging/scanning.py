"""Reads the games on one photo, with nothing known beforehand."""

from collections.abc import Sequence
from dataclasses import replace

import shapely

from sprouts_scan.drawing import Answer
from sprouts_scan.judging.answers import carried, heeding, with_answered_dots
from sprouts_scan.judging.caution import photo_doubt, sharing_blur, why_nothing
from sprouts_scan.judging.drawings import drawing_of, marks_beside
from sprouts_scan.judging.findings import Doubt, Reason, doubt_finding, foul_finding
from sprouts_scan.judging.games import Group, Layout, lay_out
from sprouts_scan.judging.leftovers import overlooked
from sprouts_scan.judging.lone_position import LoneAssessor
from sprouts_scan.judging.options import check_starting_dots, crop_within
from sprouts_scan.judging.sharing import inside_crop, on_paper, share_of
from sprouts_scan.judging.weighing import Outcome, weigh
from sprouts_scan.kit.starting import PrintedDots
from sprouts_scan.photo import PhotoSource, as_photo
from sprouts_scan.polyline import Points, as_place
from sprouts_scan.rules.history import birth_order
from sprouts_scan.ruling import Result, Scan, ScannedGame, State, Verdict
from sprouts_scan.seeing.choices import Knowledge, Topic, no_knowledge
from sprouts_scan.seeing.conditions import Conditions
from sprouts_scan.seeing.evidence import Evidence
from sprouts_scan.seeing.look import Box, Look, look_at
from sprouts_scan.seeing.reading import read
from sprouts_scan.stopwatch import timed

# Log-odds against a bare dot that players left outside a game which is otherwise played out.
LEFT_OUT_ODDS = -5.0
# Among this many doodled strokes, a few rings and lines are no proof of a game.
BUSY_SHEET_STROKES = 7

_GUESSED = "The drawings lie close together and may be one game. Give the number of starting dots, or crop to one game."
_SEVERAL_DOODLES = "These few dots may be part of the other drawings. If they are a game, crop to it or give the number of starting dots."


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
    look = look_at(opened, crop)
    with timed("graph and rules"):
        return replace(scan_look(look, starting_dots, misere, crop, answers), photo=opened.name)


def scan_look(
    look: Look, starting_dots: int | None, misere: bool, crop: Box | None, answers: Sequence[Answer]
) -> Scan:
    printed = PrintedDots.on(look, starting_dots, crop)
    starting_dots = printed.count or starting_dots
    in_view = printed.answers + carried(answers, look.to_view)
    evidence = with_answered_dots(look.evidence, in_view)
    sketch = read(evidence, heeding(no_knowledge, in_view, evidence.dot_width_px)).sketch
    pieces = [] if look.tracks is None else [Group(sketch, *piece) for piece in sketch.pieces()]
    wanted = on_paper(look, pieces)
    layout = lay_out(inside_crop(look, wanted, crop) if crop else wanted, starting_dots)
    if not layout.games:
        return Scan("", (), (doubt_finding(why_nothing(look, Reason.NO_GAME), look.to_photo),), misere=misere)
    weighed = []
    for game in layout.games:
        conditions = Conditions(look, game.points)
        own = share_of(game, evidence, layout, pieces, conditions)
        knowledge = heeding(_suspicion_of_bare_dots(game, own, starting_dots), in_view, own.dot_width_px)
        outcome = weigh(own, knowledge, LoneAssessor(conditions, own.dot_width_px, starting_dots, printed))
        doubt = photo_doubt(conditions, outcome.sketch, own.dot_width_px)
        if not doubt and outcome.legal and not answers:
            doubt = overlooked(outcome.sketch, own, conditions)
        if not doubt and not crop and not starting_dots and _lost_among_doodles(outcome, layout):
            doubt = Doubt(Reason.NO_GAME, as_place(game.points.mean(0)), message=_SEVERAL_DOODLES)
        weighed.append(replace(outcome, doubts=[doubt] if doubt else outcome.doubts))
    games = [_scanned(outcome, look, evidence, misere, answers) for outcome in sharing_blur(weighed)]
    doubts = [Doubt(Reason.CROWDED, message=_GUESSED)] if layout.guessed else []
    return Scan(
        "", tuple(games), tuple(doubt_finding(d, look.to_photo) for d in doubts), layout.guessed, misere
    )


def _suspicion_of_bare_dots(game: Group, evidence: Evidence, starting_dots: int | None) -> Knowledge:
    degrees = game.sketch.degrees()
    joined = [dot for dot, degree in zip(game.dots, degrees, strict=True) if degree]
    played = Group(game.sheet, joined, game.strokes)
    left_out = set()
    if joined and not starting_dots and played.is_played_out:
        bare = [
            spot.place
            for spot, near in zip(evidence.spots, evidence.approaches, strict=True)
            if not near.arms
        ]
        left_out = {as_place(place) for place in bare if not shapely.contains_xy(played.hull, *place)}

    def knowledge(topic: Topic, points: Points) -> float:
        return LEFT_OUT_ODDS if topic is Topic.DOT and as_place(points[0]) in left_out else 0.0

    return knowledge


def _lost_among_doodles(outcome: Outcome, layout: Layout) -> bool:
    full_dots = sum(degree == 3 for degree in outcome.sketch.degrees())
    beside_a_game = any(game.is_played_out and not game.mess for game in layout.games)
    return full_dots < 3 and not beside_a_game and layout.doodled_strokes >= BUSY_SHEET_STROKES


def _scanned(
    outcome: Outcome, look: Look, evidence: Evidence, misere: bool, answers: Sequence[Answer]
) -> ScannedGame:
    sketch = outcome.sketch
    if outcome.legal:
        strokes = [index for birth in outcome.births for index in birth.edges]
        sketch = sketch.part(birth_order(len(sketch.places), outcome.births), strokes)
    drawing = drawing_of(sketch, look, strays=marks_beside(evidence, sketch), answers=answers)
    if outcome.doubts:
        doubts = tuple(doubt_finding(doubt, look.to_photo) for doubt in outcome.doubts[:3])
        return ScannedGame(Verdict.UNRESOLVED, drawing, Result(State.UNRESOLVED), doubts=doubts)
    if outcome.fouls:
        labels = [dot.label for dot in drawing.dots]
        violations = tuple(foul_finding(foul, labels, look.to_photo, in_play=False) for foul in outcome.fouls)
        return ScannedGame(Verdict.ILLEGAL, drawing, Result(State.IN_PROGRESS), violations)
    return ScannedGame(Verdict.LEGAL, drawing, Result.of(drawing, misere=misere))
