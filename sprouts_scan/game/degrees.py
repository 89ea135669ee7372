"""The degree record: whose turn it is, and how many lines each dot has, after every move."""

from dataclasses import dataclass

from sprouts_scan.game.history import Game, GameSource
from sprouts_scan.game.presenting import Reported
from sprouts_scan.game.ruling import Move
from sprouts_scan.rules.position import Player


@dataclass(frozen=True)
class DegreeRow(Reported):
    """The sheet after `move`, which is None at the start. `to_move` is None once no move is left."""

    _schema_name = "DegreeRow"

    move: Move | None
    reconstructed: bool
    degrees: dict[str, int]
    to_move: Player | None


def degree_record(game: GameSource) -> list[DegreeRow]:
    """One row for the start and one for each accepted move. Empty if no position was accepted."""
    game = Game.of(game)
    return [
        DegreeRow(
            move,
            move is not None and move.number in game.reconstructed_moves,
            dict(zip(game.labels, position.degrees, strict=False)),
            None if position.is_over else position.to_move,
        )
        for move, position in zip((None, *game.moves), game.positions, strict=False)
    ]


def degree_table(rows: list[DegreeRow]) -> list[list[str]]:
    """The rows as cells, under a row of headings. A reconstructed move has a star."""
    labels = list(rows[-1].degrees) if rows else []
    return [["Move", "Player", "Curve", *labels, "Next"]] + [
        [
            f"{row.move.number}{'*' * row.reconstructed}" if row.move else "Start",
            row.move.player if row.move else "",
            row.move.brief if row.move else "",
            *(str(row.degrees.get(label, "")) for label in labels),
            row.to_move or "no move",
        ]
        for row in rows
    ]
