"""Who is asking: the organiser or a phone. Every secret but the key is derived from it, and so falls with it."""

import hmac
import secrets
from base64 import urlsafe_b64encode
from dataclasses import dataclass
from hashlib import sha256
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response

from .settings import Settings

# Phones stay admitted from one games evening to the next.
COOKIE_LIFE_S = 365 * 24 * 3600
# In the first release every phone got the key itself, in a cookie of this name.
EARLIER_COOKIE = "sprouts_key"
SECRET_BYTES = 16

_ORGANISER = "organiser"


@dataclass(frozen=True)
class Visitor:
    phone: str | None = None
    """What the store knows a phone by. None for the organiser."""

    @property
    def is_organiser(self) -> bool:
        return self.phone is None


ORGANISER = Visitor()


class Admission:
    """For a service that has a key."""

    def __init__(self, settings: Settings) -> None:
        assert settings.key
        self._key, self._address = settings.key, settings.shared_address
        self._is_secure = bool(settings.certificate) or (settings.public_url or "").startswith("https:")
        # Browsers share cookies among all ports of a host, so each key has a cookie of its own.
        self._cookie = f"sprouts_{self._signature('cookie')[:8]}"
        # Over HTTP a browser lets nothing replace a secure cookie, and the same computer may serve HTTP again.
        self._issued = f"{self._cookie}_tls" if settings.certificate else self._cookie

    def class_link(self, invitation: str | None = None) -> str:
        """What the QR code holds. It admits a phone, and tells nothing of the key."""
        query = {"join": self._signature("class")} | ({"invitation": invitation} if invitation else {})
        return f"{self._address}/?{urlencode(query)}"

    def visitor_of(self, request: Request) -> Visitor | None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return ORGANISER if _same(token, self._key) else None
        bearer, _, signature = (
            request.cookies.get(self._issued) or request.cookies.get(self._cookie, "")
        ).partition(".")
        return _visitor(bearer) if _same(signature, self._signature(f"pass {bearer}")) else None

    def admit(self, request: Request, response: Response, known: Visitor | None) -> Visitor | None:
        """Whom the request's link lets in. A phone that scans again stays the same phone."""
        if _same(request.query_params.get("key", ""), self._key):
            return self._issue(_ORGANISER, response)
        if known:
            return known
        if _same(request.cookies.get(EARLIER_COOKIE, ""), self._key):
            response.delete_cookie(EARLIER_COOKIE)
        elif not _same(request.query_params.get("join", ""), self._signature("class")):
            return None
        return self._issue(secrets.token_urlsafe(SECRET_BYTES), response)

    def _issue(self, bearer: str, response: Response) -> Visitor:
        value = f"{bearer}.{self._signature(f'pass {bearer}')}"
        response.set_cookie(self._issued, value, COOKIE_LIFE_S, secure=self._is_secure, httponly=True)
        return _visitor(bearer)

    def _signature(self, purpose: str) -> str:
        digest = hmac.digest(self._key.encode(), purpose.encode(), "sha256")
        return urlsafe_b64encode(digest[:SECRET_BYTES]).decode().rstrip("=")


def _visitor(bearer: str) -> Visitor:
    return ORGANISER if bearer == _ORGANISER else Visitor(sha256(bearer.encode()).hexdigest()[:32])


def _same(offered: str, secret: str) -> bool:
    return offered.isascii() and secrets.compare_digest(offered, secret)
