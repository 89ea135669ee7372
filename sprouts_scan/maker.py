"""The mark by which the files that this program wrote are told from the users' own."""

from pathlib import Path

MAKER = "Exported by sprouts-scan"
"""In every drawing, page, graph and text."""

# Every export has the mark within this many bytes of its start, except GraphML, which has it near its end.
_MARK_WITHIN_BYTES = 4096
# Above the size of a kit with every number on a sheet of its own.
_MAX_KIT_BYTES = 100_000_000


def is_own_export(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            start = file.read(_MARK_WITHIN_BYTES)
            if start.startswith(b"%PDF"):
                return _is_untouched_kit(start + file.read(_MAX_KIT_BYTES))
            if b"<graphml" in start:
                file.seek(max(0, path.stat().st_size - _MARK_WITHIN_BYTES))
                start += file.read()
    except OSError:
        return False
    return MAKER.encode() in start


def _is_untouched_kit(pdf: bytes) -> bool:
    """A kit that was played on with a stylus still names its creator, but is added to or written anew."""
    as_written = b"/Creator (sprouts-scan)" in pdf and b"ReportLab" in pdf[:100]
    return as_written and pdf.count(b"%%EOF") == 1 and pdf.rstrip().endswith(b"%%EOF")
