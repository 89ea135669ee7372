"""Reads a photo from a file or from bytes: any common format, upright, at a workable size."""

from __future__ import annotations

import io
import os
import stat
import warnings
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from sprouts_scan.errors import InputError
from sprouts_scan.polyline import Homography

MAX_BYTES = 100_000_000
MAX_PIXELS = 250_000_000
# Pencil lines on a whole page are still 2 px wide at this size, and a 12 MP JPEG decodes straight to it.
WORKING_SIDE_PX = 2000
FORMATS = ("JPEG", "PNG", "WEBP", "TIFF")
# For each EXIF orientation: OpenCV's flip code, and whether to transpose before flipping.
_UPRIGHT = {
    2: (1, False),
    3: (-1, False),
    4: (0, False),
    5: (None, True),
    6: (1, True),
    7: (-1, True),
    8: (0, True),
}

# Pillow's own limit (179 MP) is below what phones write. MAX_PIXELS is checked before decoding instead.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


@dataclass(frozen=True, eq=False)
class Photo:
    """`pixels` is upright BGR and may be smaller than `size`, the width and height that places refer to."""

    name: str
    pixels: NDArray[np.uint8]
    size: tuple[int, int]
    _data: bytes = field(default=b"", repr=False)

    @staticmethod
    def open(path: str | os.PathLike[str]) -> Photo:
        """Raises `InputError` if the file is missing, damaged, too large or no image."""
        return Photo.from_bytes(_read(Path(path)), os.fspath(path))

    @staticmethod
    def from_bytes(data: bytes, name: str = "photo") -> Photo:
        """The format is told from the content, never from the name."""
        return Photo(name, *_decode(data, name, WORKING_SIDE_PX), data)

    @property
    def to_pixels(self) -> Homography:
        """From places in the photo to places in `pixels`."""
        return scaling(self.pixels.shape[1] / self.size[0], self.pixels.shape[0] / self.size[1])

    def sharper(self) -> Photo:
        """The same photo at twice the working size, if the file holds that much. For small games."""
        if not self._data or self.pixels.shape[1] >= self.size[0]:
            return self
        return Photo(self.name, *_decode(self._data, self.name, 2 * WORKING_SIDE_PX))


PhotoSource = Photo | bytes | str | os.PathLike[str]


def as_photo(source: PhotoSource) -> Photo:
    if isinstance(source, Photo):
        return source
    return Photo.from_bytes(source) if isinstance(source, bytes) else Photo.open(source)


def scaling(x_factor: float, y_factor: float) -> Homography:
    """What resizing a picture does to places in it, given that places name the middles of pixels."""
    return np.array([[x_factor, 0, (x_factor - 1) / 2], [0, y_factor, (y_factor - 1) / 2], [0, 0, 1]])


def _read(path: Path) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError("not_an_image", f"{path} is a folder, not a photo.")
        _check_bytes(status.st_size, str(path))
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError("missing_file", f"{path} does not exist. Check the name and the folder.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError("unreadable_file", f"{path} cannot be read: {cause}.") from None


def _check_bytes(count: int, name: str) -> None:
    if count > MAX_BYTES:
        raise InputError("too_large", f"{name} is larger than {MAX_BYTES // 10**6} MB. Send a smaller copy.")


def _decode(data: bytes, name: str, side_px: int) -> tuple[NDArray[np.uint8], tuple[int, int]]:
    if not data:
        raise InputError("empty_file", f"{name} is empty. Copy or take the photo again.")
    _check_bytes(len(data), name)
    too_large = f"{name} has more than {MAX_PIXELS // 10**6} megapixels. Send a smaller copy."
    try:
        with warnings.catch_warnings(action="ignore"):
            image = _identify(data)
            if image.width * image.height > MAX_PIXELS:
                raise InputError("too_large", too_large)
            return _upright_pixels(image, side_px)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError("too_large", too_large) from None
    except UnidentifiedImageError:
        message = f"{name} is not a JPEG, HEIC, PNG, WebP or TIFF image, or its header is damaged."
        raise InputError("not_an_image", message) from None
    except Exception as error:  # Decoders raise all manner of types on damaged data.
        message = f"{name} is damaged or cut short ({str(error).strip()}). Copy or take the photo again."
        raise InputError("damaged_file", message) from None


def _identify(data: bytes) -> Image.Image:
    if data[4:8] != b"ftyp":
        return Image.open(io.BytesIO(data), formats=FORMATS)
    import pillow_heif

    pillow_heif.register_heif_opener()
    return Image.open(io.BytesIO(data), formats=["HEIF"])


def _upright_pixels(image: Image.Image, side_px: int) -> tuple[NDArray[np.uint8], tuple[int, int]]:
    long_side, short_side = max(image.size), min(image.size)
    if long_side >= 2 * side_px and image.format in ("JPEG", "MPO"):
        image.draft(
            None, (max(1, image.width * side_px // long_side), max(1, image.height * side_px // long_side))
        )
    image.load()
    flip, transpose = _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1), (None, False))
    size = (long_side, short_side) if (image.width >= image.height) != transpose else (short_side, long_side)
    image = _eight_bit(image)
    if (factor := max(image.size) // side_px) > 1:
        image = image.reduce(factor)
    if image.mode == "RGB":
        pixels = np.frombuffer(image.tobytes("raw", "BGR"), np.uint8).reshape(image.height, image.width, 3)
    elif image.mode == "L":
        pixels = cv2.cvtColor(np.asarray(image), cv2.COLOR_GRAY2BGR)
    else:
        pixels = cv2.cvtColor(_on_paper(np.asarray(image)), cv2.COLOR_RGB2BGR)
    pixels = cv2.transpose(pixels) if transpose else pixels
    return pixels if flip is None else cv2.flip(pixels, flip), size


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        values = np.asarray(image)
        values = values.astype(np.uint16 if image.mode.startswith("I;16") else np.float32)
        return Image.fromarray(cv2.convertScaleAbs(values, alpha=255 / max(float(values.max()), 1e-6)))
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image if image.mode in ("L", "RGB") else image.convert("RGB")


def _on_paper(rgba: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Transparent parts become white, or black where what is drawn on them is nearly white itself."""
    cover = rgba[..., 3].astype(np.float32) / 255
    light_ink = cover.mean() < 0.5 and min(cv2.mean(rgba, rgba[..., 3])[:3]) > 170
    paper = np.full((*cover.shape, 3), 0 if light_ink else 255, np.uint8)
    return cv2.blendLinear(np.ascontiguousarray(rgba[..., :3]), paper, cover, 1 - cover)
