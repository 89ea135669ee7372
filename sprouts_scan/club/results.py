"""How each game ended, and the standings that follow."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from sprouts_scan.club.names import identity, told_apart
from sprouts_scan.game.history import Game
from sprouts_scan.game.ruling import Verdict, entered_winner
from sprouts_scan.rules.position import Player

NOBODY = ("", "")


@dataclass(frozen=True)
class Origin:
    """Where a game was played: on a page of a file, or at a table with a phone."""

    game: int
    """Its number on the page, or its round."""
    photo: str = ""
    page: int | None = None
    sheet: int | None = None
    """The number that is printed on the page."""
    table: int | None = None

    @property
    def title(self) -> str:
        """It names no file, since a file's name can tell more than a club wants to publish."""
        if self.table:
            return f"Table {self.table}, round {self.game}"
        place = f"Sheet {self.sheet}" if self.sheet else f"Page {self.page}"
        return f"{place}, game {self.game}" if self.game > 1 else place


@dataclass(frozen=True)
class GameResult:
    """The counts are None for a game that breaks the rules or was not read. A missing name is empty."""

    origin: Origin
    verdict: Verdict
    starting_dots: int | None
    moves: int | None
    winner: Player | None
    misere: bool = False
    players: tuple[str, str] = NOBODY
    note: str = ""

    @staticmethod
    def of(game: Game, origin: Origin) -> GameResult:
        # A result is entered by hand because the reading is not to be trusted.
        is_entered = entered_winner(game.rulings) is not None
        is_counted = game.verdict is Verdict.LEGAL and game.position is not None and not is_entered
        last = game.rulings[-1] if game.rulings and game.verdict is not Verdict.LEGAL else None
        notes = [finding.message for finding in (*last.violations, *last.doubts)[:1]] if last else []
        if game.resigned:
            notes.append(f"The {game.resigned} player resigned.")
        if is_entered:
            notes.append("The result was entered by hand.")
        return GameResult(
            origin,
            game.verdict,
            game.starting_dots if is_counted else None,
            len(game.moves) if is_counted else None,
            game.result.winner,
            game.misere,
            told_apart(game.players or NOBODY),
            " ".join(notes),
        )

    @property
    def winner_name(self) -> str:
        return self.players[self.winner is Player.SECOND] if self.winner else ""

    @property
    def is_unplayed(self) -> bool:
        return self.moves == 0 and not self.winner

    @property
    def needs_a_look(self) -> bool:
        """A game that was handed in unfinished has more often been misread than abandoned."""
        return not (self.winner or self.is_unplayed)


@dataclass(frozen=True)
class Standing:
    rank: int
    name: str
    won: int
    lost: int


def standings(results: Iterable[GameResult]) -> list[Standing]:
    """By most wins and then fewest losses; equals share a rank. Only games with a winner count."""
    names: dict[str, str] = {}
    won: Counter[str] = Counter()
    lost: Counter[str] = Counter()
    for result in (one for one in results if one.winner):
        for player, name in zip(Player, result.players, strict=True):
            if who := identity(name):
                names.setdefault(who, name)
                (won if player is result.winner else lost)[who] += 1
    scores = {who: (-won[who], lost[who]) for who in names}
    ordered = sorted(scores.values())
    return [
        Standing(ordered.index(scores[who]) + 1, names[who], won[who], lost[who])
        for who in sorted(names, key=lambda who: (scores[who], who))
    ]
