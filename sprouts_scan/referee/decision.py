"""The one rule for declining: a ruling stands if every reading that rules otherwise costs a margin more."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from sprouts_scan.game.drawing import Answer, Question
from sprouts_scan.polyline import as_place
from sprouts_scan.referee.answers import answered_logit
from sprouts_scan.referee.findings import UNCLEAR_GAP, UNCLEAR_PASSAGE, Doubt, Reason, touch_doubt
from sprouts_scan.referee.meetings import Approach, approaches, fanned_out
from sprouts_scan.referee.pruning import MAX_EDGES
from sprouts_scan.referee.search import FOUL_COST, Prior, Reading, Search
from sprouts_scan.referee.tracing import trace
from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.history import Birth
from sprouts_scan.rules.position import region_walks
from sprouts_scan.rules.sketch import Sketch, Stroke
from sprouts_scan.rules.violations import Foul, Violation
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.stroke_graph import Edge, Kind, StrokeGraph

# In log-odds. On the ladder that `benchmark.calibration` measures, wider ones spare few errors and hold back many starts.
MARGIN: ContextVar[float] = ContextVar("margin", default=2.5)
# A foul by the wrong name does less harm than a wrong verdict, so its name needs only this share of the margin.
NAME_MARGIN_SHARE = 0.5
# A miscount of bare starting dots spoils every later ruling, so their reading needs this many margins.
START_MARGINS = 1.4
# This bounds the time. Many readings can come to the same ruling, as those of a scribble's two ends do.
MAX_READINGS = 24


@dataclass(frozen=True, eq=False)
class Outcome:
    """What the rules make of one reading. `sketch` is the game alone, without stray marks.

    `close` are the other outcomes that `decide` found within the margin of this one.
    """

    sketch: Sketch
    fouls: list[Foul] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    births: list[Birth] = field(default_factory=list)
    cost: float = 0.0
    close: Sequence[Outcome] = ()

    @property
    def legal(self) -> bool:
        return not self.fouls and not self.doubts

    def rules_otherwise(self, other: Outcome) -> bool:
        if self.legal and other.legal:
            return self._planar_map != other._planar_map
        return self.legal != other.legal

    def names_otherwise(self, other: Outcome) -> bool:
        """Whether both are fouls with no name in common. The players would be sent to mend the wrong thing."""
        mine, theirs = ({foul.violation for foul in each.fouls} for each in (self, other))
        return bool(mine and theirs and mine.isdisjoint(theirs))

    @cached_property
    def _planar_map(self) -> object:
        """Equal for two legal outcomes with the same planar map."""
        order = np.lexsort(self.sketch.places.T).tolist()
        sketch = self.sketch.part(order, list(range(len(self.sketch.strokes))))
        return sketch.places.tobytes(), region_walks(embed(sketch.places, sketch.edges()))


@dataclass(frozen=True, eq=False)
class Case:
    """One game to be read: its candidates, what is known of it, and how the rules judge a sketch of it.

    `old_lines` are the strokes that come first in every sketch, and `old_forks` where they leave a dot as one.
    `answers` are in the view.
    """

    graph: StrokeGraph
    view: View
    prior: Prior
    assess: Callable[[Sketch], Outcome]
    answers: Sequence[Answer] = ()
    old_lines: tuple[Stroke, ...] = ()
    old_forks: Sequence[Approach] = ()


@dataclass(frozen=True, eq=False)
class _Hypothesis:
    reading: Reading
    outcome: Outcome
    disputed: Approach | None = None


@contextmanager
def at_margin(margin: float) -> Iterator[None]:
    token = MARGIN.set(margin)
    try:
        yield
    finally:
        MARGIN.reset(token)


def decide(case: Case) -> Outcome:
    """The cheapest outcome, with a doubt at the place where a rival that comes too close differs from it."""
    search, margin = Search(case.graph, case.view.maps, case.prior), MARGIN.get()
    found: list[_Hypothesis] = []
    for tries in range(MAX_READINGS if len(case.graph.edges) <= MAX_EDGES else 0):
        # A foul can be read in many ways that differ little, so after two only a legal reading is sought.
        limit, legal = (
            (found[0].outcome.cost + margin, tries > 1 and not found[0].outcome.legal)
            if found
            else (np.inf, False)
        )
        if (reading := search.next_reading(limit, legal=legal)) is None:
            break
        found = sorted([*found, *_hypotheses(case, reading)], key=lambda each: each.outcome.cost)
        is_opening = not (case.prior.old_degrees or found[0].outcome.sketch.strokes)
        margin = MARGIN.get() * (START_MARGINS if is_opening else 1)
        rival = _rival(found, margin)
        if rival and reading.cost > found[0].outcome.cost:
            break
    else:
        search.solutions.complete = False
    if not found:
        return Outcome(Sketch(np.empty((0, 2)), (), (), ()), doubts=[Doubt(Reason.CROWDED)])
    best, *others = (each.outcome for each in found)
    best = replace(best, close=[other for other in others if other.cost < best.cost + margin])
    if rival := _rival(found, margin):
        return replace(best, doubts=[*best.doubts, _difference(found[0], rival, case.graph)])
    if search.solutions.complete or best.doubts:
        return best
    # The search ran out of time where the readings that it found differ.
    place = _difference(found[0], found[-1], case.graph).place
    return replace(best, doubts=[Doubt(Reason.CROWDED, place)])


def _rival(found: list[_Hypothesis], margin: float) -> _Hypothesis | None:
    best = found[0].outcome
    for each in found[1:]:
        lead = each.outcome.cost - best.cost
        if best.legal and each.outcome.legal and _swaps_dots(found[0].reading, each.reading):
            # A dot covers any meeting under it, and that is no reason to take the mark for a dot.
            lead = min(lead, each.reading.cost - found[0].reading.cost)
        if lead < margin and each.outcome.rules_otherwise(best):
            return each
        if lead < NAME_MARGIN_SHARE * margin and each.outcome.names_otherwise(best):
            return each
    return None


def _swaps_dots(reading: Reading, other: Reading) -> bool:
    return len(reading.dots) == len(other.dots) and reading.dots != other.dots


def _hypotheses(case: Case, reading: Reading) -> Iterator[_Hypothesis]:
    """The reading with its approaches taken the likelier way, and with the least sure of them taken the other."""
    sketch = trace(case.graph, reading, case.view.maps, len(case.prior.old_degrees))
    sketch = replace(sketch, strokes=(*case.old_lines, *(s for s in sketch.strokes if s.dots)))
    width = case.graph.dot_width_px
    near = [
        replace(
            each,
            logit=answered_logit(
                each.logit, Question.TOUCH, np.array([each.contact.place]), case.answers, width
            ),
        )
        for each in approaches(sketch, case.view.maps, case.graph, len(case.old_lines), case.view.detail)
    ]
    fouls = [each for each in near if each.logit > 0]
    likeliest = max(near, key=lambda each: each.logit, default=None)
    for contacts in [fouls, [] if fouls else [likeliest]] if likeliest else [[]]:
        harmless = [each for each in near if each not in contacts]
        outcome = case.assess(
            replace(
                fanned_out(sketch, [*harmless, *case.old_forks]),
                contacts=tuple(each.contact for each in contacts),
            )
        )
        if crossed := [each for each in harmless if each.swapped and not each.fork]:
            # As traced they cross, so no planar map can be made of them.
            outcome = replace(outcome, doubts=[touch_doubt(crossed[0].contact.place)])
        # An approach's logit has the price of a foul in it. Without that, it is the evidence alone.
        against = sum(max(0.0, (each.logit + FOUL_COST) * (1 if each in harmless else -1)) for each in near)
        unpriced = bool(contacts) or not (outcome.legal or reading.breaks_a_rule)
        # Players seldom keep the count and still draw what no moves lead to.
        impossible = any(foul.violation is Violation.IMPOSSIBLE_POSITION for foul in outcome.fouls)
        cost = reading.cost + against + FOUL_COST * (unpriced + (impossible and not reading.breaks_a_rule))
        yield _Hypothesis(reading, replace(outcome, cost=cost), likeliest)


def _difference(best: _Hypothesis, rival: _Hypothesis, graph: StrokeGraph) -> Doubt:
    """The least certain of the things on which two hypotheses disagree."""
    first, second = best.reading, rival.reading
    if best.disputed and (first is second or (best.outcome.sketch.contacts and first.dots == second.dots)):
        return touch_doubt(best.disputed.contact.place)
    doubts = [
        (abs(graph.dots[dot].logit), Doubt(Reason.UNCLEAR_DOT, as_place(graph.dots[dot].place), Question.DOT))
        for dot in set(first.dots) ^ set(second.dots)
    ]
    for index in sorted({index for index, _ in first.strands.items() ^ second.strands.items()}):
        edge = graph.edges[index]
        doubt = _edge_doubt(edge, graph, {reading.strands.get(index, 0) for reading in (first, second)})
        # Of edges that are equally unsure, the long one is what the players can see.
        doubts.append((abs(edge.logit) + graph.dot_width_px / (edge.length + 2), doubt))
    return min(doubts, key=lambda pair: pair[0], default=(0, Doubt(Reason.CROWDED)))[1]


def _edge_doubt(edge: Edge, graph: StrokeGraph, strands: set[int]) -> Doubt:
    """`strands` are the numbers of lines that two readings lay along the edge."""
    place = as_place(edge.middle)
    if edge.kind is not Kind.INK or 0 not in strands:
        return Doubt(Reason.FAINT_LINE, place, Question.JOIN, UNCLEAR_GAP)
    if 2 in strands and min(edge.nodes) < len(graph.dots):
        return Doubt(Reason.CROWDED, place, Question.LINE, UNCLEAR_PASSAGE)
    return Doubt(Reason.FAINT_LINE, place, Question.LINE)
