"""Plans the fine pass: which part of the photo it reads, and at what scale."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely

from sprouts_scan.polyline import Homography, Points, local_scale, project
from sprouts_scan.vision.coarse_pass import Overview
from sprouts_scan.vision.dots import DotCandidate, usual_radius_px
from sprouts_scan.vision.network import InkMaps
from sprouts_scan.vision.resampling import corners_of

# A game is scaled to about this size, as long as its dots stay within the radii that the network knows best.
DRAWING_SIDE_PX = 750
DOT_RADIUS_RANGE_PX = (6.0, 9.5)
# The coarse pass can take parts of a large ring for small dots, or round letters for large ones. Dots that come out
# beyond these radii are read again.
MIN_DOT_RADIUS_PX = 4.2
MAX_DOT_RADIUS_PX = 13.0
# A second look is this many times closer.
CLOSER = 1.35
# Enlarging the photo beyond this adds blur and no detail.
MAX_ENLARGEMENT = 2.0
# This bounds time and memory.
MAX_VIEW_PIXELS = 2_000_000
# The network needs this much paper round a mark to tell it from ruling.
MARGIN_PX = 72
# The view holds every mark that the coarse pass gives this logit: a bare dot can be too small for it.
POSSIBLE_DOT_LOGIT = -4.0
# It can miss one altogether. So in an opening, which has fewer points of line than this, or where its dots are
# smaller than this, the view reaches this share of the game's size further.
OPENING_POINTS = 150
SURELY_SEEN_PX = 3.2
OPENING_SHARE = 0.6
# Lines are gathered in cells of this size, wherever the line map is above this.
CELL_PX = 8
POSSIBLE_LINE = 0.15
# A line this firm, or a dot this likely, that comes this near the view's edge was cut by it. So much more is then read round that place.
CUT_LINE = 0.4
CUT_DOT_LOGIT = -2.5
CUT_PX = 8
FOLLOWING_PX = 200


@dataclass(frozen=True, eq=False)
class Framing:
    """What to read: `points` on the flat sheet, inside its `outline`, at `zoom`. `flat` leads there from the photo."""

    flat: Homography
    outline: Points
    points: Points
    zoom: float

    @property
    def window(self) -> tuple[Homography, tuple[int, int]]:
        """The homography from the photo to the view, and the view's size."""
        # Beyond the frame the picture only repeats its edge, in streaks that would pass for lines.
        low = np.maximum(self.points.min(0) - MARGIN_PX / self.zoom, self.outline.min(0))
        span = np.maximum(
            np.minimum(self.points.max(0) + MARGIN_PX / self.zoom, self.outline.max(0)) - low, 1
        )
        zoom = min(self.zoom, (MAX_VIEW_PIXELS / span.prod()) ** 0.5)
        width, height = (4 * np.rint(span * zoom / 4).clip(2)).astype(int).tolist()
        return np.array([[zoom, 0, -zoom * low[0]], [0, zoom, -zoom * low[1]], [0, 0, 1]]) @ self.flat, (
            width,
            height,
        )

    def closer(self) -> Framing:
        return replace(self, zoom=CLOSER * self.zoom)

    def mended(self, maps: InkMaps, dots: list[DotCandidate]) -> Framing | None:
        """A better framing, if what was read in this one shows that it is too close or too narrow."""
        from_photo, size = self.window
        to_flat, radius_px = self.flat @ np.linalg.inv(from_photo), usual_radius_px(dots)
        ink = _hanging_together(np.array([dot.place for dot in dots if dot.logit > 0]), maps, CUT_LINE)
        ink = np.vstack([ink, *(dot.place for dot in dots if dot.logit > CUT_DOT_LOGIT)])
        cut = project(to_flat, ink[((ink < CUT_PX) | (ink > np.array(size) - CUT_PX)).any(1)])
        cut = cut[shapely.contains_xy(shapely.Polygon(self.outline).buffer(-2 * CUT_PX / self.zoom), cut)]
        too_small = radius_px < MIN_DOT_RADIUS_PX and len(ink) and self.zoom < MAX_ENLARGEMENT / CLOSER
        if radius_px < MAX_DOT_RADIUS_PX and not too_small and not len(cut):
            return None
        zoom = float(np.clip(self.zoom, *(np.array(DOT_RADIUS_RANGE_PX) / (radius_px * to_flat[0, 0]))))
        further = FOLLOWING_PX / zoom
        return replace(
            self,
            points=np.vstack([self.points, cut - further, cut + further]),
            zoom=min(zoom, MAX_ENLARGEMENT),
        )


def framing_of(overview: Overview, sheet_corners: Points | None, flat: Homography) -> Framing:
    to_flat = flat @ overview.to_photo
    frame = project(
        overview.to_photo, corners_of((0, 0, overview.picture.shape[1], overview.picture.shape[0]))
    )
    outline = project(flat, frame if sheet_corners is None else sheet_corners)

    def game_ink(least_logit: float) -> Points:
        places = np.array([dot.place for dot in overview.dots if dot.logit > least_logit]).reshape(-1, 2)
        places = places[shapely.contains_xy(shapely.Polygon(outline), project(to_flat, places))]
        return project(to_flat, _hanging_together(places, overview.maps, POSSIBLE_LINE))

    possible, likely = game_ink(POSSIBLE_DOT_LOGIT), game_ink(0)
    if not len(possible):
        return Framing(flat, outline, outline.mean(0)[None], 1.0)
    radius = usual_radius_px(overview.dots) * local_scale(to_flat, overview.dots[0].place)
    zoom = DRAWING_SIDE_PX / max(1.0, np.ptp(likely if len(likely) else possible, axis=0).max())
    zoom = np.clip(zoom, *(np.array(DOT_RADIUS_RANGE_PX) / radius))
    if len(likely) < OPENING_POINTS or usual_radius_px(overview.dots) < SURELY_SEEN_PX:
        game = likely if len(likely) > 1 else possible
        further = OPENING_SHARE * np.ptp(game, axis=0).max()
        possible = np.vstack([possible, game.min(0) - further, game.max(0) + further])
    return Framing(flat, outline, possible.clip(outline.min(0), outline.max(0)), min(zoom, MAX_ENLARGEMENT))


def _hanging_together(places: Points, maps: InkMaps, least: float) -> Points:
    """These places, and points on all lines above `least` that lead from them, even with short breaks."""
    points = np.vstack([places.reshape(-1, 2), maps.on_lines(least)[::2]])
    cells = np.zeros(np.array(maps.line.shape) // CELL_PX + 1, np.uint8)
    columns, rows = (points // CELL_PX).astype(int).T
    cells[rows, columns] = 1
    pieces = cv2.connectedComponents(cv2.dilate(cells, None))[1][rows, columns]
    return points[np.isin(pieces, pieces[: len(places)])]
