"""Asks the rules about a game that is seen alone, with no earlier photo to count against."""

from dataclasses import replace
from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import shapely
from scipy.spatial.distance import pdist
from scipy.special import expit

from sprouts_scan.game.drawing import Question
from sprouts_scan.nearness import Nearness
from sprouts_scan.polyline import as_place, distances, heading
from sprouts_scan.referee.blots import blots_beside
from sprouts_scan.referee.decision import MARGIN, Outcome
from sprouts_scan.referee.findings import Doubt, Reason
from sprouts_scan.referee.games import ODD_SIZE_RATIO, PLAIN_DOT
from sprouts_scan.referee.printed_dots import PrintedDots
from sprouts_scan.referee.scope import BARE_REACH_SHARE
from sprouts_scan.referee.search import ERASED, SCRIBBLED
from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.rules.violations import Violation, judge_position
from sprouts_scan.vision.dots import DotCandidate
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.illumination import sample
from sprouts_scan.vision.quality import Conditions, contrast_of
from sprouts_scan.vision.stroke_graph import HOPELESS_LOGIT, Edge, Kind, StrokeGraph

# So many dot widths of line with this logit and this in the line map, in or at a game and no part of it, may be a move whose ends went unseen.
FLOATING_WIDTHS = 5.0
POSSIBLE_LOGIT = -1.2
POSSIBLE_LINE = 0.45
# In log-odds, the price of such a line in a finished game, where it is far more often a rest of the ruling.
STRAY_COST = 2.5
# So may a way between two of its dots that has this share of its palest line's contrast, and is further than this from its lines.
INKED_SHARE = 0.75
TAKEN_PX = 4.0
# A count that does not add up is called a foul only if every dot and line is at least this sure.
SURE = 0.99
# A page with this many rejected candidates is full of other things. A game on it must have mostly dots this sure.
BUSY_CANDIDATES = 20
SURE_DOT = 0.95
# They must also be more than chance makes: the classifiers take about this share of other marks for dots.
MISJUDGED_SHARE = 0.01
# A stroke so many dot widths across, with this share of the dots' darkness, does not lie among the dots of a fresh sheet.
AMONG_WIDTHS = 2.0
AS_DARK_SHARE = 0.75
# A mark as dark as that, with this logit, stands alone if less than this share of the paper at these dot widths from it has ink.
POSSIBLE_DOT_LOGIT = -3.5
ALONE_SHARE = 0.03
ALONE_WIDTHS = np.array([2.5, 3.0, 3.5, 4.0, 5.0])
# A dot's own ink can bulge this many dot widths beyond its rim.
BULGE_WIDTHS = 0.5

_NO_COUNT = (
    "The dots and lines do not add up to a legal game, so one may be missing, extra or too faint. "
    "Check that every curve has one bold dot, and take the photo again."
)


def assess_alone(reading: Sketch, starting_dots: int | None, printed: PrintedDots) -> Outcome:
    in_reading_order = printed.first_in(np.lexsort(reading.places.T).tolist(), reading.places)
    sketch = reading.part(in_reading_order, list(range(len(reading.strokes))))
    if not in_reading_order:
        return Outcome(sketch, doubts=[Doubt(Reason.NO_GAME)])
    fouls, births = judge_position(sketch)
    found = len(sketch.places) - len(sketch.strokes) // 2
    if not fouls and starting_dots not in (None, found):
        return Outcome(sketch, doubts=[Doubt(Reason.UNCLEAR_DOT, message=_miscount(found, starting_dots))])
    return Outcome(sketch, fouls, printed.objections(births), births)


def _miscount(found: int, given: int | None) -> str:
    return (
        f"This reads as a game from {found} starting dots, not {given}. "
        "If that is wrong, make every dot bold and take the photo again, or correct the reading."
    )


def with_hidden_dot(outcome: Outcome, surveyed: Sketch, starting_dots: int) -> Outcome:
    """The outcome, with a doubt if it meets the given number only by leaving out a plain bare dot of the game."""
    read = outcome.sketch
    hidden = [
        place
        for place, confidence, degree in zip(
            surveyed.places, surveyed.confidences, surveyed.degrees(), strict=True
        )
        if confidence > PLAIN_DOT and not degree and distances(read.places, place).min() > max(read.radii)
    ]
    if outcome.fouls or not hidden or len(read.places) - len(read.strokes) // 2 != starting_dots:
        return outcome
    message = _miscount(starting_dots + len(hidden), starting_dots)
    return replace(outcome, doubts=[Doubt(Reason.UNCLEAR_DOT, as_place(hidden[0]), Question.DOT, message)])


