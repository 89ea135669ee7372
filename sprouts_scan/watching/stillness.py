"""Tells when the sheet has come to rest. The page does the same on the device, in `stillness.js`."""

from collections import deque
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.sources.frames import Frame, fitted

# Shorter pauses are part of drawing.
SETTLE_S = 0.45
# The rest must last this long if something beside the game moves, or if a hand has come: it hardly moves while it inks a dot.
WARY_SETTLE_S = 1.1
# A hand has come if the game differs this many pixels from each of so many earlier looks. New ink changes fewer.
HAND_PIXELS = 120
LOOKS_KEPT = 3
# What happens beside the game is looked at no more often than this.
BESIDE_EVERY_S = 3.0
# So many frames of a rest are combined. Movement is measured against the oldest.
BURST_FRAMES = 4
# At this size a hand shows, and noise and the tremor of a resting hand do not.
THUMBNAIL_SIDE_PX = 160
# A pixel has changed if its logarithm lies this far from all that were round it. Exposure is taken out first.
CHANGE = 0.1
# Added to grey levels, so that noise in the dark is no change.
DARK_FLOOR = 24
# A fingertip changes more pixels than this.
MOVING_PIXELS = 16
# A camera in the hand wanders this far during a burst.
WANDER_PX = 3

Area = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the frame."""
WHOLE: Area = (0, 0, 1, 1)
MIDDLE: Area = (0.2, 0.2, 0.8, 0.8)

_Thumbnail = NDArray[np.float32]
_SHIFTS = sorted(product(range(-WANDER_PX, WANDER_PX + 1), repeat=2), key=np.linalg.norm)


class Rest:
    """The frames since anything last moved in one area."""

    def __init__(self) -> None:
        self.since_s = self._now_s = -np.inf
        self._burst: deque[tuple[Frame, _Thumbnail]] = deque(maxlen=BURST_FRAMES)

    @property
    def lasted_s(self) -> float:
        return self._now_s - self.since_s

    @property
    def frames(self) -> list[Frame]:
        return [frame for frame, _ in self._burst]

    def see(self, frame: Frame, thumbnail: _Thumbnail, area: Area) -> None:
        if not self._burst or _differ(self._burst[0][1], thumbnail, area, MOVING_PIXELS):
            self._burst.clear()
            self.since_s = frame.time_s
        self._burst.append((frame, thumbnail))
        self._now_s = frame.time_s


class Stillness:
    """Whoever judges the frames says where the game lies, and after how long a rest it wants to look `again_at_s`."""

    def __init__(self) -> None:
        self.game_area, self.again_at_s = MIDDLE, np.inf
        self.game, self._whole = Rest(), Rest()
        self._looked_s = -np.inf
        self._looked_at: deque[_Thumbnail] = deque(maxlen=LOOKS_KEPT)

    @property
    def is_behind(self) -> bool:
        """Whether something has moved over the game since the last look."""
        return self.game.since_s > self._looked_s

    def is_worth_a_look(self, frame: Frame) -> bool:
        """Takes the next frame. If this is true, the frames to look at are `game.frames`."""
        size = fitted(frame.size, THUMBNAIL_SIDE_PX)
        thumbnail = np.log(
            cv2.resize(frame.glimpse, size, interpolation=cv2.INTER_AREA) + np.float32(DARK_FLOOR)
        )
        game, whole = self.game, self._whole
        game.see(frame, thumbnail, self.game_area)
        whole.see(frame, thumbnail, WHOLE)
        all_rests = min(game.lasted_s, whole.lasted_s) >= SETTLE_S
        if self.is_behind:
            is_due = game.lasted_s >= WARY_SETTLE_S or (all_rests and not self._has_a_hand(thumbnail))
        else:
            is_news = all_rests and self._looked_s < min(whole.since_s, frame.time_s - BESIDE_EVERY_S)
            is_due = is_news or game.lasted_s >= self.again_at_s
        if is_due:
            self._looked_s = frame.time_s
            self._looked_at.append(thumbnail)
        return is_due

    def _has_a_hand(self, now: _Thumbnail) -> bool:
        differs = [_differ(earlier, now, self.game_area, HAND_PIXELS) for earlier in self._looked_at]
        return bool(differs) and all(differs)


def _differ(before: _Thumbnail, now: _Thumbnail, area: Area, pixels: int) -> bool:
    """Whether more than so many pixels of this area differ, however the frames are shifted on each other."""
    if before.shape != now.shape:
        return True
    sides = np.array(now.shape[::-1] * 2)
    left, top, right, bottom = np.clip(np.rint(sides * area).astype(int), WANDER_PX, sides - WANDER_PX)
    now = (now - np.median(now - before))[top:bottom, left:right]
    least, most = cv2.erode(before, None) - CHANGE, cv2.dilate(before, None) + CHANGE
    windows = (np.s_[top + y : bottom + y, left + x : right + x] for x, y in _SHIFTS)
    return all(np.count_nonzero((now < least[at]) | (now > most[at])) > pixels for at in windows)
