"""Decides which marks on a photo are weighed with which game."""

from itertools import compress

import numpy as np
import shapely
from scipy.spatial import KDTree

from sprouts_scan.judging.games import Group, Layout
from sprouts_scan.polyline import project
from sprouts_scan.seeing.conditions import Conditions
from sprouts_scan.seeing.evidence import Evidence
from sprouts_scan.seeing.look import Box, Look

# Candidates within this many dot widths of a game are weighed with it.
REACH_WIDTHS = 4.0
# Bare dots are sought this many times an unfinished game's size from it.
BARE_REACH_SHARE = 1.5


def on_paper(look: Look, pieces: list[Group]) -> list[Group]:
    """Without the small pieces that are on the table, or on something lying there."""
    if not any(piece.dots for piece in pieces):
        return pieces
    conditions = Conditions(look, np.vstack([piece.points for piece in pieces if piece.dots]))

    def is_elsewhere(piece: Group) -> bool:
        return 0 < len(piece.dots) < 3 and all(conditions.off_paper(place) for place in piece.sketch.places)

    return [piece for piece in pieces if not is_elsewhere(piece)]


def inside_crop(look: Look, pieces: list[Group], crop: Box) -> list[Group]:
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


def share_of(
    game: Group, evidence: Evidence, layout: Layout, pieces: list[Group], conditions: Conditions
) -> Evidence:
    """The candidates that are near this game, on the paper, and belong to nothing else."""
    in_games = {dot for each in layout.games for dot in each.dots}
    owners = [*layout.games, *(piece for piece in pieces if piece.dots and piece.dots[0] not in in_games)]
    owner_of_point = np.repeat(np.arange(len(owners)), [len(owner.points) for owner in owners])
    probes = np.array([s.place for s in evidence.spots] + [t.path[len(t.path) // 2] for t in evidence.tracks])
    gaps, nearest = KDTree(np.vstack([owner.points for owner in owners])).query(probes)
    mine, no_games = (
        owner_of_point[nearest] == owners.index(game),
        owner_of_point[nearest] >= len(layout.games),
    )
    own = mine & (gaps < REACH_WIDTHS * evidence.dot_width_px)
    own |= shapely.contains_xy(game.hull, probes) & (mine | no_games)
    # Bare dots may lie anywhere on the sheet, so an unfinished game has to weigh every doubtful one.
    anywhere = len(layout.games) == 1 and not game.is_played_out
    far = anywhere & (gaps > evidence.dot_width_px) & (gaps < BARE_REACH_SHARE * game.size)
    tracks = list(compress(evidence.tracks, own[len(evidence.spots) :]))
    near = evidence.narrowed(list(compress(evidence.spots, own | far)), tracks)
    kept = [
        bool(runs) or not conditions.off_paper(s.place) for s, runs in zip(near.spots, near.runs, strict=True)
    ]
    return near if all(kept) else near.narrowed(list(compress(near.spots, kept)))
