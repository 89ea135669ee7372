"""Photos that a program already holds: Pillow images, NumPy arrays and open files."""

import io
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sprouts_scan.errors import InputError
from sprouts_scan.files import MAX_BYTES, cause_of
from sprouts_scan.sources.picture_file import check_pixel_count, faults_named
from sprouts_scan.sources.pixels import Raster, upright_raster


class DecodedPicture:
    """Stands in for a `PictureFile` of one page. It has its own copy, so the caller's image is left alone."""

    def __init__(self, image: Image.Image, name: str) -> None:
        if not image.width or not image.height:
            raise InputError("empty_file", f"{name} has no pixels.")
        check_pixel_count(image, name)
        self.name = name
        with faults_named(name):
            self._image = image.copy()

    def digest(self, page: int) -> None:
        """There are no bytes to know it by."""

    def raster(self, page: int, side_px: int) -> Raster:
        with faults_named(self.name):
            return upright_raster(self._image, side_px)


def image_of(array: NDArray[Any]) -> Image.Image:
    """From grey, RGB or RGBA values. White is 1 if they are fractions, else 255, or the largest if that is more."""
    values = array[..., 0] if array.ndim == 3 and array.shape[2] == 1 else array
    if not values.size or not (values.ndim == 2 or (values.ndim == 3 and values.shape[2] in (3, 4))):
        shapes = "(height, width), (height, width, 3) or (height, width, 4)"
        raise InputError("not_an_image", f"An array must have the shape {shapes}, not {array.shape}.")
    if values.dtype.kind not in "buif" or not np.isfinite(values).all():
        raise InputError(
            "not_an_image", f"An array must hold finite numbers, and this one of {array.dtype} does not."
        )
    if values.dtype != np.uint8:
        # Sharpening leaves fractions a little over 1, and no photo of bytes is darker than 2 all over.
        white = 1.0 if values.max() < 2 else max(255.0, float(values.max()))
        values = np.rint(values.astype(np.float32) * (255 / white)).clip(0, 255).astype(np.uint8)
    return Image.fromarray(values)


def contents_of(file: IO[bytes], name: str) -> bytes:
    """From its start, as Pillow reads a file. One byte over the limit is enough for it to be refused."""
    if isinstance(file, io.TextIOBase):
        raise TypeError(f'{name} is open as text. Open it in binary mode, with "rb".')
    try:
        if file.seekable():
            file.seek(0)
        return file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(
            "unreadable_file", f"{name} cannot be read: {cause_of(error).rstrip('.')}."
        ) from None
