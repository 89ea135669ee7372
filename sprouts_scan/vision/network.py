"""Runs the trained network, which tells a game's lines and dots from everything else on the paper."""

import os
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from sprouts_scan.vision.illumination import INK_STRENGTH, PAPER_LEVEL, Image, sample

# The network halves the picture four times.
SIZE_STEP_PX = 16
COARSE_SHRINK = 4
# Probabilities are kept this far from 0 and 1, since the network is never as sure as it can say.
LEAST_PROBABILITY = 1e-3


class Marks(NamedTuple):
    """For some places, the probability of each kind of mark."""

    crossing: NDArray[np.float32]
    overlap: NDArray[np.float32]
    scribble: NDArray[np.float32]
    crossed_out: NDArray[np.float32]
    writing: NDArray[np.float32]


class InkMaps(NamedTuple):
    """Per pixel, from 0 to 1: on a line's middle, inside a dot, and near a dot's centre.

    `coarse` has a channel for each of the `Marks`, at a quarter of the size.
    """

    line: NDArray[np.float32]
    disc: NDArray[np.float32]
    centre: NDArray[np.float32]
    coarse: NDArray[np.float32]

    def on_lines(self, least: float) -> NDArray[np.intp]:
        """The places where the line map is above this."""
        return np.column_stack(np.divmod(np.flatnonzero(self.line > least), self.line.shape[1]))[:, ::-1]

    def marks_at(self, points: NDArray) -> Marks:
        return Marks(*np.moveaxis(sample(self.coarse, (points + 0.5) / COARSE_SHRINK - 0.5), -1, 0))


def logit(probability: ArrayLike) -> NDArray[np.float64]:
    kept = np.clip(np.asarray(probability, float), LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    return np.log(kept / (1 - kept))


@cache
def session(model: str) -> Any:
    # Without this, importing onnxruntime stores a device id and reports to Microsoft. Its own switch acts too late.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(4, max(1, cv2.getNumThreads()))
    options.log_severity_level = 3
    # Spinning threads would take the cores from OpenCV between runs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # Every picture has another size, so plans kept per size would only pile up.
    options.enable_mem_pattern = False
    weights = files("sprouts_scan.models").joinpath(model).read_bytes()
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


def ink_maps(normalised: Image, printed: Image | None = None, *, model: str = "ink.onnx") -> InkMaps:
    """`printed` shows the printed lines that were taken off the picture, if any were."""
    height, width = normalised.shape[:2]
    printed = np.full((height, width), PAPER_LEVEL, np.uint8) if printed is None else printed
    padded = cv2.copyMakeBorder(
        cv2.merge([normalised, printed]),
        0,
        -height % SIZE_STEP_PX,
        0,
        -width % SIZE_STEP_PX,
        cv2.BORDER_REPLICATE,
    )
    planes = np.empty((1, 4, *padded.shape[:2]), np.float32)
    for plane, colour in zip(planes[0], cv2.split(padded), strict=True):
        cv2.LUT(colour, INK_STRENGTH, plane)
    fine, coarse = session(model).run(None, {"picture": planes})
    line, disc, centre = np.ascontiguousarray(fine[0, :, :height, :width])
    return InkMaps(line, disc, centre, np.ascontiguousarray(coarse[0].transpose(1, 2, 0)))
