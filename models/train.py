"""Rebuilds the weights in this folder from simulated photos: `python -m sprouts_scan.models.train`."""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, max_pool2d

from . import weights
from .dataset import batch, make_tiles, scout_batch
from .fit_marks import fit_marks
from .network import InkNet, ScoutNet
from .optimiser import Optimiser

# Sets of tiles: their mix, and the numbers of their files, which hold 960 tiles each.
TILE_SETS = {
    "broad": ("broad", range(20)),
    "tricky": ("tricky", range(20, 30)),
    "light": ("light", range(30, 36)),
    "hasty": ("hasty", range(36, 58)),
    "more tricky": ("tricky", range(58, 68)),
    "more light": ("light", range(68, 72)),
    "more broad": ("broad", range(72, 76)),
    "bare": ("bare", range(76, 84)),
}
WARM_UP_STEPS = 60
REPORT_EVERY_STEPS = 500


@dataclass(frozen=True)
class Course:
    """The rate falls from `first_pace` towards zero at `slope_steps`; a course may end before that.

    `shares` says how many times each set of tiles is in the pool.
    """

    shares: dict[str, int]
    steps: int
    slope_steps: int
    first_pace: float
    dot_weight: float = 1.0
    scout: bool = False

    def pace(self, step: int) -> float:
        return min(step / WARM_UP_STEPS, 1.0, self.first_pace * (1 - step / self.slope_steps) + 0.005)


_LAST_SHARES = {"hasty": 1, "more tricky": 1, "more light": 1, "more broad": 1, "bare": 1}
COURSES = (
    Course({"broad": 1}, 12000, 28000, 1.25),
    Course({"broad": 1, "tricky": 2}, 6000, 12000, 1.0),
    Course({"broad": 1, "tricky": 2, "light": 3}, 9000, 9000, 0.6),
    Course(_LAST_SHARES, 32000, 32000, 0.9, dot_weight=2),
)
SCOUT_COURSE = Course(_LAST_SHARES, 15000, 15000, 1.25, dot_weight=2, scout=True)


def loss_of(logits: Tensor, targets: Tensor, dot_weight: float) -> Tensor:
    """Cross-entropy, so that the maps read as probabilities, weighted towards the pixels that decide."""
    errors = binary_cross_entropy_with_logits(logits, targets, reduction="none")
    with torch.no_grad():
        line, disc, bump = targets.unbind(1)
        likely = logits.sigmoid()
        # Where a line runs inside a dot is of no use to the graph. A missed or invented dot costs a game.
        centres = torch.maximum(bump, likely[:, 2])
        stray = max_pool2d(line[:, None], 4).repeat_interleave(4, 2).repeat_interleave(4, 3)[:, 0] == 0
        line_weight = (1 - 0.85 * disc) * (1 + 2 * stray * likely[:, 0] + 2 * line * (1 - likely[:, 0]) ** 2)
        importance = torch.stack(
            [line_weight, *(dot_weight * (base + 3 * centres) for base in (0.7, 1.5))], 1
        )
    return 30 * (errors * importance).mean()


def train(course: Course, tiles: list, seed: int, start: Path | None, out: Path) -> None:
    """The first course starts from random weights, with batch norm. Later ones go on with it folded
    away, since batches of 8 unlike tiles make its statistics noisy.
    """
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    net = ScoutNet() if course.scout else weights.load_folded(start) if start else InkNet()
    net = net.to(memory_format=torch.channels_last)
    next_batch = scout_batch if course.scout else batch
    optimiser = Optimiser(net, *((0.002, 0.0006) if start else (0.012, 0.004)), relative=start is not None)
    losses, started = [], time.monotonic()
    for step in range(1, course.steps + 1):
        pictures, targets = (torch.from_numpy(part).permute(0, 3, 1, 2) for part in next_batch(rng, tiles))
        net.zero_grad()
        loss = loss_of(net(pictures).contiguous(), targets.contiguous(), course.dot_weight)
        loss.backward()
        optimiser.step(course.pace(step))
        losses.append(loss.item())
        if step % REPORT_EVERY_STEPS == 0 or step == course.steps:
            recent, minutes = np.mean(losses[-REPORT_EVERY_STEPS:]), (time.monotonic() - started) / 60
            print(f"step {step}: loss {recent:.4f} after {minutes:.1f} min", flush=True)
            weights.save(net, out)


def trained(course: Course, number: int, start: Path | None, cache: Path, seed: int) -> Path:
    """The weights at the end of this course, which is skipped if the cache has them."""
    file = cache / f"course-{seed}-{number}.onnx"
    if not file.exists():
        pool = []
        for name, share in course.shares.items():
            mix, numbers = TILE_SETS[name]
            pool += share * make_tiles(cache, seed, numbers, mix)
        train(course, pool, seed + number, start, file.with_suffix(".part"))
        file.with_suffix(".part").rename(file)
    return file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cache", type=Path, default=Path("build/training"), help="keeps tiles and finished courses"
    )
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    torch.set_num_threads(1)
    # Tiny gradients otherwise slow the processor several times over.
    torch.set_flush_denormal(True)
    ink = trained(COURSES[0], 0, None, args.cache, args.seed)
    for number, course in enumerate(COURSES[1:], 1):
        ink = trained(course, number, ink, args.cache, args.seed)
    scout = trained(SCOUT_COURSE, len(COURSES), None, args.cache, args.seed)
    here = Path(__file__).parent
    (here / "ink.onnx").write_bytes(ink.read_bytes())
    (here / "scout.onnx").write_bytes(scout.read_bytes())
    fit_marks(args.cache, args.seed, here / "marks.json")


if __name__ == "__main__":
    main()
