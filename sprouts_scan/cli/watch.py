"""`sprouts-scan watch`."""

from __future__ import annotations

import sys
import time
from collections.abc import Generator
from contextlib import closing, redirect_stdout, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sprouts_scan.cli import options
from sprouts_scan.cli.exports import Exporter
from sprouts_scan.cli.output import Status, say
from sprouts_scan.cli.resumed import referee_for, split_record
from sprouts_scan.errors import InputError

if TYPE_CHECKING:
    from sprouts_scan.referee.referee import Referee

POLL_S = 0.5


def watch(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FOLDER]",
            help="Watch this folder for photos, and not a camera. With a .json record first, its game goes on.",
        ),
    ] = None,
    camera: Annotated[
        int | None, typer.Option(min=0, max=99, metavar="N", help="Which camera. The first is 0.")
    ] = None,
    starting_dots: options.StartingDots = None,
    misere: options.Misere = False,
    crop: options.Crop = None,
    export: options.Export = None,
    overwrite: options.Overwrite = False,
    degrees: options.Degrees = False,
    mute: Annotated[
        bool, typer.Option("--mute", help="Do not ring the bell at a foul, a doubt or the end.")
    ] = False,
    as_json: options.Json = False,
) -> Status:
    """Referee a game while it is played, under a camera or from a folder that a phone syncs photos into."""
    from sprouts_scan.cli import referee_report

    record, folders = split_record(paths or [])
    if len(folders) + (camera is not None) > 1:
        raise InputError("bad_option", "Watch one folder or one camera at a time.")
    if folders and not folders[0].is_dir():
        raise InputError("missing_file", f"{folders[0]} is not a folder. Give a photo or a video to referee.")
    exporter = Exporter(export, (), overwrite=overwrite)
    referee = referee_for(record, starting_dots, misere, options.parse_crop(crop), takes_more=True)
    resumed = len(referee.rulings)
    names = _from_folder(folders[0], referee) if folders else _from_camera(camera or 0, referee)
    # With --json, standard output is kept for the one object at the end.
    with redirect_stdout(sys.stderr if as_json else sys.stdout), suppress(KeyboardInterrupt), closing(names):
        while not referee.result.winner and (name := next(names, None)) is not None:
            exporter.rewrite(referee)
            referee_report.say_ruling(name, referee.rulings[-1])
            is_news = not referee.rulings[-1].verdict.accepted or referee.result.winner
            print("\a" if is_news and not mute and sys.stdout.isatty() else "", end="", flush=True)
    written = exporter.rewrite(referee) if referee.rulings else []
    return referee_report.conclude(referee, resumed, written, degrees=degrees, as_json=as_json)


def _from_camera(number: int, referee: Referee) -> Generator[str]:
    """Adds rulings to the referee, and yields a name for each."""
    from sprouts_scan.game.sentences import clock
    from sprouts_scan.sources.webcam import webcam_frames
    from sprouts_scan.watching import calling
    from sprouts_scan.watching.watcher import Watcher

    watcher, told = Watcher(f"camera {number}"), ""
    _tell(f"Watching camera {number}. Press Ctrl+C to stop.")
    for frame in filter(watcher.is_due, webcam_frames(number)):
        call = watcher.look(referee)
        waits_for = call.reading.doubts[0].message if call.status is calling.Status.WAITING else ""
        if waits_for not in ("", told):
            _tell(f"{clock(frame.time_s)}  {waits_for}")
        told = waits_for
        if call.status is calling.Status.RULED:
            yield clock(frame.time_s)


def _from_folder(folder: Path, referee: Referee) -> Generator[str]:
    from sprouts_scan.series.resuming import held_in_folder
    from sprouts_scan.series.run import judge_page
    from sprouts_scan.sources.arrivals import Arrivals

    arrivals = Arrivals(folder)
    _tell(f"Watching {folder} for photos. Press Ctrl+C to stop.")
    while folder.is_dir():
        for page in arrivals.ready(time.monotonic()):
            # A sync may rename or move a file at any moment.
            if page.path.exists() and not held_in_folder([page], referee.rulings):
                judge_page(referee, page)
                yield page.titled(page.path.name)
        time.sleep(POLL_S)
    raise InputError("missing_file", f"{folder} is gone. Connect it, and start again with the record first.")


def _tell(text: str) -> None:
    say(text)
    sys.stdout.flush()
