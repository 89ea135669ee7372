"""The certificate for `--https`: the user's own, or one that is made here and kept."""

import ssl
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from sprouts_scan.errors import InputError
from sprouts_scan.files import read_file, write_atomically

from .data_folder import PRIVATE_FILE, make_private

CERTIFICATE_FILE = "certificate-v1.pem"
# Apple's devices refuse a certificate that lasts more than 825 days.
LIFE = timedelta(days=800)
# It is renewed this early, and dated this far back for a phone whose clock is behind.
SLACK = timedelta(days=7)


@dataclass(frozen=True)
class Certificate:
    """Without a `key_file`, the key is in the same file. Raises `InputError` unless they can serve."""

    file: Path
    key_file: Path | None = None

    def __post_init__(self) -> None:
        for path in filter(None, (self.file, self.key_file)):
            read_file(path)
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(self.file, self.key_file, password="")
        except OSError:
            needs = "The certificate and its key must be PEM, belong together, and have no password."
            advice = "If the key is in a file of its own, give that as --certificate-key."
            raise InputError("bad_option", f"{self.file} cannot serve HTTPS. {needs} {advice}") from None

    @property
    def fingerprint(self) -> str:
        """SHA-256, as a browser shows it."""
        return _first_in(self.file).fingerprint(hashes.SHA256()).hex(" ").upper()


def lasting_certificate(folder: Path, hosts: Iterable[str]) -> Certificate:
    """It is replaced only if it must be, since each browser then warns again."""
    path, names, now = (
        folder / CERTIFICATE_FILE,
        {_name_of(host) for host in hosts if host.isascii()},
        datetime.now(UTC),
    )
    with suppress(InputError, ValueError, x509.ExtensionNotFound):
        kept = _first_in(path)
        known = set(kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value)
        if names <= known and kept.not_valid_after_utc > now + SLACK:
            return Certificate(path)
        # The laptop will be back on its other networks.
        names |= known
    make_private(folder)
    write_atomically(path, _self_signed(names, now), mode=PRIVATE_FILE)
    return Certificate(path)


def _first_in(path: Path) -> x509.Certificate:
    return x509.load_pem_x509_certificate(read_file(path))


def _name_of(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        return x509.DNSName(host.lower())


def _self_signed(names: set[x509.GeneralName], now: datetime) -> bytes:
    """It is no authority, so trusting it lets nobody vouch for another site."""
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "sprouts-scan")])
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - SLACK)
        .not_valid_after(now + LIFE)
        .add_extension(x509.SubjectAlternativeName(sorted(names, key=str)), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    return certificate.public_bytes(pem) + key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
