"""A network under training: its optimisers, its running average, and a checkpoint after each round."""

import copy
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor, nn

from .optimiser import Muon

WARM_UP_STEPS = 100
# The saved weights are an average over about this many steps, which steadies them.
AVERAGED_STEPS = 300


def half_precision() -> torch.autocast:
    """A third less time on processors that have it built in. The others would take far longer."""
    return torch.autocast("cpu", torch.bfloat16, bool(torch.cpu.get_capabilities().get("avx512_bf16")))


class Learner:
    def __init__(self, net: nn.Module, filter_rate: float, other_rate: float, steps: int) -> None:
        self.net, self.steps = net.to(memory_format=torch.channels_last), steps
        self.average = copy.deepcopy(self.net)
        filters = [p for name, p in net.named_parameters() if p.ndim == 4 and not name.startswith("head")]
        others = [p for p in net.parameters() if all(p is not other for other in filters)]
        self.rates = filter_rate, other_rate
        self.optimisers = Muon(filters, filter_rate), torch.optim.Adam(others, other_rate)

    def learn(self, loss: Tensor, step: int) -> None:
        """The learning-rate schedule is a short warm-up, then a straight fall."""
        self.net.zero_grad()
        loss.backward()
        for rate, optimiser in zip(self.rates, self.optimisers, strict=True):
            optimiser.param_groups[0]["lr"] = rate * min((step + 1) / WARM_UP_STEPS, 1.01 - step / self.steps)
            optimiser.step()
        for mean, latest in zip(self.average.parameters(), self.net.parameters(), strict=True):
            mean.data.lerp_(latest.data, 1 / min(AVERAGED_STEPS, 1 + step / 4))

    def rounds(self, checkpoint: Path, count: int) -> Iterator[int]:
        """The numbers of the rounds that are still to do. It goes on from the checkpoint, if there is one."""
        parts, first = [self.net, self.average, *self.optimisers], 0
        if checkpoint.exists():
            first, *states = torch.load(checkpoint)
            for part, state in zip(parts, states, strict=True):
                part.load_state_dict(state)
        for number in range(first, count):
            yield number
            torch.save([number + 1, *(part.state_dict() for part in parts)], checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
