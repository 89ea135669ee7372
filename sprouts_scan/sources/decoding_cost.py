"""How much memory a picture will take to decode, told from its header."""

from typing import IO

from sprouts_scan.sources.images import open_image
from sprouts_scan.sources.kinds import Kind, kind_of
from sprouts_scan.sources.photo import WORKING_SIDE_PX
from sprouts_scan.sources.picture_file import DECODING_BYTES_PER_PIXEL

# More than any signature needs.
_START_BYTES = 4096
# A plain JPEG is decoded straight to a half, a quarter or an eighth of its size, at Pillow's four bytes a pixel.
_JPEG_REDUCTIONS = (1, 2, 4, 8)
_PILLOW_BYTES_PER_PIXEL = 4


def decoding_bytes(file: IO[bytes]) -> int | None:
    """None for a PDF or a TIFF, whose pages are many and unlike. 0 for what cannot be decoded at all."""
    try:
        kind = kind_of(file.read(_START_BYTES))
        if kind in (Kind.PDF, Kind.TIFF):
            return None
        if kind is None or not kind.is_readable:
            return 0
        file.seek(0)
        image = open_image(file, kind)
    except Exception:  # Of any type. Decoding will name the fault.
        return 0
    finally:
        file.seek(0)
    pixel_count = image.width * image.height
    if kind is not Kind.JPEG or image.info.get("progressive"):
        return pixel_count * DECODING_BYTES_PER_PIXEL
    most = max(1, max(image.size) // (2 * WORKING_SIDE_PX))
    return pixel_count * _PILLOW_BYTES_PER_PIXEL // max(by for by in _JPEG_REDUCTIONS if by <= most) ** 2
