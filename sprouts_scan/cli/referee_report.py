"""What `referee` prints."""

from pathlib import Path
from typing import Any

from sprouts_scan.cli.output import extras, say, say_degrees, say_skipped
from sprouts_scan.game import sentences
from sprouts_scan.game.degrees import degree_record
from sprouts_scan.game.ruling import Ruling, entered_winner
from sprouts_scan.series.game import JudgedSeries
from sprouts_scan.sources.folders import Skipped


def series_json(
    series: JudgedSeries, skipped: list[Skipped], written: list[str], degrees: bool
) -> dict[str, Any]:
    run = series.run
    return run.referee.to_json() | extras(
        resumed=len(run.start.rulings),
        exports=written,
        degree_record=(degree_record(run.referee) or None) if degrees else None,
        skipped=skipped,
        reordered=series.reordered,
        new_game_at=series.next_game,
    )


def say_rulings(series: JudgedSeries, skipped: list[Skipped]) -> None:
    run = series.run
    say_skipped(skipped)
    if series.held:
        say(f"The record already holds {sentences.counted(len(series.held), 'photo')} of these.")
    if series.reordered:
        say(
            "The photos do not fit in the order of their times or names. They are taken as the drawing grows."
        )
    for page, ruling in zip(run.pages, run.rulings, strict=True):
        _say_ruling(page.titled(page.path.name), ruling)


def say_result(series: JudgedSeries, written: list[str], degrees: bool) -> None:
    referee = series.run.referee
    if referee.rulings and not series.run.pages:
        _say_ruling(Path(referee.rulings[-1].photo).name, referee.rulings[-1])
    say_degrees(degree_record(referee) if degrees else [])
    position = referee.drawing.position if referee.drawing else None
    entered = bool(entered_winner(referee.rulings))
    say(sentences.describe_result(referee.result, position, referee.resigned, entered=entered))
    if series.next_game:
        say(f"A new game begins at {Path(series.next_game).name}. Judge its photos in a run of their own.")
    if written:
        say(f"Wrote {', '.join(written)}.")


def _say_ruling(name: str, ruling: Ruling) -> None:
    lines = sentences.describe_ruling(ruling)
    if ruling.drawing and ruling.verdict in ("start", "legal"):
        lines.append(f"Degrees: {sentences.describe_degrees(ruling.drawing)}")
    say(f"{name}  " + f"\n{' ' * len(name)}  ".join(lines))
