"""What every export says about its game, so that none passes for more than it is."""

from collections.abc import Collection
from itertools import groupby

from sprouts_scan.game import sentences
from sprouts_scan.game.history import Game
from sprouts_scan.game.ruling import Verdict, entered_winner

LAID_OUT = "Laid out from notation, which does not say how the sheet looked."
# Not printable to Python, but part of people's names: the two joiners, and wide and unbreakable spaces.
_ALSO_TEXT = "\u200c\u200d\u3000\xa0"


def title(game: Game) -> str:
    name = "Misère Sprouts" if game.misere else "Sprouts"
    if game.starting_dots is None:
        return f"{name}, as far as it was read"
    dots, moves = (
        sentences.counted(game.starting_dots, "dot"),
        sentences.counted(len(game.moves), "move"),
    )
    return f"{name} from {dots}, {moves}"


def who_played(players: tuple[str, str] | None) -> list[str]:
    if players is None:
        return []
    first, second = map(as_text, players)
    return [f"First player: {first}. Second player: {second}."]


def description(game: Game) -> list[str]:
    return [*who_played(game.players), *standing(game), *caveats(game)]


def standing(game: Game) -> list[str]:
    """The result; or sentences that begin with "Illegal" or "Unresolved"."""
    if game.verdict is Verdict.LEGAL:
        entered = bool(entered_winner(game.rulings))
        return [sentences.describe_result(game.result, game.position, game.resigned, entered=entered)]
    if not game.positions and not game.rulings:
        return ["Unresolved: there is no photo of this game yet."]
    last = game.rulings[-1] if game.rulings else None
    findings = (*last.violations, *last.doubts) if last else ()
    opening = f"{game.verdict.capitalize()}, so there is no winner."
    return [opening, *dict.fromkeys(as_text(finding.message) for finding in findings)]


def caveats(game: Game) -> list[str]:
    notes = [reconstruction_note(game)] * game.reconstructed
    if any(ruling.overruled for ruling in game.rulings):
        notes.append("The players overruled the reading of at least one photo.")
    if game.result.winner and game.rulings and not game.rulings[-1].verdict.accepted:
        notes.append("The last photo was not accepted, which does not change the result.")
    if game.is_laid_out:
        notes.append(LAID_OUT)
    return notes


def reconstruction_note(game: Game) -> str:
    numbers = game.reconstructed_moves
    which = (
        "" if len(numbers) == len(game.moves) else f" for move{'s' * (len(numbers) > 1)} {_spans(numbers)}"
    )
    return f"Reconstructed{which}: one legal order of moves, not necessarily the one played."


def as_text(text: str) -> str:
    """Without what XML or UTF-8 cannot hold, which a file's name can bring in."""
    return "".join(char if char.isprintable() or char in _ALSO_TEXT else "?" for char in text)


def _spans(numbers: Collection[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda at: at[1] - at[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
