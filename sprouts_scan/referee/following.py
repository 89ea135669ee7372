"""Rules on one photo of a game under way, by comparing it with the last accepted drawing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sprouts_scan.game.drawing import Answer, Drawing, Question
from sprouts_scan.game.ruling import Move, Ruling, Verdict
from sprouts_scan.polyline import Points, as_place, project
from sprouts_scan.referee.answers import answered_dots, carried
from sprouts_scan.referee.background import marks_beside
from sprouts_scan.referee.change import Comparison
from sprouts_scan.referee.decision import Outcome, decide
from sprouts_scan.referee.drawings import drawing_of
from sprouts_scan.referee.findings import Doubt, Reason, doubt_finding, foul_finding
from sprouts_scan.referee.gates import gated, why_nothing
from sprouts_scan.referee.memory import Memory, landmarks
from sprouts_scan.referee.search import FOUL_COST, ODD_MOVE_COUNT_COST, Search
from sprouts_scan.referee.survey import survey
from sprouts_scan.rules.blame import move_before_foul
from sprouts_scan.rules.history import Birth
from sprouts_scan.rules.labels import label_of
from sprouts_scan.rules.position import Position
from sprouts_scan.rules.sketch import Sketch
from sprouts_scan.rules.violations import Foul
from sprouts_scan.stopwatch import timed
from sprouts_scan.vision.edge_rating import FIRM, stroke_graph
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.illumination import sample
from sprouts_scan.vision.quality import Conditions
from sprouts_scan.vision.registration import register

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


def recall(before: Drawing, view: View, answers: Sequence[Answer] = ()) -> Memory | None:
    """The old drawing in this photo, or None if it is not there. `answers` are in the view."""
    with timed("stroke graph"):
        graph = stroke_graph(view, answered_dots(view.dots, answers))
    with timed("register"):
        sketch = None if view.tracks is None else survey(graph, view.maps)
        corners = None if view.sheet_corners is None else project(view.from_photo, view.sheet_corners)
        found = register(landmarks(before), graph, sketch, corners) if sketch else []
    if not found or found[0].found < FOUND_AT_ALL:
        return None
    close = [
        rival for rival in found[:MAX_REGISTRATIONS] if rival.cost < found[0].cost + RIVAL_REGISTRATION_COST
    ]
    if view.kit and not before.lines and len(before.dots) == len(view.kit.dots):
        printed, old = project(view.from_photo, view.kit.dots), landmarks(before).dots
        close = [r for r in close if np.abs(r.carry(old) - printed).max() < 2 * graph.dot_width_px] or close
    memories = [Memory(before, registration, view, graph) for registration in close]

    def cost(memory: Memory) -> float:
        # Bare dots fit in several ways, and only those that leave the new dot over make sense of the move.
        case = Comparison(memory, answers).case
        reading = Search(case.graph, view.maps, case.prior, 1 / MAX_REGISTRATIONS).next_reading()
        if reading is None:
            return np.inf
        odd_moves = abs(len(reading.dots) - len(before.dots) - 1)
        foul_cost = FOUL_COST if before.lines else RIVAL_REGISTRATION_COST
        return memory.registration.cost + foul_cost * reading.breaks_a_rule + ODD_MOVE_COUNT_COST * odd_moves

    with timed("register"):
        return memories[0] if len(memories) == 1 else min(memories, key=cost)


def follow(before: Drawing, view: View, answers: Sequence[Answer]) -> Ruling:
    """An unresolved ruling still has the violations of its likeliest reading, for `second_look.settled`."""
    in_view = carried(answers, view.from_photo)
    memory = recall(before, view, in_view)
    if memory is None:
        return Ruling("", Verdict.UNRESOLVED, doubts=(doubt_finding(_why_lost(view), view.to_photo),))
    with timed("search and rules"):
        comparison = Comparison(memory, [*memory.answers, *in_view])
        outcome = comparison.checked(decide(comparison.case))
        if _may_be_another_game(outcome, memory):
            hidden = [doubt for doubt in outcome.doubts if doubt.reason in (Reason.CROPPED, Reason.COVERED)]
            outcome = replace(
                outcome, fouls=[], doubts=hidden[:1] or [why_nothing(view, Reason.DIFFERENT_SHEET)]
            )
        outcome = gated(outcome, comparison.conditions, memory.dot_width_px)
        return _ruling(outcome, memory, view, (*carried(memory.answers, view.to_photo), *answers))


def _may_be_another_game(outcome: Outcome, memory: Memory) -> bool:
    """Whether the old drawing fits badly, or is so small a part of this one that it would fit many."""
    old_lines = len(memory.remembered)
    new_lines = len(outcome.sketch.strokes) - old_lines
    needed = FOUND_WITH_SEVERAL_MOVES if new_lines > 3 else FOUND_SURELY
    swamped = not outcome.legal and new_lines > max(MOST_NEW_LINES, 2 * old_lines)
    # An odd number of lines is a foul in any game, and the kit's markers vouch for the sheet.
    return memory.registration.found < needed or (swamped and not new_lines % 2 and not memory.view.kit)


def _why_lost(view: View) -> Doubt:
    ink = [dot.place for dot in view.dots if dot.logit > 0]
    if not ink:
        return why_nothing(view, Reason.NO_GAME)
    conditions = Conditions(view, np.array(ink))
    tips = [
        tip
        for track in view.tracks or []
        if len(track.path) > 20 and sample(view.maps.line, track.path).mean() > FIRM
        for tip in track.path[[0, -1]]
    ]
    for tip in tips:
        if conditions.out_of_frame(tip):
            return Doubt(Reason.CROPPED, as_place(tip))
    cover = conditions.cover_over(np.array(ink + tips), 20)
    return (
        why_nothing(view, Reason.DIFFERENT_SHEET) if cover is None else Doubt(Reason.COVERED, as_place(cover))
    )


def _ruling(outcome: Outcome, memory: Memory, view: View, answers: Sequence[Answer]) -> Ruling:
    before, sketch, fouls, births = memory.drawing, outcome.sketch, outcome.fouls, outcome.births
    old_dots, old_lines = len(before.dots), len(before.lines)
    dots = list(range(len(sketch.places)))
    if outcome.legal:
        dots = [*range(old_dots), *(birth.new for birth in births)]
        sketch = sketch.part(
            dots, [*range(old_lines), *(old_lines + e for birth in births for e in birth.edges)]
        )
    elif not outcome.doubts:
        sketch, fouls, births = _sure_move_before_foul(before.position, outcome)
    traced = [index for index, line in enumerate(before.lines) if line.traced and not memory.retraced[index]]
    drawing = drawing_of(
        sketch,
        view,
        strays=marks_beside(memory.graph, sketch),
        answers=[*answers, *_still_vouched(before, project(view.to_photo, sketch.places))],
        dismissed=memory.dismissed,
        traced=traced,
    )
    if memory.novelty and not outcome.legal:
        drawing = replace(drawing, refused=memory.novelty.with_refused())
    labels = [dot.label for dot in drawing.dots]
    violations = tuple(foul_finding(foul, labels, view.to_photo, in_play=True) for foul in fouls)
    if outcome.doubts:
        doubts = tuple(doubt_finding(doubt, view.to_photo) for doubt in outcome.doubts[:3])
        shown = drawing if doubts[0].code != Reason.DIFFERENT_SHEET else None
        return Ruling("", Verdict.UNRESOLVED, shown, violations=violations, doubts=doubts)
    moves = []
    for number, birth in enumerate(births, before.position.moves_played + 1):
        start, end = sorted((dots.index(birth.start), dots.index(birth.end)))
        moves.append(Move(number, label_of(start), label_of(end), label_of(dots.index(birth.new))))
    if violations and moves:
        # The move stands, so play goes on from this drawing. Its backdrop would make the foul's ink old.
        drawing = replace(drawing, backdrop=None, refused=None)
    if violations:
        return Ruling("", Verdict.ILLEGAL, drawing, tuple(moves), violations)
    return Ruling("", Verdict.LEGAL if moves else Verdict.NO_CHANGE, drawing, tuple(moves))


def _sure_move_before_foul(before: Position, outcome: Outcome) -> tuple[Sketch, list[Foul], list[Birth]]:
    """Play goes on from a move that stands, so every close reading must have it. Otherwise the next photo shows it."""
    splits = [move_before_foul(before, each.sketch, each.fouls) for each in (outcome, *outcome.close)]
    moves = {
        tuple((*sorted((birth.start, birth.end)), *sketch.places[birth.new]) for birth in births)
        for sketch, _, births in splits
    }
    return splits[0] if len(moves) == 1 else (outcome.sketch, outcome.fouls, [])


def _still_vouched(before: Drawing, places: Points) -> list[Answer]:
    """No line shows that a faint bare dot is there, so the players' word for it goes from photo to photo."""
    return [
        Answer(Question.DOT, *as_place(place), True)
        for dot, place in enumerate(places)
        if dot in before.vouched_bare_dots
    ]
