"""The strip network: it narrows a strip to one row, and then reads along that."""

from torch import nn

from sprouts_scan.vision.strips import COLUMNS, ROWS

INPUT_SHAPE = (5, ROWS, COLUMNS)


def strip_network() -> nn.Sequential:
    """Gives two logits for each strip: a foul, and that the foul is a crossing."""
    convolutions = [
        nn.Conv2d(INPUT_SHAPE[0], 16, 5, 2, 2),
        nn.Conv2d(16, 32, 3, (1, 2), 1),
        nn.Conv2d(32, 40, 3, (2, 1), 1),
        nn.Conv2d(40, 56, 3, 2, 1),
        nn.Conv2d(56, 96, (ROWS // 8, 3), 1, (0, 1)),
        nn.Conv2d(96, 96, (1, 5), 1, (0, 2)),
        nn.Conv2d(96, 96, (1, 5), 1, (0, 4), (1, 2)),
    ]
    for layer in convolutions:
        nn.init.kaiming_normal_(layer.weight)
    return nn.Sequential(
        *(step for layer in convolutions for step in (layer, nn.ReLU())),
        nn.MaxPool2d((1, COLUMNS // 8)),
        nn.Flatten(),
        nn.Linear(96, 2),
    )
