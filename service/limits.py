"""Limits on a request's body: its size and its pauses while it arrives, and the memory that it needs after."""

import asyncio
from collections.abc import Iterable

from starlette.datastructures import Headers, UploadFile
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sprouts_scan.sources.decoding_cost import decoding_bytes

from .errors import Refusal
from .pool import stopping
from .settings import Settings

# The largest fields are traced curves of a few thousand points.
MAX_FIELDS_BYTES = 1_000_000
# A whole game in one request may weigh as much as this many of the largest photos.
SEQUENCE_PHOTOS = 5
# Longer than a phone takes to find the Wi-Fi again.
STALL_LIMIT_S = 30.0
# What a photo worker may use for decoding. It is enough for a HEIC of 24 MP, as iPhones take by default.
DECODING_BUDGET_BYTES = 200_000_000
# Some decoders read the whole file to find its header, so a heavier one is not even looked at.
MAX_LIGHT_BYTES = 20_000_000


def is_bulky(uploads: Iterable[UploadFile]) -> bool:
    """Whether these would hold a photo worker for long, or take more than its share of the memory."""
    needs = (None if (one.size or 0) > MAX_LIGHT_BYTES else decoding_bytes(one.file) for one in uploads)
    return any(need is None or need > DECODING_BUDGET_BYTES for need in needs)


class BodyLimit:
    def __init__(self, app: ASGIApp, settings: Settings, stop: asyncio.Event) -> None:
        self._app, self._settings, self._stop = app, settings, stop

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        photo_bytes = self._photo_bytes(scope["path"], headers.get("content-type", ""))
        limit, received, is_whole = photo_bytes + MAX_FIELDS_BYTES, 0, False
        refusal = Refusal(
            413,
            "too_large",
            f"The upload is larger than {(photo_bytes or limit) / 1e6:g} MB. Send a smaller one.",
        )
        announced = headers.get("content-length", "")
        if announced.isdecimal() and float(announced) > limit:
            return await refusal.response()(scope, receive, send)

        async def counted() -> Message:
            nonlocal received, is_whole
            message = await (receive() if is_whole else self._next_part(receive))
            received += len(message.get("body", b""))
            is_whole = not message.get("more_body")
            if received > limit:
                raise refusal
            return message

        return await self._app(scope, counted, send)

    async def _next_part(self, receive: Receive) -> Message:
        part, stop = asyncio.ensure_future(receive()), asyncio.ensure_future(self._stop.wait())
        try:
            await asyncio.wait([part, stop], timeout=STALL_LIMIT_S, return_when=asyncio.FIRST_COMPLETED)
            if self._stop.is_set():
                raise stopping()
            if not part.done():
                message = f"Nothing of the upload arrived for {STALL_LIMIT_S:g} seconds. Send it again."
                raise Refusal(408, "request_timeout", message, {"Connection": "close"})
            return part.result()
        finally:
            part.cancel()
            stop.cancel()

    def _photo_bytes(self, path: str, content_type: str) -> int:
        # Only routes that spool their files to disk get the large limit; other bodies are held in memory.
        if not content_type.lower().startswith("multipart/form-data"):
            return 0
        photo_bytes = self._settings.max_photo_bytes
        if path == "/api/referee":
            return SEQUENCE_PHOTOS * photo_bytes
        if path.endswith("/video"):
            return self._settings.max_video_bytes
        return photo_bytes if path.endswith(("/scan", "/photos", "/looks", "/sheets", "/piles")) else 0
