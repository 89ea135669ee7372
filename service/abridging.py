"""Leaves out of a match's state the rulings that the client has already. They are nearly all of its weight."""

import json
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

KNOWN_HEADER = "Known-Entry"
"""The id of the last entry that the client has. An entry's ruling never changes, and new entries come last."""


class Abridging:
    """A middleware, because every route that changes a match answers with its state."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        known = scope["type"] == "http" and Headers(scope=scope).get(KNOWN_HEADER)
        if not known or not scope["path"].startswith("/api/matches/"):
            return await self._app(scope, receive, send)
        held: Message | None = None

        async def send_abridged(message: Message) -> None:
            nonlocal held
            if message["type"] == "http.response.start" and _is_plain_json(Headers(raw=message["headers"])):
                held = message
                return
            if held:
                message["body"] = await run_in_threadpool(_abridged, message["body"], known)
                MutableHeaders(scope=held)["Content-Length"] = str(len(message["body"]))
                await send(held)
            await send(message)

        return await self._app(scope, receive, send_abridged)


def _is_plain_json(headers: Headers) -> bool:
    """A download stays whole."""
    return headers.get("content-type") == "application/json" and "content-disposition" not in headers


def _abridged(body: bytes, known: str) -> bytes:
    reply: dict[str, Any] = json.loads(body)
    entries = [
        entry for one in reply.get("match", reply).get("rounds", ()) for entry in one.get("timeline", ())
    ]
    ids = [entry["id"] for entry in entries]
    if known not in ids:
        return body
    for entry in entries[: ids.index(known) + 1]:
        del entry["ruling"]
    return json.dumps(reply, separators=(",", ":")).encode()
