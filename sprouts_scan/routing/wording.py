"""The answers to disputes in sentences."""

from collections.abc import Sequence

from sprouts_scan.game.ruling import Finding, Ruling, Verdict
from sprouts_scan.routing.answers import Wall

_TRY_AGAIN = "Choose another route."
_TIGHT = "It is legal, but too tight for a pencil at the marked place: agree on it before anyone draws."
OFF_SHEET = f"The curve leaves the sheet. {_TRY_AGAIN}"
NOT_LATEST = "This is for the last accepted photo, not the latest."
NO_PHOTO = "There is no photo of this game yet."


def cannot_judge(refused: Ruling) -> str:
    has_foul = refused.verdict is Verdict.ILLEGAL
    opening = "The game has a foul, so no route is given." if has_foul else "The photo cannot be judged."
    return " ".join([opening, *dict.fromkeys(one.message for one in refused.violations + refused.doubts)])


def listed(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def open_route(start: str, end: str, *, any_move: bool, tight: bool, drawn: bool) -> str:
    move = f"{start} can loop back to itself" if start == end else f"{start} can reach {end}"
    answer = f"Yes, a move is left: {move}." if any_move else f"Yes, {move}."
    if not drawn:
        return f"{answer} The gap is too narrow to draw a route through, so it is too tight for a pencil."
    return f"{answer} {_TIGHT}" if tight else answer


def full_dots(labels: Sequence[str]) -> str:
    verb = "has" if len(labels) == 1 else "each have"
    return f"No: {listed(labels)} already {verb} three lines, and a dot can take no more."


def no_room_for_loop(label: str) -> str:
    return f"No: {label} already has two lines, and a loop would add two more."


def walled_apart(start: str, end: str, walls: Sequence[Wall]) -> str:
    names = [f"{wall.start}-{wall.end}" for wall in walls]
    lines = f"the two lines between {walls[0].start} and {walls[0].end}" if len(names) == 2 else None
    return f"No: {lines or f'the lines {listed(names)}'} wall {start} off from {end}."


def stranded(label: str) -> str:
    return f"No: {label} can take one more line, but no other dot that can is within its reach."


def game_over(live: Sequence[str]) -> str:
    if not live:
        return "No move is left: no dot can take another line."
    if len(live) == 1:
        return f"No move is left: only {live[0]} can take another line, and a move needs two ends."
    return f"No move is left: {listed(live)} can each take one more line, but lines wall them apart."


def legal_curve(start: str, end: str, *, tight: bool) -> str:
    curve = f"loop at {start}" if start == end else f"curve from {start} to {end}"
    answer = f"Yes, this {curve} would be legal, with one new dot on it."
    return f"{answer} It is too tight for a pencil at the marked place." if tight else answer


def before_drawing(message: str) -> str:
    """A foul's message for a curve that is only proposed: there is nothing to erase yet."""
    fault = message.partition(". ")[0].replace(" has more than ", " would have more than ")
    return f"{fault.replace(' was already ', ' is already ')}. {_TRY_AGAIN}"


def illegal_curve(violations: Sequence[Finding]) -> str:
    faults = dict.fromkeys(violation.message.removesuffix(_TRY_AGAIN) for violation in violations)
    return f"No, this curve would be illegal. {''.join(faults).strip()}"
