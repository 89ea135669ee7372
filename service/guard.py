"""Lets in only requests that are meant for this service: by Host, by Origin and, on a LAN, by the key."""

import re
import secrets
from ipaddress import ip_address

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .errors import Refusal
from .routes.page import page_file
from .settings import Settings

KEY_COOKIE = "sprouts_key"
# Phones stay admitted from one games evening to the next.
COOKIE_LIFE_S = 365 * 24 * 3600

_HOST = re.compile(r"(?:\[(?P<bracketed>[0-9a-f:.]+)\]|(?P<plain>[a-z0-9_.-]+))(?::[0-9]{1,5})?")
_PAGE_POLICY = "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'self'"
# Exports carry their own styles, and must run nothing in the page's name.
_API_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._key = app, settings.key
        self._names = {"localhost", *(name.lower() for name in settings.host_names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        policy = _API_POLICY if scope["path"].startswith("/api/") else _PAGE_POLICY

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = f"{policy}; frame-ancestors 'none'"
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        handler = self._intercept(Request(scope), scope["path"]) or self._app
        return await handler(scope, receive, send_with_headers)

    def _intercept(self, request: Request, path: str) -> Response | None:
        if not self._is_own_host(request.headers.get("host", "")):
            message = "The service does not answer to this name. Use the link it printed, or --allow-host."
            return Refusal(403, "wrong_host", message).response()
        if path != "/" and _is_from_another_site(request):
            return Refusal(403, "wrong_origin", "Other websites may not use this service.").response()
        if self._key is None or path == "/healthz" or path.startswith("/page/"):
            return None
        if path == "/" and self._is_key(request.query_params.get("key", "")):
            # The redirect takes the key out of the address bar.
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(KEY_COOKIE, self._key, COOKIE_LIFE_S, httponly=True, samesite="lax")
            return welcome
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if self._is_key(token if scheme.lower() == "bearer" else request.cookies.get(KEY_COOKIE, "")):
            return None
        challenge = {"WWW-Authenticate": "Bearer"}
        if path == "/":
            return page_file("locked.html", 401, challenge)
        message = "Scan the QR code on the computer that runs the referee, or send its key as a Bearer token."
        return Refusal(401, "key_needed", message, challenge).response()

    def _is_key(self, offered: str) -> bool:
        return bool(self._key) and offered.isascii() and secrets.compare_digest(offered, self._key or "")

    def _is_own_host(self, header: str) -> bool:
        """A website can point a name of its own at this computer, but never a bare address."""
        found = _HOST.fullmatch(header.lower())
        if not found:
            return False
        name = found["bracketed"] or found["plain"]
        try:
            return ip_address(name).is_loopback or self._key is not None
        except ValueError:
            return name in self._names


def _is_from_another_site(request: Request) -> bool:
    headers = request.headers
    if headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return True
    own = (f"{scheme}://{headers['host']}".lower() for scheme in ("http", "https"))
    return "origin" in headers and headers["origin"].lower() not in own
