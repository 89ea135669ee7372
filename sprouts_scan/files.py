"""Writes files so that a failure leaves the old one whole."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from sprouts_scan.errors import InputError


def write_atomically(path: Path, data: bytes) -> None:
    """Creates missing folders. Raises `InputError` if the file cannot be written."""
    partial = path.parent / f".{secrets.token_hex(6)}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except (OSError, ValueError) as error:
        with suppress(OSError, ValueError):
            partial.unlink()
        cause = getattr(error, "strerror", None) or error
        raise InputError("cannot_write", f"{path} cannot be written: {cause}.") from None
