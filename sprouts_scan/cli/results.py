"""The options of `scan` that are about all of its games at once: names, the table and the site."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sprouts_scan.cli.edits import corrected_game
from sprouts_scan.cli.exports import FileIdentity, check_target, identities
from sprouts_scan.errors import InputError
from sprouts_scan.files import read_file

if TYPE_CHECKING:
    from sprouts_scan.club.results import Origin
    from sprouts_scan.club.roster import Pairing
    from sprouts_scan.club.site import Published
    from sprouts_scan.game.history import Game
    from sprouts_scan.game.ruling import Scan
    from sprouts_scan.sources.pages import Page
    from sprouts_scan.sources.photo import Photo

Names = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE.csv", help="Who played, in the columns sheet, first_player and second_player."
    ),
]
NameStrips = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Write the head of each page here, to read the names from."),
]
Site = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Write a site with the standings and every game's replay."),
]
SitePhotos = Annotated[bool, typer.Option("--site-photos", help="Put the photos in the site too.")]
Title = Annotated[str, typer.Option(metavar="TEXT", help="The site's heading.")]


@dataclass
class Results:
    """It loads the club's modules only if one of its options is given."""

    tables: list[Path]
    site: Path | None
    title: str
    site_photos: bool
    overwrite: bool
    _roster: list[Pairing] = field(default_factory=list)
    _used_lines: set[int] = field(default_factory=set)
    _games: list[tuple[Game, Origin, Page]] = field(default_factory=list)

    def prepare(self, names: Path | None, photos: set[FileIdentity]) -> None:
        """Finds what is wrong before any page is read, which can take minutes."""
        if self.site_photos and not self.site:
            raise InputError("bad_option", "--site-photos goes with --site FOLDER.")
        if not (names or self.tables or self.site):
            return
        from sprouts_scan.club import saving
        from sprouts_scan.club.roster import read_roster

        self._roster = read_roster(read_file(names), str(names)) if names else []
        for table in self.tables:
            check_target(table, [".csv"], photos)
            if self.site and table.absolute() == (self.site / "results.csv").absolute():
                raise InputError("bad_option", f"The site has a {table} of its own. Export to another name.")
            rows = [] if self.overwrite else saving.earlier_rows(table)
            if not names and any(any(row.players) for row in rows):
                raise saving.would_lose(table, f"names (to keep them, add --names {table})")
        if self.site and (found := saving.files_in_the_way(self.site)):
            if identities(found) & photos:
                raise InputError(
                    "bad_option", f"{self.site} holds photos that are being read. Choose another."
                )
            if not (self.overwrite or saving.is_own_site(self.site)):
                raise saving.would_lose(self.site, f"{found[0].name}, which is no part of an earlier site")

    def players_of(self, origin: Origin) -> tuple[str, str] | None:
        pairing = self._pairing(origin)
        return pairing.players if pairing and any(pairing.players) else None

    def with_winners(self, found: Scan, photo: Photo, origins: list[Origin]) -> Scan:
        """The winners that the names give, for the games that have none as they were read."""
        from sprouts_scan.game.codes import Action
        from sprouts_scan.game.edits import Edit

        games = list(found.games)
        for index, (game, origin) in enumerate(zip(found.games, origins, strict=True)):
            if (pairing := self._pairing(origin)) and pairing.winner and not game.result.winner:
                edit = Edit(Action.RESULT, winner=pairing.winner)
                games[index] = corrected_game(replace(found, games=(game,)), photo, [edit])
        return replace(found, games=tuple(games))

    @property
    def is_wanted(self) -> bool:
        return bool(self.tables or self.site or self._roster)

    def add(self, game: Game, origin: Origin, page: Page) -> None:
        if self.tables or self.site:
            self._games.append((game, origin, page))

    @property
    def unused_lines(self) -> list[int]:
        return [one.line for one in self._roster if one.line not in self._used_lines]

    def write(self) -> list[str]:
        """Returns the names written."""
        if not self.is_wanted:
            return []
        from sprouts_scan.club import saving
        from sprouts_scan.club.results import GameResult

        for table in self.tables:
            results = [GameResult.of(game, origin) for game, origin, _ in self._games]
            saving.save_table(table, results, overwrite=self.overwrite)
        if self.site:
            saving.save_site(self.site, self.title, self._published())
        return [str(path) for path in (*self.tables, self.site and self.site / "index.html") if path]

    def _pairing(self, origin: Origin) -> Pairing | None:
        if not self._roster:
            return None
        from sprouts_scan.club.roster import pairing_for

        self._used_lines |= {one.line for one in self._roster if one.is_for(origin)}
        return pairing_for(origin, self._roster)

    def _published(self) -> Iterator[Published]:
        """Each photo is decoded again, so that no more than one is held."""
        from sprouts_scan.club.site import Published
        from sprouts_scan.sources.photo import page_of

        for game, origin, page in self._games:
            yield Published(game, origin, page_of(page.open(), page.number) if self.site_photos else None)
