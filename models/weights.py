"""Moves the network's weights to and from an ONNX file. Writing folds each batch norm into its convolution."""

import copy
from pathlib import Path

import onnx
import torch
from torch import nn

from .network import InkNet


def save(net: nn.Module, out: Path) -> None:
    sizes = {2: "height", 3: "width"}
    torch.onnx.export(
        nn.Sequential(copy.deepcopy(net), nn.Sigmoid()).eval(),
        (torch.zeros(1, 3, 64, 64),),
        out,
        input_names=["picture"],
        output_names=["maps"],
        dynamic_axes={"picture": sizes, "maps": sizes},
        dynamo=False,
    )


def load_folded(path: Path) -> InkNet:
    """The saved network, with no batch norm left, so that it trains exactly as it will run."""
    net = InkNet()
    for block in [module for module in net.modules() if isinstance(module, nn.Sequential)]:
        if isinstance(block[0], nn.Conv2d):
            block[0].bias, block[1] = nn.Parameter(torch.zeros(block[0].out_channels)), nn.Identity()
    graph = onnx.load(path).graph
    arrays = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    saved = [node for node in graph.node if node.op_type == "Conv"]
    # Layers are declared in the order in which they run, which is the file's order.
    layers = [module for module in net.modules() if isinstance(module, nn.Conv2d)]
    for layer, node in zip(layers, saved, strict=True):
        layer.load_state_dict(
            {"weight": torch.tensor(arrays[node.input[1]]), "bias": torch.tensor(arrays[node.input[2]])}
        )
    return net