def is_no_game(outcome: Outcome, graph: StrokeGraph, view: View) -> bool:
    """Whether these marks are better explained as parts of writing or of some other drawing."""
    sketch = outcome.sketch
    sure = sum(confidence > SURE_DOT for confidence in sketch.confidences)
    rejected = sum(dot.logit < 0 for dot in graph.dots)
    needed = max(2, len(sketch.places) / 2, MISJUDGED_SHARE * rejected)
    if rejected > BUSY_CANDIDATES and sure < needed and not (outcome.legal and outcome.births):
        return True
    if sketch.strokes or len(sketch.places) < 2:
        return False
    # Noughts in a grid: lines as dark as the dots lie among them.
    plain = sketch.places[np.array(sketch.confidences) > SURE_DOT] if sure > 1 else sketch.places
    among = shapely.MultiPoint(plain).convex_hull.buffer(graph.dot_width_px)
    least = AS_DARK_SHARE * Conditions(view, sketch.places).darkest_round(sketch.places, max(sketch.radii))
    bold = [e.path for e in graph.edges if e.kind is Kind.INK and contrast_of(e.path, view) > least]
    strokes = shapely.union_all([shapely.MultiPoint(path[::2]).buffer(TAKEN_PX, 1) for path in bold])
    # The dots' letters lie among them too, but each is smaller than the room between two dots.
    room_px = max(pdist(plain).min(), AMONG_WIDTHS * graph.dot_width_px)
    return any(
        stroke.intersects(among) and 2 * shapely.minimum_bounding_radius(stroke) > room_px
        for stroke in shapely.get_parts(strokes)
    )


def _is_over(sketch: Sketch) -> bool:
    return embed(sketch.places, sketch.edges()).is_over


def _inked_contrast(sketch: Sketch, view: View) -> float:
    return INKED_SHARE * min(contrast_of(stroke.path, view) for stroke in sketch.strokes)


def _in_a_scribble(sketch: Sketch, graph: StrokeGraph) -> DotCandidate | None:
    """An unsure dot that may be a scribble's corner or hatch. The scribble hides the lines that would check it."""
    unsure = (dot for dot in graph.dots if dot.scribbled > ERASED and expit(dot.logit) < SURE)
    return next((dot for dot in unsure if distances(sketch.places, dot.place).min() < 1), None)


def _passed_over(sketch: Sketch, graph: StrokeGraph, view: View) -> DotCandidate | None:
    """A bold mark that stands alone near a game under way. No count would show that it is a dot left out."""
    if _is_over(sketch):
        return None
    ink, width = sketch.ink, graph.dot_width_px
    conditions, size_px = Conditions(view, ink), np.ptp(ink, axis=0).max()
    least = AS_DARK_SHARE * conditions.darkest_round(sketch.places, max(sketch.radii))
    around = width * ALONE_WIDTHS[:, None, None] * [heading(step / 16) for step in range(100)]
    for dot in graph.dots:
        if (
            POSSIBLE_DOT_LOGIT < dot.logit < 0
            and max(dot.crossed_out, dot.scribbled) < ERASED
            and ALONE_WIDTHS[-1] * width < distances(ink, dot.place).min() < BARE_REACH_SHARE * size_px
            and dot.radius > min(sketch.radii) / ODD_SIZE_RATIO
            and conditions.darkest_round(dot.place[None], dot.radius) > least
            and (sample(view.darkness, dot.place + around) > least / 2).mean() < ALONE_SHARE
        ):
            return dot
    return None


