"""Rebuilds ink.onnx from simulated photos: `python -m sprouts_scan.models.train`."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, max_pool2d

from . import weights
from .dataset import batch, make_tiles
from .network import InkNet
from .optimiser import Optimiser

BATCH = 8
# Files of 960 tiles each.
BROAD_FILES = range(20)
TRICKY_FILES = range(20, 30)
# The first course ends while its rate is still high, part of the way down a longer slope.
FIRST_STEPS = 12000
FIRST_SLOPE_STEPS = 28000
SECOND_STEPS = 12000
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
        importance = torch.stack([line_weight, 0.7 + 3 * centres, 1.5 + 3 * centres], 1)
    return 30 * (errors * importance).mean()


def train(
    net: InkNet, optimiser: Optimiser, tiles: list, paces: list[float], seed: int, report: Callable[[], None]
) -> None:
    """One step for each pace, which is the share of the full learning rate."""
    rng = np.random.default_rng(seed)
    losses, started = [], time.monotonic()
    for step, pace in enumerate(paces, 1):
        pictures, targets = (torch.from_numpy(part).permute(0, 3, 1, 2) for part in batch(rng, tiles, BATCH))
        net.zero_grad()
        loss = loss_of(net(pictures).contiguous(), targets.contiguous())
        loss.backward()
        optimiser.step(min(step / WARM_UP_STEPS, pace))
        losses.append(loss.item())
        if step % REPORT_EVERY_STEPS == 0 or step == len(paces):
            recent, minutes = np.mean(losses[-REPORT_EVERY_STEPS:]), (time.monotonic() - started) / 60
            print(f"step {step}: loss {recent:.4f} after {minutes:.1f} min", flush=True)
            report()


def first_course(tiles: list, seed: int, out: Path) -> None:
    """From random weights, with batch norm."""
    torch.manual_seed(seed)
    net = InkNet().to(memory_format=torch.channels_last)
    paces = [min(1.0, 1.25 * (1 - step / FIRST_SLOPE_STEPS) + 0.005) for step in range(1, FIRST_STEPS + 1)]
    train(
        net, Optimiser(net, 0.012, 0.004, relative=False), tiles, paces, seed, lambda: weights.save(net, out)
    )


def second_course(tiles: list, seed: int, start: Path, out: Path) -> None:
    """With batch norm folded away, since batches of 8 unlike tiles make its statistics noisy."""
    net = weights.load_folded(start).to(memory_format=torch.channels_last)
    paces = [1 - step / SECOND_STEPS for step in range(SECOND_STEPS)]
    train(
        net,
        Optimiser(net, 0.002, 0.0006, relative=True),
        tiles,
        paces,
        seed + 1,
        lambda: weights.save(net, out),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).with_name("ink.onnx"))
    parser.add_argument(
        "--cache", type=Path, default=Path("build/training"), help="keeps tiles and the first course"
    )
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    broad = make_tiles(args.cache, args.seed, BROAD_FILES, tricky=False)
    tricky = make_tiles(args.cache, args.seed, TRICKY_FILES, tricky=True)
    torch.set_num_threads(1)
    # Tiny gradients otherwise slow the processor several times over.
    torch.set_flush_denormal(True)
    first = args.cache / f"first-course-{args.seed}.onnx"
    if not first.exists():
        first_course(broad, args.seed, unfinished := first.with_suffix(".part"))
        unfinished.rename(first)
    second_course(broad + 2 * tricky, args.seed, first, args.out)


if __name__ == "__main__":
    main()
