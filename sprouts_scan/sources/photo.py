"""A photo as the referee reads it: one page of a file, upright, at a workable size."""

import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sprouts_scan.errors import InputError, wrong_type
from sprouts_scan.polyline import Homography
from sprouts_scan.sources.in_memory import DecodedPicture, contents_of, image_of
from sprouts_scan.sources.picture_file import PictureFile

# Pencil lines on a whole page are still 2 px wide at this size, and a 12 MP JPEG decodes straight to it.
WORKING_SIDE_PX = 2000


@dataclass(frozen=True, eq=False)
class Photo:
    """`pixels` is upright BGR and may be smaller than `size`, the width and height that places refer to.

    `page` counts from 1, and is more only in a PDF or a TIFF.
    """

    name: str
    pixels: NDArray[np.uint8]
    size: tuple[int, int]
    _file: PictureFile | DecodedPicture | None = None
    page: int = 1

    def __repr__(self) -> str:
        return f"<Photo {self.name!r} {self.size[0]} x {self.size[1]}>"

    def _repr_jpeg_(self) -> bytes:
        return cv2.imencode(".jpg", self.pixels)[1].tobytes()

    @staticmethod
    def open(path: str | os.PathLike[str], *, page: int | None = None) -> Photo:
        """Raises `InputError` if the file is missing, damaged, too large or no image."""
        return _first_unless_named(PictureFile.open(Path(path), os.fspath(path)), page)

    @staticmethod
    def from_bytes(data: bytes, name: str = "photo", *, page: int | None = None) -> Photo:
        """The format is told from the content, never from the name."""
        return _first_unless_named(PictureFile(data, name), page)

    @staticmethod
    def pages(source: bytes | str | os.PathLike[str]) -> Iterator[Photo]:
        """Every page of a file, decoded one at a time. An ordinary photo has one."""
        file = PictureFile(source, "photo") if isinstance(source, bytes) else PictureFile.open(Path(source))
        return (page_of(file, page) for page in file.pages)

    @property
    def digest(self) -> str | None:
        """What a record knows this photo by, whatever it is called. None if it came from no file."""
        return self._file.digest(self.page) if self._file else None

    @property
    def to_pixels(self) -> Homography:
        """From places in the photo to places in `pixels`."""
        return scaling(self.pixels.shape[1] / self.size[0], self.pixels.shape[0] / self.size[1])

    def sharper(self) -> Photo:
        """The same photo at twice the working size, if the file holds that much. For small games."""
        if self._file is None or self.pixels.shape[1] >= self.size[0]:
            return self
        return Photo(self.name, *self._file.raster(self.page, 2 * WORKING_SIDE_PX), page=self.page)


PhotoSource = Photo | bytes | str | os.PathLike[str] | Image.Image | np.ndarray | IO[bytes]


def as_photo(source: PhotoSource) -> Photo:
    """An array is grey, RGB or RGBA, as Pillow, imageio and scikit-image give it."""
    match source:
        case Photo():
            return source
        case str() | os.PathLike():
            return Photo.open(source)
        case bytes() | bytearray() | memoryview():
            return Photo.from_bytes(bytes(source))
        case np.ndarray():
            return as_photo(image_of(source))
        case Image.Image():
            picture = DecodedPicture(source, _name_from(getattr(source, "filename", None)))
            return Photo(picture.name, *picture.raster(1, WORKING_SIDE_PX), picture)
        case _ if hasattr(source, "read"):
            name = _name_from(getattr(source, "name", None))
            return Photo.from_bytes(contents_of(source, name), name)
    raise wrong_type("A photo", "a path, bytes, an open file, a Pillow image, an array or a Photo", source)


def _name_from(file_name: object) -> str:
    """An image in memory has an empty one, and a temporary file has a number."""
    return os.fspath(file_name) if file_name and isinstance(file_name, str | Path) else "photo"


def page_of(file: PictureFile, page: int) -> Photo:
    return Photo(file.name, *file.raster(page, WORKING_SIDE_PX), file, page)


def chosen_page(file: PictureFile, page: int | None, remedy: str = "Pick one with --page N.") -> Photo:
    """For work on a single photo. Raises `InputError` if there are several pages and none is named."""
    if page is None and len(file.pages) > 1:
        raise InputError("bad_option", f"{file.name} has {len(file.pages)} pages. {remedy}")
    return page_of(file, page or 1)


def scaling(x_factor: float, y_factor: float) -> Homography:
    """What resizing a picture does to places in it, given that places name the middles of pixels."""
    return np.array([[x_factor, 0, (x_factor - 1) / 2], [0, y_factor, (y_factor - 1) / 2], [0, 0, 1]])


def _first_unless_named(file: PictureFile, page: int | None) -> Photo:
    if page is None and len(file.pages) > 1:
        advice = "Only the first is read. Photo.pages gives them all."
        warnings.warn(f"{file.name} has {len(file.pages)} pages. {advice}", stacklevel=3)
    return page_of(file, 1 if page is None else page)
