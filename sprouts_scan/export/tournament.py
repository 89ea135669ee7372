"""A game as a file of tournament notation."""

from sprouts_scan.export import captions
from sprouts_scan.export.history import History
from sprouts_scan.game.ruling import Verdict
from sprouts_scan.maker import MAKER
from sprouts_scan.notation import write_game
from sprouts_scan.notation.players import NAME_PREFIXES


def notation_file(history: History) -> bytes:
    """The accepted moves. A game that was never accepted has no order of moves, so it is all comment."""
    names = map(" ".join, zip(NAME_PREFIXES.values(), history.players or (), strict=False))
    notes = [MAKER, *names, *(note for note in captions.caveats(history) if note != captions.LAID_OUT)]
    if history.verdict is not Verdict.LEGAL or history.resigned:
        notes.append(" ".join(captions.standing(history)))
    if history.drawing is None:
        if drawing := history.as_read:
            labels = [dot.label for dot in drawing.dots]
            notes.append("Dots as read: " + " ".join(labels))
            notes.append(
                "Lines as read: " + " ".join(f"{labels[a]}-{labels[b]}" for a, b, _ in drawing.curves)
            )
        return "".join(f"# {captions.as_text(note)}\n" for note in notes).encode()
    if history.rulings:
        notes.append(
            "Dots: " + " ".join(f"{number}={label}" for number, label in enumerate(history.labels, 1))
        )
    comments = map(captions.as_text, notes)
    return write_game(
        history.positions, misere=history.misere, comments=comments, winner=history.result.winner
    ).encode()
