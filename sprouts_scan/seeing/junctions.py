"""Explains each place where lines meet with no dot: a fork by a dot, a crossing, a near miss, a lost dot."""

import math
from collections.abc import Sequence

import numpy as np

from sprouts_scan.polyline import Points, Vector, angle_between_deg, distances, resample
from sprouts_scan.rules.sketch import Meeting
from sprouts_scan.seeing.choices import Chooser, Topic
from sprouts_scan.seeing.dots import Spot
from sprouts_scan.seeing.evidence import near_px
from sprouts_scan.seeing.trimming import DOT_EYE_WIDTHS, tidy
from sprouts_scan.seeing.web import Arm, Piece, Web

# Four arms that meet this many dot widths from a dot are two lines that cross or pass, and no fork.
CLEAR_OF_DOTS_WIDTHS = 0.55
# Two lines may leave a dot as one. The log-odds for that fall with the length that they share, and, once
# they are clear of the dot, with the angle at which they part.
FORK_ODDS = 7.0
FORK_ODDS_PER_WIDTH = 1.3
WIDEST_FORK_DEG = 50.0
FORK_DEG_PER_ODDS = 7.0
# Lines that merge in the picture may still be apart on the paper, so a touch is never certain.
TOUCH_ODDS = 1.5
# Each this many degrees by which the crossing reading is straighter adds 1 to its log-odds.
CROSSING_DEG_PER_ODDS = 3.5
# Two junctions further apart than this many dot widths are not one meeting.
LONGEST_MEETING_WIDTHS = 6.0
# That three lines meet at a dot which the dot maps missed altogether.
UNSEEN_DOT_ODDS = -3.0


def resolve_junctions(web: Web, chooser: Chooser) -> None:
    _pair_off_meetings(web, chooser, clear_px=CLEAR_OF_DOTS_WIDTHS * web.dot_width_px)
    while _split_a_fork(web, chooser):
        tidy(web)
    _pair_off_meetings(web, chooser, clear_px=0)
    for node in web.junctions():
        _dot_or_dead_end(web, node, chooser)
    for curl in web.curls:
        near = [piece for piece in web.pieces if distances(piece.path, curl.place).min() < near_px(curl)]
        web.meet(Meeting.CROSSING, curl.place, [Arm(piece, 0) for piece in near[:1]])


def _pair_off_meetings(web: Web, chooser: Chooser, *, clear_px: float) -> None:
    """Settle the places where four arms meet, as far as they are this far along the lines from any dot."""

    def is_clear(node: int) -> bool:
        return all(arm.piece.length >= clear_px for arm in web.arms[node] if arm.far_node in web.dots)

    def arms_of(link: Piece) -> list[Arm]:
        return [arm for node in link.nodes for arm in web.arms[node] if arm.piece is not link]

    def is_meeting(nodes: Sequence[int], arms: list[Arm]) -> bool:
        if _leaving_together(web, arms):
            return True
        return all(map(is_clear, nodes)) and not (clear_px and _is_funnel(web, arms))

    for node in web.junctions():
        if web.degree(node) == 4 and is_meeting([node], web.arms[node]):
            _cross_or_pass(web, list(web.arms[node]), None, chooser)
    while links := [link for link in _meeting_links(web) if is_meeting(link.nodes, arms_of(link))]:
        link = min(links, key=lambda piece: piece.length)
        _cross_or_pass(web, arms_of(link), link, chooser)


def _leaving_together(web: Web, arms: list[Arm]) -> list[Arm]:
    """The two of these arms that come straight from one dot, if there are just two. Such lines may touch."""
    for node in {arm.far_node for arm in arms} & web.dots.keys():
        stems = [a for a in arms if a.far_node == node and a.piece.length < DOT_EYE_WIDTHS * web.dot_width_px]
        if len(stems) == 2:
            return stems
    return []


def _is_funnel(web: Web, arms: list[Arm]) -> bool:
    """Whether one arm leads to a dot and the other three all lead away from it. A crossing has two each way."""
    return any(
        all(
            angle_between_deg(arm.direction(0, 14), -stem.direction()) < WIDEST_FORK_DEG
            for arm in arms
            if arm != stem
        )
        for stem in arms
        if stem.far_node in web.dots
    )


def _split_a_fork(web: Web, chooser: Chooser) -> bool:
    """Give the branches of one junction their own lines to the dot that they leave together."""
    forks = [
        (_fork_odds(web, stem), stem)
        for node in web.junctions()
        for stem in web.arms[node]
        if stem.far_node in web.dots and all(arm.far_node != node for arm in web.arms[node])
    ]
    for odds, stem in sorted(forks, key=lambda fork: -fork[0]):
        if odds < -FORK_ODDS:
            break
        choice = chooser.choose(Topic.FORK, stem.path, odds)
        if not choice.taken:
            continue
        branches = [arm for arm in web.arms[stem.node] if arm != stem]
        middle = np.mean([arm.direction() for arm in branches], axis=0)
        web.remove(stem.piece)
        lead = stem.path[:0:-1]
        for arm in branches:
            # Each line keeps to its own side of the stem, which fixes the order of lines round the dot.
            aside = (arm.direction() - middle) * np.linspace(2, 1, len(lead))[:, None]
            web.rehang(arm, stem.far_node, lead + aside, choice.confidence)
        return True
    return False


