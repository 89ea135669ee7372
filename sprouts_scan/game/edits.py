"""What the players can do to a reading. All places are pixels of the upright photo."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sprouts_scan.errors import InputError
from sprouts_scan.game.arrays import FARTHEST_PX
from sprouts_scan.game.codes import Action
from sprouts_scan.polyline import Place, Points, as_place
from sprouts_scan.rules.position import Player

# The fewest and the most places that each action takes, and that in words.
_ONE, _NONE = (1, 1, "one place"), (0, 0, "no places")
_PLACES = {
    Action.PICK: (0, math.inf, "any number of places"),
    Action.ADD_DOT: _ONE,
    Action.REMOVE_DOT: _ONE,
    Action.ADD_LINE: (2, math.inf, "two places or more"),
    Action.REMOVE_LINE: _ONE,
    Action.WIPE: (1, math.inf, "one place or more"),
    Action.ACCEPT: _NONE,
    Action.TAKE_BACK: _NONE,
    Action.RESULT: _NONE,
}


@dataclass(frozen=True)
class Edit:
    """The players' word on a photo, such as `Edit("add_dot", [(812, 640)])`.

    `reach_px` is how far a place may lie from what is meant: by default, two widths of a dot.
    `winner` goes with the action "result" only.
    """

    action: Action
    places: Sequence[Place] = ()
    reach_px: float | None = None
    winner: Player | None = None

    def __post_init__(self) -> None:
        if self.action not in tuple(Action):
            raise _refusal(f"{self.action!r:.40} is no edit. The edits are {', '.join(Action)}.")
        action, places = Action(self.action), _checked(self.places)
        fewest, most, wanted = _PLACES[action]
        if not fewest <= len(places) <= most:
            raise _refusal(f"The edit {action} takes {wanted}, not {len(places)}.")
        if self.winner not in (tuple(Player) if action is Action.RESULT else (None,)):
            raise _refusal("The edit result takes a winner, first or second. No other edit takes one.")
        if self.reach_px is not None and not 0 < self.reach_px < FARTHEST_PX:
            raise _refusal("An edit's reach_px must be a positive number of pixels.")
        object.__setattr__(self, "action", action)
        object.__setattr__(self, "places", places)
        object.__setattr__(self, "winner", self.winner and Player(self.winner))


def _checked(places: Sequence[Place]) -> tuple[Place, ...]:
    try:
        points: Points = np.array(places, float)
    except TypeError, ValueError:
        points = np.array([np.nan])
    if points.size and (points.shape[1:] != (2,) or not (np.abs(points) < FARTHEST_PX).all()):
        raise _refusal("An edit's places are a list of (x, y), in pixels of the photo.")
    return tuple(as_place(point) for point in points.reshape(-1, 2))


def _refusal(message: str) -> InputError:
    return InputError("bad_option", message)
