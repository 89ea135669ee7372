"""Weighs the readings of a photo against each other, and declines when a plausible one would rule otherwise.

A reading costs minus the log-probability of its choices, plus a cost for what it claims: players seldom
foul, so a foul needs more evidence than a move does. The margins below keep that from bending a
visible foul into a move.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property

from sprouts_scan.judging.findings import Doubt, Reason
from sprouts_scan.rules.history import Birth
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.rules.violations import Foul
from sprouts_scan.seeing.choices import Choice, Key, Knowledge, Topic
from sprouts_scan.seeing.evidence import Evidence
from sprouts_scan.seeing.reading import Reading, read

# All in log-odds. About one photo in twenty shows a foul; a second fault in it is less of a surprise.
FAULT_COST = 3.0
FURTHER_FAULT_COST = 1.5
# By how much the best reading must beat: another legal one; a faulty one; and, for a foul, any legal one.
OVER_LEGAL_MARGIN = 2.5
OVER_FAULT_MARGIN = 2.0
FOUL_MARGIN = 1.5
# A foul is named only if it stands in every reading that the evidence puts within this of the best.
FOUL_STANDS_WITHIN = 2.5
# Choices surer than this are not tried the other way, and no more readings than this are made.
MAX_REVERSAL = 6.0
MAX_READINGS = 28
# A doubt stands once this many further readings have not bettered it.
MAX_READINGS_IN_VAIN = 10
# A first reading with this many faults will not be mended by reversing a few choices.
HOPELESS_COST = 14.0
SAME_FOUL_PX = 25.0

_GAP = "It is unclear whether the line carries on here. Close the gap and take the photo again."
_DOUBT_ABOUT = {
    Topic.DOT: Doubt(Reason.UNCLEAR_DOT),
    Topic.UNSEEN_DOT: Doubt(Reason.UNCLEAR_DOT),
    Topic.FAINT_LINE: Doubt(Reason.FAINT_LINE),
    Topic.STUB: Doubt(
        Reason.FAINT_LINE,
        message="It is unclear whether this stroke is part of the game. Finish it or rub it out, and take the photo again.",
    ),
    Topic.GAP: Doubt(Reason.FAINT_LINE, message=_GAP),
    Topic.GRAZE: Doubt(
        Reason.CROWDED,
        message="It is unclear whether this line meets the dot or passes it. Take a closer photo.",
    ),
    Topic.FORK: Doubt(
        Reason.CROWDED, message="It is unclear whether both these lines reach the dot. Take a closer photo."
    ),
    Topic.MEETING: Doubt(
        Reason.CROWDED, message="It is unclear whether these lines touch. Take a closer photo."
    ),
}


@dataclass(frozen=True, eq=False)
class Outcome:
    """What the rules make of one reading. `sketch` is the game alone, without stray marks."""

    sketch: Sketch
    fouls: list[Foul] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    births: list[Birth] = field(default_factory=list)

    @cached_property
    def legal(self) -> bool:
        return not self.fouls and not self.doubts

    @cached_property
    def cost(self) -> float:
        faults = len(self.doubts) + len({foul.place for foul in self.fouls})
        return FAULT_COST + FURTHER_FAULT_COST * (faults - 1) if faults else 0.0

    @cached_property
    def shape(self) -> Hashable:
        """Equal for two outcomes that give the same position."""
        places = [(round(x), round(y)) for x, y in self.sketch.places]
        return frozenset(places), tuple(
            sorted(tuple(sorted(places[dot] for dot in s.dots)) for s in self.sketch.strokes)
        )


@dataclass(frozen=True, eq=False)
class _Candidate:
    reading: Reading
    outcome: Outcome

    @cached_property
    def evidence_cost(self) -> float:
        return sum(choice.cost for choice in self.reading.choices.values())

    @cached_property
    def cost(self) -> float:
        return self.evidence_cost + self.outcome.cost


def weigh(evidence: Evidence, knowledge: Knowledge, assess: Callable[[Sketch], Outcome]) -> Outcome:
    """The outcome of the best reading, with a doubt added wherever a rival comes too close to it."""
    candidates = _explore(evidence, knowledge, assess)
    best, *others = sorted(candidates, key=lambda candidate: candidate.cost)
    if best.outcome.doubts:
        return best.outcome
    rival = next((other for other in others if _unsettles(best, other)), None)
    if rival is None:
        return best.outcome
    choice = _point_of_difference(best.reading, rival.reading)
    doubt = replace(_DOUBT_ABOUT[choice.key[0]], place=choice.place, question=choice.key[0].question)
    return replace(best.outcome, doubts=[doubt])


def _explore(
    evidence: Evidence, knowledge: Knowledge, assess: Callable[[Sketch], Outcome]
) -> list[_Candidate]:
    """Readings in order of promise: each reverses one more choice of a reading already made."""
    candidates: list[_Candidate] = []
    waiting: dict[frozenset[Key], float] = {frozenset(): 0.0}
    tried: set[frozenset[Key]] = set()
    seen: set[Hashable] = set()
    while waiting and len(tried) < MAX_READINGS:
        keys = min(waiting, key=waiting.__getitem__)
        best = min(candidates, key=lambda candidate: candidate.cost, default=None)
        if best and best.outcome.doubts and waiting[keys] > best.cost:
            # Nothing that waits can win, and a doubt needs no margin over its rivals.
            break
        if best and best.outcome.doubts and len(candidates) - candidates.index(best) > MAX_READINGS_IN_VAIN:
            break
        promise = waiting.pop(keys)
        if best and promise > best.cost + OVER_LEGAL_MARGIN + (len(keys) > 1):
            # Its evidence alone costs too much for it to win, or to come close enough to matter.
            continue
        tried.add(keys)
        reading = read(evidence, knowledge, keys)
        candidate = _Candidate(reading, assess(reading.sketch))
        candidates.append(candidate)
        if not keys and candidate.outcome.doubts and candidate.outcome.cost > HOPELESS_COST:
            break
        effect = (candidate.outcome.shape, len(candidate.outcome.fouls), len(candidate.outcome.doubts))
        if effect in seen:
            continue
        seen.add(effect)
        for key, choice in reading.choices.items():
            further = keys | {key}
            if key not in keys and further not in tried and abs(choice.odds) < MAX_REVERSAL:
                # Mend a reading that is getting better before worsening one that is already good.
                worse = max(0.0, candidate.outcome.cost - candidates[0].outcome.cost) / 3
                waiting.setdefault(further, candidate.evidence_cost + abs(choice.odds) + worse)
    return candidates


def _unsettles(best: _Candidate, other: _Candidate) -> bool:
    behind = other.cost - best.cost
    if best.outcome.legal:
        if not other.outcome.legal:
            return behind < OVER_FAULT_MARGIN
        return behind < OVER_LEGAL_MARGIN and other.outcome.shape != best.outcome.shape
    if other.outcome.legal or (other.outcome.doubts and behind < FOUL_MARGIN):
        return behind < FOUL_MARGIN
    stands = any(_same_foul(foul, own) for foul in other.outcome.fouls for own in best.outcome.fouls)
    return not stands and max(behind, other.evidence_cost - best.evidence_cost) < FOUL_STANDS_WITHIN


def _same_foul(first: Foul, second: Foul) -> bool:
    if first.place is None or second.place is None:
        return first.violation is second.violation
    return math.dist(first.place, second.place) < SAME_FOUL_PX


def _point_of_difference(first: Reading, second: Reading) -> Choice:
    choices = first.choices | second.choices
    differing = [choices[key] for key in first.reversed_keys ^ second.reversed_keys if key in choices]
    return max(differing or choices.values(), key=lambda choice: (abs(choice.odds), choice.place))
