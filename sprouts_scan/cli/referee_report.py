"""What `referee` prints."""

from pathlib import Path
from typing import Any

from sprouts_scan.cli.output import Status, extras, print_json, say, say_degrees, say_skipped, status_of
from sprouts_scan.game import sentences
from sprouts_scan.game.degrees import degree_record
from sprouts_scan.game.ruling import Ruling, entered_winner
from sprouts_scan.referee.referee import Referee
from sprouts_scan.series.game import JudgedSeries
from sprouts_scan.sources.folders import Skipped


def series_json(
    series: JudgedSeries, skipped: list[Skipped], written: list[str], degrees: bool
) -> dict[str, Any]:
    run = series.run
    return run.referee.to_json() | _extras(
        run.referee,
        degrees,
        resumed=len(run.start.rulings),
        exports=written,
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
        say_ruling(page.titled(page.path.name), ruling)


def say_result(series: JudgedSeries, written: list[str], degrees: bool) -> None:
    referee = series.run.referee
    if referee.rulings and not series.run.pages:
        say_ruling(Path(referee.rulings[-1].photo).name, referee.rulings[-1])
    _say_standing(referee, degrees)
    if series.next_game:
        say(f"A new game begins at {Path(series.next_game).name}. Judge its photos in a run of their own.")
    _say_written(written)


def conclude(referee: Referee, resumed: int, written: list[str], *, degrees: bool, as_json: bool) -> Status:
    """Ends the report on a video or a watched table, which began with `resumed` rulings."""
    if as_json:
        print_json(referee.to_json() | _extras(referee, degrees, resumed=resumed, exports=written))
    else:
        _say_standing(referee, degrees)
        _say_written(written)
    return status_of(ruling.verdict for ruling in referee.rulings[-1:])


def _extras(referee: Referee, degrees: bool, **fields: object) -> dict[str, Any]:
    return extras(degree_record=(degree_record(referee) or None) if degrees else None, **fields)


def _say_standing(referee: Referee, degrees: bool) -> None:
    say_degrees(degree_record(referee) if degrees else [])
    position = referee.drawing.position if referee.drawing else None
    entered = bool(entered_winner(referee.rulings))
    say(sentences.describe_result(referee.result, position, referee.resigned, entered=entered))


def _say_written(written: list[str]) -> None:
    if written:
        say(f"Wrote {', '.join(written)}.")


def say_ruling(name: str, ruling: Ruling) -> None:
    lines = sentences.describe_ruling(ruling)
    if ruling.drawing and ruling.verdict in ("start", "legal"):
        lines.append(f"Degrees: {sentences.describe_degrees(ruling.drawing)}")
    say(f"{name}  " + f"\n{' ' * len(name)}  ".join(lines))
