"""What every export says about its game, so that none passes for more than it is."""

from collections.abc import Collection
from itertools import groupby

from sprouts_scan import sentences
from sprouts_scan.export.history import History
from sprouts_scan.ruling import Verdict


def title(history: History) -> str:
    name = "Misère Sprouts" if history.misere else "Sprouts"
    if history.starting_dots is None:
        return f"{name}, as far as it was read"
    dots, moves = (
        sentences.counted(history.starting_dots, "dot"),
        sentences.counted(len(history.moves), "move"),
    )
    return f"{name} from {dots}, {moves}"


def standing(history: History) -> list[str]:
    """The result; or sentences that begin with "Illegal" or "Unresolved"."""
    if history.verdict is Verdict.LEGAL:
        return [sentences.describe_result(history.result, history.drawing)]
    last = history.rulings[-1] if history.rulings else None
    findings = (*last.violations, *last.doubts) if last else ()
    opening = f"{history.verdict.capitalize()}, so there is no winner."
    return [opening, *dict.fromkeys(as_text(finding.message) for finding in findings)]


def caveats(history: History) -> list[str]:
    notes = [reconstruction_note(history.reconstructed_moves, len(history.moves))] * history.reconstructed
    if any(ruling.overruled for ruling in history.rulings):
        notes.append("The players overruled the reading of at least one photo.")
    return notes


def reconstruction_note(numbers: Collection[int], move_count: int) -> str:
    which = "" if len(numbers) == move_count else f" for move{'s' * (len(numbers) > 1)} {_spans(numbers)}"
    return f"Reconstructed{which}: one legal order of moves, not necessarily the one played."


def as_text(text: str) -> str:
    """Without what XML or UTF-8 cannot hold, which a file's name can bring in."""
    return "".join(char if char.isprintable() else "?" for char in text)


def _spans(numbers: Collection[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda at: at[1] - at[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
