"""A game as a file of tournament notation."""

from sprouts_scan.game import captions
from sprouts_scan.game.history import Game
from sprouts_scan.game.ruling import Verdict, entered_winner
from sprouts_scan.maker import MAKER
from sprouts_scan.notation import write_game
from sprouts_scan.notation.players import NAME_PREFIXES


def notation_file(game: Game) -> bytes:
    """The accepted moves. A game that was never accepted has no order of moves, so it is all comment."""
    names = map(" ".join, zip(NAME_PREFIXES.values(), game.players or (), strict=False))
    notes = [MAKER, *names, *captions.caveats(game)]
    if game.verdict is not Verdict.LEGAL or game.resigned or entered_winner(game.rulings):
        notes.append(" ".join(captions.standing(game)))
    if not game.positions:
        if drawing := game.as_read:
            labels = [dot.label for dot in drawing.dots]
            notes.append("Dots as read: " + " ".join(labels))
            notes.append(
                "Lines as read: " + " ".join(f"{labels[a]}-{labels[b]}" for a, b, _ in drawing.curves)
            )
        return "".join(f"# {captions.as_text(note)}\n" for note in notes).encode()
    if not game.is_numbered:
        notes.append("Dots: " + " ".join(f"{number}={label}" for number, label in enumerate(game.labels, 1)))
    comments = map(captions.as_text, notes)
    return write_game(
        game.positions, misere=game.misere, comments=comments, winner=game.result.winner
    ).encode()
