"""Decides which readings of a watched sheet become rulings. A photo is taken when a move is done; a camera sees all between."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import takewhile

import numpy as np

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.ruling import Finding, Ruling, Verdict
from sprouts_scan.polyline import Place, as_place, length, point_at
from sprouts_scan.referee.findings import Reason, foul_finding
from sprouts_scan.referee.referee import Referee
from sprouts_scan.rules.violations import Foul, Violation
from sprouts_scan.watching.combining import Still
from sprouts_scan.watching.wording import HIDDEN_OR_GONE, WAITING_FOR, for_a_camera

# A foul must show in two looks. The second comes after a rest this long.
CONFIRM_S = 0.95
# An unfinished move, or a doubt, may stand this long while its player thinks.
PATIENCE_S = 5.0
# Ink does not change without a hand, so a sheet at rest is looked at again only in case one went unnoticed.
QUIET_S = 20.0
# Between two looks, a place in the frame shifts by less than this many radii of a dot.
SAME_PLACE_RADII = 3.0

# Legal play looks like these at some moment. A curve through a dot may be one move, and the next without its dot,
# and a move that is gone may be under a white sleeve.
_UNFINISHED = (
    Violation.INK_REMOVED,
    Violation.LOOSE_END,
    Violation.MISSING_DOT,
    Violation.THROUGH_DOT,
    Violation.IMPOSSIBLE_POSITION,
)


class Status(StrEnum):
    RULED = "ruled"
    """The reading is a new ruling."""
    UNCHANGED = "unchanged"
    """It shows what was ruled already."""
    HELD = "held"
    """It may be a move in progress, or a foul that one more look must confirm."""
    WAITING = "waiting"
    """The game cannot be seen. The reading's doubt says why."""


@dataclass(frozen=True)
class Held:
    """What the next look needs to know of a reading that was held: its findings' words and first place, and the ends of its new lines."""

    faults: tuple[str, ...]
    lines: tuple[tuple[int, int], ...]
    place: Place | None = None


@dataclass(frozen=True)
class Call:
    """`again_at_s` is the length of rest at which the sheet should be looked at again."""

    status: Status
    reading: Ruling
    again_at_s: float
    held: Held | None = None


def call_on(referee: Referee, still: Still, held: Held | None) -> Call:
    """`held` is from the call before. The referee is left as it is: a reading that is ruled is for the caller to record."""
    reading = replace(_read(referee, still), time_s=round(still.time_s, 2))
    refusals = list(takewhile(lambda ruling: not ruling.verdict.accepted, reversed(referee.rulings)))
    quiet_s = still.rested_s + QUIET_S
    if reading.verdict.accepted:
        is_news = reading.verdict is not Verdict.NO_CHANGE or refusals
        return Call(Status.RULED if is_news else Status.UNCHANGED, reading, quiet_s)
    if reading.doubts and reading.doubts[0].code in WAITING_FOR:
        return Call(Status.WAITING, reading, still.rested_s + PATIENCE_S, held)
    if any(_repeats(reading, earlier, referee.drawing) for earlier in refusals):
        return Call(Status.UNCHANGED, reading, quiet_s)
    findings = reading.violations + reading.doubts
    now = Held(_words(findings), _new_lines(reading, referee.drawing), findings[0].place)
    if held and (passed := _dot_passed_over(reading, now, held, referee.drawing)):
        return Call(Status.RULED, passed, quiet_s)
    if _is_ripe(reading, now, held, still.rested_s):
        return Call(Status.RULED, reading, quiet_s)
    looks_s = [PATIENCE_S] if is_unfinished(reading) else [CONFIRM_S, PATIENCE_S]
    again_at_s = next((at for at in looks_s if at > still.rested_s), still.rested_s + CONFIRM_S)
    return Call(Status.HELD, reading, again_at_s, now)


