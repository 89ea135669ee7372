"""Muon for the convolutions and Adam for the rest. Muon gets further than Adam alone in few steps."""

import torch
from torch import Tensor, nn

MOMENTUM = 0.93
WEIGHT_DECAY = 0.02


def orthogonalised(gradient: Tensor) -> Tensor:
    """The gradient with its singular values brought near 1, by Newton-Schulz iteration."""
    matrix = gradient.reshape(len(gradient), -1)
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix.reshape(gradient.shape)


class Optimiser:
    """`relative` scales each filter's step by its own size, for weights that no batch norm rescales."""

    def __init__(self, net: nn.Module, matrix_rate: float, other_rate: float, *, relative: bool) -> None:
        self.matrix_rate, self.other_rate, self.relative = matrix_rate, other_rate, relative
        self.matrices = [
            p for name, p in net.named_parameters() if p.ndim == 4 and not name.startswith("head")
        ]
        others = [p for p in net.parameters() if all(p is not matrix for matrix in self.matrices)]
        self.adam = torch.optim.Adam(others, other_rate)
        self.velocities = [torch.zeros_like(matrix) for matrix in self.matrices]

    def step(self, pace: float) -> None:
        self.adam.param_groups[0]["lr"] = self.other_rate * pace
        self.adam.step()
        rate = self.matrix_rate * pace
        with torch.no_grad():
            for matrix, velocity in zip(self.matrices, self.velocities, strict=True):
                size = matrix.square().sum((1, 2, 3), keepdim=True).sqrt() if self.relative else 1.0
                gradient = matrix.grad * size
                velocity.mul_(MOMENTUM).add_(gradient)
                direction = orthogonalised(gradient + MOMENTUM * velocity) * size
                matrix.mul_(1 - (0 if self.relative else rate * WEIGHT_DECAY)).sub_(direction, alpha=rate)
