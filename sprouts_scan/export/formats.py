"""A game as the bytes of a file, in the format that a suffix names."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sprouts_scan.files import known_suffix

if TYPE_CHECKING:
    from sprouts_scan.game.history import Game

MEDIA_TYPES = {
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".html": "text/html; charset=utf-8",
    ".graphml": "application/graphml+xml",
    ".txt": "text/plain; charset=utf-8",
}
PICTURE_SUFFIXES = (".svg", ".png")


def export(game: Game, suffix: str) -> bytes:
    """`suffix` is a key of `MEDIA_TYPES`. Only the libraries that this format needs are imported."""
    match known_suffix(suffix, MEDIA_TYPES):
        case ".json":
            from sprouts_scan.game.record import dump_record

            return dump_record(game)
        case ".html":
            from sprouts_scan.render.replay import replay_file

            return replay_file(game)
        case ".graphml":
            from sprouts_scan.export.graphml import graphml_file

            return graphml_file(game)
        case ".txt":
            from sprouts_scan.export.tournament import notation_file

            return notation_file(game)
        case picture_suffix:
            from sprouts_scan.render.results import picture_of

            return picture_of(game, picture_suffix)
