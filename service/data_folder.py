"""The folder in which matches are kept: private, with the photos as files and a little room in reserve."""

import os
import re
from contextlib import suppress
from pathlib import Path

from sprouts_scan.errors import InputError
from sprouts_scan.files import cause_of, sync_folder, write_atomically

PRIVATE_FOLDER, PRIVATE_FILE = 0o700, 0o600
RESERVE_FILE = "reserve"
# Enough to open the database and to log the deletion of a match that has no photo to make room.
RESERVE_BYTES = 500_000

_PHOTO_FILE = re.compile(r"[0-9a-f]{32}-[0-9a-z]{1,32}\.jpg")
_OWN_FILE = re.compile(
    rf"matches\.sqlite3.*|key-v[0-9]+\.txt|certificate-v[0-9]+\.pem|{RESERVE_FILE}|\..*|{_PHOTO_FILE.pattern}"
)


def make_private(folder: Path) -> None:
    """Creates it if need be. A folder that also holds someone's own files keeps its mode."""
    try:
        folder.mkdir(mode=PRIVATE_FOLDER, parents=True, exist_ok=True)
        is_ours = all(_OWN_FILE.fullmatch(path.name) for path in folder.iterdir())
    except OSError as error:
        message = f"{folder} cannot be opened: {cause_of(error)}. Choose another folder with --data-dir."
        raise InputError("unreadable_file", message) from None
    if is_ours:
        # Some file systems have no modes.
        with suppress(OSError):
            folder.chmod(PRIVATE_FOLDER)


class PhotoFiles:
    """Removing a file needs no room on the disk, and leaves no copy in the database's log."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, document_id: str, photo_id: str) -> bytes | None:
        name = _file_name(document_id, photo_id)
        # The ids come from a request's path.
        if not _PHOTO_FILE.fullmatch(name):
            return None
        try:
            return (self._folder / name).read_bytes()
        except FileNotFoundError:
            return None

    def write(self, document_id: str, photo_id: str, jpeg: bytes) -> None:
        write_atomically(self._folder / _file_name(document_id, photo_id), jpeg, mode=PRIVATE_FILE)

    def remove(self, document_id: str, photo_id: str = "*") -> int:
        """One photo, or by default all of the document's. Returns how many there were."""
        paths = list(self._folder.glob(_file_name(document_id, photo_id)))
        for path in paths:
            path.unlink(missing_ok=True)
        sync_folder(self._folder)
        return len(paths)


def _file_name(document_id: str, photo_id: str) -> str:
    return f"{document_id}-{photo_id}.jpg"


def release_reserve(folder: Path) -> None:
    (folder / RESERVE_FILE).unlink(missing_ok=True)


def keep_reserve(folder: Path) -> None:
    """As much as there is room for. The bytes are random, so that no file system can compress them."""
    path = folder / RESERVE_FILE
    with suppress(OSError):
        path.touch(PRIVATE_FILE)
        with path.open("ab") as file:
            file.write(os.urandom(max(0, RESERVE_BYTES - file.tell())))
