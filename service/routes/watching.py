"""The routes of hands-free play: a look through a phone's camera, and a whole video."""

from typing import Annotated, Self

from fastapi import APIRouter, File, UploadFile
from pydantic import BaseModel, Field, Json

from sprouts_scan.game import schema
from sprouts_scan.game.schema import Reply
from sprouts_scan.sources.frames import Frame, glimpse_of
from sprouts_scan.sources.photo import Photo, chosen_page
from sprouts_scan.sources.video import Video
from sprouts_scan.watching.calling import Call, Held, Status
from sprouts_scan.watching.combining import still_of
from sprouts_scan.watching.stillness import BURST_FRAMES
from sprouts_scan.watching.watcher import MOST_GLIMPSES, area_round

from ..errors import Refusal
from ..matches import play, watching
from ..replies import Lines, MatchState
from .common import Id, Omitted, Service, file_of, name_of

# A camera that was left on for a month.
MAX_TIME_S = 3_000_000

router = APIRouter(prefix="/api/matches/{match_id}", tags=["hands-free"])

_Seconds = Annotated[float, Field(ge=0, le=MAX_TIME_S)]


class LookForm(BaseModel):
    frames: list[UploadFile] = Field(
        min_length=1, max_length=BURST_FRAMES, description="Of the sheet at rest."
    )
    time_s: _Seconds = Field(0, description="Since the camera was started.")
    rested_s: _Seconds = Field(description="For how long nothing has moved over the game.")
    held: Json[Held] | Omitted = Field(None, description="As the last answer gave it.")
    revision: int | Omitted = None
    insist: bool = Field(False, description="Rule on this, even if it shows nothing new or nothing clear.")
    has_glimpses: bool = Field(False, description="Glimpses can be sent if they are asked for.")
    glimpses: list[UploadFile] = Field(
        [], max_length=MOST_GLIMPSES, description="From while the hands were drawing."
    )


class Look(BaseModel):
    status: Status
    reading: schema.Ruling = Field(description="It is in the timeline only if the status is `ruled`.")
    lines: list[schema.Curve]
    size: tuple[int, int] = Field(description="Of the frame that its places refer to.")
    area: tuple[float, float, float, float] | None = Field(
        description="Where to watch for movement: left, top, right and bottom, from 0 to 1."
    )
    again_at_s: float = Field(description="Look again once the sheet has rested for this long.")
    held: Held | None

    @classmethod
    def of(cls, call: Call, photo: Photo) -> Self:
        drawing = call.reading.drawing
        shown = {
            "lines": Lines.of(drawing).lines,
            "size": photo.size,
            "area": drawing and area_round(drawing),
        }
        return cls.model_validate(vars(call) | shown | {"reading": call.reading.as_schema()})


class LookReply(Reply):
    look: Look | None = Field(
        description="Null if there are several new moves. Send the same again with the glimpses."
    )
    match: MatchState


class VideoProgress(Reply):
    share_read: float | None = Field(description="From 0 to 1, or null if no video is being judged.")


@router.post("/looks")
async def look_at_table(service: Service, match_id: Id, form: Annotated[LookForm, File()]) -> LookReply:
    """Judge a few frames of a watched sheet. They are combined, and kept only if they bring a new ruling."""

    def look() -> LookReply:
        match = play.load_match(service.store, match_id, form.revision)
        frames = [Frame.of(photo.pixels, form.time_s, photo.size) for photo in map(_photo_in, form.frames)]
        still = still_of(frames, "camera", form.rested_s)
        glimpses = [glimpse_of(_photo_in(one).pixels) for one in form.glimpses]
        sent = None if form.has_glimpses and not glimpses else glimpses
        call = watching.look(service.store, match, still, form.held, sent, insist=form.insist)
        return LookReply(look=Look.of(call, still.photo) if call else None, match=MatchState.of(match))

    return await service.pool.run_in_turn(match_id, look)


def _photo_in(upload: UploadFile) -> Photo:
    return chosen_page(file_of(upload), None, "A frame is one picture.")


@router.post("/video")
async def add_video(service: Service, match_id: Id, video: UploadFile) -> MatchState:
    """Rule on a video, in the round that is being played. If the client leaves, the rulings so far are kept."""
    pool = service.pool.apart()
    with pool.place():
        opened = await pool.work(lambda: Video(video.file, name_of(video)))
        if service.videos.setdefault(match_id, opened) is not opened:
            raise Refusal(
                409, "video_under_way", "A video of this match is being judged. Wait until it is done."
            )
        try:
            steps = watching.add_video(service.store, match_id, opened)
            return MatchState.of(await pool.work_in_steps(steps, turn=pool.turn(match_id)))
        finally:
            del service.videos[match_id]


@router.get("/video")
async def read_video_progress(service: Service, match_id: Id) -> VideoProgress:
    video = service.videos.get(match_id)
    return VideoProgress(share_read=video.share_read if video else None)
