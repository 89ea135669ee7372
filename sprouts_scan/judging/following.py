"""Rules on one photo of a game under way, by comparing it with the last accepted drawing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sprouts_scan.drawing import Answer, Drawing
from sprouts_scan.judging.answers import carried, heeding, with_answered_dots
from sprouts_scan.judging.caution import photo_doubt, why_nothing
from sprouts_scan.judging.change import Comparison
from sprouts_scan.judging.drawings import drawing_of, marks_beside
from sprouts_scan.judging.findings import Doubt, Reason, doubt_finding, foul_finding
from sprouts_scan.judging.leftovers import overlooked, overlooked_line
from sprouts_scan.judging.memory import Memory, landmarks
from sprouts_scan.judging.weighing import Outcome, weigh
from sprouts_scan.polyline import as_place, project
from sprouts_scan.rules.labels import label_of
from sprouts_scan.ruling import Move, Ruling, Verdict
from sprouts_scan.seeing.choices import no_knowledge
from sprouts_scan.seeing.conditions import Conditions
from sprouts_scan.seeing.look import Look
from sprouts_scan.seeing.reading import read
from sprouts_scan.seeing.registration import register
from sprouts_scan.stopwatch import timed

# Shares of the old ink that registration finds. Below the first it has found nothing. Below the second
# it may have found another game that looks a little like this one, so it gives no ruling.
FOUND_AT_ALL = 0.45
FOUND_SURELY = 0.7
# The more new ink there is, the easier it is to find the old in it by chance.
FOUND_WITH_SEVERAL_MOVES = 0.86
# A skipped move and a foul together add no more lines than this.
MOST_NEW_LINES = 5
# Registrations within this cost of the best, in log-odds, are told apart by the rulings they lead to.
RIVAL_REGISTRATION_COST = 8.0
MAX_REGISTRATIONS = 5


def recall(before: Drawing, look: Look, answers: Sequence[Answer] = ()) -> Memory | None:
    """The old drawing in this photo, or None if it is not there. `answers` are in the view."""
    evidence = with_answered_dots(look.evidence, answers)
    corners = None if look.sheet_corners is None else project(look.to_view, look.sheet_corners)
    found = register(landmarks(before), evidence, read(evidence, no_knowledge).sketch, corners)
    if look.tracks is None or not found or found[0].found < FOUND_AT_ALL:
        return None
    close = [
        rival for rival in found[:MAX_REGISTRATIONS] if rival.cost < found[0].cost + RIVAL_REGISTRATION_COST
    ]
    if look.kit and not before.lines and len(before.dots) == len(look.kit.dots):
        printed, old = project(look.to_view, look.kit.dots), landmarks(before).dots
        close = [
            r for r in close if np.abs(r.carry(old) - printed).max() < 2 * evidence.dot_width_px
        ] or close
    memories = [Memory(before, registration, evidence) for registration in close]
    if len(memories) == 1:
        return memories[0]

    def cost(memory: Memory) -> float:
        # Bare dots fit in several ways, and only those that leave the new dot over make sense of the move.
        comparison = Comparison(memory, Conditions(look, memory.ink))
        return memory.registration.cost + 3 * comparison(read(memory.evidence, memory.knowledge).sketch).cost

    return min(memories, key=cost)


def follow(before: Drawing, look: Look, answers: Sequence[Answer]) -> Ruling:
    in_view = carried(answers, look.to_view)
    with timed("register"):
        memory = recall(before, look, in_view)
    if memory is None:
        return Ruling("", Verdict.UNRESOLVED, doubts=(doubt_finding(_why_lost(look), look.to_photo),))
    with timed("graph and rules"):
        conditions = Conditions(look, memory.ink)
        knowledge = heeding(memory.knowledge, [*memory.answers, *in_view], memory.dot_width_px)
        outcome = weigh(memory.evidence, knowledge, Comparison(memory, conditions))
        if doubt := photo_doubt(conditions, outcome.sketch, memory.dot_width_px):
            outcome = replace(outcome, doubts=[doubt])
        elif _may_be_another_game(outcome, memory):
            hidden = [doubt for doubt in outcome.doubts if doubt.reason in (Reason.CROPPED, Reason.COVERED)]
            outcome = replace(outcome, doubts=hidden[:1] or [why_nothing(look, Reason.DIFFERENT_SHEET)])
        elif outcome.legal and not (answers or before.dismissed or before.answers):
            if outcome.births:
                doubt = overlooked_line(outcome.sketch, conditions, memory.dot_width_px)
            else:
                doubt = overlooked(outcome.sketch, memory.evidence, conditions)
            outcome = replace(outcome, doubts=[doubt] if doubt else [])
        return _ruling(outcome, memory, look, (*carried(memory.answers, look.to_photo), *answers))


def _may_be_another_game(outcome: Outcome, memory: Memory) -> bool:
    """Whether the old drawing fits badly, or is so small a part of this one that it would fit many."""
    old_lines = len(memory.lines)
    new_lines = len(outcome.sketch.strokes) - old_lines
    needed = FOUND_WITH_SEVERAL_MOVES if new_lines > 3 else FOUND_SURELY
    swamped = not outcome.legal and new_lines > max(MOST_NEW_LINES, 2 * old_lines)
    return memory.registration.found < needed or swamped


def _why_lost(look: Look) -> Doubt:
    ink = [spot.place for spot in look.spots if spot.odds > 0]
    if not ink:
        return why_nothing(look, Reason.NO_GAME)
    conditions = Conditions(look, np.array(ink))
    tips = [
        tip
        for track in look.tracks or []
        if track.strength.mean() > 0.8 and len(track.path) > 20
        for tip in track.path[[0, -1]]
    ]
    for tip in tips:
        if conditions.out_of_frame(tip):
            return Doubt(Reason.CROPPED, as_place(tip))
    cover = conditions.cover_over(np.array(ink + tips), 20)
    return (
        why_nothing(look, Reason.DIFFERENT_SHEET) if cover is None else Doubt(Reason.COVERED, as_place(cover))
    )


def _ruling(outcome: Outcome, memory: Memory, look: Look, answers: Sequence[Answer]) -> Ruling:
    before, sketch = memory.drawing, outcome.sketch
    old_dots, old_lines = len(before.dots), len(before.lines)
    if outcome.legal:
        dots = [*range(old_dots), *(birth.new for birth in outcome.births)]
        sketch = sketch.part(
            dots, [*range(old_lines), *(old_lines + e for birth in outcome.births for e in birth.edges)]
        )
    traced = [
        index
        for index, line in enumerate(before.lines)
        if line.traced and sketch.strokes[index].path is memory.lines[index]
    ]
    drawing = drawing_of(
        sketch,
        look,
        strays=marks_beside(memory.seen, sketch),
        answers=answers,
        dismissed=memory.dismissed,
        traced=traced,
    )
    if outcome.doubts:
        doubts = tuple(doubt_finding(doubt, look.to_photo) for doubt in outcome.doubts[:3])
        return Ruling(
            "",
            Verdict.UNRESOLVED,
            drawing if doubts[0].code != Reason.DIFFERENT_SHEET else None,
            doubts=doubts,
        )
    if outcome.fouls:
        labels = [dot.label for dot in drawing.dots]
        violations = tuple(foul_finding(foul, labels, look.to_photo, in_play=True) for foul in outcome.fouls)
        return Ruling("", Verdict.ILLEGAL, drawing, violations=violations)
    moves = []
    for number, birth in enumerate(outcome.births, before.position.moves_played + 1):
        start, end = sorted((dots.index(birth.start), dots.index(birth.end)))
        moves.append(Move(number, label_of(start), label_of(end), label_of(dots.index(birth.new))))
    return Ruling("", Verdict.LEGAL if moves else Verdict.NO_CHANGE, drawing, tuple(moves))
