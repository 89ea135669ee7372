"""Cross-entropy, so that the maps read as probabilities, weighted towards the pixels that decide."""

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d, binary_cross_entropy_with_logits, interpolate, max_pool2d

from .network import COARSE_SHRINK, FINE_MAPS
from .targets import Plane

# For crossings, overlaps, scribbles, crossed-out dots and writing. The small, rare marks weigh most.
COARSE_WEIGHTS = torch.tensor([3.0, 2.0, 0.35, 1.5, 0.06])[:, None, None]
# A dot at the fine pass's scale covers less than this share of a square of so many coarse pixels. Where more is covered,
# each pixel weighs less, or a few huge dots would outweigh all the small ones.
USUAL_COVER = 0.12
COVER_SIDE = 9


def losses(fine: Tensor, coarse: Tensor, planes: Tensor) -> Tensor:
    """One figure for each map. `planes` run from 0 to 1."""
    with torch.no_grad():
        line, disc, bump = planes[:, :FINE_MAPS].unbind(1)
        likely, small = fine.sigmoid(), avg_pool2d(planes, COARSE_SHRINK)
        stray = interpolate(max_pool2d(line[:, None], 4), scale_factor=4.0)[:, 0] == 0
        # A break in a line or a line from nowhere changes the graph. Where one runs inside a dot does not.
        on_line = (1 - 0.85 * disc) * (1 + 2 * stray * likely[:, 0] + 2 * line * (1 - likely[:, 0]) ** 2)
        on_dot = (1 - planes[:, Plane.UNSURE_DOT]) * (1.4 + 6 * torch.maximum(bump, likely[:, 2]))
        cover = avg_pool2d(
            small[:, Plane.DISC, None], COVER_SIDE, 1, COVER_SIDE // 2, count_include_pad=False
        )
        on_dot *= interpolate(USUAL_COVER / cover.clamp(min=USUAL_COVER), scale_factor=float(COARSE_SHRINK))[
            :, 0
        ]
        fine_weights = torch.stack([on_line * (1 - planes[:, Plane.UNSURE_LINE]), on_dot, 1.6 * on_dot], 1)
        coarse_weights = COARSE_WEIGHTS * torch.ones_like(coarse)
        coarse_weights[:, :2] *= 1 - small[:, Plane.UNSURE_CONTACT, None]
        # The real pages have scribbles of their own, which nobody labelled.
        coarse_weights[:, 2] *= 1 - 0.8 * small[:, Plane.UNSURE_CONTACT]
    pairs = (
        (fine, planes[:, :FINE_MAPS], fine_weights),
        (coarse, small[:, FINE_MAPS : Plane.UNSURE_LINE], coarse_weights),
    )
    errors = [binary_cross_entropy_with_logits(*pair, reduction="none").mean((0, 2, 3)) for pair in pairs]
    return 10 * torch.cat(errors)
