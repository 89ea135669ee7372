"""The first steps of a reading: which marks are dots, where they cut the skeleton, and which lines are real."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Vector, angle_between_deg, unit
from sprouts_scan.seeing.choices import Chooser, Topic
from sprouts_scan.seeing.dots import Spot
from sprouts_scan.seeing.evidence import FIRM, RIM_PX, Evidence, spans
from sprouts_scan.seeing.skeleton import Track
from sprouts_scan.seeing.web import Arm, Piece, Web

# A passing line nearer the centre than this share of the radius runs through the dot beyond question.
CORE_SHARE = 0.75
# Log-odds per pixel by which a passing line is inside or outside the rim.
GRAZE_ODDS_PER_PX = 1.3
# A ring on a line, this plain and this hollow, is a dot or else a curl by which the line crosses itself.
CURL_ODDS = 2.5
CURL_FILL = 0.35
CURL_INK = 0.06
# A line that is not firm is as likely as not at EVEN_LINE in the line map; log-odds grow from there.
EVEN_LINE = 0.42
ODDS_PER_LINE = 13.0
# A tail under this in the line map is dropped if it turns this far from its line.
WEAK_TAIL = 0.6
TAIL_TURN_DEG = 50.0


def cut_at_dots(evidence: Evidence, chooser: Chooser) -> Web:
    """The skeleton as pieces that stop at the chosen dots, and wherever a firm line turns doubtful."""
    web = Web(evidence.dot_width_px)
    chosen = []
    for index, (spot, odds) in enumerate(zip(evidence.spots, evidence.spot_odds, strict=True)):
        choice = chooser.choose(Topic.DOT, spot.place[None], odds)
        if choice.taken:
            node = web.new_node()
            web.dots[node], web.dot_confidences[node] = spot, choice.confidence
            chosen.append((node, index))
        elif spot.odds > 0 and evidence.approaches[index].arms >= 2:
            # The line map says little inside what the network took for a dot, so the lines simply meet there.
            chosen.append((web.new_node(), index))
            if spot.odds > CURL_ODDS and (spot.fill < CURL_FILL or spot.ink < CURL_INK):
                web.curls.append(spot)
    # Each point's label: the dot that owns it (negative), or whether the line is firm there.
    labels = evidence.firm.astype(int)
    claims = np.full(len(labels), np.inf)
    for node, index in chosen:
        spot = evidence.spots[index]
        for run, away in evidence.runs[index]:
            stretch, claim = slice(run[0], run[-1] + 1), away - spot.radius
            owned = (away <= _reach(evidence, spot, run, away, chooser)) & (claim < claims[stretch])
            labels[stretch][owned], claims[stretch][owned] = node, claim[owned]
    for track, (first, last) in zip(evidence.tracks, pairwise(evidence.starts.tolist()), strict=True):
        _cut_track(web, track, labels[first:last])
    return web


def _reach(evidence: Evidence, spot: Spot, run: NDArray, away: NDArray, chooser: Chooser) -> float:
    """How far from its centre the dot owns this stretch of line: not at all, if the line only passes by."""
    passes = int(run[0]) not in evidence.track_ends and int(run[-1]) not in evidence.track_ends
    if not passes or away[nearest := int(away.argmin())] < CORE_SHARE * spot.radius:
        return spot.radius + RIM_PX
    path = evidence.points[run]
    # Two lines that meet at the rim make a point that aims at the dot.
    pointed = max(0.0, float(((path[0] + path[-1]) / 2 - path[nearest]) @ unit(path[nearest] - spot.place)))
    odds = GRAZE_ODDS_PER_PX * (spot.radius + 1.2 - away[nearest] + 1.5 * pointed)
    on_dot = chooser.choose(Topic.GRAZE, np.array([spot.place, path[nearest], path[nearest]]), odds)
    return max(spot.radius + RIM_PX, away[nearest] + 1) if on_dot.taken else -1.0


def _cut_track(web: Web, track: Track, labels: NDArray) -> None:
    parts = list(spans(labels))
    node = track.nodes[0]
    for (first, last), following in zip(parts, [*parts[1:], None], strict=True):
        label, next_label = int(labels[first]), None if following is None else int(labels[following[0]])
        if label < 0:
            if next_label is not None and next_label < 0:
                web.add(
                    Piece((label, next_label), track.path[last - 1 : last + 1], float(track.strength[last]))
                )
            node = label
            continue
        end = track.nodes[1] if next_label is None else next_label if next_label < 0 else web.new_node()
        path = track.path[max(0, first - 1 if node in web.dots else first) : last + 1]
        if len(path) == 1:
            path = track.path[-2:]
        strength = 1.0 if label else min(FIRM, float(track.strength[first:last].sum()) / (last - first))
        web.add(Piece((node, end), path, strength))
        node = end


def weigh_faint_lines(web: Web, chooser: Chooser) -> None:
    """Keep or drop each connected run of doubtful pieces as a whole: it is one ghost, or one faint line."""
    waiting = dict.fromkeys(piece for piece in web.pieces if piece.strength <= FIRM)
    while waiting:
        group = [waiting.popitem()[0]]
        for piece in group:
            for node in piece.nodes:
                near = (
                    [] if node in web.dots else [arm.piece for arm in web.arms[node] if arm.piece in waiting]
                )
                for other in dict.fromkeys(near):
                    del waiting[other]
                    group.append(other)
        _weigh_group(web, group, chooser)


def _weigh_group(web: Web, group: list[Piece], chooser: Chooser) -> None:
    points = np.concatenate([piece.path for piece in sorted(group, key=lambda piece: piece.length)])
    strength = sum(piece.strength * len(piece.path) for piece in group) / len(points)
    anchors = {
        node
        for piece in group
        for node in piece.nodes
        if node in web.dots or any(arm.piece not in group for arm in web.arms[node])
    }
    short = len(points) < 2 * web.dot_width_px
    if short and len(anchors) < 2:
        # The fading end of a line, or a scrap: later steps judge it by its length.
        tails = [web.arms[node] for node in anchors if node not in web.dots and web.degree(node) == 2]
        if _strays_off(*tails[0]) if tails else strength < EVEN_LINE:
            for piece in group:
                web.remove(piece)
        return
    carries_on = sum(node not in web.dots and web.degree(node) == 2 for node in anchors)
    if short and carries_on > 1 and _beside_a_dot(web, points[len(points) // 2]):
        # Two lines that stop at one dot face each other too, without being one line.
        carries_on = 0
    odds = ODDS_PER_LINE * (strength - EVEN_LINE) + (2.5 if short else 1.0) * carries_on
    choice = chooser.choose(Topic.FAINT_LINE, points, odds)
    for piece in group:
        piece.confidence = choice.confidence
        if not choice.taken:
            web.remove(piece)


def _beside_a_dot(web: Web, place: Vector) -> bool:
    return any(math.dist(dot.place, place) < dot.radius + web.dot_width_px / 2 for dot in web.dots.values())


def _strays_off(first: Arm, second: Arm) -> bool:
    """Whether a line's doubtful tail turns away from it, as it does where the map runs on along the ruling."""
    tail, line = sorted((first, second), key=lambda arm: arm.piece.strength)
    onward = tail.path[-1] - tail.path[0]
    return (
        tail.piece.strength < WEAK_TAIL and angle_between_deg(onward, -line.direction(2, 14)) > TAIL_TURN_DEG
    )
