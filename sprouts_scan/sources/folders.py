"""The photos of a folder in the order in which they were taken, and what else lies there."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sprouts_scan.errors import InputError
from sprouts_scan.files import cause_of
from sprouts_scan.maker import is_own_export
from sprouts_scan.sources.capture_time import capture_time
from sprouts_scan.sources.kinds import FORMAT_NAMES, kind_of_file, refusal

# A file of such a name is meant as a photo, so if it is none it is reported as bad and not skipped.
_PHOTO_SUFFIX = re.compile(r"\.(jpe?g|jfif|hei[cf]|avif|png|webp|tiff?|bmp|gif|pdf)", re.IGNORECASE)
_LITTER = re.compile(
    r"\..*|(eh)?thumbs\.db|desktop\.ini|__MACOSX|@eaDir|Icon\r|\$RECYCLE\.BIN|System Volume Information"
    r"|lost\+found|.*\.aae|.*Zone\.Identifier",
    re.IGNORECASE | re.DOTALL,
)
# Programs that sync or download give a file such a suffix until it is whole.
_PARTIAL = re.compile(r"\.(part(ial)?|te?mp|(cr)?download|!sync)", re.IGNORECASE)
# More names than this in an error help nobody.
_SKIPPED_TOLD = 5


@dataclass(frozen=True)
class Skipped:
    """`message` names the file and says why."""

    file: Path
    message: str


@dataclass(frozen=True)
class Listing:
    files: list[Path]
    skipped: list[Skipped]


def listing_of(paths: Sequence[Path]) -> Listing:
    """Files as they are given, and in the place of each folder its photos."""
    parts = [_folder(path) if path.is_dir() else Listing([path], []) for path in paths]
    return Listing(
        [file for part in parts for file in part.files], [one for part in parts for one in part.skipped]
    )


def _folder(folder: Path) -> Listing:
    try:
        entries = sorted((path for path in folder.iterdir() if not _is_litter(path)), key=_natural)
        reasons = {path: _why_skipped(path) for path in entries}
    except OSError as error:
        raise InputError("unreadable_file", f"{folder} cannot be read: {cause_of(error)}.") from None
    photos = [path for path, reason in reasons.items() if reason is None]
    skipped = [Skipped(path, reason) for path, reason in reasons.items() if reason]
    if not photos:
        reasons_told = [one.message for one in skipped[:_SKIPPED_TOLD]]
        raise InputError(
            "missing_file", " ".join([f"{folder} holds no {FORMAT_NAMES} photos.", *reasons_told])
        )
    return Listing(_by_capture_time(photos), skipped)


def photos_so_far(entries: Sequence[Path]) -> list[Path]:
    """Those entries of a folder that are photos, in order, while others may still be on their way."""
    named = sorted(
        (path for path in entries if not (_is_litter(path) or _PARTIAL.fullmatch(path.suffix))), key=_natural
    )
    return _by_capture_time([path for path in named if _why_skipped(path) is None])


def _is_litter(path: Path) -> bool:
    return bool(_LITTER.fullmatch(path.name)) and path.suffix != ".icloud"


def _why_skipped(path: Path) -> str | None:
    name = path.name
    if path.is_dir():
        return f"{name} is a folder. Give it by itself to read its photos."
    if path.suffix == ".icloud":
        return f"{path.stem.lstrip('.')} is still in iCloud. Download it first."
    if path.exists() and not path.is_file():
        return f"{name} is not a photo."
    if name.lower().endswith(".annotated.jpg") or is_own_export(path):
        return f"{name} was written by sprouts-scan."
    kind = kind_of_file(path)
    if _PHOTO_SUFFIX.fullmatch(path.suffix) or (kind and kind.is_readable):
        return None
    return refusal(kind, name).message if kind else f"{name} is not a photo."


def _by_capture_time(photos: list[Path]) -> list[Path]:
    """Photos of the same instant keep their order, and so do all if one has no time."""
    times = {}
    for photo in photos:
        if (time := capture_time(photo)) is None:
            return photos
        times[photo] = time
    if not all(time.tzinfo for time in times.values()):
        times = {photo: time.replace(tzinfo=None) for photo, time in times.items()}
    return sorted(photos, key=times.__getitem__)


def _natural(path: Path) -> tuple[list[str | int], str]:
    """2.jpg before 10.jpg."""
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name
