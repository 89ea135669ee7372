"""Rebuilds ink.onnx from simulated photos: `python -m sprouts_scan.models.train`."""

import argparse
import copy
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, max_pool2d

from .dataset import batch, make_tiles
from .network import InkNet

BATCH = 8
MATRIX_RATE = 0.012
OTHER_RATE = 0.004
WEIGHT_DECAY = 0.02
MOMENTUM = 0.93
WARM_UP_STEPS = 60
REPORT_EVERY_STEPS = 500


def loss_of(logits: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy, so that the maps read as probabilities, weighted towards the pixels that decide."""
    errors = binary_cross_entropy_with_logits(logits, targets, reduction="none")
    with torch.no_grad():
        line, disc, bump = targets.unbind(1)
        likely = logits.sigmoid()
        # Where a line runs inside a dot is of no use to the graph. A missed or invented dot costs a game.
        centres = torch.maximum(bump, likely[:, 2])
        stray = max_pool2d(line[:, None], 4).repeat_interleave(4, 2).repeat_interleave(4, 3)[:, 0] == 0
        line_weight = (1 - 0.85 * disc) * (1 + 2 * stray * likely[:, 0] + 2 * line * (1 - likely[:, 0]) ** 2)
        weights = torch.stack([line_weight, 0.7 + 3 * centres, 1.5 + 3 * centres], 1)
    return 30 * (errors * weights).mean()


def orthogonalised(gradient: Tensor) -> Tensor:
    """The Muon optimiser's step direction: the gradient with its singular values brought near 1."""
    matrix = gradient.reshape(len(gradient), -1)
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix.reshape(gradient.shape)


def train(tiles: list, steps: int, seed: int, out: Path) -> None:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    net = InkNet().to(memory_format=torch.channels_last)
    matrices = [p for name, p in net.named_parameters() if p.ndim == 4 and not name.startswith("head")]
    others = [p for p in net.parameters() if all(p is not matrix for matrix in matrices)]
    adam = torch.optim.Adam(others, OTHER_RATE)
    velocities = [torch.zeros_like(matrix) for matrix in matrices]
    losses, started = [], time.monotonic()
    for step in range(1, steps + 1):
        pictures, targets = (torch.from_numpy(part).permute(0, 3, 1, 2) for part in batch(rng, tiles, BATCH))
        net.zero_grad()
        loss = loss_of(net(pictures).contiguous(), targets.contiguous())
        loss.backward()
        pace = min(step / WARM_UP_STEPS, 1.0, 1.25 * (1 - step / steps) + 0.005)
        adam.param_groups[0]["lr"] = OTHER_RATE * pace
        adam.step()
        with torch.no_grad():
            for matrix, velocity in zip(matrices, velocities, strict=True):
                velocity.mul_(MOMENTUM).add_(matrix.grad)
                direction = orthogonalised(matrix.grad + MOMENTUM * velocity)
                matrix.mul_(1 - MATRIX_RATE * pace * WEIGHT_DECAY).sub_(direction, alpha=MATRIX_RATE * pace)
        losses.append(loss.item())
        if step % REPORT_EVERY_STEPS == 0 or step == steps:
            recent, minutes = np.mean(losses[-REPORT_EVERY_STEPS:]), (time.monotonic() - started) / 60
            print(f"step {step}: loss {recent:.4f} after {minutes:.1f} min", flush=True)
            export(net, out)


def export(net: InkNet, out: Path) -> None:
    sizes = {2: "height", 3: "width"}
    torch.onnx.export(
        torch.nn.Sequential(copy.deepcopy(net), torch.nn.Sigmoid()).eval(),
        (torch.zeros(1, 3, 64, 64),),
        out,
        input_names=["picture"],
        output_names=["maps"],
        dynamic_axes={"picture": sizes, "maps": sizes},
        dynamo=False,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).with_name("ink.onnx"))
    parser.add_argument("--cache", type=Path, default=Path("build/tiles"), help="where the tiles are kept")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--files", type=int, default=20, help="files of 960 tiles each")
    parser.add_argument("--steps", type=int, default=28000)
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    tiles = make_tiles(args.cache, args.seed, args.files, workers=2)
    torch.set_num_threads(args.threads)
    # Tiny gradients otherwise slow the processor several times over.
    torch.set_flush_denormal(True)
    train(tiles, args.steps, args.seed, args.out)


if __name__ == "__main__":
    main()
