"""The review of a game, with the winning moves laid on its sheet."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sprouts_scan import solver
from sprouts_scan.game import captions
from sprouts_scan.game.history import Game, GameSource
from sprouts_scan.game.options import check_time_limit
from sprouts_scan.game.presenting import Displayed, Reported
from sprouts_scan.game.ruling import Verdict
from sprouts_scan.review.advice import Advice
from sprouts_scan.rules.position import Player
from sprouts_scan.solver import Progress, Review
from sprouts_scan.solver.reviewing import spell_out
from sprouts_scan.solver.sentences import describe_route
from sprouts_scan.solver.solver import DEFAULT_TIME_LIMIT_S

if TYPE_CHECKING:
    from sprouts_scan.game import schema

_ONLY_ACCEPTED = "Only the accepted moves are reviewed."


@dataclass(frozen=True, eq=False)
class GameReview(Reported, Displayed):
    """`search` is None if the game has no legal position.

    `advice` is for each move that threw away a win, and for the next move if that can win.
    """

    game: Game
    search: Review | None
    advice: tuple[Advice, ...] = ()

    def __repr__(self) -> str:
        thrown = [one.number for one in self.advice if one.number <= len(self.game.moves)]
        return f"<GameReview moves={len(self.game.moves)} winning={self.winning} threw_away_win={thrown}>"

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
        lines = [*captions.who_played(self.game.players), *self.notes()]
        if search is None:
            return lines
        if guessed:
            note = captions.reconstruction_note(self.game)
            lines.append(f"{note} No player is blamed for a reconstructed move.")
        if search.moves:
            lines.append(solver.describe(search)[0])
        advice = {one.number: one for one in self.advice}
        for entry in search.moves:
            lines.append(solver.describe_move(replace(search, reconstructed=entry.number in guessed), entry))
            lines += self.describe(advice[entry.number])[1:] if entry.number in advice else []
        now = advice.get(len(self.game.positions))
        return lines + self.outcome() + (self.describe(now) if now else [])

    def notes(self) -> list[str]:
        """Where the game that is reviewed may differ from the one that was played."""
        game, notes = self.game, []
        if not game.positions:
            return [*captions.standing(game), "There is no legal position to review."]
        if game.verdict is not Verdict.LEGAL and game.rulings:
            notes = [*captions.standing(game), _ONLY_ACCEPTED]
        elif game.verdict is not Verdict.LEGAL:
            notes = [f"The game is marked as {game.verdict}. {_ONLY_ACCEPTED}"]
        notes += [
            f"Move {number} can be read in more than one way. One reading is reviewed, so what is said of "
            f"moves {number} and {number + 1} may not hold for the game that was played."
            for number in game.ambiguous_moves
        ]
        return notes + [captions.LAID_OUT] * game.is_laid_out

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
        return self._picture(suffix, move)

    def as_schema(self) -> schema.Review:
        from sprouts_scan.game import schema

        game, search = self.game, self.search
        advice = {one.number: schema.WinningMove.model_validate(one) for one in self.advice}
        moves = [
            schema.ReviewedMove.model_validate(
                {
                    "start": game.labels[entry.move.start.dot],
                    "end": game.labels[entry.move.end.dot],
                    "new": game.labels[entry.new],
                    "player": entry.player,
                    "number": entry.number,
                    "reconstructed": entry.number in game.reconstructed_moves,
                    "winning": entry.winning,
                    "threw_away_win": entry.threw_away_win,
                    "instead": advice.get(entry.number),
                }
            )
            for entry in (search.moves if search else ())
        ]
        return schema.Review(
            to_move=search.to_move if search else None,
            winning=self.winning,
            winning_at_start=search.winning_at_start if search else None,
            finished=search.is_over if search else False,
            misere=game.misere,
            reconstructed=game.reconstructed,
            moves=moves,
            winning_move=advice.get(len(game.positions)),
            verdict=game.verdict,
            ambiguous_moves=list(game.ambiguous_moves),
            players=list(game.players) if game.players else None,
            recorded_winner=game.recorded_winner,
            recorded_winner_was_winning=self.recorded_winner_was_winning,
            sentences=self.sentences(),
        )


def review_game(
    game: GameSource,
    *,
    misere: bool = False,
    time_limit_s: float = DEFAULT_TIME_LIMIT_S,
    progress: Callable[[Progress], None] | None = None,
) -> GameReview:
    """Who was winning after each move of anything that `Game.of` takes.

    `misere` applies those rules to a game that does not name them itself. The time limit is for the
    search; what it cannot finish is not known.
    """
    check_time_limit(time_limit_s)
    game = Game.of(game)
    game = replace(game, misere=game.misere or misere)
    if not (last := game.position):
        return GameReview(game, None)
    deadline_s = time.monotonic() + time_limit_s
    search = _search(game, time_limit_s, progress)
    better = {entry.number: entry.instead for entry in search.moves if entry.instead}
    if search.winning is search.to_move and not search.is_over:
        left_s = max(0, deadline_s - time.monotonic())
        if move := solver.Solver(misere=game.misere, time_limit_s=left_s).winning_move(last):
            better[len(game.positions)] = spell_out(last, move)
    return GameReview(game, search, tuple(Advice.of(game, number, move) for number, move in better.items()))


def _search(game: Game, time_limit_s: float, progress: Callable[[Progress], None] | None) -> Review:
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
