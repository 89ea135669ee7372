"""Stops a request's body at its size limit while it is still arriving."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .errors import Refusal

# The largest fields are traced curves of a few thousand points.
MAX_FIELDS_BYTES = 1_000_000
# A whole game in one request may weigh as much as this many of the largest photos.
SEQUENCE_PHOTOS = 5


class BodyLimit:
    def __init__(self, app: ASGIApp, max_photo_bytes: int) -> None:
        self._app, self._max_photo_bytes = app, max_photo_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        photo_bytes = self._photo_bytes(scope["path"], headers.get("content-type", ""))
        limit, received = photo_bytes + MAX_FIELDS_BYTES, 0
        refusal = Refusal(
            413,
            "too_large",
            f"The upload is larger than {(photo_bytes or limit) / 1e6:g} MB. Send a smaller one.",
        )
        announced = headers.get("content-length", "")
        if announced.isdecimal() and float(announced) > limit:
            return await refusal.response()(scope, receive, send)

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise refusal
            return message

        return await self._app(scope, counted, send)

    def _photo_bytes(self, path: str, content_type: str) -> int:
        # Only routes that spool their files to disk get the large limit; other bodies are held in memory.
        if not content_type.lower().startswith("multipart/form-data"):
            return 0
        if path == "/api/referee":
            return SEQUENCE_PHOTOS * self._max_photo_bytes
        return self._max_photo_bytes if path.endswith(("/scan", "/photos", "/sheets")) else 0
