"""The patch network: the first half of a ResNet-18, started from ImageNet, with a small head."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn

IMAGENET_WEIGHTS = ("timm/resnet18.a1_in1k", "model.safetensors")
# Ink strength runs from 0 to 2. Times this, it spans about what ImageNet's pixels do, with ink dark.
INPUT_SCALE = -1.5
BATCH_NORM_EPSILON = 1e-5


class _Block(nn.Module):
    def __init__(self, weights: dict[str, Tensor], name: str, stride: int = 1) -> None:
        super().__init__()
        self.first = _folded(weights, f"{name}.conv1", f"{name}.bn1", stride)
        self.second = _folded(weights, f"{name}.conv2", f"{name}.bn2")
        self.skip = (
            _folded(weights, f"{name}.downsample.0", f"{name}.downsample.1", stride)
            if stride > 1
            else nn.Identity()
        )

    def forward(self, features: Tensor) -> Tensor:
        return (self.skip(features) + self.second(self.first(features).relu())).relu()


def _folded(weights: dict[str, Tensor], conv: str, norm: str, stride: int = 1) -> nn.Conv2d:
    """A convolution with its batch norm worked in, since batches here are too small for one."""
    filters = weights[f"{conv}.weight"]
    scale = weights[f"{norm}.weight"] / (weights[f"{norm}.running_var"] + BATCH_NORM_EPSILON).sqrt()
    layer = nn.Conv2d(filters.shape[1], len(filters), filters.shape[2], stride, filters.shape[2] // 2)
    bias = weights[f"{norm}.bias"] - scale * weights[f"{norm}.running_mean"]
    layer.load_state_dict({"weight": filters * scale[:, None, None, None], "bias": bias})
    return layer


def patch_network() -> nn.Sequential:
    """Gives two logits for each patch: a dot, and a crossed-out one. This downloads the starting weights."""
    weights = load_file(hf_hub_download(*IMAGENET_WEIGHTS))
    stem = _folded(weights, "conv1", "bn1", 2)
    with torch.no_grad():
        stem.weight.copy_(INPUT_SCALE * stem.weight.flip(1))
    return nn.Sequential(
        stem,
        nn.ReLU(),
        nn.MaxPool2d(3, 2, 1),
        _Block(weights, "layer1.0"),
        _Block(weights, "layer2.0", 2),
        _Block(weights, "layer2.1"),
        nn.Conv2d(128, 96, 3, 2, 1),
        nn.ReLU(),
        nn.Conv2d(96, 64, 4),
        nn.ReLU(),
        nn.Flatten(),
        nn.Linear(64, 2),
    )
