"""Referees a stream of frames."""

import numpy as np

from sprouts_scan.game.drawing import Drawing
from sprouts_scan.referee.referee import Referee
from sprouts_scan.sources.frames import Frame
from sprouts_scan.sources.photo import Photo
from sprouts_scan.watching.calling import Call, Status, call_on
from sprouts_scan.watching.combining import Grey, still_of
from sprouts_scan.watching.order import in_order_seen
from sprouts_scan.watching.stillness import MIDDLE, Area, Stillness

# Enough for a few of each of several moves. The longer the drawing goes on, the more thinly they are spread.
MOST_GLIMPSES = 16
# The next move usually stays within this share of the game's size.
REACH_SHARE = 0.3


class Watcher:
    """`name` is what the rulings give as their photo. `call` and `photo` are of the latest look."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.call: Call | None = None
        self.photo: Photo | None = None
        self._stillness = Stillness()
        self._glimpses: list[Grey] = []
        self._moving_frames, self._stride = 0, 1

    @property
    def is_behind(self) -> bool:
        return self._stillness.is_behind

    def is_due(self, frame: Frame) -> bool:
        """Takes the next frame, and says whether it is time to `look`."""
        is_due = self._stillness.is_worth_a_look(frame)
        if not self._stillness.game.lasted_s:
            self._moving_frames += 1
            if not self._moving_frames % self._stride:
                self._glimpses.append(frame.glimpse)
            if len(self._glimpses) > MOST_GLIMPSES:
                self._glimpses, self._stride = self._glimpses[::2], 2 * self._stride
        return is_due

    def look(self, referee: Referee) -> Call:
        """A reading that is ruled joins the referee's rulings."""
        rest = self._stillness.game
        still = still_of(rest.frames, self.name, rest.lasted_s)
        self.call, self.photo = call_on(referee, still, self.call.held if self.call else None), still.photo
        reading = self.call.reading
        self._stillness.again_at_s = self.call.again_at_s
        if reading.drawing:
            self._stillness.game_area = area_round(reading.drawing)
        if self.call.status is Status.RULED:
            referee.rulings.append(in_order_seen(reading, still.photo, self._glimpses))
        if reading.verdict.accepted:
            self._glimpses, self._stride = [], 1
        return self.call


def area_round(drawing: Drawing) -> Area:
    """Where movement may change the game."""
    if len(drawing.dots) < 2:
        return MIDDLE
    ink = np.vstack([drawing.places, *(line.path for line in drawing.lines)])
    reach_px = REACH_SHARE * np.ptp(ink, axis=0).max()
    corners = np.array([ink.min(0) - reach_px, ink.max(0) + reach_px]) / drawing.photo_size
    left, top, right, bottom = corners.clip(0, 1).ravel().tolist()
    return left, top, right, bottom
