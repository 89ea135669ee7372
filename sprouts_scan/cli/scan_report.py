"""What `scan` prints for one sheet, and for a stack of them."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sprouts_scan import sentences
from sprouts_scan.cli.output import say, say_degrees, say_table
from sprouts_scan.errors import InputError
from sprouts_scan.export.degrees import brief, degree_record
from sprouts_scan.export.history import history_of
from sprouts_scan.ruling import JSON_FORMAT, Scan, ScannedGame, Verdict


@dataclass
class Sheet:
    """What became of one file. It has a reading and an error too if only its export failed."""

    file: Path
    found: Scan | None = None
    error: InputError | None = None
    written: list[str] = field(default_factory=list)

    @property
    def games(self) -> tuple[ScannedGame, ...]:
        return self.found.games if self.found else ()

    @property
    def verdicts(self) -> list[str]:
        return [game.verdict for game in self.games]

    def to_json(self, degrees: bool) -> dict[str, Any]:
        entry: dict[str, Any] = {"format": JSON_FORMAT, "photo": str(self.file)}
        if self.found:
            entry |= self.found.to_json()
        for index, game in enumerate(self.games if degrees else ()):
            entry["games"][index]["degree_record"] = [row.to_json() for row in degree_record(game)]
        if self.written:
            entry["exports"] = self.written
        return entry | (self.error.to_json() if self.error else {})


def stack_json(sheets: list[Sheet], degrees: bool) -> dict[str, Any]:
    scans = [sheet.to_json(degrees) for sheet in sheets]
    return {"format": JSON_FORMAT, "scans": scans, "summary": _counts(sheets)}


def say_sheet(sheet: Sheet, *, named: bool, degrees: bool, exporting: bool) -> None:
    margin = "  " * named
    if named:
        say(str(sheet.file))
    for number, game in enumerate(sheet.games, 1):
        heading = f"{margin}Game {number}  "
        indent = " " * len(heading)
        lines = [*sentences.describe_game(game), f"Degrees: {sentences.degree_record(game.drawing)}"]
        if not degrees and (moves := history_of(game).moves):
            lines.append(f"Reconstructed order of moves: {', '.join(map(brief, moves))}.")
        say(heading + f"\n{indent}".join(lines))
        if degrees:
            say_degrees(degree_record(game), indent)
    for doubt in sheet.found.doubts if sheet.found else ():
        say(margin + sentences.describe_finding(doubt))
    if sheet.written:
        say(f"{margin}Wrote {', '.join(sheet.written)}.")
    if sheet.error:
        say(margin + sheet.error.message)
    elif exporting and not sheet.games:
        say(f"{margin}Nothing was exported.")


def say_summary(sheets: list[Sheet]) -> None:
    rows = [["Photo", "Game", "Verdict", "Dots", "Moves", "Winner"]]
    for sheet in sheets:
        name = str(sheet.file)
        rows += [[name, str(number), *_cells(game)] for number, game in enumerate(sheet.games, 1)]
        if sheet.error or not sheet.games:
            rows.append(
                [name, "", sheet.error.code.replace("_", " ") if sheet.error else "no game", "", "", ""]
            )
    say("")
    say_table(rows)
    counts = _counts(sheets)
    say(
        f"{sentences.counted(counts['photos'], 'photo')}, {sentences.counted(counts['games'], 'game')}: "
        f"{counts['legal']} legal, {counts['illegal']} illegal, {counts['unresolved']} unresolved. "
        f"Photos with no game: {counts['no_game']}. Errors: {counts['errors']}."
    )


def _cells(game: ScannedGame) -> list[str]:
    """Dots and moves are counted by the rules, so they mean nothing in a game that breaks them."""
    if game.verdict is not Verdict.LEGAL:
        return [game.verdict, "", "", ""]
    position = game.drawing.position
    return [
        game.verdict,
        str(position.starting_dots),
        str(position.moves_played),
        game.result.winner or "not yet",
    ]


def _counts(sheets: list[Sheet]) -> dict[str, int]:
    verdicts = Counter(verdict for sheet in sheets for verdict in sheet.verdicts)
    return {
        "photos": len(sheets),
        "games": verdicts.total(),
        **{verdict: verdicts[verdict] for verdict in ("legal", "illegal", "unresolved")},
        "no_game": sum(sheet.found is not None and not sheet.games for sheet in sheets),
        "errors": sum(sheet.error is not None for sheet in sheets),
    }
