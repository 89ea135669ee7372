"""Decides which candidates on a photo are weighed with which game."""

from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial import KDTree

from sprouts_scan.polyline import project
from sprouts_scan.referee.answers import CERTAIN
from sprouts_scan.referee.games import NEAR_SHARE, Group, Split
from sprouts_scan.referee.pruning import worth_weighing
from sprouts_scan.vision.dots import DotCandidate, dot_width_px
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.quality import Conditions
from sprouts_scan.vision.resampling import Box
from sprouts_scan.vision.stroke_graph import HOPELESS_LOGIT, StrokeGraph

# Candidates within this many dot widths of a game are weighed with it.
REACH_WIDTHS = 4.0
# Bare dots are sought this many times an unfinished game's size from it.
BARE_REACH_SHARE = 1.5
# Players set their dots near each other. This is against one for each such size by which it lies further than usual.
REMOTE_LOGIT = -2.5
# Against a bare dot that players left outside a game which is otherwise played out.
LEFT_OUT_LOGIT = -5.0
# Before that, against one that no move has touched, for each move. A move passes a given dot over three times in four.
PASSED_OVER_LOGIT = -0.3


def on_paper(view: View, dots: list[DotCandidate]) -> list[DotCandidate]:
    """Without the candidates that are on the table, or on something lying there."""
    likely = [dot.place for dot in dots if dot.logit > 0]
    if not likely:
        return dots
    conditions = Conditions(view, np.array(likely))
    return [dot for dot in dots if dot.logit == CERTAIN or not conditions.off_paper(dot.place)]


def inside_crop(view: View, pieces: list[Group], crop: Box) -> list[Group]:
    """Without the neighbours' scraps: pieces that lie largely outside the crop, or run far out of it."""
    x, y, width, height = crop
    conditions = Conditions(view, np.empty((0, 2)))

    def share_inside(piece: Group) -> float:
        points = project(view.to_photo, piece.points)
        return float(((points >= (x, y)) & (points <= (x + width, y + height))).all(axis=1).mean())

    inside = [piece for piece in pieces if share_inside(piece) > 0.5]
    largest = max(inside, key=lambda piece: len(piece.dots), default=None)
    return [
        piece
        for piece in inside
        if piece is largest
        or not any(conditions.out_of_frame(tip) for s in piece.sketch.strokes for tip in s.path[[0, -1]])
    ]


def scope_of(game: Group, graph: StrokeGraph, split: Split, pieces: list[Group]) -> StrokeGraph:
    """The candidates that are near this game and belong to nothing else."""
    in_games = {dot for each in split.games for dot in each.dots}
    owners = [*split.games, *(piece for piece in pieces if piece.dots and piece.dots[0] not in in_games)]
    owner_of_point = np.repeat(np.arange(len(owners)), [len(owner.points) for owner in owners])
    places = np.array([dot.place for dot in graph.dots])
    gaps, nearest = KDTree(np.vstack([owner.points for owner in owners])).query(places)
    mine, inside = owner_of_point[nearest] == owners.index(game), shapely.contains_xy(game.hull, places)
    near = mine & (gaps < REACH_WIDTHS * graph.dot_width_px) | inside & (
        mine | (owner_of_point[nearest] >= len(split.games))
    )
    if len(split.games) == 1 and not game.is_over:
        # Bare dots may lie anywhere on the sheet, so an unfinished game has to weigh every doubtful one.
        near |= (gaps > graph.dot_width_px) & (gaps < BARE_REACH_SHARE * game.size)
    edges = worth_weighing(graph, np.flatnonzero(mine & (gaps < 1)).tolist())
    joined = {node for index in edges for node in graph.edges[index].nodes}
    dots = [
        i
        for i, dot in enumerate(graph.dots)
        if (near[i] or (mine[i] and i in joined)) and dot.logit > HOPELESS_LOGIT
    ]
    own, degrees = graph.part(dots, edges), game.sketch.degrees()
    remote = REMOTE_LOGIT * (gaps[dots] / max(game.size, 1) - NEAR_SHARE).clip(0)
    played = Group(
        game.sheet, [dot for dot, degree in zip(game.dots, degrees, strict=True) if degree], game.strokes
    )
    bare = np.zeros(len(dots))
    if played.dots:
        over = played.is_played_out and played.is_over
        untouched = LEFT_OUT_LOGIT if over else PASSED_OVER_LOGIT * len(game.strokes) / 2
        bare[~shapely.contains_xy(played.hull, places[dots])] = untouched
    weighed = [
        replace(dot, logit=dot.logit + far, bare_logit=unused)
        for dot, far, unused in zip(own.dots, remote.tolist(), bare.tolist(), strict=True)
    ]
    return replace(own, dots=weighed, dot_width_px=dot_width_px(weighed))