def _fork_odds(web: Web, stem: Arm) -> float:
    branches = [arm.direction(0, 14) for arm in web.arms[stem.node] if arm != stem]
    widths = stem.piece.length / web.dot_width_px
    spread_deg = max(angle_between_deg(a, b) for a in branches for b in branches)
    backward_deg = angle_between_deg(np.sum(branches, axis=0), -stem.direction())
    misfit_deg = max(0.0, spread_deg - WIDEST_FORK_DEG) + max(0.0, backward_deg - WIDEST_FORK_DEG)
    extra_lines = 3 * (len(branches) - 2)
    clear = min(1.0, widths) ** 2
    return FORK_ODDS - FORK_ODDS_PER_WIDTH * widths - clear * (misfit_deg / FORK_DEG_PER_ODDS + extra_lines)


def _meeting_links(web: Web) -> list[Piece]:
    return [
        piece
        for piece in web.links()
        if web.degree(piece.nodes[0]) == web.degree(piece.nodes[1]) == 3
        and (piece.length < web.dot_width_px or _runs_together(web, piece))
    ]


def _runs_together(web: Web, link: Piece) -> bool:
    for node in link.nodes:
        first, second = (arm.direction(0, 14) for arm in web.arms[node] if arm.piece is not link)
        if angle_between_deg(first, second) > 1.5 * WIDEST_FORK_DEG:
            return False
    return link.length < LONGEST_MEETING_WIDTHS * web.dot_width_px


def _cross_or_pass(web: Web, arms: list[Arm], link: Piece | None, chooser: Chooser) -> None:
    """Pair off four arms: straight across, or each with a neighbour."""
    span = arms[0].path[:1] if link is None else link.path
    centre = span[len(span) // 2]
    arms = sorted(arms, key=lambda arm: math.atan2(*(arm.path[min(12, len(arm.path) - 1)] - centre)))
    directions = [arm.direction(3, 16) for arm in arms]

    def bend_deg(pairs: tuple[tuple[int, int], ...]) -> float:
        return sum(angle_between_deg(directions[a], -directions[b]) for a, b in pairs) / 2

    across = ((0, 2), (1, 3))
    beside = min(((0, 1), (2, 3)), ((1, 2), (3, 0)), key=bend_deg)
    if stems := _leaving_together(web, arms):
        if link is not None:
            web.remove(link)
        pairs = ((1, 2), (3, 0)) if (arms[0] in stems) == (arms[1] in stems) else ((0, 1), (2, 3))
        _join_pairs(web, [(arms[a], arms[b]) for a, b in pairs], 1.0)
        return
    straighter_deg = bend_deg(beside) - bend_deg(across)
    odds = TOUCH_ODDS + max(0.0, straighter_deg - 4) / CROSSING_DEG_PER_ODDS
    if link is not None:
        odds += max(0.0, link.length / web.dot_width_px - 2)
    choice = chooser.choose(Topic.MEETING, span, odds)
    crosses = choice.taken and straighter_deg > 4
    if choice.taken:
        web.meet(Meeting.CROSSING if crosses else Meeting.TOUCH, centre, arms)
    if link is not None:
        web.remove(link)
    _join_pairs(web, [(arms[a], arms[b]) for a, b in (across if crosses else beside)], choice.confidence)


def _join_pairs(web: Web, pairs: list[tuple[Arm, Arm]], confidence: float) -> None:
    tips = _detach(web, [arm for pair in pairs for arm in pair])
    for first, second in zip(tips[::2], tips[1::2], strict=True):
        span: Points = resample(np.array([web.place(first), web.place(second)]), 1.0)
        web.add(Piece((first, second), span, confidence=confidence))
    for node in tips:
        web.dissolve(node)


def _detach(web: Web, arms: list[Arm]) -> list[int]:
    """Give each arm a free end of its own."""
    tips = [web.new_node() for _ in arms]
    for piece in dict.fromkeys(arm.piece for arm in arms):
        nodes = list(piece.nodes)
        for arm, tip in zip(arms, tips, strict=True):
            if arm.piece is piece:
                nodes[arm.side] = tip
        web.remove(piece)
        web.add(Piece((nodes[0], nodes[1]), piece.path, piece.strength, piece.confidence, piece.meetings))
    return tips


def _dot_or_dead_end(web: Web, node: int, chooser: Chooser) -> None:
    place: Vector = web.place(node)
    arms = list(web.arms[node])
    if len(arms) > 3:
        web.meet(Meeting.TANGLE, place, arms)
        _detach(web, arms)
        return
    choice = chooser.choose(Topic.UNSEEN_DOT, place[None], UNSEEN_DOT_ODDS)
    if choice.taken:
        web.dots[node] = Spot(place, web.dot_width_px / 3, choice.odds)
        web.dot_confidences[node] = choice.confidence
        return
    web.meet(Meeting.TOUCH, place, arms)
    through = min(
        ((arms[index - 1], arms[index]) for index in range(3)),
        key=lambda pair: pair[0].direction() @ pair[1].direction(),
    )
    _join_pairs(web, [through], choice.confidence)
