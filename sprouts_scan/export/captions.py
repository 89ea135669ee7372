"""What every export says about its game, so that none passes for more than it is."""

from collections.abc import Collection
from itertools import groupby

from sprouts_scan import sentences
from sprouts_scan.export.history import History
from sprouts_scan.game.ruling import Verdict

LAID_OUT = "Laid out from notation, which does not say how the sheet looked."
# Not printable to Python, but part of people's names: the two joiners, and wide and unbreakable spaces.
_ALSO_TEXT = "\u200c\u200d\u3000\xa0"


def title(history: History) -> str:
    name = "Misère Sprouts" if history.misere else "Sprouts"
    if history.starting_dots is None:
        return f"{name}, as far as it was read"
    dots, moves = (
        sentences.counted(history.starting_dots, "dot"),
        sentences.counted(len(history.moves), "move"),
    )
    return f"{name} from {dots}, {moves}"


def who_played(players: tuple[str, str] | None) -> list[str]:
    if players is None:
        return []
    first, second = map(as_text, players)
    return [f"First player: {first}. Second player: {second}."]


def description(history: History) -> list[str]:
    return [*who_played(history.players), *standing(history), *caveats(history)]


def standing(history: History) -> list[str]:
    """The result; or sentences that begin with "Illegal" or "Unresolved"."""
    if history.verdict is Verdict.LEGAL:
        return [sentences.describe_result(history.result, history.drawing, history.resigned)]
    if history.as_read is None and not history.rulings:
        return ["Unresolved: there is no photo of this game yet."]
    last = history.rulings[-1] if history.rulings else None
    findings = (*last.violations, *last.doubts) if last else ()
    opening = f"{history.verdict.capitalize()}, so there is no winner."
    return [opening, *dict.fromkeys(as_text(finding.message) for finding in findings)]


def caveats(history: History) -> list[str]:
    notes = [reconstruction_note(history.reconstructed_moves, len(history.moves))] * history.reconstructed
    if any(ruling.overruled for ruling in history.rulings):
        notes.append("The players overruled the reading of at least one photo.")
    if history.result.winner and history.rulings and not history.rulings[-1].verdict.accepted:
        notes.append("The last photo was not accepted, which does not change the result.")
    if history.drawing and not history.rulings:
        notes.append(LAID_OUT)
    return notes


def reconstruction_note(numbers: Collection[int], move_count: int) -> str:
    which = "" if len(numbers) == move_count else f" for move{'s' * (len(numbers) > 1)} {_spans(numbers)}"
    return f"Reconstructed{which}: one legal order of moves, not necessarily the one played."


def as_text(text: str) -> str:
    """Without what XML or UTF-8 cannot hold, which a file's name can bring in."""
    return "".join(char if char.isprintable() or char in _ALSO_TEXT else "?" for char in text)


def _spans(numbers: Collection[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda at: at[1] - at[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
