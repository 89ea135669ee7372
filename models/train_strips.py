"""Trains the two networks that read strips, in rounds that can be resumed."""

from collections.abc import Callable
from functools import cache as remembered
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from sprouts_scan.simulator.real_pages import RealPage
from sprouts_scan.vision.strips import planes_of

from . import weights
from .close_ups import Example, varied
from .dataset import cached, real_pages
from .learner import Learner, half_precision
from .links import link_examples
from .strip_network import INPUT_SHAPE, strip_network
from .strips import strip_examples

SCENES_PER_FILE = 2500
STEPS_PER_ROUND = 600
BATCH = 48
FILTER_RATE = 0.006
OTHER_RATE = 0.002


class Course(NamedTuple):
    name: str
    examples: Callable[[Generator, list[RealPage], int], list[Example]]
    files: int
    rounds: int


MEETINGS = Course("meetings", strip_examples, 20, 26)
LINKS = Course("links", link_examples, 6, 14)


def strip_files(course: Course, data: Path, cache: Path, seed: int) -> list[list[Example]]:
    """The first file is for validation, from the pages and strokes of writers who are kept out of training."""
    pages = remembered(partial(real_pages, data, cache))

    def make(number: int) -> list[Example]:
        rng = np.random.default_rng([seed, number, 6])
        return course.examples(rng, pages(validation=not number), SCENES_PER_FILE)

    return [
        cached(cache / course.name / f"{seed}-{n}.pickle", partial(make, n)) for n in range(course.files + 1)
    ]


def _losses(net: nn.Module, rng: Generator, examples: list[Example]) -> Tensor:
    """A row for each example, and a column for each of its truths."""
    planes = torch.from_numpy(planes_of([varied(rng, example.strip) for example in examples]))
    truths = torch.tensor([example.truths for example in examples]).float()
    with half_precision():
        logits = net(planes.permute(0, 3, 1, 2))
    counted = pad(truths[:, :-1], (1, 0), value=1)
    return binary_cross_entropy_with_logits(logits.float(), truths, counted, reduction="none")


def train_strips(course: Course, data: Path, cache: Path, seed: int) -> Path:
    """Returns the file with the weights."""
    torch.manual_seed(seed)
    validation, *files = strip_files(course, data, cache, seed)
    examples, out = [example for file in files for example in file], cache / f"{course.name}-{seed}.onnx"
    true = np.sum([example.truths for example in validation], axis=0)
    learner = Learner(strip_network(len(true)), FILTER_RATE, OTHER_RATE, course.rounds * STEPS_PER_ROUND)
    print(f"{course.name}: {len(examples)} strips; {len(validation)} held out, true {true}")
    for number in learner.rounds(cache / f"checkpoint-{course.name}-{seed}.pt", course.rounds):
        rng = np.random.default_rng([seed, number, 7])
        for step in range(number * STEPS_PER_ROUND, (number + 1) * STEPS_PER_ROUND):
            chosen = [examples[index] for index in rng.integers(len(examples), size=BATCH)]
            learner.learn(_losses(learner.net, rng, chosen).mean(0).sum(), step)
        with torch.no_grad():
            parts = (validation[at : at + BATCH] for at in range(0, len(validation), BATCH))
            errors = torch.cat([_losses(learner.average, rng, part) for part in parts])
        report = f"loss {errors[:, 0].mean():.4f}, wrong {(errors > np.log(2)).sum(0).tolist()}"
        print(f"{course.name} round {number + 1}: {report}", flush=True)
        weights.save_batched(learner.average, "strips", INPUT_SHAPE, out)
    return out
