"""A referee for the pencil game Sprouts that works from phone photos.

The names in `__all__` are the public interface. Submodules are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sprouts_scan.disputes import RouteAnswer, RouteCheck, check_route, draw_answer, find_route
    from sprouts_scan.errors import InputError
    from sprouts_scan.export.degrees import DegreeRow, degree_record
    from sprouts_scan.export.opening import load_game
    from sprouts_scan.export.reviewing import GameReview, review_game
    from sprouts_scan.export.saving import save_game
    from sprouts_scan.game.drawing import Answer, Dot, Drawing, Line, Question
    from sprouts_scan.game.ruling import Finding, Move, Result, Ruling, Scan, ScannedGame, State, Verdict
    from sprouts_scan.kit import kit_pdf
    from sprouts_scan.pictures.annotation import annotate
    from sprouts_scan.referee.overruling import TracedMove
    from sprouts_scan.referee.referee import Referee
    from sprouts_scan.referee.scanning import scan
    from sprouts_scan.rules.position import Player
    from sprouts_scan.sources.photo import Photo

__all__ = [
    "Answer",
    "DegreeRow",
    "Dot",
    "Drawing",
    "Finding",
    "GameReview",
    "InputError",
    "Line",
    "Move",
    "Photo",
    "Player",
    "Question",
    "Referee",
    "Result",
    "RouteAnswer",
    "RouteCheck",
    "Ruling",
    "Scan",
    "ScannedGame",
    "State",
    "TracedMove",
    "Verdict",
    "annotate",
    "check_route",
    "degree_record",
    "draw_answer",
    "find_route",
    "kit_pdf",
    "load_game",
    "review_game",
    "save_game",
    "scan",
]

# Loaded on first use: the image libraries take a second to import, and the rules need none of them.
_HOMES = {
    "disputes": ("RouteAnswer", "RouteCheck", "check_route", "draw_answer", "find_route"),
    "game.drawing": ("Answer", "Dot", "Drawing", "Line", "Question"),
    "errors": ("InputError",),
    "export.degrees": ("DegreeRow", "degree_record"),
    "export.opening": ("load_game",),
    "export.reviewing": ("GameReview", "review_game"),
    "export.saving": ("save_game",),
    "referee.overruling": ("TracedMove",),
    "referee.referee": ("Referee",),
    "referee.scanning": ("scan",),
    "kit": ("kit_pdf",),
    "sources.photo": ("Photo",),
    "pictures.annotation": ("annotate",),
    "rules.position": ("Player",),
    "game.ruling": ("Finding", "Move", "Result", "Ruling", "Scan", "ScannedGame", "State", "Verdict"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