def _read(referee: Referee, still: Still) -> Ruling:
    trial = Referee(starting_dots=referee.starting_dots, crop=referee.crop, rulings=referee.rulings)
    before, reading = referee.drawing, trial.judge(still.photo)
    if before and not before.lines and not reading.verdict.accepted and not referee.starting_dots:
        reading = _later_start(referee, still, before) or reading
    if any(foul.code == Violation.INK_REMOVED for foul in reading.violations) and not reading.take_back:
        # A sleeve of the paper's own hue leaves the same blank as an eraser.
        doubt = Finding(
            Reason.COVERED.value, HIDDEN_OR_GONE, reading.violations[0].x, reading.violations[0].y
        )
        return replace(reading, verdict=Verdict.UNRESOLVED, moves=(), violations=(), doubts=(doubt,))
    return for_a_camera(reading)


def _later_start(referee: Referee, still: Still, before: Drawing) -> Ruling | None:
    """Under a camera the starting dots are drawn one by one, and a hand may have hidden some."""
    fresh = Referee(crop=referee.crop).judge(still.photo)
    has_more = fresh.drawing and fresh.drawing.position.starting_dots > len(before.dots)
    return fresh if has_more and fresh.verdict is Verdict.START else None


def _dot_passed_over(reading: Ruling, now: Held, held: Held, accepted: Drawing | None) -> Ruling | None:
    """The foul, if the curve that was waiting for its dot still has none, and another has been drawn."""
    drawing = reading.drawing
    is_passed = len(held.lines) == 1 < len(now.lines) and held.lines[0] in now.lines
    if not (
        is_passed and accepted and drawing and reading.violations and max(held.lines[0]) < len(accepted.dots)
    ):
        return None
    path = drawing.lines[len(accepted.lines) + now.lines.index(held.lines[0])].path
    foul = Foul(Violation.MISSING_DOT, as_place(point_at(path, length(path) / 2)), held.lines[0])
    finding = foul_finding(foul, [dot.label for dot in drawing.dots], np.eye(3), in_play=True)
    return for_a_camera(replace(reading, moves=(), violations=(finding,)))


def _is_ripe(reading: Ruling, now: Held, held: Held | None, rested_s: float) -> bool:
    if reading.doubts and rested_s >= PATIENCE_S:
        return True
    if held is None or held.faults != now.faults:
        return False
    is_whole = bool(reading.violations) and not is_unfinished(reading)
    return is_whole or rested_s >= PATIENCE_S or _is_passed_by(reading, now, held)


def _is_passed_by(reading: Ruling, now: Held, held: Held) -> bool:
    """Whether the fault is where it was, though more has been drawn."""
    if not (reading.drawing and now.place and held.place and len(now.lines) > len(held.lines)):
        return False
    return math.dist(now.place, held.place) < SAME_PLACE_RADII * max(
        dot.radius_px for dot in reading.drawing.dots
    )


def is_unfinished(reading: Ruling) -> bool:
    return any(foul.code in _UNFINISHED for foul in reading.violations)


def _repeats(reading: Ruling, earlier: Ruling, accepted: Drawing | None) -> bool:
    """Whether the players have heard of this. What is left of a foul while it is being rubbed out is the same foul."""
    if reading.verdict is not earlier.verdict:
        return False
    lines, earlier_lines = _new_lines(reading, accepted), _new_lines(earlier, accepted)
    if reading.doubts:
        return _words(reading.doubts) == _words(earlier.doubts) and len(lines) == len(earlier_lines)
    is_named_again = not set(_words(reading.violations)).isdisjoint(_words(earlier.violations))
    return accepted is None or is_named_again or Counter(map(min, lines)) <= Counter(map(min, earlier_lines))


def _words(findings: Sequence[Finding]) -> tuple[str, ...]:
    return tuple(sorted({finding.message for finding in findings}))


def _new_lines(reading: Ruling, accepted: Drawing | None) -> tuple[tuple[int, int], ...]:
    """Each as its two dots, the older first."""
    lines = reading.drawing.lines[len(accepted.lines) if accepted else 0 :] if reading.drawing else ()
    return tuple((min(line.start, line.end), max(line.start, line.end)) for line in lines)
