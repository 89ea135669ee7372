"""Moves the network's weights to and from ONNX files."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from sprouts_scan.vision.network import SIZE_STEP_PX

from .network import INPUTS


class _Probabilities(nn.Module):
    def __init__(self, net: nn.Module) -> None:
        super().__init__()
        self.net = net

    def forward(self, picture: Tensor) -> tuple[Tensor, ...]:
        return tuple(logits.sigmoid() for logits in self.net(picture))


def save(net: nn.Module, out: Path) -> None:
    sides = {name: {2: f"{name}_height", 3: f"{name}_width"} for name in ("picture", "fine", "coarse")}
    _export(_Probabilities(net), (INPUTS, SIZE_STEP_PX, SIZE_STEP_PX), sides, out)


def save_batched(net: nn.Module, given: str, shape: tuple[int, ...], out: Path) -> None:
    """For a network that gives logits for any number of small pictures of this shape."""
    _export(net, shape, {name: {0: "count"} for name in (given, "logits")}, out)


def _export(net: nn.Module, shape: tuple[int, ...], free_axes: dict[str, dict[int, str]], out: Path) -> None:
    """`free_axes` names the input and then the outputs."""
    given, *made = free_axes
    example, partial = torch.zeros(1, *shape), out.with_suffix(".part")
    torch.onnx.export(
        net, (example,), partial, input_names=[given], output_names=made, dynamic_axes=free_axes, dynamo=False
    )
    partial.replace(out)


def started_from(path: Path, net: nn.Module) -> nn.Module:
    for tensor in onnx.load(path).graph.initializer:
        saved = torch.tensor(onnx.numpy_helper.to_array(tensor))
        net.get_parameter(tensor.name.removeprefix("net.")).data.copy_(saved)
    return net
