"""Fits the classifiers for dots and edges to what the trained network proposes in whole photos."""

import json
import multiprocessing
import pickle
import zlib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import fields, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray

from sprouts_scan.simulator.real_pages import RealPage
from sprouts_scan.sources.photo import Photo
from sprouts_scan.vision import classifiers
from sprouts_scan.vision.dots import DotCandidate
from sprouts_scan.vision.fine_pass import View, view_of
from sprouts_scan.vision.network import LEAST_PROBABILITY, InkMaps

from .dataset import cached
from .examples import EXAMPLES
from .scenes import (
    Scene,
    flawed,
    game_scenes,
    lettered_scenes,
    opening_scenes,
    stained_scenes,
    stopped_scenes,
    straight_scenes,
)

GAMES = 180
UNTIDY_GAMES = 79
OPENINGS = 330
STRAIGHT_GAMES = 110
LETTERED_OPENINGS = 330
STAINED_OPENINGS = 150
STOPPED_GAMES = 300
# One game in so many is kept out of the fit, to measure it.
VALIDATION_EVERY = 6
HIDDEN = {"mark": 32, "dot": 16, "edge": 24}
STEPS = 700
# A classifier is the mean of so many, fitted from different starts. One alone rates odd marks by chance.
MEMBERS = 4
# Weight decay draws a classifier towards the network's own opinion, which has seen far more.
WEIGHT_DECAY = {"mark": 6e-4, "dot": 1e-3, "edge": 1e-3}
# Punched holes, specks and pages with no game are far commoner in the scenes than in play, so a true dot counts this often.
TRUE_DOT_WEIGHT = 2.5


def fit_one(name: str, features: NDArray, labels: NDArray, held_out: NDArray) -> dict[str, list]:
    mean, spread = features.mean(0), features.std(0) + 0.05
    scaled, first_guess, truth = (
        torch.tensor(values).float() for values in ((features - mean) / spread, features[:, 0], labels)
    )
    hidden = torch.nn.Linear(features.shape[1], MEMBERS * HIDDEN[name])
    out = torch.nn.Linear(HIDDEN[name], MEMBERS)
    optimiser = torch.optim.Adam([*hidden.parameters(), *out.parameters()], 0.01)

    weights = 1 + (TRUE_DOT_WEIGHT - 1) * truth * (name in ("mark", "dot"))

    def errors(logits: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")

    for _ in range(STEPS):
        optimiser.zero_grad()
        units = hidden(scaled).relu().unflatten(1, out.weight.shape)
        members = first_guess + ((units * out.weight).sum(2) + out.bias).T
        (
            sum((weights * errors(logits))[~held_out].mean() for logits in members)
            + WEIGHT_DECAY[name] / 2 * (hidden.weight.square().sum() + out.weight.square().sum())
        ).backward()
        optimiser.step()
    before, after = (
        f"{each[held_out].mean():.4f}, {(each[held_out] > np.log(2)).sum()} wrong"
        for each in (errors(first_guess), errors(members.mean(0)))
    )
    print(f"{name}: {held_out.sum()} held out of {len(labels)}; loss {before}; fitted {after}", flush=True)
    parts = {"least": features.min(0), "most": features.max(0), "mean": mean, "spread": spread}
    layers = {
        "to_hidden": hidden.weight.T,
        "hidden_bias": hidden.bias,
        "from_hidden": out.weight.ravel() / MEMBERS,
        "bias": out.bias.mean(0, keepdim=True),
    }
    parts |= {part: values.detach().double().numpy() for part, values in layers.items()}
    return {part: values.round(4).tolist() for part, values in parts.items()}


def _make_scenes(cache: Path, seed: int, pages: list[RealPage]) -> list[Path]:
    roomy = [page for page in pages if page.has_room]
    strokes = [stroke for page in pages for stroke in page.strokes]
    makers: list[Callable[..., list[Scene]]] = [
        *(partial(game_scenes, pages=pages, steady=game >= UNTIDY_GAMES) for game in range(GAMES)),
        *[opening_scenes] * OPENINGS,
        *[straight_scenes] * STRAIGHT_GAMES,
        *[lettered_scenes] * LETTERED_OPENINGS,
        *[stained_scenes] * STAINED_OPENINGS,
        *[stopped_scenes] * STOPPED_GAMES,
    ]
    files = [cache / "scenes" / f"{seed}-{game}.pickle" for game in range(len(makers))]
    for game, (file, make) in enumerate(zip(files, makers, strict=True)):
        if not file.exists():
            cached(file, partial(make, np.random.default_rng([seed, game, 2]), roomy=roomy, strokes=strokes))
    return files


def _rows(name: str, views: Path, seed: int, game: int, file: Path) -> list[tuple[NDArray, bool, bool]]:
    """One game's examples, each with whether it is held out. The network reads each scene only once."""
    cv2.setNumThreads(1)
    classifiers.fitted_weights.cache_clear()
    rng, rows = np.random.default_rng([seed, game, 3]), []
    for number, scene in enumerate(pickle.loads(file.read_bytes())):
        view = _unpacked(*cached(views / f"{game}-{number}.pickle", partial(_packed_view, rng, scene)))
        rows += [(*example, game % VALIDATION_EVERY == 0) for example in EXAMPLES[name](view, scene)]
    return rows


def _packed_view(rng: Generator, scene: Scene) -> tuple[Any, ...]:
    """The maps are nearly empty, and only the normalised pictures are needed."""
    pixels = flawed(rng, scene)
    view = view_of(Photo("scene", pixels, (pixels.shape[1], pixels.shape[0])))
    kept = {field.name: getattr(view, field.name) for field in fields(view)}
    sparse = [(at := np.flatnonzero(plane > LEAST_PROBABILITY), plane.ravel()[at]) for plane in view.maps[:3]]
    return (
        kept | dict.fromkeys(("picture", "whole", "maps", "detail", "closer")),
        sparse,
        view.maps.coarse.astype(np.float16),
        view.proposed,
    )


def _unpacked(
    kept: dict[str, Any], sparse: list[tuple[NDArray, NDArray]], coarse: NDArray, proposed: list[DotCandidate]
) -> View:
    line, disc, centre = planes = np.zeros((3, *kept["normalised"].shape[:2]), np.float32)
    for plane, (at, values) in zip(planes, sparse, strict=True):
        plane.ravel()[at] = values
    view = replace(View(**kept), maps=InkMaps(line, disc, centre, coarse.astype(np.float32)))
    vars(view)["proposed"] = proposed
    return view


def fit_classifiers(cache: Path, seed: int, pages: list[RealPage], out: Path) -> None:
    """One after the other, since each one's candidates depend on those before it."""
    torch.manual_seed(seed)
    files, fitted = _make_scenes(cache, seed, pages), dict[str, dict[str, list]]()
    out.write_text(json.dumps(fitted))
    networks = b"".join(out.with_name(name).read_bytes() for name in ("ink.onnx", "dots.onnx"))
    views = cache / f"views-{seed}-{zlib.crc32(networks):x}"
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as workers:
        for name in EXAMPLES:
            games = workers.map(partial(_rows, name, views, seed), range(len(files)), files)
            fitted[name] = fit_one(name, *map(np.array, zip(*chain.from_iterable(games), strict=True)))
            out.write_text(json.dumps(fitted, separators=(",", ":")) + "\n")
