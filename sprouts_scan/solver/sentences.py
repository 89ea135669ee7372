"""A review in plain words."""

from collections.abc import Sequence

from sprouts_scan.rules.moves import Move
from sprouts_scan.rules.position import Player
from sprouts_scan.solver.verdicts import Review, ReviewedMove, WinningMove


def describe(review: Review) -> list[str]:
    """One line for the start, one for each move, and one for where the game stands."""
    lines = []
    if review.reconstructed:
        lines.append(
            "The order of moves is reconstructed and may not be the one played, so no move is blamed."
        )
    if review.moves:
        lines.append(f"Before move {review.moves[0].number}: {_outlook(review.winning_at_start)}.")
    lines += [describe_move(review, entry) for entry in review.moves]
    rules = " (misère)" if review.misere else ""
    if review.is_over:
        lines.append(f"The game is over: the {review.winning} player won{rules}.")
    else:
        lines.append(f"The {review.to_move} player is to move{rules}: {_outlook(review.winning)}.")
    return lines


def describe_move(review: Review, entry: ReviewedMove) -> str:
    who = "" if review.reconstructed else f", {entry.player} player"
    played = (
        f"Move {entry.number}{who}: {_ends(entry.move, review.labels)}, new dot {review.labels[entry.new]}."
    )
    if not entry.threw_away_win:
        return f"{played} {_outlook(entry.winning).capitalize()}."
    if entry.instead is None:
        remedy = "The search reached its limit before it found the winning move."
    else:
        remedy = f"A winning move was {describe_route(entry.instead, review.labels)}."
    return f"{played} This threw away a win: now {_outlook(entry.winning)}. {remedy}"


def _outlook(winning: Player | None) -> str:
    if winning is None:
        return "who wins is not known, as the search reached its limit"
    return f"the {winning} player wins with best play"


def _ends(move: Move, labels: Sequence[str]) -> str:
    a, b = labels[move.start.dot], labels[move.end.dot]
    return f"a loop at {a}" if move.start.dot == move.end.dot else f"{a} to {b}"


def describe_route(instead: WinningMove, labels: Sequence[str]) -> str:
    parts = [_ends(instead.move, labels)]
    if instead.leaves_out and instead.leaves_out == instead.encloses:
        parts.append(f"with {_listed(instead.leaves_out, labels)} on both sides")
    elif instead.leaves_out:
        smaller = _listed(instead.encloses, labels) if instead.encloses else "no live dot"
        parts.append(f"with {smaller} on one side and {_listed(instead.leaves_out, labels)} on the other")
    elif instead.leaves_out is not None:
        parts.append("in the region with no other live dot")
    for end, neighbour in instead.clockwise_after:
        parts.append(f"meeting {labels[end]} just clockwise of its line to {labels[neighbour]}")
    return ", ".join(parts)


def _listed(dots: Sequence[int], labels: Sequence[str]) -> str:
    return ", ".join(labels[dot] for dot in dots)
