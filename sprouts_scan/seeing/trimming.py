"""Trims what is no line: the whiskers and eyes that thinning adds, and overshoots."""

from sprouts_scan.polyline import distances
from sprouts_scan.seeing.choices import Chooser, Topic
from sprouts_scan.seeing.evidence import FIRM
from sprouts_scan.seeing.web import Piece, Web

# Junctions this close are one junction that thinning split.
SAME_JUNCTION_PX = 4.0
# Thinning leaves whiskers up to this long, and eyes up to this long where a line was drawn twice.
WHISKER_PX = 5.0
EYE_WIDTHS = 2.0
EYE_OPENING_PX = 5.0
# Two lines that leave a dot together may part and touch again within this length and this opening.
DOT_EYE_WIDTHS = 3.0
DOT_EYE_OPENING_WIDTHS = 0.5
# A dangling piece this many dot widths long is as likely an overshoot as a line.
STUB_WIDTHS = 1.7
STUB_ODDS_PER_WIDTH = 3.5
# Large rings do not make for long overshoots, so a dot width counts as no more than this.
MAX_WIDTH_PX = 16.0


def tidy(web: Web) -> None:
    """Remove what thinning adds: split junctions, whiskers, and eyes in a line."""
    web.dissolve_all()
    _fuse_close_junctions(web)
    changed = True
    while changed:
        changed = False
        for piece in sorted(web.pieces, key=lambda piece: piece.length):
            if piece in web.pieces and (_is_whisker(web, piece) or _is_eye(web, piece)):
                web.remove(piece)
                for node in piece.nodes:
                    web.dissolve(node)
                changed = True


def _fuse_close_junctions(web: Web) -> None:
    while close := [piece for piece in web.links() if piece.length < SAME_JUNCTION_PX]:
        keep, drop = close[0].nodes
        web.remove(close[0])
        while web.arms[drop]:
            web.rehang(web.arms[drop][0], keep, close[0].path[:1])
        web.dissolve(keep)


def _is_whisker(web: Web, piece: Piece) -> bool:
    a, b = piece.nodes
    if a == b:
        dot = web.dots.get(a)
        if dot:
            return bool(distances(piece.path, dot.place).max() < dot.radius + 0.7 * web.dot_width_px)
        return piece.length < EYE_WIDTHS * web.dot_width_px
    return piece.length < WHISKER_PX and any(
        web.is_free(x) and web.is_junction(y) for x, y in ((a, b), (b, a))
    )


def _is_eye(web: Web, piece: Piece) -> bool:
    a, b = piece.nodes
    longest_px, opening_px = EYE_WIDTHS * web.dot_width_px, EYE_OPENING_PX
    if a in web.dots or b in web.dots:
        longest_px = DOT_EYE_WIDTHS * web.dot_width_px
        opening_px = max(opening_px, DOT_EYE_OPENING_WIDTHS * min(web.dot_width_px, MAX_WIDTH_PX))
    if a == b or (a in web.dots and b in web.dots) or piece.length > longest_px:
        return False
    middle = piece.path[len(piece.path) // 2]
    twins = [arm.piece for arm in web.arms[a] if arm.far_node == b and arm.piece is not piece]
    return any(
        twin.length <= piece.length and distances(twin.path, middle).min() < opening_px for twin in twins
    )


def trim_stubs(web: Web, chooser: Chooser) -> None:
    """Drop short dangling pieces: overshoots, the ends of a tick, the stroke of a letter."""
    trimmed = True
    while trimmed:
        trimmed = False
        for piece in sorted(web.pieces, key=lambda piece: piece.length):
            widths = piece.length / min(web.dot_width_px, MAX_WIDTH_PX)
            if piece not in web.pieces or widths > 3 * STUB_WIDTHS or sum(map(web.is_free, piece.nodes)) != 1:
                continue
            if not chooser.choose(Topic.STUB, piece.path, _stub_odds(piece, widths)).taken:
                web.remove(piece)
                for node in piece.nodes:
                    web.dissolve(node)
                trimmed = True


def _stub_odds(piece: Piece, widths: float) -> float:
    """Only the part of its length that the line map believes in counts."""
    return STUB_ODDS_PER_WIDTH * (widths * min(1.0, piece.strength / FIRM) - STUB_WIDTHS)
