"""Two lines that meet in a point just short of their dot look like one line with a sharp bend."""

import numpy as np

from sprouts_scan.polyline import angle_between_deg, as_complex, resample
from sprouts_scan.seeing.choices import Chooser, Topic
from sprouts_scan.seeing.dots import Spot
from sprouts_scan.seeing.web import Piece, Web

# The angle of a bend is taken this far along both legs.
LEG_POINTS = 14
# A point is meant for a dot that lies within this many dot widths of it.
REACH_WIDTHS = 1.5
# Log-odds for a needle-sharp point right at the rim. They fall with the gap, with the angle between the
# legs (a line that only turns back is rounder), and with the angle by which the point misses the dot.
CUSP_ODDS = 7.5
ODDS_PER_WIDTH = 2.4
OPENING_DEG_PER_ODDS = 13.0
AIM_DEG_PER_ODDS = 14.0
MIN_ODDS = -2.0
# A line with no bend sharper than this is not weighed at all.
WIDEST_DEG = 85.0


def join_cusps(web: Web, chooser: Chooser) -> None:
    """Lead each point to its dot by a stem, which `resolve_junctions` then gives to both lines."""
    for piece in [piece for piece in web.pieces if len(piece.path) > 2 * LEG_POINTS]:
        points = as_complex(piece.path)
        tips = points[LEG_POINTS:-LEG_POINTS]
        openings = np.angle((points[: -2 * LEG_POINTS] - tips) * (points[2 * LEG_POINTS :] - tips).conj())
        if np.abs(openings).min() > np.radians(WIDEST_DEG):
            continue
        for node, dot in web.dots.items():
            gaps = np.abs(tips - complex(*dot.place))
            if piece in web.pieces and gaps.min() < dot.radius + REACH_WIDTHS * web.dot_width_px:
                _weigh_bend(web, piece, LEG_POINTS + int(gaps.argmin()), node, dot, chooser)


def _weigh_bend(web: Web, piece: Piece, at: int, node: int, dot: Spot, chooser: Chooser) -> None:
    tip = piece.path[at]
    first, second = piece.path[[at - LEG_POINTS, at + LEG_POINTS]] - tip
    toward = dot.place - tip
    away_px = float(np.hypot(*toward))
    gap_px = max(1.0, away_px - dot.radius)
    odds = (
        CUSP_ODDS
        - ODDS_PER_WIDTH * gap_px / web.dot_width_px
        - angle_between_deg(first, second) / OPENING_DEG_PER_ODDS
        - angle_between_deg(first + second, -toward) / AIM_DEG_PER_ODDS
    )
    if odds > MIN_ODDS:
        stem = resample(np.array([tip, tip + toward * gap_px / max(away_px, 1)]), 1.0)
        if (choice := chooser.choose(Topic.GRAZE, stem, odds)).taken:
            web.add(Piece((web.split(piece, at), node), stem, confidence=choice.confidence))
