"""A game that was given as notation, laid out so that it can be drawn and replayed."""

from sprouts_scan.export.history import History, moves_of
from sprouts_scan.game.ruling import Result, State, Verdict
from sprouts_scan.notation import NotatedGame


def notated_verdict(game: NotatedGame) -> Verdict:
    return Verdict.ILLEGAL if game.illegal else Verdict.UNRESOLVED if game.unresolved else Verdict.LEGAL


def laid_out(game: NotatedGame, *, misere: bool = False) -> History:
    """`misere` applies those rules to a game that does not name them itself."""
    from sprouts_scan.layout import drawing_of

    last, verdict, misere = game.positions[-1], notated_verdict(game), misere or game.misere
    drawing = drawing_of(last, game.labels)
    moves = moves_of(drawing)
    winner = last.winner(misere=misere) or game.result
    if verdict is Verdict.LEGAL and winner:
        result = Result(State.FINISHED, winner)
    else:
        result = Result(State.UNRESOLVED if verdict is Verdict.UNRESOLVED else State.IN_PROGRESS)
    return History(
        drawing,
        moves,
        frozenset(move.number for move in moves if game.reconstructed),
        misere,
        result,
        (),
        verdict,
        game.players,
        result.winner.other if result.winner and not last.is_over else None,
    )
