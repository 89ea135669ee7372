"""Opens image files with Pillow, leaving its settings as the host program has them.

`Image.open` enforces a pixel limit that is global and below what phones write, and it would read HEIC
only after that was registered for everyone. So each format's class is called directly.
Three of those apply the limit too, with no other switch. It is lifted for just the call that checks it.
"""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from itertools import count
from threading import Lock
from typing import IO

from PIL import ExifTags, Image
from PIL.ImageFile import ImageFile

from sprouts_scan.sources.kinds import Kind

_OPENERS = {
    Kind.JPEG: ("PIL.JpegImagePlugin", "JpegImageFile"),
    Kind.PNG: ("PIL.PngImagePlugin", "PngImageFile"),
    Kind.WEBP: ("PIL.WebPImagePlugin", "WebPImageFile"),
    Kind.AVIF: ("PIL.AvifImagePlugin", "AvifImageFile"),
    Kind.HEIF: ("pillow_heif", "HeifImageFile"),
    Kind.TIFF: ("PIL.TiffImagePlugin", "TiffImageFile"),
    Kind.BMP: ("PIL.BmpImagePlugin", "BmpImageFile"),
    Kind.GIF: ("PIL.GifImagePlugin", "GifImageFile"),
}
# The bits of a TIFF's NewSubfileType that mark a thumbnail and a transparency mask.
_NO_PAGE_BITS = 0b101
_LIFTING = Lock()


@contextmanager
def _limit_lifted() -> Iterator[None]:
    with _LIFTING:
        limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = limit


def open_image(file: IO[bytes], kind: Kind) -> ImageFile:
    """Reads the header only."""
    module, opener = _OPENERS[kind]
    image_class = getattr(import_module(module), opener)
    with _limit_lifted() if kind in (Kind.JPEG, Kind.TIFF) else nullcontext():
        return image_class(file)


def seek_tiff(tiff: ImageFile, frame: int) -> None:
    with _limit_lifted():
        tiff.seek(frame)


def load_large_avif(avif: ImageFile) -> None:
    """Its decoder refuses from half of the limit, which a 50 MP photo is above."""
    with _LIFTING:
        limit = Image.MAX_IMAGE_PIXELS
    if limit is not None and avif.width * avif.height > limit // 2:
        with _limit_lifted():
            avif.load()


def tiff_pages(tiff: ImageFile, most: int) -> list[int]:
    """The frames that are pages, up to `most`. A frame that is damaged counts, and is the last."""
    frames: list[int] = []
    for frame in count():
        try:
            seek_tiff(tiff, frame)
            if not tiff.getexif().get(ExifTags.Base.NewSubfileType, 0) & _NO_PAGE_BITS:
                frames.append(frame)
        except EOFError:
            break
        except Exception:  # Of any type. Decoding this page will name the fault.
            return [*frames, frame]
        if len(frames) == most:
            break
    return frames or [0]


def allocate_tiff(tiff: ImageFile) -> None:
    """Pillow would apply its global limit when it made room for a TIFF's pixels itself."""
    tags = tiff.getexif()
    stored_size = tags[ExifTags.Base.ImageWidth], tags[ExifTags.Base.ImageLength]
    tiff.im = Image.new(tiff.mode, stored_size).im
