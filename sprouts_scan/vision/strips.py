"""A network looks at each place where two lines come close, in the photo's own pixels.

It is shown a strip that follows one of the lines, so that this line runs straight along its middle.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Points, Vector, as_complex, normals, project, resample, smooth, unit
from sprouts_scan.vision.detail import Detail
from sprouts_scan.vision.illumination import INK_STRENGTH, strengthened
from sprouts_scan.vision.network import session

# A strip has this many rows to each pixel of the view. Its columns are a pixel apart, or more if the stretch is long.
ROWS, COLUMNS = 48, 128
ZOOM = 2
# So many columns at each end show where the lines come from.
LEAD_COLUMNS = 20
# The guide is smoothed over this, since the skeleton wavers between two lines that run together.
GUIDE_SIGMA_PX = 3.0
# Beyond this many dot widths from a shared dot, the rules allow nothing.
FAR_WIDTHS = 5.0

Strip = NDArray[np.uint8]
"""Blue, green and red; how far each column is from the shared dot; and which columns are in question."""


def strip_along(
    detail: Detail, guide: Points, stretch: Points, dot: tuple[Vector, float, float] | None
) -> Strip:
    """`stretch` is the part of the guide in question. `dot` is the shared dot's place, its radius and the dot width."""
    guide = smooth(resample(guide, 1.0), GUIDE_SIGMA_PX)
    ends = np.abs(as_complex(guide) - as_complex(stretch[[0, -1]])[:, None]).argmin(1) + COLUMNS
    guide = _prolonged(guide)
    step = max(1.0, float(np.ptp(ends)) / (COLUMNS - 2 * LEAD_COLUMNS))
    along = ends.mean() + step * (np.arange(COLUMNS) - (COLUMNS - 1) / 2)
    middle = np.column_stack([np.interp(along, np.arange(len(guide)), axis) for axis in guide.T])
    across = (np.arange(ROWS) - (ROWS - 1) / 2)[:, None, None] / ZOOM
    widths = (
        np.full(COLUMNS, FAR_WIDTHS) if dot is None else (np.hypot(*(middle - dot[0]).T) - dot[1]) / dot[2]
    )
    asked = np.abs(along - ends.mean()) <= np.ptp(ends) / 2 + step
    notes = 255 * np.column_stack([(widths / FAR_WIDTHS).clip(0, 1), asked])
    places = middle + across * normals(middle)
    part, to_part = detail.part(places.reshape(-1, 2), LEAD_COLUMNS, ZOOM)
    colours = cv2.remap(part, project(to_part, places).astype(np.float32), None, cv2.INTER_LINEAR)
    colours = strengthened(colours, detail.ink_gain)
    return np.dstack([colours, np.broadcast_to(notes.astype(np.uint8), (ROWS, COLUMNS, 2))])


def _prolonged(path: Points) -> Points:
    """With as many points as a strip has columns added straight on at each end."""
    steps, back = np.arange(1, COLUMNS + 1)[:, None], min(LEAD_COLUMNS // 2, len(path) - 1)
    before, after = (way[0] + steps * unit(way[0] - way[back]) for way in (path, path[::-1]))
    return np.vstack([before[::-1], path, after])


def planes_of(strips: Sequence[Strip]) -> NDArray[np.float32]:
    """The network's input, with the channels last."""
    stack = np.array(strips)
    return np.concatenate([INK_STRENGTH[stack[..., :3]], stack[..., 3:] / np.float32(255)], axis=-1)


def strip_logits(strips: Sequence[Strip]) -> NDArray[np.float32]:
    """A row for each strip: the logits that the lines there are a foul, and that such a foul is a crossing.

    Each is also read upside down, since the network's errors differ between the two.
    """
    planes = planes_of([*strips, *(strip[::-1, ::-1] for strip in strips)]).transpose(0, 3, 1, 2)
    logits = session("meetings.onnx").run(None, {"strips": np.ascontiguousarray(planes)})[0]
    return logits.reshape(2, len(strips), -1).mean(0)
