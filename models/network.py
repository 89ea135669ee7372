"""The network: a small U-Net from a normalised photo to maps of lines, dots, contacts, scribbles and writing."""

import torch
from torch import Tensor, nn

# Channels at 1/2, 1/4, 1/8 and 1/16 of the picture's size. Nothing runs at full size, for speed:
# the last layer writes 2 x 2 pixels at a time.
WIDTHS = (16, 32, 48, 64)
# Blue, green and red without the printed lines, and those lines in grey.
INPUTS = 4
FINE_MAPS = 3
COARSE_MAPS = 5
COARSE_SHRINK = 4


def _conv(before: int, after: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    layer = nn.Conv2d(before, after, size, stride, dilation * ((size - stride + 1) // 2), dilation)
    return nn.Sequential(layer, nn.ReLU(inplace=True))


class _Merge(nn.Module):
    """Adds what the coarser level understood to the finer level's detail."""

    def __init__(self, coarse: int, fine: int) -> None:
        super().__init__()
        self.narrow = nn.Conv2d(coarse, fine, 1)
        self.mix = _conv(fine, fine)

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        return self.mix(fine + nn.functional.interpolate(self.narrow(coarse), scale_factor=2.0))


class _Residual(nn.Module):
    def __init__(self, width: int, hidden: int, dilation: int = 1) -> None:
        super().__init__()
        self.widen, self.narrow = _conv(width, hidden, dilation=dilation), nn.Conv2d(hidden, width, 1)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.narrow(self.widen(features))


class InkNet(nn.Module):
    """Returns the logits of the fine maps and of the coarse ones. Height and width are multiples of 16."""

    def __init__(self) -> None:
        super().__init__()
        half, quarter, eighth, sixteenth = WIDTHS
        self.to_half = _conv(INPUTS, half, 6, 2)
        self.to_quarter = nn.Sequential(_conv(half, quarter, 3, 2), _conv(quarter, quarter))
        self.to_eighth = nn.Sequential(_conv(quarter, eighth, 3, 2), _conv(eighth, eighth))
        self.to_sixteenth = nn.Sequential(_conv(eighth, sixteenth, 3, 2), _conv(sixteenth, sixteenth))
        self.context = nn.Sequential(_conv(sixteenth, sixteenth, dilation=2), _conv(sixteenth, sixteenth))
        self.up_eighth = _Merge(sixteenth, eighth)
        self.up_quarter = _Merge(eighth, quarter)
        self.up_half = _Merge(quarter, half)
        self.head = nn.Conv2d(half, 4 * FINE_MAPS, 3, padding=1)
        self.more_sixteenth = _Residual(sixteenth, 2 * sixteenth)
        self.more_eighth = nn.Sequential(_Residual(eighth, 64), _Residual(eighth, 64, dilation=2))
        self.coarse = _Merge(eighth, quarter)
        self.head_coarse = nn.Conv2d(quarter, COARSE_MAPS, 1)

    def forward(self, picture: Tensor) -> tuple[Tensor, Tensor]:
        half = self.to_half(picture)
        quarter = self.to_quarter(half)
        eighth = self.to_eighth(quarter)
        sixteenth = self.to_sixteenth(eighth)
        sixteenth = self.more_sixteenth(sixteenth + self.context(sixteenth))
        eighth = self.more_eighth(self.up_eighth(sixteenth, eighth))
        quarter = self.up_quarter(eighth, quarter)
        fine = torch.pixel_shuffle(self.head(self.up_half(quarter, half)), 2)
        return fine, self.head_coarse(self.coarse(eighth, quarter))
