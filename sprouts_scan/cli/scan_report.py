"""What `scan` prints for one sheet, and for a stack of them.

A `Game` brings in the notation and the solver, so it comes from the package, which loads it on first use.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import sprouts_scan
from sprouts_scan.cli.output import extras, say, say_degrees, say_table
from sprouts_scan.game import sentences
from sprouts_scan.game.ruling import ScannedGame, Verdict
from sprouts_scan.series.stack import ScannedPage, Stack, alone
from sprouts_scan.sources.folders import Skipped


@dataclass
class Sheet(ScannedPage):
    """A page with the name that it is printed under, and the files that were written from it."""

    title: str = ""
    first_number: int = 1
    """A game that was picked keeps the number that it has on the sheet."""
    written: list[str] = field(default_factory=list)

    @property
    def verdicts(self) -> list[str]:
        return [game.verdict for game in self.games]

    @property
    def numbered_title(self) -> str:
        return f"{self.title}, sheet {self.sheet_number}" if self.sheet_number else self.title

    @property
    def needs_a_look(self) -> bool:
        played = [game for game in self.games if game.verdict is not Verdict.LEGAL or game.drawing.lines]
        return bool(self.error) or not self.games or not all(game.result.winner for game in played)


def scans_json(
    sheets: list[Sheet], skipped: list[Skipped], *, is_stack: bool, degrees: bool
) -> dict[str, Any]:
    answer = Stack(sheets).to_json()
    for sheet, entry in zip(sheets, answer["scans"], strict=True):
        for index, game in enumerate(sheet.games if degrees else ()):
            entry["games"][index] |= extras(degree_record=sprouts_scan.degree_record(game))
        entry |= extras(error=sheet.error, exports=sheet.written)
    if not is_stack:
        return alone(answer["scans"][0])
    return answer | extras(skipped=skipped)


def say_sheet(sheet: Sheet, *, named: bool, degrees: bool, exporting: bool) -> None:
    margin = "  " * named
    if named or sheet.sheet_number:
        say(sheet.numbered_title)
    for number, game in enumerate(sheet.games, sheet.first_number):
        heading = f"{margin}Game {number}  "
        indent = " " * len(heading)
        lines = [*sentences.describe_game(game), f"Degrees: {sentences.describe_degrees(game.drawing)}"]
        if not degrees and (moves := sprouts_scan.Game.of(game).moves):
            lines.append(f"Reconstructed order of moves: {', '.join(move.brief for move in moves)}.")
        say(heading + f"\n{indent}".join(lines))
        if degrees:
            say_degrees(sprouts_scan.degree_record(game), indent)
    for doubt in sheet.found.doubts if sheet.found else ():
        say(margin + sentences.describe_finding(doubt))
    if sheet.written:
        say(f"{margin}Wrote {', '.join(sheet.written)}.")
    if sheet.error:
        say(margin + sheet.error.message)
    elif exporting and not (sheet.games or sheet.passed_over):
        say(f"{margin}Nothing was exported.")


def say_summary(sheets: list[Sheet]) -> None:
    """The pages that need a look come first."""
    rows = [["Photo", "Game", "Verdict", "Dots", "Moves", "Winner"]]
    kept = [sheet for sheet in sheets if not sheet.passed_over]
    numbers = Counter(sheet.sheet_number for sheet in kept if sheet.sheet_number)
    doubtful = [sheet for sheet in kept if sheet.needs_a_look or numbers[sheet.sheet_number or 0] > 1]
    for sheet in sorted(kept, key=lambda sheet: not any(sheet is one for one in doubtful)):
        name = sheet.numbered_title
        rows += [[name, str(number), *_cells(game)] for number, game in enumerate(sheet.games, 1)]
        if sheet.error or not sheet.games:
            rows.append(
                [name, "", sheet.error.code.replace("_", " ") if sheet.error else "no game", "", "", ""]
            )
    say("")
    counts = Stack(sheets).summary
    if counts["passed_over"]:
        say(f"Passed over as rules or blank: {sentences.counted(counts['passed_over'], 'page')}.")
    for number in (number for number, count in numbers.items() if count > 1):
        say(f"More than one page is sheet {number}. Was it scanned twice?")
    if doubtful:
        remedy = "A game can be corrected with --edit, or given its winner with --names."
        say(f"To look at, and listed first: {sentences.counted(len(doubtful), 'page')}. {remedy}")
    say_table(rows)
    say(
        f"{sentences.counted(counts['photos'], 'photo')}, {sentences.counted(counts['games'], 'game')}: "
        f"{counts['legal']} legal, {counts['illegal']} illegal, {counts['unresolved']} unresolved. "
        f"Photos with no game: {counts['no_game']}. Errors: {counts['errors']}."
    )


def say_results(written: list[str], unused_lines: list[int]) -> None:
    if unused_lines:
        say(f"No game was found for these lines of the names: {', '.join(map(str, unused_lines))}.")
    if written:
        say(f"Wrote {', '.join(written)}.")


def _cells(game: ScannedGame) -> list[str]:
    """Dots and moves are counted by the rules, so they mean nothing in a game that breaks them."""
    if game.verdict is not Verdict.LEGAL:
        return [game.verdict, "", "", game.result.winner or ""]
    position = game.drawing.position
    return [
        game.verdict,
        str(position.starting_dots),
        str(position.moves_played),
        game.result.winner or "not yet",
    ]
