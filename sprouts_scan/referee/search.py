"""Finds the cheapest readings of a stroke graph by integer programming, with the rules as soft constraints.

A reading says which candidates are dots, and how many lines run along each edge. It costs the logits that it goes
against, plus a price for each rule that it breaks, so that a foul in plain sight is read as one.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from sprouts_scan.polyline import Vector, angle_between_deg
from sprouts_scan.referee.answers import CERTAIN
from sprouts_scan.referee.integer_program import IntegerProgram, Solutions, Terms
from sprouts_scan.rules.position import MAX_DEGREE
from sprouts_scan.vision.network import InkMaps, logit
from sprouts_scan.vision.stroke_graph import Edge, Kind, StrokeGraph

# All costs are in log-odds. About one photo in thirty shows a foul.
FOUL_COST = 3.5
# A line that seems to end in the open is far more often an overshoot or a scrap than a foul.
LOOSE_END_COST = 5.5
# One that seems to end on an old line more likely runs on along it.
ON_A_LINE_COST = 3.0
# A blob on an old line is seldom a dot, unless the new curve lacks its own. The two together are one foul, at the second price.
MISPLACED_DOT_COST = 7.0
DOT_FOR_DOT_COST = 5.0
# Ink that was added along an old line is this much in favour of a new line there.
DARKENED_LOGIT = 3.0
# A photo with no move, or with each move after the first, is a little less likely than one with one move.
ODD_MOVE_COUNT_COST = 1.5
# Players who give the number of starting dots are seldom wrong.
MISCOUNT_COST = 4.5
# Leaving ink out costs at most this for each dot width of it: thinning makes short, firm scraps.
MAX_LOGIT_PER_WIDTH = 3.0
# For a second line on the same edge, and for each dot width that they share where the network sees no overlap.
SHARING_COST = 0.5
SHARING_COST_PER_WIDTH = 0.7
# Whether lines that meet are a foul is weighed afterwards. This only keeps them from meeting for nothing.
MEETING_COST = 0.5
# A turn costs 1 for each so many degrees beyond the free ones. Shorter legs than this show no direction.
FREE_TURN_DEG = 55.0
TURN_DEG_PER_COST = 30.0
CORNER_LEG_PX = 4.0
# Two readings that give each dot the same lines still differ if they take different edges of this many dot widths.
TELLING_WIDTHS = 3.0
MAX_LINES_AT_A_DOT = 5
# In a first reading, which need not be the best, each choice made counts as this much gained.
HASTE = 1.0
# Above these probabilities a dot may be erased, and a line's end lies in a scribble.
ERASED = 0.3
SCRIBBLED = 0.5
# The networks saw erased marks among their look-alikes, and are less sure of them than they need be. Their logit counts this often.
ERASED_WEIGHT = 3.0
_AROUND_PX = np.array([(0, 0), (8, 0), (0, 8), (-8, 0), (0, -8)])


@dataclass(frozen=True)
class Prior:
    """What is known apart from this photo.

    In a game under way the graph's first dots are old, with `old_degrees`, and only new lines are read.
    Old lines run along `old_edges` and through the candidates `on_old_lines`. The `darkened` ones have gained ink.
    Without `counted`, any number of lines will do.
    """

    old_degrees: tuple[int, ...] = ()
    old_edges: frozenset[int] = frozenset()
    on_old_lines: frozenset[int] = frozenset()
    darkened: frozenset[int] = frozenset()
    starting_dots: int | None = None
    counted: bool = True


@dataclass(frozen=True)
class Reading:
    """`dots` are candidates, and `strands` the number of lines along each edge in use."""

    dots: tuple[int, ...]
    strands: Mapping[int, int]
    cost: float = 0.0
    breaks_a_rule: bool = False


def is_scribbled(tip: Vector, maps: InkMaps) -> bool:
    return bool(maps.marks_at(tip + _AROUND_PX).scribble.max() > SCRIBBLED)


class Search:
    """Gives one reading after another, cheapest first."""

    def __init__(self, graph: StrokeGraph, maps: InkMaps, prior: Prior, effort: float = 1.0) -> None:
        self.graph, self.maps, self.prior, self.program = graph, maps, prior, IntegerProgram()
        self.fouls: list[int] = []
        self.counts: list[int] = []
        self.telling: list[int] = []
        self.edge_variables = [self._add_edge(index, edge) for index, edge in enumerate(graph.edges)]
        self.incident: dict[int, list[int]] = defaultdict(list, {dot: [] for dot in range(len(graph.dots))})
        for index, edge in enumerate(graph.edges):
            for node in edge.nodes:
                self.incident[node].append(index)
        self.degree_variables = [self._add_dot(dot) for dot in range(len(graph.dots))]
        self.erased_ends: list[int] = []
        self.loose_ends: list[int] = []
        for node, edges in self.incident.items():
            self._add_node(node, edges)
            self._price_corners(node, edges)
        if prior.counted:
            self._count_lines()
        self.solutions = Solutions(
            self.program, self.telling, self.counts, 0 if prior.counted else HASTE, effort
        )

    def _foul(self, cost: float, limit: int = 1, *, whole: bool = True) -> int:
        self.fouls.append(self.program.variable(cost, limit, whole=whole))
        return self.fouls[-1]

    def _add_edge(self, index: int, edge: Edge) -> tuple[int, int]:
        """Variables for the edge's first line, and for any more."""
        widths = edge.length / self.graph.dot_width_px
        overlapping = float(self.maps.marks_at(edge.path[::4]).overlap.mean()) if widths > 1 else 0.0
        sharing = SHARING_COST + SHARING_COST_PER_WIDTH * widths * (1 - overlapping)
        at_dots = sum(
            node < len(self.graph.dots) and self.graph.dots[node].logit > 0 for node in set(edge.nodes)
        )
        if index in self.prior.old_edges:
            # Nobody draws over an old line all the way from dot to dot.
            cost = sharing + FOUL_COST * (at_dots == 2)
            cost -= DARKENED_LOGIT * (index in self.prior.darkened and at_dots < 2)
        elif edge.kind is Kind.INK and edge.logit == CERTAIN:
            cost = -CERTAIN
        elif edge.kind is Kind.INK:
            cost = -min(edge.logit, MAX_LOGIT_PER_WIDTH * (widths + at_dots**2 / 2))
        else:
            cost = float(np.logaddexp(0, -edge.logit))
        first, more = (
            self.program.variable(cost),
            self.program.variable(sharing, 0 if at_dots == 2 or edge.nodes[0] == edge.nodes[1] else 2),
        )
        self.program.require({more: 1, first: -1 - at_dots}, most=0)
        self.telling += [first] * (widths > TELLING_WIDTHS)
        return first, more

    def _add_dot(self, node: int) -> dict[int, int]:
        """A variable for each number of lines that the candidate could have as a dot."""
        dot, old_degrees, variables = self.graph.dots[node], self.prior.old_degrees, {}
        is_old = node < len(old_degrees)
        # Otherwise the cost is convex in the number of lines, so a blend of two numbers gains nothing.
        may_be_erased = max(dot.crossed_out, dot.scribbled) > ERASED or node in self.prior.on_old_lines
        for degree in range(min(MAX_LINES_AT_A_DOT, 3 * len(self.incident[node])) + 1):
            cost, total = (
                (0.0, degree + old_degrees[node])
                if is_old
                else (-dot.logit - dot.bare_logit * (not degree), degree)
            )
            foul = FOUL_COST * max(0, total - MAX_DEGREE)
            if old_degrees and not is_old:
                if not degree and node not in self.prior.on_old_lines:
                    continue
                foul += LOOSE_END_COST * (degree == 1) + MISPLACED_DOT_COST * (
                    node in self.prior.on_old_lines
                )
            # A crossed-out dot is erased unless it is only marked as used up, and so is one in a scribble.
            erased = max(
                dot.crossed_out * (degree < MAX_DEGREE or bool(old_degrees)), dot.scribbled * (degree < 2)
            )
            if not is_old and erased > ERASED:
                cost = max(cost, ERASED_WEIGHT * float(logit(erased)))
            variables[degree] = (self._foul if foul else self.program.variable)(
                cost + foul, whole=may_be_erased
            )
        return variables

    def _add_node(self, node: int, edges: list[int]) -> None:
        """Lines end at a dot. Anywhere else they pass through in pairs, and never turn back."""
        program, is_candidate = self.program, node < len(self.graph.dots)
        degrees = self.degree_variables[node] if is_candidate else {}
        is_dot = dict.fromkeys(degrees.values(), 1.0)
        if is_candidate:
            present, lines = program.variable(0), program.variable(0, MAX_LINES_AT_A_DOT)
            program.require(is_dot | {present: -1}, 0, 0)
            program.require({variable: degree for degree, variable in degrees.items()} | {lines: -1}, 0, 0)
            program.require({present: 1}, least=float(node < len(self.prior.old_degrees)))
            self.telling += [present, lines]
        if not edges:
            return
        ends: Terms = defaultdict(float)
        for variable in (variable for edge in edges for variable in self.edge_variables[edge]):
            ends[variable] += 1
        passing, meeting = program.variable(0), program.variable(MEETING_COST, 2)
        edge = self.graph.edges[edges[0]]
        erased = len(edges) < 3 and is_scribbled(edge.path[-(edge.nodes[1] == node)], self.maps)
        on_a_line = not self.prior.old_edges.isdisjoint(edges)
        loose = program.variable(0) if erased else self._foul(LOOSE_END_COST + ON_A_LINE_COST * on_a_line)
        (self.erased_ends if erased else self.loose_ends).append(loose)
        at_dot = {variable: -degree for degree, variable in degrees.items()}
        program.require(ends | at_dot | {passing: -2, meeting: -2, loose: -1}, 0, 0)
        for variable in (passing, meeting, loose) if degrees else ():
            program.require(
                dict.fromkeys(is_dot, program.limits[variable]) | {variable: 1}, most=program.limits[variable]
            )
        for index in edges:
            if edges.count(index) == 1:
                others = {v: -1.0 if v in self.edge_variables[index] else count for v, count in ends.items()}
                program.require(others | {loose: 1} | {v: -count for v, count in at_dot.items()}, least=0)
        # Implied for whole numbers, but it spares the search much branching: three lines alone do not pair off.
        for three in combinations(edges, 3) if len(set(edges)) == len(edges) < 5 else ():
            firsts = {self.edge_variables[index][0] for index in three}
            terms = {variable: count if variable in firsts else -count for variable, count in ends.items()}
            program.require(terms | at_dot | {loose: -1}, most=2)

    def _price_corners(self, node: int, edges: list[int]) -> None:
        """A line that is alone at a junction seldom turns sharply there."""
        headings = {index: self.graph.edges[index].heading_from(node) for index in edges}
        is_dot = self.degree_variables[node].values() if node < len(self.graph.dots) else ()
        for first, second in combinations(headings, 2):
            turn_deg = angle_between_deg(headings[first], -headings[second])
            if (
                turn_deg > FREE_TURN_DEG
                and min(self.graph.edges[i].length for i in (first, second)) > CORNER_LEG_PX
            ):
                corner = self.program.variable((turn_deg - FREE_TURN_DEG) / TURN_DEG_PER_COST, whole=False)
                terms = {
                    self.edge_variables[index][0]: 1.0 if index in (first, second) else -1.0
                    for index in headings
                }
                self.program.require(terms | dict.fromkeys([corner, *is_dot], -1.0), most=1)

    def _count_lines(self) -> None:
        """Each move adds one dot and four line ends."""
        program, old = self.program, len(self.prior.old_degrees)
        ends = {v: float(degree) for variables in self.degree_variables for degree, v in variables.items()}
        ends |= dict.fromkeys(self.loose_ends, 1.0)
        dots = {
            v: 1.0
            for variables in self.degree_variables[old:]
            for degree, v in variables.items()
            if degree or not old
        }
        moves, uneven = program.variable(0, 3 * len(self.graph.dots)), self._foul(FOUL_COST)
        self.counts += [moves, uneven]
        # A curve left half drawn is one foul, though it lacks its dot too.
        unfinished = dict.fromkeys(self.loose_ends if old else (), -1.0)
        # Whatever ends at a scribble is taken out afterwards, with its dot.
        slack = {uneven: 4.0} | dict.fromkeys(self.erased_ends, 3.0)
        program.require(ends | {moves: -4} | slack, least=0)
        program.require(ends | {moves: -4} | {v: -weight for v, weight in slack.items()} | unfinished, most=0)
        if old:
            program.require(dots | {moves: -1}, 0, 0)
            instead = program.variable(DOT_FOR_DOT_COST - MISPLACED_DOT_COST - FOUL_COST, whole=False)
            misplaced = [self.degree_variables[dot][0] for dot in self.prior.on_old_lines if dot >= old]
            program.require({instead: 1} | dict.fromkeys(misplaced, -1.0), most=0)
            # A curve through a full dot is one foul, though it overfills the dot and leaves a line over.
            through = program.variable(-FOUL_COST, whole=False)
            passed = [
                variables[2]
                for variables, degree in zip(self.degree_variables, self.prior.old_degrees, strict=False)
                if degree + 2 > MAX_DEGREE and 2 in variables
            ]
            program.require({through: 1} | dict.fromkeys(passed, -1.0), most=0)
            program.require({instead: 1, through: 1, uneven: -1}, most=0)
            news = dict.fromkeys([moves, uneven, *unfinished, program.variable(ODD_MOVE_COUNT_COST)], 1.0)
            program.require(news, least=1)
            program.require(
                {moves: 1, uneven: -1, program.variable(ODD_MOVE_COUNT_COST, len(self.graph.dots)): -1},
                most=1,
            )
        elif self.prior.starting_dots:
            more, fewer = (self._foul(MISCOUNT_COST, 99) for _ in range(2))
            program.require(dots | {moves: -1, more: -1, fewer: 1}, *[self.prior.starting_dots] * 2)

    def next_reading(self, cheaper_than: float = np.inf, *, legal: bool = False) -> Reading | None:
        """The cheapest that differs from all before it. With `legal`, among those that break no rule of counting."""
        if legal:
            self.solutions.forbid(self.fouls)
        if (solution := self.solutions.next(cheaper_than)) is None:
            return None
        values, cost = solution
        strands = {index: int(values[list(pair)].sum()) for index, pair in enumerate(self.edge_variables)}
        return Reading(
            tuple(
                dot
                for dot, variables in enumerate(self.degree_variables)
                if values[list(variables.values())].sum() > 0.5
            ),
            {index: count for index, count in strands.items() if count},
            cost,
            bool(values[self.fouls].any()),
        )
