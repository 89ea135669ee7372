import io

import numpy as np
import pytest
from PIL import Image

from sprouts_scan import InputError
from sprouts_scan.sources.photo import as_photo

RGB = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8)
RGB[0, 0] = 255
GREY = RGB[..., 0]


@pytest.mark.parametrize(
    "array",
    [
        RGB,
        RGB / 255,
        RGB.astype(float),
        RGB.astype(int),
        RGB * np.uint16(257),
        np.dstack([RGB, np.full_like(GREY, 255)]),
    ],
    ids=["bytes", "fractions", "floats", "integers", "16 bits", "alpha"],
)
def test_an_array_is_rgb_in_any_usual_range(array):
    photo = as_photo(array)
    assert photo.size == (40, 30) and np.array_equal(photo.pixels, RGB[..., ::-1])


@pytest.mark.parametrize(
    ("array", "grey"), [(GREY, GREY), (GREY[..., None], GREY), (GREY > 99, (GREY > 99) * 255)]
)
def test_a_grey_array(array, grey):
    assert np.array_equal(as_photo(array).pixels, np.dstack([grey] * 3))


@pytest.mark.parametrize(
    "array",
    [np.zeros(9), np.zeros((3, 30, 40)), np.zeros((0, 4)), np.full((4, 4), np.nan), np.array([["a"]])],
)
def test_an_array_that_is_no_picture_is_refused(array):
    with pytest.raises(InputError, match="An array must") as caught:
        as_photo(array)
    assert caught.value.code == "not_an_image"


def test_a_large_image_is_turned_upright_and_left_as_it_was():
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (4000, 400)).save(file := io.BytesIO(), "JPEG", exif=exif)
    photo = as_photo(image := Image.open(file))
    assert (photo.size, photo.pixels.shape[0], photo.sharper().pixels.shape[0]) == ((400, 4000), 2000, 4000)
    assert image.size == (4000, 400) and photo.digest is None


def test_a_file_is_read_from_its_start_and_left_open():
    Image.fromarray(RGB).save(file := io.BytesIO(), "PNG")
    assert as_photo(file).digest == as_photo(file.getvalue()).digest
    file.close()
    with pytest.raises(InputError, match="closed file"):
        as_photo(file)


def test_an_image_whose_file_is_cut_short_is_refused():
    Image.fromarray(RGB).save(file := io.BytesIO(), "PNG")
    with pytest.raises(InputError, match="cut short"):
        as_photo(Image.open(io.BytesIO(file.getvalue()[:500])))
