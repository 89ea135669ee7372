"""Which game on a photo is meant."""

from collections.abc import Sequence

import numpy as np
import shapely

from sprouts_scan.errors import InputError
from sprouts_scan.game.ruling import Finding, Ruling, Scan, ScannedGame, State, Verdict
from sprouts_scan.polyline import Place
from sprouts_scan.referee.findings import Reason
from sprouts_scan.referee.options import crop_within
from sprouts_scan.referee.scanning import scan_view
from sprouts_scan.sources.photo import Photo
from sprouts_scan.vision.fine_pass import View, view_of

# A tap means a game that lies within this share of the photo's long side.
TAP_REACH_SHARE = 0.05

NO_DOTS = "No dots are marked. Correct the reading: add them, or pick the game."
_WHICH_GAME = (
    "There are several games here and it is unclear which is being played. "
    "Take the photo closer, or correct the reading and pick it."
)


def opening(scan: Scan) -> Ruling:
    """The first photo: the game being played is the only one there, or the only one that can go on."""
    playable = [
        game
        for game in scan.games
        if game.verdict is Verdict.LEGAL and game.result.state is State.IN_PROGRESS
    ]
    # A part that cannot be read may be the rest of the same game.
    in_parts = scan.split_guessed and any(game.verdict is Verdict.UNRESOLVED for game in scan.games)
    games = playable if playable and not in_parts else list(scan.games)
    if len(games) != 1:
        doubts = (Finding(Reason.CROWDED.value, _WHICH_GAME),) if games else scan.doubts
        return Ruling("", Verdict.UNRESOLVED, doubts=doubts)
    return games[0].as_ruling()


def picked(photo: Photo, places: Sequence[Place]) -> tuple[list[Ruling], View]:
    """The photo read alone, as one ruling for each part of the game that is meant.

    One place is a tap on the game, two are opposite corners of a box, and more are a ring round it.
    """
    points, crop = np.array(places).reshape(-1, 2), None
    if len(points) > 1:
        crop = crop_within((*points.min(0), *np.ptp(points, axis=0)), photo.size)
    view = view_of(photo, crop)
    scan = scan_view(view, None, False, crop, ())
    if not places:
        return [opening(scan)], view
    pointed = shapely.MultiPoint(points)
    if crop:
        ring = pointed.envelope if len(points) == 2 else pointed.convex_hull
        inside = [game for game in scan.games if shapely.contains_xy(ring, game.drawing.places).mean() > 0.5]
        nothing = Ruling("", Verdict.UNRESOLVED, doubts=(Finding(Reason.NO_GAME.value, NO_DOTS),))
        return [game.as_ruling() for game in inside] or [nothing], view
    game = min(scan.games, key=lambda game: _outline(game).distance(pointed), default=None)
    if game is None or _outline(game).distance(pointed) > TAP_REACH_SHARE * max(photo.size):
        raise InputError("bad_option", "No game was read there. Draw a ring round it.")
    return [game.as_ruling()], view


def _outline(game: ScannedGame) -> shapely.Geometry:
    drawing = game.drawing
    return shapely.MultiPoint(np.vstack([drawing.places, *(line.path for line in drawing.lines)])).convex_hull
