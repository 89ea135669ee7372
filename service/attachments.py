"""Photos and readings as the store keeps them."""

import json

import cv2
import numpy as np

from sprouts_scan.game.record import ruling_from_data, ruling_to_data
from sprouts_scan.game.ruling import Ruling
from sprouts_scan.sources.photo import Photo

from .store import PHOTO_PREFIX, Store

# A correction reads the stored copy again, so faint pencil has to survive in it.
JPEG_QUALITY = 92
# Sharp in a list on a phone with three pixels to the point.
THUMBNAIL_SIDE_PX = 240


def photo_attachment(photo_id: str, photo: Photo) -> dict[str, bytes]:
    """A JPEG made from the upright pixels alone: no GPS, no other metadata, no trailing video."""
    jpeg = cv2.imencode(".jpg", photo.sharper().pixels, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
    return {PHOTO_PREFIX + photo_id: jpeg.tobytes()}


def stored_jpeg(store: Store, document_id: str, photo_id: str) -> bytes:
    return store.attachment(document_id, PHOTO_PREFIX + photo_id)


def thumbnail(jpeg: bytes) -> bytes:
    pixels = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_REDUCED_COLOR_2)
    assert pixels is not None
    scale = min(1, THUMBNAIL_SIDE_PX / max(pixels.shape[:2]))
    size = [max(1, round(side * scale)) for side in pixels.shape[1::-1]]
    return cv2.imencode(".jpg", cv2.resize(pixels, size, interpolation=cv2.INTER_AREA))[1].tobytes()


def reopened(jpeg: bytes, name: str, size: tuple[int, int]) -> Photo:
    """The stored copy, in the frame of the upload even where that was too large to keep whole."""
    photo = Photo.from_bytes(jpeg, name)
    return photo if photo.size == size else Photo(name, photo.pixels, size)


def ruling_attachment(ruling_id: str, ruling: Ruling) -> dict[str, bytes]:
    return {f"ruling/{ruling_id}": json.dumps(ruling_to_data(ruling)).encode()}


def stored_ruling(store: Store, document_id: str, ruling_id: str) -> Ruling:
    return ruling_from_data(json.loads(store.attachment(document_id, f"ruling/{ruling_id}")))
