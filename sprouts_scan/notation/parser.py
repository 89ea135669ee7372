"""Replaying written games."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from sprouts_scan.errors import InputError
from sprouts_scan.notation.interpretations import in_narrowest_region, interpretations_of, play_key
from sprouts_scan.notation.lexer import read_games
from sprouts_scan.notation.players import names_in
from sprouts_scan.notation.written import SIDES_PREFIX, WrittenGame, WrittenMove, has_mark, move_error
from sprouts_scan.rules.lands import lands_of
from sprouts_scan.rules.moves import play
from sprouts_scan.rules.position import Player, Position

_MAX_OPEN_INTERPRETATIONS = 128
"""Published games keep a handful open at once; each vague move can double the number."""


@dataclass(frozen=True)
class NotatedGame:
    """What a text says, once its moves have been checked. `Game.of` makes a game of it."""

    positions: tuple[Position, ...]
    """From the bare dots on. Written dot k is dot k - 1."""
    misere: bool
    result: Player | None
    """The winner that the text names, often by resignation."""
    comments: tuple[str, ...]
    ambiguous_moves: tuple[int, ...]
    """Moves after which the text allows different games that later become one. One of them is given."""
    players: tuple[str, str] | None = None
    """The names of the first and the second player."""

    @property
    def reconstructed(self) -> bool:
        return has_mark(self.comments, "reconstructed")

    @property
    def illegal(self) -> bool:
        return has_mark(self.comments, "illegal")

    @property
    def unresolved(self) -> bool:
        return has_mark(self.comments, "unresolved")

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(str(dot + 1) for dot in range(self.positions[-1].dot_count))


def parse_game(text: str | bytes) -> NotatedGame:
    """The one game in a text, or in the bytes of a file."""
    games = read_games(text)
    if len(games) > 1:
        problem = (
            f"The text holds {len(games)} games, the second on line {games[1].line}. Give one at a time."
        )
        raise InputError("bad_notation", problem)
    return _replay(games[0])


def parse_games(text: str | bytes) -> list[NotatedGame]:
    games = []
    for written in read_games(text):
        try:
            games.append(_replay(written))
        except InputError as error:
            raise InputError(error.code, f"Game on line {written.line}. {error.message}") from None
    return games


def play_written(position: Position, text: str) -> Position:
    """The position after one move in notation, such as `1(4)2`."""
    number, games = position.moves_played + 1, read_games(f"{position.starting_dots}+ {text}")
    if len(games) > 1 or len(games[0].moves) != 1:
        raise InputError("bad_notation", f"Give exactly one move, such as 1({position.dot_count + 1})2.")
    written = games[0].moves[0]
    for narrowest in (False, True):
        branches = _extend([_Branch([position])], number, written, None, narrowest)
        if len({lands_of(branch.positions[-1]) for branch in branches}) == 1:
            return branches[0].positions[-1]
    raise _ambiguous(number, written)


@dataclass
class _Branch:
    """One way to read the moves so far."""

    positions: list[Position]
    ambiguous: set[int] = field(default_factory=set)

    def absorb(self, other: _Branch) -> None:
        self.ambiguous |= other.ambiguous
        for number, (mine, theirs) in enumerate(zip(self.positions, other.positions, strict=True)):
            if mine is not theirs and lands_of(mine) != lands_of(theirs):
                self.ambiguous.add(number)


def _replay(game: WrittenGame) -> NotatedGame:
    """Where nothing else settles it, a move lies in the region that no @ of its own could have named."""
    try:
        return _follow(game, narrowest=False)
    except InputError as error:
        if error.code == "ambiguous_notation":
            with suppress(InputError):
                return _follow(game, narrowest=True)
        raise


def _follow(game: WrittenGame, *, narrowest: bool) -> NotatedGame:
    """Follow every interpretation, since later moves often show which one was meant."""
    notes = [comment for comment in game.comments if comment.lower().startswith(SIDES_PREFIX)]
    codes = dict(re.findall(r"([0-9]+) ?= ?([-0-9/LR]+)", " ".join(notes).upper()))
    branches = [_Branch([Position.start(game.starting_dots)])]
    for number, written in enumerate(game.moves, 1):
        branches = _extend(branches, number, written, codes.get(str(number)), narrowest)
        if len(branches) > _MAX_OPEN_INTERPRETATIONS:
            raise move_error(number, written, "too many readings of the game are open.", "ambiguous_notation")

    branch = branches[0]
    for other in branches[1:]:
        branch.absorb(other)
    if len(game.moves) in branch.ambiguous:
        raise _first_ambiguity(game, branch.ambiguous)
    winner = branch.positions[-1].winner(misere=game.misere)
    if winner and game.result is winner.other:
        problem = f"this ends the game and the {winner} player wins, but the result names the other."
        raise move_error(len(game.moves), game.moves[-1], problem)
    comments = tuple(comment for comment in game.comments if comment not in notes)
    return NotatedGame(
        tuple(branch.positions),
        game.misere,
        game.result,
        comments,
        tuple(sorted(branch.ambiguous)),
        game.players or names_in(game.comments),
    )


def _extend(
    branches: list[_Branch], number: int, written: WrittenMove, code: str | None, narrowest: bool
) -> list[_Branch]:
    first = branches[0].positions[-1]
    if problem := _fault_in_dots(first, written):
        raise move_error(number, written, problem)
    extended: dict[object, _Branch] = {}
    for branch in branches:
        interpretations = interpretations_of(branch.positions[-1], written)
        if narrowest and code is None:
            interpretations = in_narrowest_region(branch.positions[-1], interpretations)
        for interpretation in interpretations:
            if code in (None, interpretation.code):
                after = play(branch.positions[-1], interpretation.move)
                longer = _Branch([*branch.positions, after], set(branch.ambiguous))
                kept = extended.setdefault(play_key(after), longer)
                if kept is not longer:
                    kept.absorb(longer)
    if not extended:
        raise move_error(number, written, _fault_in_route(first, written))
    return list(extended.values())


def _fault_in_dots(position: Position, written: WrittenMove) -> str | None:
    if written.new != position.dot_count + 1:
        return f"the new dot must be number {position.dot_count + 1}. Is a move missing or repeated?"
    reached = [] if written.reaches is None else [written.reaches]
    for dot in [written.start, written.end, *reached, *sorted(written.listed)]:
        if not 1 <= dot <= position.dot_count:
            return f"there is no dot {dot} yet."
    for dot in [written.start, written.end, *reached]:
        if not position.lives(dot - 1):
            return f"dot {dot} already has three lines."
    if written.start == written.end and position.lives(written.start - 1) < 2:
        return f"dot {written.start} already has two lines, and a loop would add two more."
    return None


def _fault_in_route(position: Position, written: WrittenMove) -> str:
    """Why a move has no interpretation: the first of its parts that cannot be met."""
    ends = written.start, written.new, written.end
    if not interpretations_of(position, WrittenMove(*ends)):
        return f"a line lies between dots {written.start} and {written.end}."
    if not interpretations_of(position, WrittenMove(*ends, written.reaches)):
        return f"the new dot cannot reach dot {written.reaches}."
    if not interpretations_of(position, written):
        return f"no curve from {written.start} to {written.end} cuts off the listed dots."
    return f'it does not fit the "# {SIDES_PREFIX}" line. Delete that line if the moves were edited.'


def _first_ambiguity(game: WrittenGame, ambiguous: set[int]) -> InputError:
    number = len(game.moves)
    while number - 1 in ambiguous:
        number -= 1
    return _ambiguous(number, game.moves[number - 1])


def _ambiguous(number: int, written: WrittenMove) -> InputError:
    cause = 'the exact rules of "!" are unconfirmed, and this move' if written.exclaimed else "it"
    problem = (
        f"{cause} can be read in ways that lead to different games. "
        "Name the region with @, list a live dot of the side that is meant, or use the JSON record."
    )
    return move_error(number, written, problem, "ambiguous_notation")
