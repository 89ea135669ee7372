"""The degree record: whose turn it is, and how many lines each dot has, after every move."""

from dataclasses import dataclass
from typing import Any

from sprouts_scan.export.history import Game, History, history_of
from sprouts_scan.game.ruling import Move
from sprouts_scan.rules.position import Player


@dataclass(frozen=True)
class DegreeRow:
    """The sheet after `move`, which is None at the start. `to_move` is None once no move is left."""

    move: Move | None
    reconstructed: bool
    degrees: dict[str, int]
    to_move: Player | None

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"move": self.move and self.move.to_json()}


def degree_record(game: Game) -> list[DegreeRow]:
    """One row for the start and one for each accepted move. Empty if no position was accepted."""
    return degree_rows(history_of(game))


def degree_rows(history: History) -> list[DegreeRow]:
    return [
        DegreeRow(
            move,
            move is not None and move.number in history.reconstructed_moves,
            stage.degrees,
            None if stage.position.is_over else stage.position.to_move,
        )
        for move, stage in zip((None, *history.moves), history.stages, strict=False)
    ]


def degree_table(rows: list[DegreeRow]) -> list[list[str]]:
    """The rows as cells, under a row of headings. A reconstructed move has a star."""
    labels = list(rows[-1].degrees) if rows else []
    return [["Move", "Player", "Curve", *labels, "Next"]] + [
        [
            f"{row.move.number}{'*' * row.reconstructed}" if row.move else "Start",
            row.move.player if row.move else "",
            brief(row.move) if row.move else "",
            *(str(row.degrees.get(label, "")) for label in labels),
            row.to_move or "no move",
        ]
        for row in rows
    ]


def brief(move: Move) -> str:
    """`A-D-B`: the curve from A to B, with new dot D."""
    return f"{move.start}-{move.new}-{move.end}"
