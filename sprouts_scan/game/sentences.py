"""Rulings in plain sentences."""

from sprouts_scan.game.codes import Action
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.ruling import (
    Finding,
    Move,
    Result,
    Ruling,
    ScannedGame,
    State,
    Verdict,
    entered_winner,
)
from sprouts_scan.rules.position import Player, Position


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def clock(time_s: float) -> str:
    """As a video player shows it."""
    return "{}:{:02}".format(*divmod(int(time_s), 60))


def _describe_curve(move: Move) -> str:
    curve = f"a loop at {move.start}" if move.start == move.end else f"{move.start} to {move.end}"
    return f"{curve}, new dot {move.new}"


def describe_move(move: Move) -> str:
    return f"Move {move.number}, {move.player} player: {_describe_curve(move)}."


def describe_ruling(ruling: Ruling) -> list[str]:
    """One sentence for each move, foul or doubt."""
    said = " Accepted on the players' word." if ruling.overruled else " Legal."
    sentences = [describe_move(move) + said for move in ruling.moves]
    if not ruling.verdict.accepted or ruling.drawing is None:
        blame = [
            f"That move stands, and the foul is the {move.player.other} player's." for move in ruling.moves
        ]
        return [*sentences, *blame, *_faults(ruling.violations, ruling.doubts)]
    if ruling.verdict is Verdict.START:
        return [f"Start: {_progress(ruling.drawing)}."]
    if len(ruling.moves) > 1 and not ruling.in_order:
        curves = "; ".join(map(_describe_curve, ruling.moves))
        return [
            f"Moves {ruling.moves[0].number} to {ruling.moves[-1].number}: {curves}.{said}",
            f"These {len(ruling.moves)} moves came on one photo, which does not show who drew which.",
        ]
    if any(edit.action is Action.TAKE_BACK for edit in ruling.edits):
        return ["The players took a move back.", *sentences]
    return sentences or ["No change since the last photo."]


def describe_game(game: ScannedGame) -> list[str]:
    standing = describe_result(game.result, game.drawing.position, entered=bool(entered_winner([game])))
    if game.verdict is not Verdict.LEGAL:
        return _faults(game.violations, game.doubts) + [standing] * bool(game.result.winner)
    return [f"Legal: {_progress(game.drawing)}.", standing]


def describe_result(
    result: Result, position: Position | None, resigned: Player | None = None, *, entered: bool = False
) -> str:
    """`position` is the last accepted one. `entered`: the players gave the result by hand."""
    if resigned:
        return f"The {resigned} player resigned: the {resigned.other} player wins."
    if entered:
        return f"The players entered the result by hand: the {result.winner} player wins."
    if result.state is State.UNRESOLVED:
        return "The round is unresolved and has no winner. A better photo may settle it."
    if position is None:
        return "No position has been accepted yet."
    if result.winner:
        return f"Game over after {counted(position.moves_played, 'move')}: the {result.winner} player wins."
    return f"The {position.to_move} player is to move."


def describe_degrees(drawing: Drawing) -> str:
    """Each dot's label and its number of lines: `A1 B1 C0 D2`."""
    return " ".join(f"{label}{degree}" for label, degree in drawing.degrees.items())


def describe_finding(finding: Finding) -> str:
    place = f" (at {finding.x:.0f}, {finding.y:.0f})" if finding.place else ""
    return finding.message + place


def _progress(drawing: Drawing) -> str:
    position = drawing.position
    dots = counted(position.starting_dots, "dot")
    return f"a game from {dots}, {counted(position.moves_played, 'move')} played" if position.edges else dots


def _faults(violations: tuple[Finding, ...], doubts: tuple[Finding, ...]) -> list[str]:
    texts = [("Illegal", describe_finding(v)) for v in violations] + [
        ("Unresolved", describe_finding(d)) for d in doubts
    ]
    return [
        f"{kind}: {text[0].lower() + text[1:] if text.split()[0].isalpha() else text}" for kind, text in texts
    ]
