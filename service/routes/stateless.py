"""The routes that store nothing."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import chain
from typing import Annotated, Any

from fastapi import APIRouter, File, UploadFile
from pydantic import BaseModel, Field

from sprouts_scan.club.pile import sort_page, unread
from sprouts_scan.errors import InputError
from sprouts_scan.game import schema
from sprouts_scan.game.ruling import Scan
from sprouts_scan.polyline import Box
from sprouts_scan.referee.referee import Referee
from sprouts_scan.referee.scanning import scan
from sprouts_scan.series.stack import ScannedPage, Stack, alone
from sprouts_scan.sources.kinds import Kind, kind_of_stream
from sprouts_scan.sources.photo import Photo, page_of
from sprouts_scan.sources.picture_file import PictureFile
from sprouts_scan.sources.video import Video
from sprouts_scan.watching.filmed import judging

from ..replies import Health
from ..requests import MAX_STARTING_DOTS
from .common import Omitted, Service, file_of, name_of

# Three for each move of the longest game: the move, a foul and a retake.
MAX_SEQUENCE_PHOTOS = 9 * MAX_STARTING_DOTS
_NUMBER = r"-?[0-9]{1,6}(\.[0-9]+)?"

router = APIRouter(tags=["stateless"])


class ReadingOptions(BaseModel):
    starting_dots: Annotated[int, Field(ge=1, le=MAX_STARTING_DOTS)] | Omitted = None
    misere: bool = False
    crop: str = Field("", pattern=f"^(({_NUMBER}, ?){{3}}{_NUMBER})?$", description="X,Y,W,H")

    @property
    def box(self) -> Box | None:
        if not self.crop:
            return None
        x, y, width, height = (round(float(part)) for part in self.crop.split(","))
        return x, y, width, height


class ScanForm(ReadingOptions):
    photo: UploadFile

    def read(self, file: PictureFile, page: int) -> tuple[Photo, Scan]:
        photo = page_of(file, page)
        return photo, self.scan_of(photo)

    def scan_of(self, photo: Photo) -> Scan:
        return scan(photo, starting_dots=self.starting_dots, misere=self.misere, crop=self.box)


class RefereeForm(ReadingOptions):
    photos: list[UploadFile] = Field(min_length=1, max_length=MAX_SEQUENCE_PHOTOS)


@router.get("/healthz")
async def health(service: Service) -> Health:
    """Answers once the service can judge, however busy it is."""
    return Health(queue=service.pool.admitted)


@router.post(
    "/api/scan", response_model=schema.NumberedScan | schema.Stack, response_model_exclude_unset=True
)
async def scan_photo(service: Service, form: Annotated[ScanForm, File()]) -> dict[str, Any]:
    """Read every game on one photo, or on each page of a PDF or a TIFF."""
    with service.pool.place():
        return await service.pool.work_in_steps(_scanned(form))


def _scanned(form: ScanForm) -> Generator[None, None, dict[str, Any]]:
    file, pages = file_of(form.photo), []
    if len(file.pages) == 1:
        return alone(_page(form, file, 1).as_schema().to_json())
    for page in file.pages:
        try:
            pages.append(_page(form, file, page))
        except InputError as error:
            pages.append(ScannedPage(file.name, page, error=error))
        yield
    return Stack(pages).to_json()


def _page(form: ScanForm, file: PictureFile, page: int) -> ScannedPage:
    photo = page_of(file, page)
    sort = sort_page(photo, in_pile=len(file.pages) > 1)
    found = unread(photo, sort.passed_over) if sort.passed_over else form.scan_of(photo)
    return ScannedPage(file.name, page, found, sheet_number=sort.number, passed_over=sort.passed_over)


@router.post("/api/referee", response_model=schema.Rulings)
async def referee_photos(service: Service, form: Annotated[RefereeForm, File()]) -> dict[str, Any]:
    """Rule on a game from one photo per move. Each page of a PDF or a TIFF is one photo. One file alone may be a video."""
    with service.pool.place():
        return await service.pool.work_in_steps(_refereed(form))


def _refereed(form: RefereeForm) -> Generator[None, None, dict[str, Any]]:
    referee = Referee(starting_dots=form.starting_dots, misere=form.misere, crop=form.box)
    first, last_error = form.photos[0], None
    if len(form.photos) == 1 and kind_of_stream(first.file) is Kind.VIDEO:
        for _ in judging(Video(first.file, name_of(first)), referee):
            yield
        return referee.to_json()
    for name, photo in chain.from_iterable(map(_photos_in, form.photos)):
        if len(referee.rulings) == MAX_SEQUENCE_PHOTOS:
            raise InputError("too_large", f"A game may have at most {MAX_SEQUENCE_PHOTOS} photos or pages.")
        if isinstance(photo, InputError):
            if photo.code == "out_of_memory":
                raise photo
            referee.skip(name, last_error := photo)
        else:
            referee.judge(replace(photo, name=name))
            last_error = None
        yield
    # A bad file is only a ruling where later photos can still settle the game.
    if last_error:
        raise last_error
    return referee.to_json()


def _photos_in(upload: UploadFile) -> Iterator[tuple[str, Photo | InputError]]:
    try:
        file = file_of(upload)
    except InputError as error:
        yield name_of(upload), error
        return
    for page in file.pages:
        try:
            yield file.title(page), page_of(file, page)
        except InputError as error:
            yield file.title(page), error
