"""The files that --export asks for: their names, and the checks made before any photo is read."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sprouts_scan.errors import InputError
from sprouts_scan.export.formats import MEDIA_TYPES
from sprouts_scan.export.saving import save_game
from sprouts_scan.files import known_suffix

if TYPE_CHECKING:
    from sprouts_scan.game.history import GameSource

FileIdentity = tuple[int, int]


class Exporter:
    def __init__(self, targets: Sequence[Path] | None, photos: Sequence[Path], *, overwrite: bool) -> None:
        self.targets, self.overwrite = list(dict.fromkeys(targets or ())), overwrite
        self.photos = identities(photos)
        self._used: set[str] = set()
        for target in self.targets:
            check_target(target, MEDIA_TYPES, self.photos)

    def write(self, game: GameSource, *parts: str) -> list[str]:
        """Returns the names written. `parts` go before the suffix, to tell several games apart."""
        tail = "".join(f"-{part}" for part in parts)
        fresh, copy = tail, 1
        while fresh.casefold() in self._used:
            copy += 1
            fresh = f"{tail}-{copy}"
        self._used.add(fresh.casefold())
        files = [target.with_stem(target.stem + fresh) for target in self.targets]
        for file in files:
            check_target(file, MEDIA_TYPES, self.photos)
        save_game(game, *files, overwrite=self.overwrite)
        return [str(file) for file in files]

    def rewrite(self, game: GameSource) -> list[str]:
        """The same game once more, under the same names."""
        self._used.clear()
        return self.write(game)


def check_target(target: Path, suffixes: Collection[str], inputs: set[FileIdentity]) -> None:
    """Not even --overwrite lets a command write over a photo that it was given."""
    try:
        known_suffix(target.suffix, suffixes)
    except InputError as error:
        raise InputError(error.code, f"{target} names no format. {error.message}") from None
    if identities([target]) & inputs:
        raise InputError("bad_option", f"{target} is being read, so it cannot be written as well.")


def identities(paths: Sequence[Path]) -> set[FileIdentity]:
    """Of those that exist. The same for every name of a file, be it a link or in another letter case."""
    found = set()
    for path in paths:
        with suppress(OSError, ValueError):
            status = path.stat()
            found.add((status.st_dev, status.st_ino))
    return found
