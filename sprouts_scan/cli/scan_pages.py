"""What `scan` does with each page: sorts it, reads it, corrects it and writes its files."""

from dataclasses import dataclass, replace
from pathlib import Path

from sprouts_scan.cli.edits import corrected_game, write_example
from sprouts_scan.cli.exports import Exporter
from sprouts_scan.cli.pictures import PictureWriter
from sprouts_scan.cli.results import Results
from sprouts_scan.cli.scan_report import Sheet
from sprouts_scan.club.pile import sort_page, unread
from sprouts_scan.errors import InputError
from sprouts_scan.game.edits import Edit
from sprouts_scan.game.ruling import Scan
from sprouts_scan.polyline import Box
from sprouts_scan.referee import scanning
from sprouts_scan.sources.pages import Page
from sprouts_scan.sources.photo import Photo, page_of


@dataclass(frozen=True, kw_only=True)
class PageReader:
    starting_dots: int | None
    misere: bool
    crop: Box | None
    game: int | None
    edits: list[Edit]
    example: Path | None
    is_stack: bool
    exporter: Exporter
    pictures: PictureWriter
    results: Results

    def read(self, page: Page) -> Sheet:
        """In a stack, a page that fails stops no other."""
        sheet = Sheet(str(page.path), page.number, title=page.titled(str(page.path)))
        try:
            photo = page_of(page.open(), page.number)
            sort = sort_page(photo, in_pile=self.is_stack and page.is_one_of_several)
            sheet.sheet_number, sheet.passed_over = sort.number, sort.passed_over
            if sort.passed_over:
                sheet.found = unread(photo, sort.passed_over)
            else:
                found = self._scan(page, photo, sheet)
                if self.exporter.targets or self.results.is_wanted:
                    self._export(page, photo, sheet, found)
        except InputError as error:
            if not self.is_stack:
                raise
            # Without its traceback, which would keep the file's bytes in memory.
            sheet.error = InputError(error.code, error.message)
        return sheet

    def _scan(self, page: Page, photo: Photo, sheet: Sheet) -> Scan:
        whole = scanning.scan(photo, starting_dots=self.starting_dots, misere=self.misere, crop=self.crop)
        sheet.found = found = whole
        if self.game and found.games:
            from sprouts_scan.cli.opening import pick_game

            sheet.found = found = replace(found, games=(pick_game(found.games, self.game),))
            sheet.first_number = self.game
        if self.edits:
            corrected = corrected_game(found, photo, self.edits)
            sheet.found = whole = found = replace(found, games=(corrected,), doubts=(), split_guessed=False)
        self.pictures.write(page.stem, photo, whole, self.crop)
        if self.example and found.games:
            sheet.written.append(write_example(self.example, found, photo, overwrite=self.exporter.overwrite))
        return found

    def _export(self, page: Page, photo: Photo, sheet: Sheet, found: Scan) -> None:
        # These bring in the notation and the solver, which a plain scan does without.
        from sprouts_scan.club.results import Origin
        from sprouts_scan.game.history import Game

        numbers = range(sheet.first_number, sheet.first_number + len(found.games))
        origins = [Origin(number, sheet.photo, page.number, sheet.sheet_number) for number in numbers]
        sheet.found = found = self.results.with_winners(found, photo, origins)
        games = [
            Game.from_rulings(
                [scanned.as_ruling(sheet.title, page.digest)],
                misere=self.misere,
                players=self.results.players_of(origin),
                starting_dots=self.starting_dots,
                crop=self.crop,
            )
            for scanned, origin in zip(found.games, origins, strict=True)
        ]
        for game, origin in zip(games, origins, strict=True):
            self.results.add(game, origin, page)
        for number, game in enumerate(games if self.exporter.targets else (), 1):
            parts = [page.stem] * self.is_stack + [str(number)] * (len(games) > 1)
            sheet.written += self.exporter.write(game, *parts)
