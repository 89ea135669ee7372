"""The photos that a phone syncs into a folder, each once it is whole."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sprouts_scan.errors import InputError
from sprouts_scan.sources.folders import photos_so_far
from sprouts_scan.sources.pages import Page, pages_of
from sprouts_scan.sources.photo import page_of

# A file that has not changed for this long, and can be decoded, is whole.
UNCHANGED_S = 1.0
# One that cannot is waited for until it has not changed for this long. Later photos wait behind it.
STALLED_S = 30.0

_Version = tuple[int, int]


@dataclass
class _Sighting:
    version: _Version
    since_s: float
    is_taken: bool = False
    is_broken: bool = False


class Arrivals:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._seen: dict[Path, _Sighting] = {}

    def ready(self, now_s: float) -> Iterator[Page]:
        """The pages that have become ready since the last call, in order. A file that is replaced comes again."""
        versions = {path: _version_of(path) for path in self._folder.glob("*")}
        for path, version in versions.items():
            if path not in self._seen or self._seen[path].version != version:
                self._seen[path] = _Sighting(version, now_s)
        waiting = [path for path in versions if not self._seen[path].is_taken]
        photos = photos_so_far(waiting)
        for path in set(waiting) - set(photos):
            self._seen[path].is_taken = True
        for path in photos:
            sighting = self._seen[path]
            if now_s - sighting.since_s < UNCHANGED_S:
                return
            sighting.is_broken = sighting.is_broken or not _decodes(path)
            if sighting.is_broken and now_s - sighting.since_s < STALLED_S:
                return
            sighting.is_taken = True
            yield from pages_of([path])


def _version_of(path: Path) -> _Version:
    try:
        status = path.stat()
    except OSError:
        return -1, 0
    return status.st_size, status.st_mtime_ns


def _decodes(path: Path) -> bool:
    last = pages_of([path])[-1]
    try:
        page_of(last.open(), last.number)
    except InputError:
        return False
    return True
