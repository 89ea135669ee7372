"""What phones need to get in: the service's address, and the key."""

import re
import secrets
import socket
from ipaddress import ip_address
from pathlib import Path

import psutil

from sprouts_scan.errors import InputError
from sprouts_scan.files import write_atomically

from .data_folder import PRIVATE_FILE, make_private

KEY_FILE = "key-v1.txt"
_KEY = re.compile(r"[A-Za-z0-9_-]{22,}")
_PUBLIC_URL = re.compile(r"https?://(\[[0-9a-f:.]+\]|[a-z0-9_.-]+)(:[0-9]{1,5})?")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}
# Containers, virtual machines and VPNs, which a phone on the Wi-Fi cannot reach.
_VIRTUAL = re.compile(
    r"docker|br-|bridge|veth|virbr|vmnet|vmware|vbox|virtual|u?tun|tap|wg|tailscale|zt", re.I
)


def lan_addresses() -> list[str]:
    """This computer's IPv4 addresses, with the likeliest for a phone first."""
    down = {name for name, status in psutil.net_if_stats().items() if not status.isup}
    return ranked(
        [
            (name, entry.address)
            for name, entries in psutil.net_if_addrs().items()
            for entry in entries
            if entry.family == socket.AF_INET and name not in down
        ]
    )


def ranked(interfaces: list[tuple[str, str]]) -> list[str]:
    """Of (interface name, address) pairs, the addresses that a phone might reach: home networks first."""
    offers = [
        (bool(_VIRTUAL.match(name)), not address.is_private, not text.startswith("192.168."), text)
        for name, text in interfaces
        if not ((address := ip_address(text)).is_loopback or address.is_link_local)
    ]
    return [offer[-1] for offer in sorted(offers)]


def own_names() -> tuple[str, ...]:
    name = socket.gethostname()
    return name, f"{name.partition('.')[0]}.local"


def lasting_key(folder: Path, *, renew: bool = False) -> str:
    """The key outlives a restart, so that phones in mid-match carry on without scanning again."""
    path = folder / KEY_FILE
    try:
        key = path.read_text("ascii").strip()
    except OSError, ValueError:
        key = ""
    if renew or not _KEY.fullmatch(key):
        key = secrets.token_urlsafe(16)
        make_private(folder)
        write_atomically(path, key.encode(), mode=PRIVATE_FILE)
    return key


def address_of(scheme: str, host: str, port: int) -> str:
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"


def public_origin(url: str) -> str:
    """As a browser writes it in `Origin`. The page's links all start at the root, so there can be no path."""
    origin = url.strip().lower().removesuffix("/")
    if not _PUBLIC_URL.fullmatch(origin):
        message = (
            f"--public-url takes a host in ASCII and no path, like https://sprouts.example.org, not {url!r}."
        )
        raise InputError("bad_option", message)
    return origin.removesuffix(_DEFAULT_PORTS[origin.partition(":")[0]])
