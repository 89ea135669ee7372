"""The review of a saved, scanned or written game, with the winning moves laid on its sheet."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sprouts_scan import solver
from sprouts_scan.errors import InputError
from sprouts_scan.export import captions
from sprouts_scan.export.history import Game
from sprouts_scan.export.reviewable import Reviewable, reviewable
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.ruling import JSON_FORMAT
from sprouts_scan.notation import NotatedGame, parse_game
from sprouts_scan.notation.spelling import spell
from sprouts_scan.polyline import Points
from sprouts_scan.rules.position import Player
from sprouts_scan.solver import Progress, Review, WinningMove
from sprouts_scan.solver.reviewing import spell_out
from sprouts_scan.solver.sentences import describe_route
from sprouts_scan.solver.solver import DEFAULT_TIME_LIMIT_S


@dataclass(frozen=True, eq=False)
class Advice:
    """A winning move to make as move `number`, and the drawing as it stood before, if there is one."""

    number: int
    move: WinningMove
    drawing: Drawing | None
    notation: str

    @cached_property
    def path(self) -> Points | None:
        """In pixels of the last accepted photo. None too where the sheet leaves no room for the curve."""
        if self.drawing is None:
            return None
        from sprouts_scan.disputes import route_for_move

        return route_for_move(self.drawing, self.move.move)


@dataclass(frozen=True, eq=False)
class GameReview:
    """`search` is None if the game has no legal position.

    `advice` is for each move that threw away a win, and for the next move if that can win.
    """

    game: Reviewable
    search: Review | None
    advice: tuple[Advice, ...] = ()

    @property
    def winning(self) -> Player | None:
        """Who wins the last position with best play; None if that is not known."""
        return self.search.winning if self.search else None

    @property
    def recorded_winner_was_winning(self) -> bool | None:
        """None if no winner is recorded, or if the search cannot tell."""
        recorded = self.game.recorded_winner
        return None if recorded is None or self.winning is None else self.winning is recorded

    def sentences(self) -> list[str]:
        search, guessed = self.search, self.game.reconstructed_moves
        lines = [*captions.who_played(self.game.players), *self.game.notes]
        if search is None:
            return lines
        if guessed:
            note = captions.reconstruction_note(guessed, len(search.moves))
            lines.append(f"{note} No player is blamed for a reconstructed move.")
        if search.moves:
            lines.append(solver.describe(search)[0])
        advice = {one.number: one for one in self.advice}
        for entry in search.moves:
            lines.append(solver.describe_move(replace(search, reconstructed=entry.number in guessed), entry))
            lines += self.describe(advice[entry.number])[1:] if entry.number in advice else []
        now = advice.get(len(self.game.positions))
        return lines + self.outcome() + (self.describe(now) if now else [])

    def outcome(self) -> list[str]:
        """How the last position stands, and what a resignation made of it."""
        if self.search is None:
            return []
        lines, recorded = [solver.describe(self.search)[-1]], self.game.recorded_winner
        if recorded and self.recorded_winner_was_winning is False:
            lines.append(
                f"The {recorded} player is recorded as the winner but was not winning: "
                f"the {recorded.other} player could have won."
            )
        elif recorded and not self.search.is_over:
            lines.append(f"The {recorded} player is recorded as the winner.")
        return lines

    def describe(self, advice: Advice) -> list[str]:
        """In words, and then in notation."""
        tense = "is" if advice.number == len(self.game.positions) else "was"
        route = describe_route(advice.move, self.game.labels)
        return [f"A winning move {tense} {route}.", f"In notation: {advice.notation}"]

    def picture(self, suffix: str = ".svg", *, move: int | None = None) -> bytes:
        """Each winning move on the sheet as it then stood, or only that for one `move`, as SVG or PNG."""
        from sprouts_scan.export.formats import picture_file
        from sprouts_scan.export.review_picture import review_page

        return picture_file(review_page(self, move), suffix)

    def to_json(self) -> dict[str, Any]:
        game, search = self.game, self.search
        found: dict[str, Any] = {"format": JSON_FORMAT, "to_move": None, "winning": None, "moves": []}
        winning_moves = {}
        if search:
            found |= search.to_json()
            for advice in self.advice:
                path = None if advice.path is None else advice.path.round(1).tolist()
                winning_moves[advice.number] = search.winning_move_json(advice.move) | {
                    "path": path,
                    "notation": advice.notation,
                }
        for entry in found["moves"]:
            entry["instead"] = winning_moves.get(entry["number"])
            entry["reconstructed"] = entry["number"] in game.reconstructed_moves
        return found | {
            "winning_move": winning_moves.get(len(game.positions)),
            "verdict": game.verdict,
            "misere": game.misere,
            "reconstructed": bool(game.reconstructed_moves),
            "ambiguous_moves": list(game.ambiguous_moves),
            "players": game.players and list(game.players),
            "recorded_winner": game.recorded_winner,
            "recorded_winner_was_winning": self.recorded_winner_was_winning,
            "sentences": self.sentences(),
        }


def review_game(
    game: "Game | NotatedGame | str",
    *,
    misere: bool = False,
    time_limit_s: float = DEFAULT_TIME_LIMIT_S,
    progress: Callable[[Progress], None] | None = None,
) -> GameReview:
    """Who was winning after each move of a referee's game, a scanned game, or tournament notation.

    `misere` applies those rules to a game that does not name them itself. The time limit is for the
    search; what it cannot finish is not known.
    """
    if not 0 <= time_limit_s < math.inf:
        raise InputError("bad_option", f"The time limit must be zero or more seconds, not {time_limit_s}.")
    subject = reviewable(parse_game(game) if isinstance(game, str) else game)
    subject = replace(subject, misere=subject.misere or misere)
    if not subject.positions:
        return GameReview(subject, None)
    deadline_s = time.monotonic() + time_limit_s
    search = _search(subject, time_limit_s, progress)
    better = {entry.number: entry.instead for entry in search.moves if entry.instead}
    if search.winning is search.to_move and not search.is_over:
        left_s = max(0, deadline_s - time.monotonic())
        last = subject.positions[-1]
        if move := solver.Solver(misere=subject.misere, time_limit_s=left_s).winning_move(last):
            better[len(subject.positions)] = spell_out(last, move)
    before = dict(enumerate(subject.stages, 1))
    advice = tuple(
        Advice(number, move, before.get(number), str(spell(subject.positions[number - 1], move.move)))
        for number, move in better.items()
    )
    return GameReview(subject, search, advice)


def _search(game: Reviewable, time_limit_s: float, progress: Callable[[Progress], None] | None) -> Review:
    search = solver.review(
        game.positions,
        misere=game.misere,
        reconstructed=len(game.reconstructed_moves) == len(game.positions) - 1,
        time_limit_s=time_limit_s,
        progress=progress,
        labels=game.labels,
    )
    # The solver knows only wholly reconstructed games. Here the watched moves still get their blame.
    moves = tuple(
        replace(entry, threw_away_win=None, instead=None)
        if entry.number in game.reconstructed_moves
        else entry
        for entry in search.moves
    )
    return replace(search, moves=moves, reconstructed=False)
