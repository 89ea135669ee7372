"""What kind of file some bytes are, and what to send instead of a kind that cannot be read."""

import re
import struct
from enum import Enum
from pathlib import Path
from typing import IO

from sprouts_scan.errors import InputError

FORMAT_NAMES = "JPEG, HEIC, AVIF, PNG, WebP, TIFF, BMP, GIF or PDF"


class Kind(Enum):
    """The value is what a message calls it."""

    JPEG = "a JPEG image"
    PNG = "a PNG image"
    WEBP = "a WebP image"
    AVIF = "an AVIF image"
    HEIF = "a HEIC image"
    TIFF = "a TIFF image"
    BMP = "a BMP image"
    GIF = "a GIF image"
    PDF = "a PDF"
    RAW = "a camera's raw file"
    JPEG_XL = "a JPEG XL image"
    JPEG_2000 = "a JPEG 2000 image"
    PHOTOSHOP = "a Photoshop file"
    SVG = "an SVG drawing"
    VIDEO = "a video"
    ZIP = "a ZIP archive or an office document"
    WEB_PAGE = "a web page"

    @property
    def is_readable(self) -> bool:
        return self not in _INSTEAD


_CONVERT = "Save it as a JPEG or a PNG, and send that."
_INSTEAD = {
    Kind.RAW: "Send the JPEG or HEIC that the camera made with it, or export a JPEG.",
    Kind.JPEG_XL: _CONVERT,
    Kind.JPEG_2000: _CONVERT,
    Kind.PHOTOSHOP: _CONVERT,
    Kind.SVG: _CONVERT,
    Kind.VIDEO: "Send a photo of the sheet, or give the video by itself to the referee.",
    Kind.ZIP: "Take the photos out of it, and send those.",
    Kind.WEB_PAGE: "Download the photo itself, and send that.",
}

# The first that fits counts. Raw files borrow TIFF's header, and HEIC and AVIF that of videos.
_SIGNATURES = {
    Kind.JPEG: rb"\xff\xd8",
    Kind.PNG: rb"\x89PNG",
    Kind.WEBP: rb"RIFF....WEBP",
    Kind.RAW: rb"II\*\0....CR|IIR[OS]|MMOR|IIU\0|FUJIFILMCCD|FOVb|\0MRM|....ftypcrx ",
    Kind.TIFF: rb"II[*+]\0|MM\0[*+]",
    Kind.AVIF: rb"....ftyp(avi[fs]|m[is]f1.{4,24}avi[fs])",
    Kind.HEIF: rb"....ftyp(he[iv][cxms]|m[is]f1)",
    Kind.VIDEO: rb"....(ftyp|moov|mdat|wide\0)|\x1aE\xdf\xa3|RIFF....AVI |\0\0\x01[\xb3\xba]|0&\xb2u",
    Kind.BMP: rb"BM....\0\0\0\0",
    Kind.GIF: rb"GIF8[79]a",
    Kind.JPEG_XL: rb"\xff\x0a|\0\0\0\x0cJXL ",
    Kind.JPEG_2000: rb"\xff\x4f\xff\x51|\0\0\0\x0cjP  ",
    Kind.PHOTOSHOP: rb"8BPS",
    Kind.ZIP: rb"PK\x03\x04",
    # Viewers allow a PDF to begin after up to a kilobyte of anything. A record or notation may only quote it.
    Kind.PDF: rb"(?![{#]).{0,1024}?%PDF-[12]\.",
    Kind.WEB_PAGE: rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)",
    Kind.SVG: rb"(\xef\xbb\xbf)?\s*(<[?!].{0,500}?)?<svg",
}
# Cameras put a raw file's first tags within this many bytes; every other signature is far shorter.
_START_BYTES = 65_536

_SUBFILE_TYPE, _PHOTOMETRIC, _SUB_IFDS, _DNG_VERSION = 254, 262, 330, 50706
_SENSOR_PHOTOMETRICS = (32803, 34892)
_SHORT = 3


def kind_of(data: bytes) -> Kind | None:
    kind = next((kind for kind, pattern in _SIGNATURES.items() if re.match(pattern, data, re.DOTALL)), None)
    return Kind.RAW if kind is Kind.TIFF and _is_raw(data) else kind


def kind_of_file(path: Path) -> Kind | None:
    """Without reading all of it. None too if it cannot be read."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return kind_of_stream(file)
    except OSError:
        return None


def kind_of_stream(file: IO[bytes]) -> Kind | None:
    """The file is left at its start."""
    file.seek(0)
    start = file.read(_START_BYTES)
    file.seek(0)
    return kind_of(start)


def refusal(kind: Kind | None, name: str) -> InputError:
    if kind is None:
        message = f"{name} is not a {FORMAT_NAMES} file, or its header is damaged."
    else:
        message = f"{name} is {kind.value}, which cannot be read as a photo. {_INSTEAD[kind]}"
    return InputError("not_an_image", message)


def _is_raw(tiff: bytes) -> bool:
    """Most raw files are TIFFs whose first picture is a small preview, with the sensor's data under it."""
    tags = _first_tags(tiff)
    is_preview = _SUB_IFDS in tags and tags.get(_SUBFILE_TYPE) == 1
    return is_preview or _DNG_VERSION in tags or tags.get(_PHOTOMETRIC) in _SENSOR_PHOTOMETRICS


def _first_tags(tiff: bytes) -> dict[int, int]:
    """With their values where those are one number. Pillow would warn of a file given only in part."""
    if b"+" in tiff[2:4]:
        return {}  # No camera writes BigTIFF.
    order = "<" if tiff.startswith(b"II") else ">"
    try:
        (start,) = struct.unpack_from(f"{order}I", tiff, 4)
        (count,) = struct.unpack_from(f"{order}H", tiff, start)
        entries = list(struct.iter_unpack(f"{order}HHI4s", tiff[start + 2 : start + 2 + 12 * count]))
    except struct.error:
        return {}
    return {
        tag: struct.unpack_from(order + ("H" if field_type == _SHORT else "I"), value)[0]
        for tag, field_type, _, value in entries
    }
