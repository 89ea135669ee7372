"""Hands-free play in a match. Only the pictures that are ruled on are kept."""

from collections.abc import Generator, Sequence
from dataclasses import replace

from sprouts_scan.game.ruling import Verdict
from sprouts_scan.referee.referee import Referee
from sprouts_scan.sources.photo import Photo
from sprouts_scan.sources.video import Video
from sprouts_scan.watching.calling import PATIENCE_S, QUIET_S, Call, Held, Status, call_on
from sprouts_scan.watching.combining import Grey, Still
from sprouts_scan.watching.filmed import judging
from sprouts_scan.watching.order import in_order_seen, needs_order

from ..attachments import photo_attachment, ruling_attachment
from ..store import Store, new_id
from .model import Ending, Match
from .play import enter, is_last_rounds_sheet, last_rounds_sheet, load_match, referee_of


def look(
    store: Store,
    match: Match,
    still: Still,
    held: Held | None,
    glimpses: Sequence[Grey] | None,
    *,
    insist: bool,
) -> Call | None:
    """None if the reading has several moves, and the client has yet to send its `glimpses`.

    If the players `insist`, the reading is ruled whatever it is, so that they can correct it.
    """
    if match.current.outcome:
        return _after_the_round(store, match, still)
    referee = referee_of(store, match, match.current)
    call = call_on(referee, still, held)
    if is_last_rounds_sheet(store, match, still.photo, call.reading):
        reading = last_rounds_sheet(still.photo.name, "Draw new dots on a fresh sheet.")
        call = Call(Status.WAITING, reading, still.rested_s + PATIENCE_S)
    if insist:
        call = Call(Status.RULED, call.reading, still.rested_s + QUIET_S)
    if call.status is not Status.RULED:
        return call
    if needs_order(call.reading):
        if glimpses is None:
            return None
        call = replace(call, reading=in_order_seen(call.reading, still.photo, glimpses))
    referee.rulings.append(call.reading)
    _keep(store, match, referee, still.photo)
    return call


def _after_the_round(store: Store, match: Match, still: Still) -> Call:
    """Bare dots after a round that was won begin the next. A round that was given up may still have bare dots itself."""
    referee = Referee()
    call = call_on(referee, still, None)
    drawing = call.reading.drawing
    is_fresh = call.reading.verdict is Verdict.START and drawing and not drawing.lines
    if not is_fresh or match.current.outcome is not Ending.WON:
        return Call(Status.UNCHANGED, call.reading, still.rested_s + QUIET_S)
    match.start_next_round()
    referee.rulings.append(call.reading)
    _keep(store, match, referee, still.photo)
    return call


def add_video(store: Store, match_id: str, video: Video) -> Generator[None, None, Match]:
    """Each ruling is saved as it comes. It yields often, and stops as stale if the match is changed meanwhile."""
    match = load_match(store, match_id)
    match.current.require_open()
    referee = referee_of(store, match, match.current)
    for photo in judging(video, referee):
        if photo:
            _keep(store, match := load_match(store, match_id, match.revision), referee, photo)
        yield
    return match


def _keep(store: Store, match: Match, referee: Referee, photo: Photo) -> None:
    entry = enter(match.current, referee, photo, new_id())
    store.save(
        match, photo_attachment(entry.photo_id, photo) | ruling_attachment(entry.id, referee.rulings[-1])
    )
