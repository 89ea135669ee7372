import io

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from sprouts_scan.sources import picture_file
from sprouts_scan.sources.picture_file import PictureFile


@pytest.mark.parametrize("orientation", [1, 6])
def test_a_large_heic_is_read_as_a_small_one_is_and_decoded_once(orientation, monkeypatch):
    image, exif = Image.new("RGB", (402, 200), "red"), Image.Exif()
    image.paste("blue", (0, 0, 100, 100))
    exif[0x0112] = orientation
    pillow_heif.from_pillow(image).save(heic := io.BytesIO(), exif=exif.tobytes())
    expected = [PictureFile(heic.getvalue(), "a").raster(1, side_px) for side_px in (100, 200)]
    monkeypatch.setattr(picture_file, "KEPT_SIDE_PX", 200)
    file = PictureFile(heic.getvalue(), "a")
    for side_px, (pixels, size) in zip((100, 200), expected, strict=True):
        found = file.raster(1, side_px)
        assert found.size == size and np.abs(found.pixels[:50, :50] - pixels[:50, :50].astype(int)).mean() < 3
        monkeypatch.setattr(pillow_heif, "open_heif", None)
