"""Referees a game from a video of it."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from sprouts_scan.game.ruling import Finding, Ruling, State, Verdict
from sprouts_scan.game.sentences import clock
from sprouts_scan.referee.findings import Reason
from sprouts_scan.referee.referee import Referee
from sprouts_scan.sources.frames import FRAMES_PER_S
from sprouts_scan.sources.photo import Photo
from sprouts_scan.sources.video import Video, VideoSource, opened_video
from sprouts_scan.watching.calling import Status
from sprouts_scan.watching.watcher import Watcher

_UNFINISHED = "The video ends before this move can be judged."


def judge_video(
    video: VideoSource, referee: Referee | None = None, *, progress: Callable[[float], object] | None = None
) -> Referee:
    """Rule on a video up to the end of its game: a path, or a file that is open for bytes.

    The rulings are added to `referee`, or to a new one. `progress` is told the share of the file that has been read.
    Raises `InputError` for a bad file. Damage in a file that can be opened is an unresolved ruling.
    """
    referee = referee or Referee()
    with opened_video(video) as opened:
        for _ in judging(opened, referee):
            if progress:
                progress(opened.share_read)
    return referee


def judging(video: Video, referee: Referee) -> Iterator[Photo | None]:
    """Adds the video's rulings to the referee. It yields the picture of each, and None for each second of video."""
    watcher, has_told_damage = Watcher(video.name), False
    for count, frame in enumerate(video.frames()):
        if video.damaged_at_s is not None and not has_told_damage and frame.time_s > video.damaged_at_s:
            referee.rulings.append(_damage(video.name, video.damaged_at_s))
            has_told_damage = True
            yield Photo(video.name, frame.pixels(), frame.size)
        if watcher.is_due(frame) and watcher.look(referee).status is Status.RULED:
            yield watcher.photo
        if referee.result.state is State.FINISHED:
            return
        if not count % FRAMES_PER_S:
            yield None
    if watcher.is_behind and watcher.look(referee).status is Status.RULED:
        yield watcher.photo
    # The referee must not seem to have followed a game to where it could not.
    if watcher.call and watcher.call.status in (Status.HELD, Status.WAITING):
        referee.rulings.append(_left_open(watcher.call.reading))
        yield watcher.photo
    if video.damaged_at_s is not None and not has_told_damage:
        referee.rulings.append(_damage(video.name, video.damaged_at_s))
        yield Photo(video.name, frame.pixels(), frame.size)


def _left_open(reading: Ruling) -> Ruling:
    """A fault that there was no time to confirm is a doubt."""
    doubts = reading.doubts or [
        Finding(Reason.FAINT_LINE.value, _UNFINISHED, foul.x, foul.y) for foul in reading.violations[:1]
    ]
    return replace(reading, verdict=Verdict.UNRESOLVED, moves=(), violations=(), doubts=tuple(doubts))


def _damage(name: str, time_s: float) -> Ruling:
    message = f"The video is damaged at {clock(time_s)}. All that can be read of it is judged."
    doubt = Finding(Reason.UNREADABLE_FILE.value, message)
    return Ruling(name, Verdict.UNRESOLVED, doubts=(doubt,), time_s=round(time_s, 2))
