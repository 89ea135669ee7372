"""Reads files with clear errors, and writes them so that a failure leaves the old one whole."""

import os
import re
import secrets
import stat
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from sprouts_scan.errors import InputError, out_of_memory

# Above a 200 MP JPEG, and far above a record of a hundred photos.
MAX_BYTES = 100_000_000

# The number, where there is one, is that of the process that writes the file.
_PARTIAL = re.compile(r"\.[0-9a-f]{12}(?:\.([0-9]{1,9}))?\.part")


def read_file(path: Path) -> bytes:
    """Raises `InputError` if the file is missing, cannot be read or is too large."""
    with _explained(path), path.open("rb") as file:
        status = os.fstat(file.fileno())
        check_size(status.st_size, str(path))
        # A pipe has no size, and perhaps no end.
        data = file.read() if stat.S_ISREG(status.st_mode) else file.read(MAX_BYTES + 1)
    check_size(len(data), str(path))
    return data


def opened_file(path: Path) -> IO[bytes]:
    """For a file that is too large to read whole. Raises `InputError` if it is missing or cannot be read."""
    with _explained(path):
        return path.open("rb")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError("missing_file", f"{path} does not exist. Check the name and the folder.") from None
    except MemoryError:
        raise out_of_memory(str(path)) from None
    except (OSError, ValueError) as error:
        raise InputError("unreadable_file", f"{path} cannot be read: {cause_of(error)}.") from None


def check_size(byte_count: int, name: str) -> None:
    if byte_count > MAX_BYTES:
        raise InputError("too_large", f"{name} is larger than {MAX_BYTES // 10**6} MB. Send a smaller copy.")


def cause_of(error: BaseException) -> str:
    """The system's words, without its error number and the file's name."""
    return str(getattr(error, "strerror", None) or error)


def write_atomically(path: Path, data: bytes, *, mode: int | None = None) -> None:
    """Writes through links and creates missing folders. Without `mode`, an existing file keeps its own.

    Raises `InputError` if the file cannot be written.
    """
    try:
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        _remove_leftovers(target.parent)
        _replace(target, data, _mode_of(target) if mode is None else mode)
    except (OSError, ValueError) as error:
        raise InputError("cannot_write", f"{path} cannot be written: {cause_of(error)}.") from error
    sync_folder(target.parent)


def sync_folder(folder: Path) -> None:
    """Makes a rename or a removal outlast a power cut. Windows and some file systems cannot be asked to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _mode_of(target: Path) -> int | None:
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        raise OSError("it is a folder or a device")
    return stat.S_IMODE(mode)


def _replace(target: Path, data: bytes, mode: int | None) -> None:
    def create(name: str, flags: int) -> int:
        return os.open(name, flags, 0o666 if mode is None else mode)

    partial = target.parent / f".{secrets.token_hex(6)}.{os.getpid()}.part"
    try:
        with open(partial, "xb", opener=create) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            # The umask may have narrowed it. A memory card's file system has no modes to set.
            with suppress(OSError):
                partial.chmod(mode)
        partial.replace(target)
    finally:
        with suppress(OSError):
            partial.unlink()


def _remove_leftovers(folder: Path) -> None:
    """The partial files of writers that were killed."""
    import psutil

    for path in folder.glob(".*.part"):
        if (found := _PARTIAL.fullmatch(path.name)) and not (found[1] and psutil.pid_exists(int(found[1]))):
            with suppress(OSError):
                path.unlink()


def known_suffix(suffix: str, choices: Collection[str]) -> str:
    """In lower case and with its dot. Raises `InputError` if it is not among the choices."""
    plain = "." + suffix.lower().removeprefix(".")
    if plain not in choices:
        found = f"not {suffix}" if suffix else "and this name has none"
        raise InputError("bad_option", f"The suffix must be one of {', '.join(choices)}, {found}.")
    return plain
