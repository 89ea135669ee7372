"""Puts photos and corrections before the referee, and saves what it says."""

from collections.abc import Callable
from hashlib import sha256

import numpy as np

from sprouts_scan.game import schema
from sprouts_scan.game.drawing import Answer
from sprouts_scan.game.ruling import Finding, Ruling, Verdict
from sprouts_scan.polyline import Place, as_place
from sprouts_scan.referee.editing import edited
from sprouts_scan.referee.findings import Reason
from sprouts_scan.referee.overruling import TracedMove
from sprouts_scan.referee.referee import Referee
from sprouts_scan.sources.photo import Photo, chosen_page
from sprouts_scan.sources.picture_file import PictureFile

from ..attachments import photo_attachment, reopened, ruling_attachment, stored_jpeg, stored_ruling
from ..errors import Refusal
from ..requests import Answers, Edits, Overruling, SpotAnswer
from ..store import Store, new_id, stale
from .model import Confirmation, Entry, Fate, Match, Round, Upload

# The latest refused photo in which the game was found shows where ghosts will lie. It is sought this far back.
REFUSALS_KEPT = 3
# The doubts about a first photo that knowing the number of dots can settle.
_MISCOUNTS = (Reason.UNCLEAR_DOT, Reason.FAINT_LINE, Reason.CROWDED)


def load_match(store: Store, match_id: str, revision: int | None = None) -> Match:
    """The match, provided that it is still as the client last saw it."""
    match = store.load(Match, match_id)
    _require_revision(match, revision)
    return match


def add_photo(
    store: Store, match_id: str, data: bytes, name: str, *, key: str | None, revision: int | None
) -> tuple[Match, Entry, bool]:
    """The match, the ruling on this photo, and whether that had been given before."""
    match, digest = store.load(Match, match_id), sha256(data).hexdigest()
    if earlier := match.entry_repeated_by(digest, key):
        return match, earlier, True
    _require_revision(match, revision)
    match.current.require_open()
    photo = chosen_page(PictureFile(data, name), None, "A match takes one photo at a time.")
    photo_id = new_id()
    referee = referee_of(store, match, match.current)
    ruling = _judged(referee, lambda judging: judging.judge(photo), match.starting_dots)
    if is_last_rounds_sheet(store, match, photo, ruling):
        referee.rulings[-1] = last_rounds_sheet(
            name, "Draw new dots on a fresh sheet and take a photo of those."
        )
    entry = enter(match.current, referee, photo, photo_id)
    match.uploads.append(Upload(photo_id=photo_id, digest=digest, key=key))
    store.save(match, photo_attachment(photo_id, photo) | ruling_attachment(entry.id, referee.rulings[-1]))
    return match, entry, False


def answer(store: Store, match_id: str, request: Answers) -> Match:
    """Judges the last photo again, bound by these answers and by those already given about it."""

    match = load_match(store, match_id, request.revision)

    def judge_again(referee: Referee, photo: Photo, wrong: Entry) -> None:
        given: list[schema.Answer | SpotAnswer] = [*wrong.ruling.answers, *request.answers]
        answers = [Answer(one.question, one.x, one.y, one.yes) for one in given]
        _judged(referee, lambda judging: judging.judge(photo, answers=answers), match.starting_dots)

    return _correct(store, match, judge_again)


def edit(store: Store, match_id: str, request: Edits) -> Match:
    """Corrects the last photo's reading with these edits, after those that it has already."""
    match = load_match(store, match_id, request.revision)

    def redraw(referee: Referee, photo: Photo, wrong: Entry) -> None:
        edits, read = request.after(stored_ruling(store, match.id, wrong.id).edits), wrong
        while read.ruling.edits and read.corrects:
            read = match.current.entry(read.corrects)
        referee.rulings.append(edited(stored_ruling(store, match.id, read.id), edits, photo, referee.drawing))

    return _correct(store, match, redraw)


def overrule(store: Store, match_id: str, request: Overruling) -> Match:
    """Accepts the last photo as the players say that it is."""
    match = load_match(store, match_id, request.revision)

    def take_their_word(referee: Referee, photo: Photo, _: Entry) -> None:
        if referee.drawing and request.dots:
            raise Refusal(
                409, "round_begun", "The round has its starting dots already. Trace the move instead."
            )
        if not referee.drawing and (request.moves or not request.dots):
            raise Refusal(409, "no_position", "First mark the starting dots.")
        moves = [
            TracedMove([_on(photo, place) for place in move.path], move.new_dot and _on(photo, move.new_dot))
            for move in request.moves
        ]
        referee.overrule(photo, moves, dots=[_on(photo, place) for place in request.dots])

    return _correct(store, match, take_their_word)


