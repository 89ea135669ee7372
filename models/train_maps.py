"""Trains the network that draws the maps, in rounds that can be resumed."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from . import START, weights
from .batches import BATCH, Batch, batch, sample
from .dataset import real_pages, tile_pool, validation_tiles
from .learner import Learner, half_precision
from .loss import losses
from .network import InkNet
from .targets import Plane

STEPS_PER_ROUND = 500
# Making a sample takes longer than learning from it, so each serves a few times, turned and mirrored.
SAMPLES_PER_ROUND = 2000
VALIDATION_BATCHES = 30


class Stage(NamedTuple):
    """`odd_strokes` is the share of the samples that have one."""

    rounds: int
    filter_rate: float
    other_rate: float
    odd_strokes: float


# Odd strokes differ so plainly from the rest that a shorter, gentler stage is enough to learn them.
STAGES = (Stage(52, 0.001, 0.0005, 0.0), Stage(20, 0.0004, 0.0002, 0.35))


def batch_losses(net: nn.Module, samples: Batch) -> Tensor:
    pictures, planes = (torch.from_numpy(part) for part in samples)
    with half_precision():
        fine, coarse = net(pictures.permute(0, 3, 1, 2))
    return losses(fine.contiguous().float(), coarse.contiguous().float(), planes.float().div_(255))


def validation_batches(data: Path, cache: Path, seed: int) -> list[Batch]:
    """On the pages and with the strokes of writers who are kept out of training."""
    pages, rng = real_pages(data, cache, validation=True), np.random.default_rng(seed)
    tiles = validation_tiles(cache, seed, pages)
    return [batch(rng, [sample(rng, tiles, pages) for _ in range(BATCH)]) for _ in range(VALIDATION_BATCHES)]


def train_maps(data: Path, cache: Path, seed: int) -> Path:
    """Returns the file with the weights."""
    torch.manual_seed(seed)
    pages, validation = real_pages(data, cache, validation=False), validation_batches(data, cache, seed)
    tiles, out, done = tile_pool(cache, seed, pages), Path(__file__).with_name(START), 0
    for stage in STAGES:
        net, out = weights.started_from(out, InkNet()), cache / f"ink-{seed}-{done}.onnx"
        learner = Learner(net, stage.filter_rate, stage.other_rate, stage.rounds * STEPS_PER_ROUND)
        for number in learner.rounds(cache / f"checkpoint-{seed}-{done}.pt", stage.rounds):
            rng, odd = np.random.default_rng([seed, done + number, 1]), stage.odd_strokes * SAMPLES_PER_ROUND
            samples = [sample(rng, tiles, pages, odd_stroke=at < odd) for at in range(SAMPLES_PER_ROUND)]
            for step in range(number * STEPS_PER_ROUND, (number + 1) * STEPS_PER_ROUND):
                learner.learn(batch_losses(learner.net, batch(rng, samples)).sum(), step)
            print(
                f"round {done + number + 1}, validation: {_report(learner.average, validation)}", flush=True
            )
            weights.save(learner.average, out)
        done += stage.rounds
    return out


def _report(net: nn.Module, validation: list[Batch]) -> str:
    with torch.no_grad():
        errors = torch.stack([batch_losses(net, each) for each in validation]).mean(0)
    return " ".join(f"{Plane(index).name.lower()} {error:.4f}" for index, error in enumerate(errors))
