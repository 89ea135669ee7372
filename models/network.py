"""The two networks: small U-Nets from an evened photo to maps of lines, dots and dot centres."""

import torch
from torch import Tensor, nn

# Channels at 1/2, 1/4, 1/8 and 1/16 of the picture's size. Nothing runs at full size, for speed:
# the last layer writes 2 x 2 pixels at a time.
WIDTHS = (16, 32, 48, 64)
MAPS = 3


def _conv(before: int, after: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    padding = dilation * ((size - stride + 1) // 2)
    return nn.Sequential(
        nn.Conv2d(before, after, size, stride, padding, dilation, bias=False),
        nn.BatchNorm2d(after),
        nn.ReLU(inplace=True),
    )


class _Merge(nn.Module):
    """Adds what the coarser level understood to the finer level's detail."""

    def __init__(self, coarse: int, fine: int, after: int | None = None) -> None:
        super().__init__()
        self.narrow = nn.Conv2d(coarse, fine, 1)
        self.mix = _conv(fine, after or fine)

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        return self.mix(fine + nn.functional.interpolate(self.narrow(coarse), scale_factor=2.0))


class InkNet(nn.Module):
    """Returns logits of shape (batch, 3, height, width). Height and width are multiples of 16."""

    def __init__(self) -> None:
        super().__init__()
        half, quarter, eighth, sixteenth = WIDTHS
        self.to_half = _conv(3, half, 6, 2)
        self.to_quarter = nn.Sequential(_conv(half, quarter, 3, 2), _conv(quarter, quarter))
        self.to_eighth = nn.Sequential(_conv(quarter, eighth, 3, 2), _conv(eighth, eighth))
        self.to_sixteenth = nn.Sequential(_conv(eighth, sixteenth, 3, 2), _conv(sixteenth, sixteenth))
        self.context = nn.Sequential(_conv(sixteenth, sixteenth, dilation=2), _conv(sixteenth, sixteenth))
        self.up_eighth = _Merge(sixteenth, eighth)
        self.up_quarter = _Merge(eighth, quarter)
        self.up_half = _Merge(quarter, half)
        self.head = nn.Conv2d(half, 4 * MAPS, 3, padding=1)
        # Ink is rare; starting from "mostly paper" spares the first few hundred steps.
        nn.init.constant_(self.head.bias, -3.5)

    def forward(self, picture: Tensor) -> Tensor:
        half = self.to_half(picture)
        quarter = self.to_quarter(half)
        eighth = self.to_eighth(quarter)
        sixteenth = self.to_sixteenth(eighth)
        eighth = self.up_eighth(sixteenth + self.context(sixteenth), eighth)
        half = self.up_half(self.up_quarter(eighth, quarter), half)
        return torch.pixel_shuffle(self.head(half), 2)


class ScoutNet(nn.Module):
    """The same maps at half the size, for a quarter of the work: enough to find the ink, not to read it."""

    def __init__(self) -> None:
        super().__init__()
        self.to_quarter = _conv(3, 24, 6, 4)
        self.to_eighth = nn.Sequential(_conv(24, 32, 3, 2), _conv(32, 32))
        self.to_sixteenth = nn.Sequential(_conv(32, 48, 3, 2), _conv(48, 48, dilation=2))
        self.up_eighth = _Merge(48, 32)
        self.up_quarter = _Merge(32, 24, 16)
        self.head = nn.Conv2d(16, 4 * MAPS, 3, padding=1)
        nn.init.constant_(self.head.bias, -3.5)

    def forward(self, picture: Tensor) -> Tensor:
        quarter = self.to_quarter(picture)
        eighth = self.to_eighth(quarter)
        eighth = self.up_eighth(self.to_sixteenth(eighth), eighth)
        return torch.pixel_shuffle(self.head(self.up_quarter(eighth, quarter)), 2)
