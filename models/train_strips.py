"""Trains the strip network, in rounds that can be resumed."""

from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from sprouts_scan.vision.strips import planes_of

from . import weights
from .dataset import cached, real_pages
from .learner import Learner, half_precision
from .strip_network import INPUT_SHAPE, strip_network
from .strips import Example, strip_examples, varied

FILES = 20
SCENES_PER_FILE = 2500
VALIDATION_SCENES = 2500
ROUNDS = 26
STEPS_PER_ROUND = 600
BATCH = 48
FILTER_RATE = 0.006
OTHER_RATE = 0.002


def strip_file(data: Path, cache: Path, seed: int, number: int) -> list[Example]:
    """File 0 is for validation, from the pages and strokes of writers who are kept out of training."""

    def make() -> list[Example]:
        pages, rng = real_pages(data, cache, validation=not number), np.random.default_rng([seed, number, 6])
        return strip_examples(rng, pages, SCENES_PER_FILE if number else VALIDATION_SCENES)

    return cached(cache / "strips" / f"{seed}-{number}.pickle", make)


def _losses(net: nn.Module, rng: Generator, examples: list[Example]) -> Tensor:
    """For each example: on whether it is a foul, and on the kind if it is one."""
    planes = torch.from_numpy(planes_of([varied(rng, example) for example in examples]))
    truth = torch.tensor([(example.is_foul, example.is_crossing) for example in examples]).float()
    with half_precision():
        logits = net(planes.permute(0, 3, 1, 2))
    errors = binary_cross_entropy_with_logits(logits.float(), truth, reduction="none")
    return errors * torch.stack([torch.ones(len(truth)), truth[:, 0]], 1)


def train_strips(data: Path, cache: Path, seed: int) -> Path:
    """Returns the file with the weights."""
    torch.manual_seed(seed)
    validation, *files = map(partial(strip_file, data, cache, seed), range(FILES + 1))
    examples, out = [example for file in files for example in file], cache / f"meetings-{seed}.onnx"
    learner = Learner(strip_network(), FILTER_RATE, OTHER_RATE, ROUNDS * STEPS_PER_ROUND)
    print(
        f"{len(examples)} strips; {len(validation)} held out, {sum(e.is_foul for e in validation)} of them fouls"
    )
    for number in learner.rounds(cache / f"checkpoint-meetings-{seed}.pt", ROUNDS):
        rng = np.random.default_rng([seed, number, 7])
        for step in range(number * STEPS_PER_ROUND, (number + 1) * STEPS_PER_ROUND):
            chosen = [examples[index] for index in rng.integers(len(examples), size=BATCH)]
            learner.learn(_losses(learner.net, rng, chosen).mean(0).sum(), step)
        with torch.no_grad():
            parts = (validation[at : at + BATCH] for at in range(0, len(validation), BATCH))
            errors = torch.cat([_losses(learner.average, rng, part) for part in parts])
        misjudged, misnamed = (errors > np.log(2)).sum(0).tolist()
        report = f"loss {errors[:, 0].mean():.4f}, {misjudged} misjudged, {misnamed} misnamed"
        print(f"strip round {number + 1}: {report}", flush=True)
        weights.save_batched(learner.average, "strips", INPUT_SHAPE, out)
    return out
