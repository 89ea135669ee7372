"""What keeps a photo from showing the paper: blur, darkness, glare, things in the way, the frame."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, Vector, as_complex, heading, middle_value, normals, project
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.illumination import SHRINK, sample

# Paper that takes no more of the light than this holds no line, however faint.
BLANK_CONTRAST = 0.03
# Below this grey level of the paper, noise swamps pencil.
DARK_PAPER_LEVEL = 28
# Glare is brighter than the paper at most of the game, and than all round at these shares of the game's size.
# A shadow leaves a bright side, but no bright island.
GLARE_REACH_SHARES = (0.2, 0.35)
# Skin is redder than paper by this much, in log(red / green); shadows shift it by half as much.
SKIN_REDNESS = 0.21
# A shift this large in any direction of colour is another material, not another light.
FOREIGN_COLOUR = 0.6
# An old line shows where the maps are above this.
SEEN_LINE = 0.3
# At the rim of a cover of any colour, the paper's brightness changes by this factor within a dot width. Soft light changes less.
RIM_RATIO = 1.1
# A line that ends this near the photo's edge was cut off by it.
FRAME_MARGIN_PX = 7
# Edges of a whole photo look about this much steeper at a fine scale than at a coarse one, or less,
# when it is out of focus. Sharp photos give over 2.5.
UNFOCUSED_STEEPNESS = 1.9

_ACROSS_PX = np.arange(-7.0, 8)
_AROUND_PX = np.array([(x, y) for x in (-3, 0, 3) for y in (-3, 0, 3)])
_SQUARE = np.array([(x, y) for x in range(-4, 5) for y in range(-4, 5)]) / 4
_WITHIN_DOT_PX = np.array([(x, y) for x in range(-6, 7, 2) for y in range(-6, 7, 2)])


def contrast_of(mark: Points, view: View) -> float:
    """How much darker than the paper beside it a path or a dot is, as a share of the light."""
    if len(mark) == 1:
        return float(np.sort(sample(view.darkness, mark + _WITHIN_DOT_PX))[-len(_WITHIN_DOT_PX) // 4])
    step = len(mark) // 80 + 1
    points = as_complex(mark)[::step] + as_complex(normals(mark))[::step] * _ACROSS_PX[:, None]
    across = middle_value(sample(view.darkness, points.view(float).reshape(*points.shape, 2)))
    return float(across[4:-4].max() - middle_value(np.r_[across[:2], across[-2:]]))


def unseen_along(old_line: Points, view: View) -> NDArray[np.bool_]:
    """The points at which the maps show neither a line nor a dot."""
    around = old_line[:, None] + _AROUND_PX
    return np.maximum(sample(view.maps.line, around), sample(view.maps.disc, around)).max(1) < SEEN_LINE


def cover_along(old_line: Points, view: View, dot_width_px: float) -> Vector | None:
    """Where the line vanishes under something. A shadow has a rim too, but the ink goes on beneath it."""
    unseen = unseen_along(old_line, view)
    if unseen.sum() < dot_width_px or contrast_of(old_line[unseen], view) > BLANK_CONTRAST:
        return None
    for place in old_line[np.flatnonzero(np.diff(unseen))]:
        brightness = sample(view.paper, (place + _AROUND_PX * dot_width_px / 3) / SHRINK).sum(1)
        if brightness.max() > RIM_RATIO * brightness.min():
            return place
    return None


class Conditions:
    """The state of the view round one game, whose ink is at these points."""

    def __init__(self, view: View, ink: Points) -> None:
        self.view, self.ink = view, ink

    @cached_property
    def _paper_at_ink(self) -> NDArray[np.float32]:
        return middle_value(sample(self.view.paper, self.ink / SHRINK).T.astype(np.float32))

    def _is_foreign(self, colours: NDArray) -> NDArray[np.bool_]:
        blue, green, red = (
            np.log((colours[..., at] + 6.0) / (self._paper_at_ink[at] + 6)) for at in range(3)
        )
        return (red - green > SKIN_REDNESS) | (np.maximum(abs(red - blue), abs(red - green)) > FOREIGN_COLOUR)

    def _foreign_at(self, points: Points) -> NDArray[np.bool_]:
        return self._is_foreign(sample(self.view.paper, points / SHRINK))

    @property
    def too_dark(self) -> bool:
        return bool(self._paper_at_ink.max() < DARK_PAPER_LEVEL)

    def out_of_frame(self, place: Vector) -> bool:
        frame = self.view.in_frame.astype(np.float32)
        return bool(cv2.pointPolygonTest(frame, (float(place[0]), float(place[1])), True) < FRAME_MARGIN_PX)

    def off_paper(self, place: Vector) -> bool:
        """Whether this place is outside the sheet, cut by the frame, or on something of another colour."""
        if (corners := self.view.sheet_corners) is not None:
            sheet = project(self.view.from_photo, corners).astype(np.float32)
            if cv2.pointPolygonTest(sheet, (float(place[0]), float(place[1])), True) < FRAME_MARGIN_PX:
                return True
        return self.out_of_frame(place) or bool(self._foreign_at(place))

    def glare_in(self, points: Points, ratio: float) -> Vector | None:
        """The middle of a patch among these points that is this many times as bright as the paper round it."""
        grey = cv2.cvtColor(self.view.paper, cv2.COLOR_BGR2GRAY)
        hull = cv2.convexHull(np.rint(points / SHRINK).astype(np.int32))
        # What glare hides was not read, so it may lie just outside what was.
        area = cv2.fillConvexPoly(np.zeros_like(grey), hull, 1)
        cv2.polylines(area, [hull], True, 1, 1 + int(GLARE_REACH_SHARES[0] * np.ptp(hull, axis=0).max()))
        _, brightest, _, at = cv2.minMaxLoc(grey, area)
        rim = (
            np.array([heading(step * np.pi / 6) for step in range(12)])
            * np.ptp(points, axis=0).max()
            / SHRINK
        )
        around = min(np.sort(sample(grey, at + share * rim))[-2] for share in GLARE_REACH_SHARES)
        usual = np.median(sample(grey, points / SHRINK))
        return SHRINK * np.array(at, float) if brightest > ratio * max(around, usual) else None

    def hand_at(self, place: Vector, reach_px: float) -> bool:
        """Whether a hand, or anything else that is not the paper's colour, is within reach of this place."""
        return bool(self._foreign_at(place + reach_px * _SQUARE).mean() > 0.1)

    def covered_at(self, place: Vector, reach_px: float) -> bool:
        """Whether a hand, or something dark and wider than any stroke, is within reach of this place."""
        dark = sample(self.view.darkness, place + reach_px * _SQUARE) > 0.3
        return self.hand_at(place, reach_px) or bool(dark.mean() > 0.3)

    def cover_over(self, points: Points, dot_width_px: float) -> Vector | None:
        """The middle of whatever hides paper among these points or just outside them."""
        area = np.zeros(self.view.paper.shape[:2], np.uint8)
        hull = cv2.convexHull(np.rint(points / SHRINK).astype(np.int32))
        cv2.fillConvexPoly(area, hull, 1)
        cv2.polylines(area, [hull], True, 1, max(1, round(2 * dot_width_px / SHRINK)))
        cells = np.flatnonzero(area)
        cells = cells[self._is_foreign(self.view.paper.reshape(-1, 3).take(cells, axis=0))]
        hidden = np.column_stack(np.unravel_index(cells, area.shape))[:, ::-1] * SHRINK
        return hidden.mean(0) if len(hidden) * SHRINK**2 > 2 * dot_width_px**2 else None

    def darkest_round(self, places: Points, radius_px: float) -> float:
        """The share of light that the darkest part of a typical one of these dots takes."""
        offsets = np.array([share * heading(step) for step in range(12) for share in (0.3, 0.6, 0.9)])
        return float(np.median(sample(self.view.darkness, places[:, None] + radius_px * offsets).max(axis=1)))

    def edge_width_px(self, points: Points, reach_px: float, percentile: float = 50) -> float:
        """Over how many pixels the ink at these points fades into paper."""
        steps = np.arange(-round(reach_px), round(reach_px) + 1)
        picked = points[:: len(points) // 60 + 1]
        patches = sample(
            self.view.darkness, picked[:, None, None] + np.stack(np.meshgrid(steps, steps), axis=-1)
        )
        slopes = np.sqrt(np.square(np.gradient(patches, axis=(1, 2))).sum(axis=0).max(axis=(1, 2)))
        return float(np.percentile(patches.max(axis=(1, 2)) / np.maximum(slopes, 1e-3), percentile))


def out_of_focus(view: View) -> bool:
    """For a photo in which no game could be made out: whether all of its edges are soft."""
    grey = cv2.cvtColor(view.whole, cv2.COLOR_BGR2GRAY).astype(np.float32)

    def steepest(sigma_px: float) -> float:
        slopes = np.hypot(*np.gradient(cv2.GaussianBlur(grey, (0, 0), sigma_px)))
        return float(np.percentile(slopes[::2, ::2], 99.8))

    coarse = steepest(4)
    return coarse > 0.5 and steepest(1) < UNFOCUSED_STEEPNESS * coarse


def too_dark(view: View) -> bool:
    return bool(np.percentile(view.whole[::4, ::4].max(axis=2), 90) < DARK_PAPER_LEVEL + 10)
