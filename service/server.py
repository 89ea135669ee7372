"""Opens the port, tells people how to get in, and runs the service until it is stopped."""

import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from ipaddress import ip_address

import segno
import uvicorn

from sprouts_scan.errors import InputError

from .app import create_app
from .lan import address_of, entry_link, lan_addresses, lasting_key, own_names
from .settings import Settings

# Photos being judged get this long to finish after Ctrl+C. Phones send the others again.
SHUTDOWN_GRACE_S = 5


def serve(settings: Settings, host: str, port: int, *, lan: bool = False, new_key: bool = False) -> None:
    """Any address but loopback needs the key, with or without `lan`."""
    with _listener(host, port) as listener:
        # asyncio sets this only on sockets of its own; without it small answers wait 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        bound, port = listener.getsockname()[:2]
        hosts = (lan_addresses() or ["127.0.0.1"]) if ip_address(bound).is_unspecified else [bound]
        addresses = [address_of(one, port) for one in hosts]
        if new_key:
            lasting_key(settings.data_folder, renew=True)
        if lan or not ip_address(bound).is_loopback:
            settings = replace(
                settings,
                key=lasting_key(settings.data_folder),
                host_names=(*settings.host_names, *own_names()),
                shared_address=addresses[0],
            )
        config = uvicorn.Config(
            create_app(settings),
            # The access log would hold the key and every match's link.
            access_log=False,
            log_level="warning",
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=SHUTDOWN_GRACE_S,
        )
        _announce(settings, addresses)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listener(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        message = f"Cannot listen on {host} port {port}: {cause}. Choose another --port or --host."
        raise InputError("bad_option", message) from None


def _announce(settings: Settings, addresses: Sequence[str]) -> None:
    link, *others = (entry_link(address, settings.key) for address in addresses)
    if settings.key:
        print("Scan this with a phone on the same Wi-Fi:\n")
        _print_code(link)
    print(f"The referee is at {link}")
    for other in others:
        print(f"If the phone cannot reach that, try {other}")
    if not settings.key:
        print("Only this computer can reach it. To play from a phone, add --lan.")
    elif "//127." in link:
        print("No phone can reach that address. Join the Wi-Fi and start again, without --host.")
    print(f"Matches are kept in {settings.data_folder}. Press Ctrl+C to stop.", flush=True)


def _print_code(link: str) -> None:
    code = segno.make_qr(link)
    try:
        "▀▄█".encode(sys.stdout.encoding)
    except UnicodeError:
        code.terminal(border=2)
    else:
        code.terminal(border=2, compact=True)
