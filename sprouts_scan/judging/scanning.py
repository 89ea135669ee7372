"""Reads the games on one photo, with nothing known beforehand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial import KDTree

from sprouts_scan.drawing import Answer
from sprouts_scan.judging.answers import carried, heeding, with_answered_dots
from sprouts_scan.judging.caution import overlooked_in_tiny_game, photo_doubt, why_nothing
from sprouts_scan.judging.drawings import drawing_of, marks_beside
from sprouts_scan.judging.findings import Doubt, Reason, doubt_finding, foul_finding
from sprouts_scan.judging.games import Group, Layout, lay_out
from sprouts_scan.judging.lone_position import LoneAssessor
from sprouts_scan.judging.options import check_starting_dots, crop_within
from sprouts_scan.judging.weighing import Outcome, weigh
from sprouts_scan.kit.starting import PrintedDots
from sprouts_scan.photo import PhotoSource, as_photo
from sprouts_scan.polyline import Points, as_place, project
from sprouts_scan.rules.history import birth_order
from sprouts_scan.ruling import Result, Scan, ScannedGame, State, Verdict
from sprouts_scan.seeing.choices import Knowledge, Topic, no_knowledge
from sprouts_scan.seeing.conditions import Conditions
from sprouts_scan.seeing.evidence import Evidence
from sprouts_scan.seeing.look import Box, Look, look_at
from sprouts_scan.seeing.reading import read
from sprouts_scan.stopwatch import timed

# Candidates within this many dot widths of a game are weighed with it.
REACH_WIDTHS = 4.0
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
    wanted = _on_paper(look, pieces)
    layout = lay_out(_inside_crop(look, wanted, crop) if crop else wanted, starting_dots)
    if not layout.games:
        return Scan("", (), (doubt_finding(why_nothing(look, Reason.NO_GAME), look.to_photo),), misere=misere)
    games = []
    for game, own in zip(layout.games, _share_out(evidence, layout, pieces), strict=True):
        conditions = Conditions(look, game.points)
        own = own.narrowed(
            [
                s
                for s, runs in zip(own.spots, own.runs, strict=True)
                if runs or not conditions.off_paper(s.place)
            ],
            own.tracks,
        )
        knowledge = heeding(_suspicion_of_bare_dots(game, own, starting_dots), in_view, own.dot_width_px)
        outcome = weigh(own, knowledge, LoneAssessor(conditions, own.dot_width_px, starting_dots, printed))
        doubt = photo_doubt(conditions, outcome.sketch, own.dot_width_px)
        if not doubt and outcome.legal and not answers:
            doubt = overlooked_in_tiny_game(outcome.sketch, own)
        if not doubt and not outcome.sketch.strokes and len(layout.games) > 1:
            # Blur hides lines first, so bare dots are no sharper than the rest of the sheet.
            doubt = _blur_of_any(layout, look, own.dot_width_px)
        if not doubt and not crop and not starting_dots and _lost_among_doodles(outcome, layout):
            doubt = Doubt(Reason.NO_GAME, as_place(game.points.mean(0)), message=_SEVERAL_DOODLES)
        outcome = replace(outcome, doubts=[doubt] if doubt else outcome.doubts)
        games.append(_scanned(outcome, look, evidence, misere, answers))
    doubts = [Doubt(Reason.CROWDED, message=_GUESSED)] if layout.guessed else []
    return Scan(
        "", tuple(games), tuple(doubt_finding(d, look.to_photo) for d in doubts), layout.guessed, misere
    )


def _blur_of_any(layout: Layout, look: Look, dot_width_px: float) -> Doubt | None:
    doubts = (photo_doubt(Conditions(look, game.points), game.sketch, dot_width_px) for game in layout.games)
    return next((doubt for doubt in doubts if doubt and doubt.reason is Reason.BLURRED), None)


def _on_paper(look: Look, pieces: list[Group]) -> list[Group]:
    """Without the small pieces that are on the table, or on something lying there."""
    if not any(piece.dots for piece in pieces):
        return pieces
    conditions = Conditions(look, np.vstack([piece.points for piece in pieces if piece.dots]))

    def is_elsewhere(piece: Group) -> bool:
        return 0 < len(piece.dots) < 3 and all(conditions.off_paper(place) for place in piece.sketch.places)

    return [piece for piece in pieces if not is_elsewhere(piece)]


def _inside_crop(look: Look, pieces: list[Group], crop: Box) -> list[Group]:
    """Without the neighbours' scraps: pieces that lie largely outside the crop, or run far out of it."""
    x, y, width, height = crop
    conditions = Conditions(look, np.empty((0, 2)))

    def share_inside(piece: Group) -> float:
        points = project(look.to_photo, piece.points)
        return float(((points >= (x, y)) & (points <= (x + width, y + height))).all(axis=1).mean())

    inside = [piece for piece in pieces if share_inside(piece) > 0.5]
    largest = max(inside, key=lambda piece: len(piece.dots), default=None)
    return [
        piece
        for piece in inside
        if piece is largest
        or not any(conditions.out_of_frame(tip) for s in piece.sketch.strokes for tip in s.path[[0, -1]])
    ]


def _share_out(evidence: Evidence, layout: Layout, pieces: list[Group]) -> list[Evidence]:
    """For each game, the candidates that are near it and belong to nothing else."""
    in_games = {dot for game in layout.games for dot in game.dots}
    others = [piece for piece in pieces if piece.dots and piece.dots[0] not in in_games]
    owners = [*layout.games, *others]
    points = np.vstack([owner.points for owner in owners])
    owner_of_point = np.repeat(np.arange(len(owners)), [len(owner.points) for owner in owners])
    probes = np.array([s.place for s in evidence.spots] + [t.path[len(t.path) // 2] for t in evidence.tracks])
    gaps, nearest = KDTree(points).query(probes)
    shares = []
    for number, game in enumerate(layout.games):
        close = (owner_of_point[nearest] == number) & (gaps < REACH_WIDTHS * evidence.dot_width_px)
        inside = shapely.contains_xy(game.hull, probes) & (
            (owner_of_point[nearest] == number) | (owner_of_point[nearest] >= len(layout.games))
        )
        # Bare dots may lie anywhere on the sheet, so an unfinished game has to weigh every doubtful one.
        anywhere = (
            (len(layout.games) == 1 and not game.is_played_out)
            & (gaps > evidence.dot_width_px)
            & (gaps < 1.5 * game.size)
        )
        own = close | inside
        spots = [s for s, mine, far in zip(evidence.spots, own, anywhere, strict=False) if mine or far]
        tracks = [t for t, mine in zip(evidence.tracks, own[len(evidence.spots) :], strict=True) if mine]
        shares.append(evidence.narrowed(spots, tracks))
    return shares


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
