"""Lets in only requests that are meant for this service, by Host and Origin, and finds out who sends them."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .admission import ORGANISER, Admission, Visitor
from .errors import Refusal
from .settings import Settings

# These may be linked to from anywhere, and their routes deal with strangers themselves.
DOORS = ("/", "/organiser")

_HOST = re.compile(r"(?:\[(?P<bracketed>[0-9a-f:.]+)\]|(?P<plain>[a-z0-9_.-]+))(?::[0-9]{1,5})?")
_ORIGIN = re.compile(r"[^/]*(?://[^/?#]*)?")
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")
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
    """Leaves the `Visitor`, or None for a stranger, in the request's state."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._public_url = app, settings.public_url
        self._admission = Admission(settings) if settings.key else None
        names = ("localhost", *settings.host_names, urlsplit(settings.public_url or "").hostname)
        self._names = {name.lower() for name in names if name}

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
        found = _HOST.fullmatch(request.headers.get("host", "").lower())
        host = (found["bracketed"] or found["plain"]) if found else ""
        if not self._is_own_host(host):
            message = "The service does not answer to this name. Use the link it printed, or --allow-host."
            return Refusal(403, "wrong_host", message).response()
        if path not in DOORS and self._is_from_another_site(request):
            return Refusal(403, "wrong_origin", "Other websites may not use this service.").response()
        request.state.visitor = visitor = self._visitor(request, host)
        if visitor or path in (*DOORS, "/healthz") or path.startswith("/page/"):
            return None
        message = "Scan the QR code on the computer that runs the referee, or send its key as a Bearer token."
        return Refusal(401, "key_needed", message, {"WWW-Authenticate": "Bearer"}).response()

    def _visitor(self, request: Request, host: str) -> Visitor | None:
        if self._admission is None:
            return ORGANISER
        # A proxy on this computer makes everyone come from loopback, and need not say that it is one.
        is_direct = not self._public_url and not any(name in request.headers for name in _PROXY_HEADERS)
        if is_direct and _is_loopback(host) and request.client and _is_loopback(request.client.host):
            return ORGANISER
        return self._admission.visitor_of(request)

    def _is_own_host(self, host: str) -> bool:
        """A website can point a name of its own at this computer, but never a bare address."""
        try:
            return ip_address(host).is_loopback or self._admission is not None
        except ValueError:
            return host in self._names

    def _is_from_another_site(self, request: Request) -> bool:
        """Browsers send Sec-Fetch-Site only over HTTPS and to loopback, and Origin with every change."""
        headers = request.headers
        if headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            return True
        own = [f"{scheme}://{headers['host']}".lower() for scheme in ("http", "https")]
        sources = (_ORIGIN.match(headers[name].lower()) for name in ("origin", "referer") if name in headers)
        return any(source and source[0] not in (*own, self._public_url) for source in sources)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
