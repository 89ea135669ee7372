"""Trains the network that draws the maps, in rounds that can be resumed."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from . import weights
from .batches import BATCH, Batch, batch, sample
from .dataset import real_pages, tile_pool, validation_tiles
from .learner import Learner
from .loss import losses
from .targets import Plane

ROUNDS = 15
STEPS_PER_ROUND = 600
# Making a sample takes as long as learning from it, so each serves a few times, turned and mirrored.
SAMPLES_PER_ROUND = 2000
VALIDATION_BATCHES = 40
FILTER_RATE = 0.0008
OTHER_RATE = 0.0005


def batch_losses(net: nn.Module, samples: Batch) -> Tensor:
    pictures, planes = (torch.from_numpy(part) for part in samples)
    fine, coarse = net(pictures.permute(0, 3, 1, 2))
    return losses(fine.contiguous(), coarse.contiguous(), planes.float().div_(255))


def validation_batches(data: Path, cache: Path, seed: int) -> list[Batch]:
    """On the pages and with the strokes of writers who are kept out of training."""
    pages, rng = real_pages(data, cache, validation=True), np.random.default_rng(seed)
    tiles = validation_tiles(cache, seed, pages)
    return [batch(rng, [sample(rng, tiles, pages) for _ in range(BATCH)]) for _ in range(VALIDATION_BATCHES)]


def train_maps(data: Path, cache: Path, seed: int) -> Path:
    """Returns the file with the weights."""
    torch.manual_seed(seed)
    learner = Learner(weights.started_from(weights.START), FILTER_RATE, OTHER_RATE, ROUNDS * STEPS_PER_ROUND)
    pages, validation = real_pages(data, cache, validation=False), validation_batches(data, cache, seed)
    tiles, out = tile_pool(cache, seed, pages), cache / f"ink-{seed}.onnx"
    for number in learner.rounds(cache / f"checkpoint-{seed}.pt", ROUNDS):
        rng = np.random.default_rng([seed, number, 1])
        samples = [sample(rng, tiles, pages) for _ in range(SAMPLES_PER_ROUND)]
        for step in range(number * STEPS_PER_ROUND, (number + 1) * STEPS_PER_ROUND):
            learner.learn(batch_losses(learner.net, batch(rng, samples)).sum(), step)
        with torch.no_grad():
            errors = torch.stack([batch_losses(learner.average, each) for each in validation]).mean(0)
        report = " ".join(f"{Plane(index).name.lower()} {error:.4f}" for index, error in enumerate(errors))
        print(f"round {number + 1}, validation: {report}", flush=True)
        weights.save(learner.average, out)
    return out
