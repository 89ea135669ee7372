"""Writing a game down."""

from collections.abc import Iterable, Sequence

from sprouts_scan.errors import InputError
from sprouts_scan.notation.interpretations import interpretations_of, play_key
from sprouts_scan.notation.spelling import spell
from sprouts_scan.notation.written import RESULT_MARKS, SIDES_PREFIX, has_mark
from sprouts_scan.rules.moves import find_move, play
from sprouts_scan.rules.position import Player, Position, same_position

_RECONSTRUCTED = "reconstructed: one legal order of moves, not necessarily the one played"


def write_game(
    positions: Sequence[Position],
    *,
    misere: bool = False,
    reconstructed: bool = False,
    comments: Iterable[str] = (),
    winner: Player | None = None,
) -> str:
    """The text of a game, given its positions from the bare dots on, with dots numbered by birth.

    The result mark names `winner` (a resignation), or else the winner of a finished game. A comment
    that begins with "illegal" or "unresolved" marks the game as such, and it then gets no result.
    """
    if not positions or positions[0].edges or not positions[0].dot_count:
        raise InputError("bad_record", "Tournament notation needs the whole game, from its bare dots on.")
    position = Position.start(positions[0].dot_count)
    words = [f"{position.dot_count}{'-' if misere else '+'}"]
    codes = []
    for number, target in enumerate(positions[1:], 1):
        move = find_move(position, target)
        if move is None:
            raise InputError("bad_record", f"Move {number} of the record is not a legal move.")
        written = spell(position, move)
        words.append(str(written))
        results = {
            interpretation.code: play(position, interpretation.move)
            for interpretation in interpretations_of(position, written)
        }
        code = next(code for code, result in results.items() if same_position(result, target))
        # Without an entry the parser takes the first interpretation, provided that all of them play alike.
        if code != next(iter(results)) or len(set(map(play_key, results.values()))) > 1:
            codes.append(f"{number}={code}")
        position = results[code]

    notes = [line for comment in comments for line in comment.splitlines()]
    if reconstructed and not has_mark(notes, "reconstructed"):
        notes.insert(0, _RECONSTRUCTED)
    winner = position.winner(misere=misere) or winner
    if winner and not has_mark(notes, "illegal") and not has_mark(notes, "unresolved"):
        words.append(RESULT_MARKS[winner])
    if codes:
        notes.append(" ".join([SIDES_PREFIX, *codes]))
    return "".join(f"# {note}\n" for note in notes) + " ".join(words) + "\n"
