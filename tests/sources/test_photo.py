import io
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from sprouts_scan import InputError, Photo, scan
from sprouts_scan.files import MAX_BYTES
from tests.sheets import ONE_MOVE, A, B, C, D, View, label_at

VIEW = View(size=(640, 480))
# What a camera does to the upright picture before it writes each EXIF orientation.
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


@pytest.fixture(scope="module")
def upright():
    return Image.fromarray(VIEW.pixels(ONE_MOVE)[..., ::-1])


def saved(image, kind, **options):
    pillow_heif.register_heif_opener()
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def sixteen_bit(image):
    return Image.fromarray(np.asarray(image.convert("L")).astype(np.uint16) * 257)


def ink_as_alpha(image):
    alpha = image.convert("L").point(lambda level: 255 * (level < 130))
    return Image.merge("LA", [Image.new("L", image.size), alpha])


def assert_one_move(data, scale=1):
    (game,) = scan(data).games
    degrees = [
        game.drawing.degrees[label_at(game.drawing, np.multiply(VIEW.at(dot), scale))] for dot in (A, B, C, D)
    ]
    assert (game.verdict, degrees) == ("legal", [1, 1, 0, 2])


FORMATS = {
    "progressive": lambda image: saved(image, "JPEG", progressive=True),
    "cmyk": lambda image: saved(image.convert("CMYK"), "JPEG"),
    "mpo": lambda image: saved(image, "MPO", save_all=True, append_images=[Image.new("RGB", (64, 48))]),
    "motion photo": lambda image: saved(image, "JPEG") + b"\0\0\0\x18ftypmp42" + bytes(5000),
    "heic": lambda image: saved(image, "HEIF", quality=80),
    "webp": lambda image: saved(image, "WEBP"),
    "tiff": lambda image: saved(image, "TIFF", compression="tiff_lzw"),
    "tiff 16": lambda image: saved(sixteen_bit(image), "TIFF"),
    "png 16": lambda image: saved(sixteen_bit(image), "PNG"),
    "palette": lambda image: saved(image.quantize(64, Image.Quantize.MAXCOVERAGE), "PNG"),
    "alpha": lambda image: saved(ink_as_alpha(image), "PNG"),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_ruling(upright, name):
    assert_one_move(FORMATS[name](upright))


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "WEBP", "PNG"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_exif_orientation_is_applied(upright, orientation, kind):
    exif = Image.Exif()
    exif[0x0112] = orientation
    photo = Photo.from_bytes(saved(upright.transpose(STORED_AS[orientation]), kind, exif=exif, quality=95))
    assert photo.size == upright.size
    assert np.abs(photo.pixels[..., ::-1].astype(int) - np.asarray(upright)).mean() < 2.5


def test_a_large_photo_is_decoded_small_and_keeps_its_coordinates(upright):
    data = saved(upright.resize((8320, 6240)), "JPEG")
    assert Photo.from_bytes(data).pixels.shape == (1560, 2080, 3)
    (game,) = scan(data).games
    bare = next(dot for dot in game.drawing.dots if game.drawing.degrees[dot.label] == 0)
    assert (bare.x, bare.y) == pytest.approx(np.multiply(VIEW.at(C), 13), abs=30)


def test_content_counts_and_not_the_name(upright, tmp_path):
    (path := tmp_path / "zaubër größe.HEIC").write_bytes(saved(upright, "JPEG"))
    assert_one_move(path)


def png_header(width, height):
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)), (b"IDAT", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
        for name, body in chunks
    )


def error_code(path):
    with pytest.raises(InputError) as raised:
        Photo.open(path)
    assert path.name in raised.value.message
    return raised.value.code


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "empty_file"),
        (b"just some text", "not_an_image"),
        (png_header(16000, 16000), "too_large"),
        (png_header(90000, 90000), "too_large"),
    ],
)
def test_bad_files_name_their_cause(tmp_path, data, code):
    (path := tmp_path / "photo.jpg").write_bytes(data)
    assert error_code(path) == code


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "TIFF"])
def test_truncated_files_are_refused(upright, tmp_path, kind):
    data = saved(upright, kind)
    (path := tmp_path / "cut").write_bytes(data[: len(data) // 2])
    assert error_code(path) in ("damaged_file", "not_an_image")


def test_missing_and_oversized_files(tmp_path):
    assert error_code(tmp_path / "absent.jpg") == "missing_file"
    with (path := tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert error_code(path) == "too_large"
