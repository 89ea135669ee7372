"""Rebuilds the weights in this folder: `python -m sprouts_scan.models.train HDBPMN_FOLDER`."""

import argparse
import shutil
from pathlib import Path

import cv2
import torch

from .dataset import real_pages
from .fit import fit_classifiers
from .train_maps import train_maps
from .train_patches import train_patches
from .train_strips import train_strips

HERE = Path(__file__).parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a copy of the hdBPMN data set")
    parser.add_argument(
        "--cache", type=Path, default=Path("build/training"), help="keeps data and checkpoints"
    )
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    # Tiny gradients otherwise slow the processor several times over.
    torch.set_flush_denormal(True)
    for name, train in (
        ("ink.onnx", train_maps),
        ("dots.onnx", train_patches),
        ("meetings.onnx", train_strips),
    ):
        shutil.copyfile(train(args.data, args.cache, args.seed), HERE / name)
    pages = real_pages(args.data, args.cache, validation=False)
    fit_classifiers(args.cache, args.seed, pages, HERE / "classifiers.json")


if __name__ == "__main__":
    main()
