"""`sprouts-scan referee`, given a video."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from sprouts_scan.cli.output import Status, progress_bar
from sprouts_scan.errors import InputError
from sprouts_scan.sources.kinds import Kind, kind_of_file

if TYPE_CHECKING:
    from sprouts_scan.cli.exports import Exporter
    from sprouts_scan.cli.pictures import PictureWriter
    from sprouts_scan.referee.referee import Referee


def is_video(paths: Sequence[Path]) -> bool:
    """Several videos are parts of one game. One among photos is a file that cannot be read, as a Live Photo's is."""
    return bool(paths) and all(kind_of_file(path) is Kind.VIDEO for path in paths)


def referee_videos(
    paths: Sequence[Path],
    referee: Referee,
    exporter: Exporter,
    pictures: PictureWriter,
    *,
    degrees: bool,
    as_json: bool,
) -> Status:
    from sprouts_scan.cli import referee_report
    from sprouts_scan.game.sentences import clock
    from sprouts_scan.sources.video import opened_video
    from sprouts_scan.watching.filmed import judging

    resumed, error = len(referee.rulings), None
    with ExitStack() as stack:
        videos = [stack.enter_context(opened_video(path)) for path in paths]
        bar = stack.enter_context(progress_bar())
        try:
            for path, video in zip(paths, videos, strict=True):
                task = bar.add_task("Watching", total=1)
                for photo in judging(video, referee):
                    bar.update(task, completed=video.share_read)
                    if photo and pictures.wanted:
                        ruling = referee.rulings[-1]
                        name = f"{path.stem}-{clock(ruling.time_s or 0).replace(':', 'm')}s"
                        pictures.write(name, photo, ruling, None)
        except InputError as failure:
            error = failure
    written = exporter.write(referee) if len(referee.rulings) > resumed or not error else []
    for ruling in [] if as_json else referee.rulings[resumed:]:
        referee_report.say_ruling(clock(ruling.time_s or 0), ruling)
    if error:
        raise error
    return referee_report.conclude(referee, resumed, written, degrees=degrees, as_json=as_json)
