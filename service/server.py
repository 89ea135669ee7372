"""Opens the port, tells people how to get in, and runs the service until it is stopped."""

import asyncio
import os
import socket
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from ipaddress import ip_address
from types import FrameType

import pillow_heif
import uvicorn

from sprouts_scan.errors import InputError

from .admission import Admission
from .app import create_app
from .certificate import lasting_certificate
from .lan import KEY_FILE, address_of, lan_addresses, lasting_key, own_names
from .qr_codes import print_code
from .settings import Settings

# After Ctrl+C, photos that are being judged get this long to finish. The largest picture needs about half.
SHUTDOWN_GRACE_S = 60


class Server(uvicorn.Server):
    """Stops without cancelling a request, which would answer 500 for a photo that may yet be stored."""

    def __init__(self, settings: Settings) -> None:
        app = create_app(settings)
        self._stopping: asyncio.Event = app.state.workers.stopping
        # The access log would hold the key and every match's link.
        options = uvicorn.Config(app, access_log=False, log_level="warning", proxy_headers=False, ws="none")
        if certificate := settings.certificate:
            options.ssl_certfile, options.ssl_keyfile = certificate.file, certificate.key_file
        super().__init__(options)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._stopping.set()
        await super().shutdown(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # Threads cannot be interrupted, and the store is safe however the process ends.
        if self.should_exit:
            os._exit(128 + sig)
        deadline = threading.Timer(SHUTDOWN_GRACE_S, os._exit, [128 + sig])
        deadline.daemon = True
        deadline.start()
        self.should_exit = True


def serve(
    settings: Settings, host: str, port: int, *, lan: bool = False, new_key: bool = False, https: bool = False
) -> None:
    """Any address but loopback needs the key, with or without `lan`, and so does a public URL.

    With `https`, a certificate is made unless the settings have one.
    """
    with _listener(host, port) as listener:
        # asyncio sets this only on sockets of its own; without it small answers wait 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        bound, port = listener.getsockname()[:2]
        is_everywhere, is_loopback = ip_address(bound).is_unspecified, ip_address(bound).is_loopback
        hosts = (lan_addresses() or ["127.0.0.1"]) if is_everywhere else [bound]
        if https and not settings.certificate:
            names = [*hosts, "localhost", "127.0.0.1", *own_names(), *settings.host_names]
            settings = replace(settings, certificate=lasting_certificate(settings.data_folder, names))
        scheme = "https" if settings.certificate else "http"
        addresses = [address_of(scheme, one, port) for one in hosts]
        local = (
            address_of(scheme, "localhost", port) if is_everywhere else addresses[0] if is_loopback else None
        )
        if new_key:
            lasting_key(settings.data_folder, renew=True)
        if lan or settings.public_url or not is_loopback:
            settings = replace(
                settings,
                key=lasting_key(settings.data_folder),
                host_names=(*settings.host_names, *own_names()),
                shared_address=settings.public_url or addresses[0],
            )
        # With its usual four threads, one large HEIC would take the cores from every table.
        pillow_heif.options.DECODE_THREADS = 1
        server = Server(settings)
        _announce(settings, addresses, local)
        with suppress(KeyboardInterrupt):
            server.run([listener])


def _listener(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        message = f"Cannot listen on {host} port {port}: {cause}. Choose another --port or --host."
        raise InputError("bad_option", message) from None


def _announce(settings: Settings, addresses: Sequence[str], local: str | None) -> None:
    """`local` is the address on loopback, if the service listens there."""
    if settings.key:
        _announce_to_phones(settings, addresses)
    else:
        print(f"The referee is at {addresses[0]}/")
        print("Only this computer can reach it. To play from a phone, add --lan.")
    if local and not settings.public_url:
        print(f"The organiser's screen is at {local}/organiser")
    else:
        print(f"The organiser's screen is at {settings.shared_address}/organiser?key={settings.key}")
        print("Keep that link to yourself: it can change and delete everything.")
    if settings.certificate:
        print(
            "If a browser warns that the connection is not private, choose Advanced or Show Details, and go on."
        )
        print(
            f"It can show the certificate's SHA-256 fingerprint, which must be {settings.certificate.fingerprint}"
        )
    key_note = f", and so is the key, in {KEY_FILE}" if settings.key else ""
    print(f"Matches are kept in {settings.data_folder}{key_note}. Press Ctrl+C to stop.", flush=True)


def _announce_to_phones(settings: Settings, addresses: Sequence[str]) -> None:
    link = Admission(settings).class_link()
    print(f"Scan this with a phone{'' if settings.public_url else ' on the same Wi-Fi'}:\n")
    print_code(link)
    print(f"The referee is at {link}")
    if settings.public_url:
        print(f"The proxy must pass requests on to {addresses[0]}")
        return
    for other in addresses[1:]:
        print(f"If the phone cannot reach that, try {link.replace(addresses[0], other)}")
    if "//127." in link:
        print("No phone can reach that address. Join the Wi-Fi and start again, without --host.")