def _correct(store: Store, match: Match, rule: Callable[[Referee, Photo, Entry], None]) -> Match:
    playing = match.current
    if playing.declared:
        playing.require_open()
    wrong = playing.last
    if wrong is None:
        raise Refusal(409, "nothing_to_correct", "This round has no photo yet.")
    wrong.fate = Fate.OVERRULED
    photo = reopened(stored_jpeg(store, match.id, wrong.photo_id), wrong.ruling.photo, wrong.photo_size)
    referee = referee_of(store, match, playing)
    rule(referee, photo, wrong)
    entry = enter(playing, referee, photo, wrong.photo_id)
    entry.corrects = wrong.id
    # A result by hand names the first or the second player, so who that is must not change with it.
    entry.began = wrong.began if entry.is_entered else None
    store.save(match, ruling_attachment(entry.id, referee.rulings[-1]))
    return match


def _on(photo: Photo, place: Place) -> Place:
    """A finger may slip off the photo, and out there the flat view of the sheet grows without bound."""
    return as_place(np.clip(place, 0, photo.size))


def _require_revision(match: Match, revision: int | None) -> None:
    if revision not in (None, match.revision):
        raise stale()


def referee_of(store: Store, match: Match, played: Round) -> Referee:
    """Only the last accepted ruling and the latest refusals bear on the next, so a long round costs no more than a short one."""
    since = (
        played.standing[played.standing.index(played.accepted) :]
        if played.accepted
        else played.standing[-REFUSALS_KEPT - 1 :]
    )
    rulings = [stored_ruling(store, match.id, entry.id) for entry in since[:1] + since[1:][-REFUSALS_KEPT:]]
    return Referee(misere=match.is_misere(played), rulings=rulings)


def _judged(referee: Referee, judge: Callable[[Referee], Ruling], expected: int | None) -> Ruling:
    """A round has as many dots as its sheet shows. The match's number only helps with a doubtful mark."""
    ruling = judge(referee)
    if expected and not referee.drawing and any(doubt.code in _MISCOUNTS for doubt in ruling.doubts):
        counted = judge(Referee(starting_dots=expected))
        referee.rulings[-1] = counted if counted.verdict.accepted else ruling
    return referee.rulings[-1]


def is_last_rounds_sheet(store: Store, match: Match, photo: Photo, ruling: Ruling) -> bool:
    """A round may start in mid-game, but the sheet still on the table must not score a second time."""
    if ruling.verdict is not Verdict.START or not (ruling.drawing and ruling.drawing.lines):
        return False
    previous = match.rounds[-2] if len(match.rounds) > 1 else None
    if previous is None or previous.winner is None or previous.accepted is None:
        return False
    return referee_of(store, match, previous).judge(photo).verdict is Verdict.NO_CHANGE


def last_rounds_sheet(name: str, advice: str) -> Ruling:
    doubt = Finding(Reason.DIFFERENT_SHEET.value, f"This is the last round's game. {advice}")
    return Ruling(name, Verdict.UNRESOLVED, doubts=(doubt,))


def enter(playing: Round, referee: Referee, photo: Photo, photo_id: str) -> Entry:
    ruling, drawing = referee.rulings[-1], referee.drawing
    said = {
        "ruling": ruling.as_schema(),
        "result": referee.result.as_schema(),
        "stands": drawing.as_schema() if drawing and ruling.moves and ruling.violations else None,
        "asks": _question_on(ruling),
    }
    playing.entries.append(Entry.model_validate({"photo_id": photo_id, "photo_size": photo.size, **said}))
    return playing.entries[-1]


def _question_on(ruling: Ruling) -> Confirmation | None:
    """A sheet whose moves nobody saw made may be an old one, and either player may have begun it."""
    if not (ruling.drawing and ruling.verdict.accepted):
        return None
    position = ruling.drawing.position
    if ruling.verdict is Verdict.START:
        return "starter" if position.moves_played else "dots"
    return "starter" if position.is_over and len(ruling.moves) == position.moves_played else None
