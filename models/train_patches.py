"""Trains the patch network, in rounds that can be resumed."""

from functools import cache as remembered
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from sprouts_scan.vision.dot_patches import PATCH_PX
from sprouts_scan.vision.illumination import INK_STRENGTH

from . import weights
from .dataset import cached, real_pages, tile_pool, validation_tiles
from .learner import Learner, half_precision
from .patch_network import patch_network
from .patches import Crop, Patch, proposed_patches, varied

CROPS_PER_FILE = 2200
STEPS_PER_ROUND = 450
BATCH = 48
# The crops behind each file of patches. The first file is for validation.
FILES = (
    [Crop.PLAIN] * 19 + [Crop.ODD_STROKE] * 6 + [Crop.PLAIN] * 8 + [Crop.ODD_STROKE] * 2 + [Crop.BLEMISH] * 3
)


class Stage(NamedTuple):
    rounds: int
    filter_rate: float
    other_rate: float
    files: range


STAGES = (Stage(30, 0.003, 0.001, range(1, 25)), Stage(10, 0.0008, 0.0003, range(25, len(FILES))))


def patches_in(data: Path, cache: Path, seed: int, files: range) -> list[Patch]:
    """Those for validation come from the pages and strokes of writers who are kept out of training."""

    @remembered
    def sources(*, validation: bool) -> tuple[list, list]:
        pages = real_pages(data, cache, validation=validation)
        return (validation_tiles if validation else tile_pool)(cache, seed, pages), pages

    def make(number: int) -> list[Patch]:
        rng = np.random.default_rng([seed, number, 4])
        return proposed_patches(rng, *sources(validation=not number), CROPS_PER_FILE, FILES[number])

    return [
        patch for n in files for patch in cached(cache / "patches" / f"{seed}-{n}.pickle", partial(make, n))
    ]


def _logits(net: nn.Module, rng: Generator, patches: list[Patch]) -> Tensor:
    pictures = INK_STRENGTH[np.array([varied(rng, patch) for patch in patches])]
    with half_precision():
        return net(torch.from_numpy(pictures).permute(0, 3, 1, 2)).float()


def _losses(logits: Tensor, patches: list[Patch]) -> Tensor:
    truth = torch.tensor([(patch.is_dot, patch.crossed_out) for patch in patches]).float()
    return binary_cross_entropy_with_logits(logits, truth[:, : logits.shape[1]], reduction="none")


def _report(logits: Tensor, patches: list[Patch]) -> str:
    errors = _losses(logits, patches)[:, 0]
    return f"loss {errors.mean():.4f}, {(errors > np.log(2)).sum()} wrong"


def train_patches(data: Path, cache: Path, seed: int) -> Path:
    """Returns the file with the weights."""
    torch.manual_seed(seed)
    validation, net, done = patches_in(data, cache, seed, range(1)), patch_network(), 0
    proposed = torch.tensor([[patch.proposed] for patch in validation])
    print(f"{len(validation)} patches held out, as proposed: {_report(proposed, validation)}")
    for stage in STAGES:
        patches, out = patches_in(data, cache, seed, stage.files), cache / f"dots-{seed}-{done}.onnx"
        learner = Learner(net, stage.filter_rate, stage.other_rate, stage.rounds * STEPS_PER_ROUND)
        for number in learner.rounds(cache / f"checkpoint-dots-{seed}-{done}.pt", stage.rounds):
            rng = np.random.default_rng([seed, done + number, 5])
            for step in range(number * STEPS_PER_ROUND, (number + 1) * STEPS_PER_ROUND):
                chosen = [patches[index] for index in rng.integers(len(patches), size=BATCH)]
                learner.learn(_losses(_logits(learner.net, rng, chosen), chosen).mean(0).sum(), step)
            with torch.no_grad():
                parts = (validation[at : at + BATCH] for at in range(0, len(validation), BATCH))
                logits = torch.cat([_logits(learner.average, rng, part) for part in parts])
            print(f"patch round {done + number + 1}: {_report(logits, validation)}", flush=True)
            weights.save_batched(learner.average, "patches", (3, PATCH_PX, PATCH_PX), out)
        net, done = weights.started_from(out, net), done + stage.rounds
    return out
