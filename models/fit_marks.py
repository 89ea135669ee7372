"""Fits `marks.json`, which rates each candidate dot in the light of its lines and the other dots."""

import json
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits

from sprouts_scan.photo import Photo
from sprouts_scan.polyline import distances, local_scale, project
from sprouts_scan.seeing.likeness import traits_of
from sprouts_scan.seeing.look import look_at

from .photos import ANY_SHEETS, FRESH_SHEETS, labelled_photo

HIDDEN = 32
STEPS = 1500
# Decay and dropout keep the odds modest on marks unlike any simulated one.
WEIGHT_DECAY = 1e-3
DROPOUT = 0.2


def examples(folder: Path, seed: int, number: int) -> tuple[NDArray, NDArray[np.bool_]]:
    """The traits of each candidate in one photo, and whether it is the best candidate for a true dot."""
    file, dots = labelled_photo(folder, seed, number)
    look = look_at(Photo.open(file))
    evidence, is_dot = look.evidence, np.zeros(len(look.spots), bool)
    if not look.spots:
        return np.empty(0), is_dot
    places, odds = np.array([spot.place for spot in look.spots]), np.array([spot.odds for spot in look.spots])
    for x, y, radius in dots:
        near = (
            distances(places, project(look.to_view, (x, y))) < radius * local_scale(look.to_view, (x, y)) + 2
        )
        if near.any():
            is_dot[np.where(near, odds, -np.inf).argmax()] = True
    return traits_of(evidence.spots, evidence.approaches, evidence.dot_width_px, evidence.darkness), is_dot


def fit(traits: NDArray, is_dot: NDArray[np.bool_], seed: int) -> dict[str, NDArray]:
    """A logistic regression with one small hidden layer beside it."""
    torch.manual_seed(seed)
    mean, spread = traits.mean(0), traits.std(0) + 0.05
    inputs, targets = torch.tensor((traits - mean) / spread).float(), torch.tensor(is_dot).float()
    shapes = {
        "to_hidden": (len(mean), HIDDEN),
        "hidden_bias": (HIDDEN,),
        "from_hidden": (HIDDEN,),
        "direct": (len(mean),),
        "bias": (),
    }
    weights = {name: (0.1 * torch.randn(shape)).requires_grad_() for name, shape in shapes.items()}
    optimiser = torch.optim.Adam(weights.values(), 0.02, weight_decay=WEIGHT_DECAY)
    for step in range(STEPS):
        optimiser.param_groups[0]["lr"] = 0.02 * (1 - step / STEPS)
        chosen = torch.randint(len(inputs), (1024,))
        hidden = torch.dropout(
            torch.relu(inputs[chosen] @ weights["to_hidden"] + weights["hidden_bias"]), DROPOUT, True
        )
        odds = hidden @ weights["from_hidden"] + inputs[chosen] @ weights["direct"] + weights["bias"]
        optimiser.zero_grad()
        binary_cross_entropy_with_logits(odds, targets[chosen]).backward()
        optimiser.step()
    return {"mean": mean, "spread": spread} | {
        name: values.detach().double().numpy() for name, values in weights.items()
    }


def save(weights: dict[str, NDArray], out: Path) -> None:
    rows = (f"{json.dumps(name)}: {json.dumps(values.round(3).tolist())}" for name, values in weights.items())
    out.write_text("{\n" + ",\n".join(rows) + "\n}\n")


def fit_marks(folder: Path, seed: int, out: Path) -> None:
    """Uses the networks that the package holds, so they must be in place first."""
    found = [
        pair
        for number in range(ANY_SHEETS + FRESH_SHEETS)
        if len((pair := examples(folder, seed, number))[1])
    ]
    traits, is_dot = (np.concatenate(part) for part in zip(*found, strict=True))
    save(fit(traits, is_dot, seed), out)