def _unused_way(sketch: Sketch, graph: StrokeGraph, view: View) -> Edge | None:
    """The longest piece of an inked way from one dot to another that the reading does not take, whatever the maps say."""
    if not sketch.strokes:
        return None
    least = _inked_contrast(sketch, view)
    edges = [edge for edge in graph.edges if edge.logit > HOPELESS_LOGIT]
    ways = nx.Graph()
    for edge, taken in zip(
        edges, Nearness([sketch.ink], TAKEN_PX).shares_of([e.path for e in edges]), strict=True
    ):
        # Within a dot that went unseen there is no paper beside the way, so it is dark without contrast.
        if (
            taken < 0.5
            and max(contrast_of(edge.path, view), sample(view.darkness, edge.path).min()) > least
            and view.maps.marks_at(edge.path).scribble.max() < SCRIBBLED
        ):
            ways.add_edge(*edge.nodes, edge=edge, weight=edge.length)
    dots = {node for node, dot in enumerate(graph.dots) if distances(sketch.places, dot.place).min() < 1}
    for piece in nx.connected_components(ways):
        for first, last in combinations(piece & dots, 2):
            way = [
                ways.edges[pair]["edge"] for pair in pairwise(nx.shortest_path(ways, first, last, "weight"))
            ]
            plain = [edge for edge in way if contrast_of(edge.path, view) > least]
            if sum(edge.length for edge in plain) > graph.dot_width_px / 2:
                return max(plain, key=lambda edge: edge.length)
    return None


def checked_alone(outcome: Outcome, graph: StrokeGraph, view: View) -> Outcome:
    """The outcome, with a doubt where something that the network missed altogether would explain it as well."""
    sketch, violations = outcome.sketch, {foul.violation for foul in outcome.fouls}
    if outcome.doubts:
        return outcome
    # A real fourth line comes with its dot and keeps the count even. An invented one, or two merged dots, do not.
    uneven = violations == {Violation.DEGREE_EXCEEDED} and len(sketch.strokes) % 2
    sure = min(*sketch.confidences, *(stroke.confidence for stroke in sketch.strokes), 1) > SURE
    if uneven or (Violation.IMPOSSIBLE_POSITION in violations and not sure):
        # A count has no place, but the next best readings differ where it may have gone wrong.
        place = next((f.place for each in (outcome, *outcome.close) for f in each.fouls if f.place), None)
        return replace(outcome, doubts=[Doubt(Reason.UNCLEAR_DOT, place, message=_NO_COUNT)])
    ink = [sketch.places, *(stroke.path for stroke in sketch.strokes)]
    hull, read = (
        shapely.MultiPoint(np.vstack([part[::4] for part in ink[1:]] + ink[:1])).convex_hull,
        Nearness(ink, graph.dot_width_px),
    )
    if dot := _in_a_scribble(sketch, graph) or (outcome.legal and _passed_over(sketch, graph, view)):
        return replace(outcome, doubts=[Doubt(Reason.UNCLEAR_DOT, as_place(dot.place), Question.DOT)])
    if outcome.legal and sketch.strokes and not _is_over(sketch):
        for blot in blots_beside(sketch, view, graph.dot_width_px, BULGE_WIDTHS)[:1]:
            return replace(outcome, doubts=[Doubt(Reason.UNCLEAR_DOT, as_place(blot), Question.DOT)])
    if outcome.legal and (way := _unused_way(sketch, graph, view)):
        return replace(outcome, doubts=[Doubt(Reason.FAINT_LINE, as_place(way.middle), Question.LINE)])
    floating = [
        edge
        for edge in graph.edges
        if edge.kind is Kind.INK
        and edge.logit > POSSIBLE_LOGIT
        and sample(view.maps.line, edge.path).mean() > POSSIBLE_LINE
        and (shapely.contains_xy(hull, *edge.middle) or read.of(edge.path[[0, -1]]).any())
        and read.share_of(edge.path) < 0.5
        and view.maps.marks_at(edge.path).scribble.max() < SCRIBBLED
    ]
    if floating and outcome.legal and _is_over(sketch):
        # There is no room for a move that went unseen, so only a likely line as dark as the game's can matter.
        least = _inked_contrast(sketch, view)
        likely = [edge for edge in floating if STRAY_COST - edge.logit < MARGIN.get()]
        floating = [edge for edge in likely if contrast_of(edge.path, view) > least]
    if sum(edge.length for edge in floating) > FLOATING_WIDTHS * graph.dot_width_px:
        longest = max(floating, key=lambda edge: edge.length)
        return replace(outcome, doubts=[Doubt(Reason.FAINT_LINE, as_place(longest.middle), Question.LINE)])
    return outcome
