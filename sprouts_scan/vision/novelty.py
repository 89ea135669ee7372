"""Tells new ink from old, by what is left when an earlier photo's backdrop is taken from a view."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from sprouts_scan.game.drawing import Backdrop
from sprouts_scan.polyline import Points, middle_value, project
from sprouts_scan.vision.alignment import Alignment, looked_up
from sprouts_scan.vision.backdrop import CELL_PX, Plane, from_levels, stored, without_shade
from sprouts_scan.vision.fine_pass import View
from sprouts_scan.vision.illumination import PAPER_LEVEL

# Two photos of the same ink differ in contrast by no more than this factor.
MAX_GAIN = 1.6
# Old ink with less than this share of its contrast is covered or out of the frame, and no measure for the rest.
IN_SIGHT_SHARE = 0.3
# Old ink does not vanish. Where it seems to within so many cells, by more than this share of a mark's own ink, the
# photos do not lie well on each other.
VANISHED_SHARE = 0.35
VANISHED_CELLS = 7
# A mark with less ink than this, blurred, is judged as if it had that much.
FAINTEST_INK = 0.006
# Refused ink is noted where this share of it is new. Its strength is stored up to the second figure.
REFUSED_SHARE = 0.4
MAX_STRENGTH = 3.0
# The lines of one game usually differ in strength by this much. One as strong as they was not rubbed out, however dark
# another photo showed it.
STRENGTH_SPREAD = 0.2
# Outside the old ink, a photo's tilt is a guess. Refused ink may lie off by this share of its distance from there, up to so many cells.
DRIFT_SHARE = 0.1
MAX_DRIFT_CELLS = 6


class Change(NamedTuple):
    """The share of a mark's ink that is `new`, which may be too low by `unsure`.

    `strength` is its darkness against the game's ink. `left` is the new part of that, against what a refused photo
    added there.
    """

    new: float
    unsure: float
    strength: float
    left: float


def _with_drift(refused: Plane, game_cells: Points) -> Plane:
    hull = cv2.convexHull(game_cells.round().astype(np.int32))
    outside = cv2.fillConvexPoly(np.ones(refused.shape, np.uint8), hull, 0)
    drift_cells = DRIFT_SHARE * cv2.distanceTransform(outside, cv2.DIST_L2, 3)
    for cells in range(1, MAX_DRIFT_CELLS + 1):
        refused = np.where(drift_cells >= cells, cv2.dilate(refused, None), refused)
    return refused


class Novelty:
    """A view against a backdrop, and against the ink that photos have shown since, which was `refused`.

    `carry` leads from the backdrop's photo to the view, where `old_ink` is the game so far.
    """

    def __init__(
        self,
        backdrop: Backdrop,
        refused: Backdrop | None,
        view: View,
        carry: Callable[[Points], Points],
        old_ink: Points,
    ) -> None:
        self.from_photo, before = backdrop.from_photo, without_shade(from_levels(backdrop.levels))
        self.refused = 0 * before
        if refused and refused.levels.shape == before.shape:
            self.refused = MAX_STRENGTH * from_levels(refused.levels)
        # A printed line that is taken off one photo may be left on the next, so both keep theirs.
        ruled = 1 - (1 - view.darkness) * view.printed / np.float32(PAPER_LEVEL)
        to_photo = np.linalg.inv(backdrop.from_photo)
        self.laid = laid = Alignment(before, ruled, lambda cells: carry(project(to_photo, cells)), old_ink)
        now, self.own, game = laid.ink_of(ruled), laid.ink_of(view.darkness), laid.cells_at(old_ink)
        self.refused_nearby = _with_drift(self.refused, game) if refused else self.refused
        ratios = looked_up(now, game) / looked_up(before, game).clip(FAINTEST_INK)
        in_sight = ratios >= min(IN_SIGHT_SHARE, ratios.max())
        gain = np.float32(np.clip(np.median(ratios[in_sight]), 1 / MAX_GAIN, MAX_GAIN))
        shown = ((laid.places > 0) & (laid.places < view.darkness.shape[::-1])).all(2)
        self.added = (now / gain - before) * shown
        self.vanished = cv2.dilate(-self.added, np.ones((VANISHED_CELLS,) * 2, np.uint8))
        self.vanished -= np.median(self.vanished[::4, ::4])
        peaks = looked_up(cv2.dilate(view.darkness, np.ones((CELL_PX + 1,) * 2, np.uint8)), laid.places)
        self.strength = peaks / max(float(np.median(looked_up(peaks, game)[in_sight])), FAINTEST_INK)

    def of(self, mark: Points) -> Change | None:
        """None where the earlier photo does not show the mark's place."""
        at = self.laid.cells_at(mark[:: len(mark) // 40 + 1])
        at = at[:, ((at[0] > 1) & (at[0] < np.subtract(self.added.shape[::-1], 2))).all(1)]
        if not at.size:
            return None
        added, own = (float(looked_up(each, at).mean()) for each in (self.added, self.own))
        strength, refused, vanished = (
            float(middle_value(looked_up(each, at)[0]))
            for each in (self.strength, self.refused_nearby, self.vanished)
        )
        own = max(own, FAINTEST_INK)
        unsure = max(0.0, vanished / own - VANISHED_SHARE)
        # An old line stays dark under a dot that was rubbed out, so only the new share counts.
        fresh = strength * min(1.0, added / own + unsure)
        left = max(fresh / max(refused, FAINTEST_INK), fresh - STRENGTH_SPREAD)
        return Change(added / own, unsure, strength, left)

    def with_refused(self) -> Backdrop:
        """All ink that has been seen since the backdrop, this view's too. An eraser smears it, so its peaks count."""
        share = (self.added / self.own.clip(FAINTEST_INK)).clip(0, 1)
        new = ((share > REFUSED_SHARE) & (self.added > FAINTEST_INK)).view(np.uint8)
        seen = np.maximum(self.refused, self.strength * share * cv2.dilate(new, None))
        return stored(seen / MAX_STRENGTH, self.from_photo)
