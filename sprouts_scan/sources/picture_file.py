"""A photo, a TIFF or a PDF: one or more pages, each decoded when it is asked for."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from hashlib import sha256
from pathlib import Path

import numpy as np
from PIL import Image

from sprouts_scan.errors import InputError, is_out_of_memory, out_of_memory
from sprouts_scan.files import check_size, read_file
from sprouts_scan.sources.images import allocate_tiff, load_large_avif, open_image, seek_tiff, tiff_pages
from sprouts_scan.sources.jpeg import jpeg_raster
from sprouts_scan.sources.kinds import Kind, kind_of, kind_of_file, refusal
from sprouts_scan.sources.pixels import Raster, upright_raster

# Above the 200 MP that the largest phone cameras write.
MAX_PIXELS = 250_000_000
# Two loads of an office scanner's feeder, and a few minutes of reading.
MAX_PAGES = 200
# What the hungriest decoder, that of a progressive JPEG, needs for each pixel.
DECODING_BYTES_PER_PIXEL = 8
# A HEIC of twice this size takes seconds to decode, so it is kept at this one, the largest that is ever read.
KEPT_SIDE_PX = 4000


class PictureFile:
    """The format is told from the content, never from the name. Pages count from 1.

    Raises `InputError` if the file is empty, too large, no picture, or has a damaged header.
    """

    def __init__(self, data: bytes, name: str) -> None:
        if not data:
            raise InputError("empty_file", f"{name} is empty. Copy or take the photo again.")
        self.data, self.name = data, name
        with faults_named(name):
            kind = kind_of(data)
            if kind is None or not kind.is_readable:
                raise refusal(kind, name)
            check_size(len(data), name)
            self.kind = kind
            self._frames = self._page_frames()
        if len(self._frames) > MAX_PAGES:
            raise InputError("too_large", f"{name} has more than {MAX_PAGES} pages. Split it into parts.")

    @staticmethod
    def open(path: Path, name: str | None = None) -> PictureFile:
        if path.is_dir():
            raise InputError("not_an_image", f"{path} is a folder, not a photo.")
        try:
            return PictureFile(read_file(path), name or str(path))
        except InputError as error:
            # Videos and raw files are often over the limit, and a smaller copy of one would not help.
            if error.code == "too_large" and (kind := kind_of_file(path)) and not kind.is_readable:
                raise refusal(kind, str(path)) from None
            raise

    @property
    def pages(self) -> range:
        return range(1, len(self._frames) + 1)

    def title(self, page: int) -> str:
        """What people call this page."""
        return self.name if len(self.pages) == 1 else f"{self.name} page {page}"

    def digest(self, page: int) -> str:
        """The same for this page of the same bytes, under whatever name."""
        return self._sha256 if page == 1 else f"{self._sha256}/{page}"

    def check_page(self, page: int) -> None:
        if page not in self.pages:
            raise InputError("bad_option", f"{self.name} has no page {page}: the last is {len(self.pages)}.")

    def raster(self, page: int, side_px: int) -> Raster:
        """With a long side of `side_px` to twice that, unless the picture is smaller."""
        self.check_page(page)
        frame, title = self._frames[page - 1], self.title(page)
        with faults_named(title):
            if self.kind is Kind.PDF:
                from sprouts_scan.sources.pdf import pdf_raster

                return pdf_raster(self.data, self.name, frame, side_px)
            image = open_image(io.BytesIO(self.data), self.kind)
            if self.kind is Kind.TIFF:
                seek_tiff(image, frame)
        check_pixel_count(image, title)
        with faults_named(title, image.width * image.height):
            if self.kind is Kind.JPEG:
                return jpeg_raster(self.data, side_px)
            if self.kind is Kind.HEIF and image.mode == "RGB" and max(image.size) >= 2 * KEPT_SIDE_PX:
                from sprouts_scan.sources.heif import reduced

                return reduced(self._large_heif, side_px)
            if self.kind is Kind.TIFF:
                allocate_tiff(image)
            if self.kind is Kind.AVIF:
                load_large_avif(image)
            return upright_raster(image, side_px)

    @cached_property
    def _large_heif(self) -> Raster:
        from sprouts_scan.sources.heif import heif_raster

        return heif_raster(self.data, KEPT_SIDE_PX)

    @cached_property
    def _sha256(self) -> str:
        return sha256(self.data).hexdigest()

    def _page_frames(self) -> list[int]:
        """The further frames of other formats are previews, depth maps or animation."""
        if self.kind is Kind.PDF:
            from sprouts_scan.sources.pdf import pdf_page_count

            return list(range(min(pdf_page_count(self.data, self.name), MAX_PAGES + 1)))
        if self.kind is Kind.TIFF:
            return tiff_pages(open_image(io.BytesIO(self.data), self.kind), MAX_PAGES + 1)
        return [0]


def check_pixel_count(image: Image.Image, name: str) -> None:
    if image.width * image.height > MAX_PIXELS:
        raise _too_many_pixels(name, MAX_PIXELS)


@contextmanager
def faults_named(name: str, pixel_count: int = 0) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Image.DecompressionBombError:
        # Pillow's WebP reader applies the host's limit whoever calls it, and refuses from twice that.
        raise _too_many_pixels(name, 2 * (Image.MAX_IMAGE_PIXELS or 0)) from None
    except Exception as error:  # Decoders raise all manner of types on damaged data.
        if is_out_of_memory(error) or not _has_memory_for(pixel_count):
            raise out_of_memory(name) from None
        cause = str(error).strip().rstrip(".")
        message = f"{name} is damaged or cut short ({cause}). Copy or take the photo again."
        raise InputError("damaged_file", message) from None


def _has_memory_for(pixel_count: int) -> bool:
    """Some decoders report a failed allocation as broken data."""
    try:
        np.empty(pixel_count * DECODING_BYTES_PER_PIXEL, np.uint8)
    except MemoryError:
        return False
    return True


def _too_many_pixels(name: str, limit: int) -> InputError:
    return InputError("too_large", f"{name} has more than {limit // 10**6} megapixels. Send a smaller copy.")
