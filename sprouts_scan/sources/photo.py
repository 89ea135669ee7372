"""A photo as the referee reads it: one page of a file, upright, at a workable size."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sprouts_scan.errors import InputError
from sprouts_scan.polyline import Homography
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
    _file: PictureFile | None = field(default=None, repr=False)
    page: int = 1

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


PhotoSource = Photo | bytes | str | os.PathLike[str]


def as_photo(source: PhotoSource) -> Photo:
    if isinstance(source, Photo):
        return source
    return Photo.from_bytes(source) if isinstance(source, bytes) else Photo.open(source)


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
