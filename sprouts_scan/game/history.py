"""A game move by move, from the bare dots on, wherever it came from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from sprouts_scan.errors import InputError, wrong_type
from sprouts_scan.game.choices import LegalMove, Solution
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.options import check_time_limit, checked_dot_count, checked_players
from sprouts_scan.game.presenting import Displayed, Reported
from sprouts_scan.game.ruling import (
    Move,
    Result,
    Ruling,
    Scan,
    ScannedGame,
    State,
    Verdict,
    entered_winner,
    last_accepted,
    result_after,
)
from sprouts_scan.notation.parser import NotatedGame, parse_game, play_written
from sprouts_scan.polyline import Box
from sprouts_scan.rules.labels import label_of
from sprouts_scan.rules.moves import find_move, legal_moves, play
from sprouts_scan.rules.position import Player, Position
from sprouts_scan.solver.solver import DEFAULT_TIME_LIMIT_S, Solver

if TYPE_CHECKING:
    import networkx

    from sprouts_scan.game import schema


@dataclass(frozen=True, eq=False, kw_only=True)
class Game(Reported, Displayed):
    """The accepted moves of a game, who played it under which rules, and how it stands. It never changes.

    Make one with `Game.of` or `Game.start`.
    """

    positions: tuple[Position, ...] = ()
    """Before the first move and after each. With n starting dots, move k is dot n + k and edges 2k and
    2k + 1, counting from 0. Empty if no photo was accepted."""
    labels: tuple[str, ...] = ()
    misere: bool = False
    players: tuple[str, str] | None = None
    resigned: Player | None = None
    result_mark: Player | None = None
    """The winner that its notation names."""
    last_verdict: Verdict = Verdict.LEGAL
    """That of the last photo, or the one that its notation is marked with."""
    reconstructed_moves: frozenset[int] = frozenset()
    """The numbers of the moves that no photo showed one at a time."""
    ambiguous_moves: tuple[int, ...] = ()
    """The numbers of the moves that its notation leaves open."""
    rulings: tuple[Ruling, ...] = ()
    drawing: Drawing | None = None
    """As it lay in the last accepted photo. A game with no photos has none until it is laid out."""
    stages: tuple[Drawing, ...] = ()
    """That drawing at each of `positions`."""
    given_starting_dots: int | None = None
    crop: Box | None = None
    """With `given_starting_dots`, what the referee was told. A record keeps both."""

    def __repr__(self) -> str:
        facts = [f"starting_dots={self.starting_dots}", f"moves={len(self.moves)}"] if self.positions else []
        winner = [f"winner={self.result.winner}"] if self.result.winner else []
        return f"<{' '.join(['Game', self.verdict, *facts, *['misere'] * self.misere, *winner])}>"

    @staticmethod
    def start(starting_dots: int, *, misere: bool = False, players: tuple[str, str] | None = None) -> Game:
        """Bare dots, labelled A, B, C and so on."""
        starting_dots = checked_dot_count(starting_dots)
        return Game(
            positions=(Position.start(starting_dots),),
            labels=tuple(map(label_of, range(starting_dots))),
            misere=misere,
            players=checked_players(players),
        )

    @staticmethod
    def of(source: GameSource) -> Game:
        """The game of a referee, of a scanned game, of a scan that found one, or of tournament notation."""
        match source:
            case Game():
                return source
            case Refereeing():
                return source.game
            case ScannedGame():
                return Game.from_rulings([source.as_ruling()], misere=source.misere)
            case Scan(games=()):
                ruling = Ruling(source.photo, Verdict.UNRESOLVED, doubts=source.doubts)
                return Game.from_rulings([ruling], misere=source.misere)
            case Scan(games=(only,)):
                return Game.from_rulings([only.as_ruling(source.photo)], misere=source.misere)
            case Scan():
                message = f"{source.photo} shows {len(source.games)} games. Pick one, as in scan.games[0]."
                raise InputError("bad_option", message)
            case str():
                return _from_notation(parse_game(source))
            case NotatedGame():
                return _from_notation(source)
        raise wrong_type("A game", "a Game, a Referee, a Scan, one of its games, or notation as text", source)

    @staticmethod
    def from_rulings(
        rulings: Sequence[Ruling],
        *,
        misere: bool = False,
        players: tuple[str, str] | None = None,
        resigned: Player | None = None,
        starting_dots: int | None = None,
        crop: Box | None = None,
    ) -> Game:
        """Raises `InputError` if the last accepted drawing is no series of moves."""
        game = Game(
            misere=misere,
            players=players,
            resigned=resigned,
            last_verdict=rulings[-1].verdict if rulings else Verdict.UNRESOLVED,
            rulings=tuple(rulings),
            given_starting_dots=starting_dots,
            crop=crop and (round(crop[0]), round(crop[1]), round(crop[2]), round(crop[3])),
        )
        accepted = last_accepted(rulings)
        if accepted is None or (drawing := accepted.drawing) is None:
            return game
        labels = tuple(dot.label for dot in drawing.dots)
        numbers = frozenset(move.number for move in _moves_of(drawing.position, labels))
        # A move that was taken back leaves its number to a later one.
        seen = {move.number: len(one.moves) == 1 or one.in_order for one in rulings for move in one.moves}
        watched = {number for number, was_seen in seen.items() if was_seen}
        # Each move's older end first, so that a review and its notation name the ends as the rulings do.
        lines = tuple(sorted(drawing.lines, key=lambda line: sorted((line.start, line.end), reverse=True)))
        stages = replace(drawing, lines=lines).stages()
        return replace(
            game,
            positions=tuple(stage.position for stage in stages),
            labels=labels,
            reconstructed_moves=numbers - watched,
            drawing=drawing,
            stages=stages,
        )

    @property
    def position(self) -> Position | None:
        return self.positions[-1] if self.positions else None

    @property
    def starting_dots(self) -> int | None:
        return self.positions[0].dot_count if self.positions else None

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        return _moves_of(self.position, self.labels) if self.position else ()

    @property
    def to_move(self) -> Player:
        return Player.of_move(len(self.moves) + 1)

    @property
    def reconstructed(self) -> bool:
        return bool(self.reconstructed_moves)

    @property
    def is_numbered(self) -> bool:
        """Whether the dots have the numbers of notation, not letters."""
        return self.labels[:1] == ("1",)

    @property
    def is_laid_out(self) -> bool:
        """Whether its drawing was made up, since no photo shows the game."""
        return self.drawing is not None and not self.rulings

    @property
    def as_read(self) -> Drawing | None:
        """The accepted drawing, or failing that the last reading, however wrong or unsure."""
        return self.drawing or next((r.drawing for r in reversed(self.rulings) if r.drawing), None)

    @property
    def result(self) -> Result:
        if self.rulings or self.resigned or self.position is None:
            return result_after(self.rulings, misere=self.misere, resigned=self.resigned)
        if self.last_verdict is Verdict.UNRESOLVED:
            return Result(State.UNRESOLVED)
        winner = self.position.winner(misere=self.misere) if self.last_verdict.accepted else None
        return Result(State.FINISHED if winner else State.IN_PROGRESS, winner)

    @property
    def verdict(self) -> Verdict:
        """Legal, illegal or unresolved. A game that has been won is legal, whatever photo followed."""
        return Verdict.LEGAL if self.last_verdict.accepted or self.result.winner else self.last_verdict

    @property
    def recorded_winner(self) -> Player | None:
        """The winner that a resignation, a result entered by hand or a result mark names."""
        return self.resigned.other if self.resigned else entered_winner(self.rulings) or self.result_mark

    def legal_moves(self) -> Iterator[LegalMove]:
        """Each move in the last position. One at a time, since a loop can divide k other dots in 2**k ways."""
        before = self._accepted_position()
        return (LegalMove.of(corners, before, self.labels) for corners in legal_moves(before))

    def play(self, move: LegalMove | str) -> Game:
        """The game after one of `legal_moves`, or after a move in notation such as "1(4)2".

        No photo shows that move, so the new game has no rulings and no drawing. A resignation is set aside.
        """
        before = self._accepted_position()
        if not isinstance(move, LegalMove | str):
            raise wrong_type("A move", 'one of legal_moves(), or notation such as "1(4)2"', move)
        if isinstance(move, LegalMove) and move.before != before:
            raise InputError("bad_option", "That move is for another position. Take one of legal_moves().")
        after = play_written(before, move) if isinstance(move, str) else play(before, move.corners)
        return Game(
            positions=_replayed([*self.positions, after]) if self.rulings else (*self.positions, after),
            labels=(*self.labels, str(after.dot_count) if self.is_numbered else label_of(before.dot_count)),
            misere=self.misere,
            players=self.players,
            reconstructed_moves=self.reconstructed_moves,
            ambiguous_moves=self.ambiguous_moves,
        )

    def solve(self, *, time_limit_s: float = DEFAULT_TIME_LIMIT_S) -> Solution:
        """Who wins the last position with best play, and how. The answer is proved, or it is None."""
        check_time_limit(time_limit_s)
        position, solver = self._accepted_position(), Solver(misere=self.misere, time_limit_s=time_limit_s)
        winner = solver.winner(position)
        corners = solver.winning_move(position) if winner is position.to_move else None
        return Solution(winner, LegalMove.of(corners, position, self.labels) if corners else None)

    def graph(self) -> networkx.MultiGraph:
        """The nodes are the dots' labels. Nodes and edges say which move made them, and where they lie."""
        import networkx

        graph = self.as_read.graph() if self.as_read else networkx.MultiGraph()
        if position := self.position:
            for dot, label in enumerate(self.labels):
                made = self._made_by(dot + 1 - position.starting_dots)
                graph.add_node(label, label=label, degree=position.degree(dot), **made)
            for index, (a, b) in enumerate((self.drawing.position if self.drawing else position).edges):
                graph.add_edge(self.labels[a], self.labels[b], key=index, **self._made_by(index // 2 + 1))
        return graph

    def as_schema(self) -> schema.Summary:
        from sprouts_scan.game import schema

        return schema.Summary(
            verdict=self.verdict,
            result=schema.Result.model_validate(self.result),
            starting_dots=self.starting_dots,
            moves_played=len(self.moves) if self.positions else None,
            reconstructed=self.reconstructed,
            moves=[
                schema.PlayedMove(**move.to_json(), reconstructed=move.number in self.reconstructed_moves)
                for move in self.moves
            ],
        )

    def _made_by(self, number: int) -> dict[str, Any]:
        if number < 1:
            return {"move": 0}
        reconstructed = number in self.reconstructed_moves
        return {"move": number, "player": Player.of_move(number).value, "reconstructed": reconstructed}

    def _accepted_position(self) -> Position:
        if self.position is None:
            raise InputError("no_position", "No photo of this game has been accepted, so it has no position.")
        return self.position


@runtime_checkable
class Refereeing(Protocol):
    """A `Referee`, which this layer cannot name."""

    @property
    def game(self) -> Game: ...


type GameSource = Game | Refereeing | Scan | ScannedGame | NotatedGame | str


def _from_notation(text: NotatedGame) -> Game:
    verdict = Verdict.ILLEGAL if text.illegal else Verdict.UNRESOLVED if text.unresolved else Verdict.LEGAL
    ended_early = verdict is Verdict.LEGAL and not text.positions[-1].is_over
    return Game(
        positions=text.positions,
        labels=text.labels,
        misere=text.misere,
        players=text.players,
        resigned=text.result.other if text.result and ended_early else None,
        result_mark=text.result,
        last_verdict=verdict,
        reconstructed_moves=frozenset(range(1, len(text.positions)) if text.reconstructed else ()),
        ambiguous_moves=text.ambiguous_moves,
    )


def _moves_of(position: Position, labels: Sequence[str]) -> tuple[Move, ...]:
    moves = []
    for number, index in enumerate(range(0, len(position.edges), 2), 1):
        new = position.starting_dots + number - 1
        ends = sorted(min(edge) for edge in position.edges[index : index + 2] if min(edge) < new == max(edge))
        if len(ends) != 2:
            raise _no_legal_move(number)
        moves.append(Move(number, labels[ends[0]], labels[ends[1]], labels[new]))
    return tuple(moves)


def _replayed(positions: Sequence[Position]) -> tuple[Position, ...]:
    """With each move's edges running from start to end, as a layout needs them. A photo's run either way."""
    replayed = [Position.start(positions[0].dot_count)]
    for number, target in enumerate(positions[1:], 1):
        if (move := find_move(replayed[-1], target)) is None:
            raise _no_legal_move(number)
        replayed.append(play(replayed[-1], move))
    return tuple(replayed)


def _no_legal_move(number: int) -> InputError:
    return InputError("bad_record", f"Move {number} of the record is not a legal move.")
