"""Shows a ruling on its photo: labels, degrees, the new move, and a ring at any foul or doubt."""

import re

from sprouts_scan.errors import wrong_type
from sprouts_scan.game import sentences
from sprouts_scan.game.ruling import Ruling, Scan, ScannedGame, Verdict
from sprouts_scan.render.overlay import Overlay
from sprouts_scan.render.palette import AMBER, DARK, VERMILION
from sprouts_scan.sources.photo import PhotoSource, as_photo

RING_PX = 42


def annotate(photo: PhotoSource, ruling: Ruling | Scan | ScannedGame, *, caption: bool = True) -> bytes:
    """The photo with its ruling drawn on it, as a JPEG. Without the caption it keeps the photo's shape."""
    if not isinstance(ruling, Ruling | Scan | ScannedGame):
        raise wrong_type("ruling", "a Ruling, a Scan or one of its games", ruling)
    shown = Scan("", (ruling,)) if isinstance(ruling, ScannedGame) else ruling
    overlay = Overlay(as_photo(photo))
    parts = [shown] if isinstance(shown, Ruling) else shown.games
    for part in parts:
        if part.drawing:
            overlay.mark_drawing(
                part.drawing, {move.new for move in part.moves} if isinstance(part, Ruling) else ()
            )
        for findings, colour in ((part.violations, VERMILION), (part.doubts, AMBER)):
            for place in filter(None, (finding.place for finding in findings)):
                overlay.ring(place, RING_PX, colour, 6)
    if isinstance(shown, Scan) and len(shown.games) > 1:
        for number, game in enumerate(shown.games, 1):
            overlay.number_game(game.drawing, number)
    if caption:
        is_illegal = any(part.verdict is Verdict.ILLEGAL for part in parts)
        overlay.caption(_caption(shown), VERMILION if is_illegal else DARK)
    return overlay.jpeg()


def _caption(ruling: Ruling | Scan) -> list[str]:
    if isinstance(ruling, Ruling):
        return list(_once_each(sentences.describe_ruling(ruling)))
    games = [" ".join(_once_each(sentences.describe_game(game))) for game in ruling.games]
    if len(games) > 1:
        games = [f"Game {number}. {said}" for number, said in enumerate(games, 1)]
    return games + [doubt.message for doubt in ruling.doubts]


def _once_each(said: list[str]) -> dict[str, None]:
    """The rings show the places, so one sentence serves all findings of a kind."""
    return dict.fromkeys(re.sub(r" \(at -?\d+, -?\d+\)$", "", sentence) for sentence in said)
