"""Real pages from the hdBPMN data set: paper, handwriting and pen strokes to draw simulated games with."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from sprouts_scan.errors import InputError
from sprouts_scan.polyline import Points, Vector, length, normals, resample, smooth
from sprouts_scan.vision.illumination import darkness_of, normalise
from sprouts_scan.vision.ridges import snap_to_ridge

# Pages are taken to be A4, and brought to this scale.
PX_PER_MM = 6.5
PAGE_SIDE_PX = round(290 * PX_PER_MM)
# Every so many writers, one is kept out of training.
VALIDATION_EVERY = 6
# Waypoints and boxes lie within this of the ink. The frames of pools are labelled more roughly.
LABEL_SLACK_PX = 18
FRAME_SLACK_PX = 45
# Shapes larger than this are outlines with paper inside.
HOLLOW_PX = 110
# A connecting line ends in an arrowhead of about this length.
ARROWHEAD_PX = 30
# A snapped line counts if nearly all of it takes this share of the light, and this many times the ruling's.
MIN_LINE_CONTRAST = 0.16
OVER_RULING = 1.25
STROKE_HALF_WIDTH_PX = 4
MIN_STROKE_PX = 70
# A page has room for a game if it has a blank square this large.
MIN_BLANK_PX = 330
# That square is scrawled on if this share of it takes this share of the light.
SCRAWL_SHARE = 0.002
SCRAWL_CONTRAST = 0.45
# What has less than this share of the usual brightness is not the page.
TABLE_SHARE = 0.72


@dataclass(frozen=True, eq=False)
class RealPage:
    """`lines` are centre lines of its connecting lines. `unlabelled` masks where other lines may be.

    Each of `strokes` is one of its lines, straightened: rows along it, with a typical density of 1 in the middle.
    """

    pixels: NDArray[np.uint8]
    lines: list[Points]
    writing: NDArray[np.uint8]
    unlabelled: NDArray[np.uint8]
    strokes: list[NDArray[np.float32]]

    @property
    def has_room(self) -> bool:
        return self.blank_square()[1] > MIN_BLANK_PX

    @property
    def room_is_clean(self) -> bool:
        """Writers scrawl over attempts that they gave up, and the labels leave that ink out."""
        middle, side_px = self.blank_square()
        square = cv2.getRectSubPix(self.pixels, (int(side_px),) * 2, middle.tolist())
        return bool((darkness_of(normalise(square)) > SCRAWL_CONTRAST).mean() < SCRAWL_SHARE)

    def blank_square(self) -> tuple[Vector, float]:
        """The middle and the side of the largest square with no ink, in pixels. The table round the page is left out."""
        free = (self.writing | self.unlabelled) == 0
        grey = cv2.blur(cv2.cvtColor(self.pixels, cv2.COLOR_BGR2GRAY), (25, 25))
        free &= grey > TABLE_SHARE * np.median(grey)
        room = cv2.distanceTransform(np.pad(free[1:-1, 1:-1], 1).view(np.uint8), cv2.DIST_C, 3)
        _, half_px, _, middle = cv2.minMaxLoc(room)
        return np.array(middle, float), 2 * half_px


def page_files(folder: Path, *, validation: bool) -> list[Path]:
    """The pictures by the data set's `train` writers, split again by writer."""
    split = folder / "data" / "writer_split.csv"
    if not split.is_file():
        raise InputError(
            "missing_file", f"{folder} is not a copy of hdBPMN: it has no data/writer_split.csv."
        )
    with split.open(encoding="utf-8", newline="") as file:
        writers = {row["writer"] for row in csv.DictReader(file) if row["split"] == "train"}
    return [
        path
        for path in sorted(folder.glob("data/images/*/*"))
        if (writer := path.stem.partition("_")[2]) in writers
        and (int(writer[-4:]) % VALIDATION_EVERY == 0) == validation
    ]


def read_page(path: Path) -> RealPage:
    with Image.open(path) as image:
        picture = cv2.cvtColor(np.asarray(ImageOps.exif_transpose(image).convert("RGB")), cv2.COLOR_RGB2BGR)
    zoom = PAGE_SIDE_PX / max(picture.shape)
    pixels = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    data, name = path.parents[2], Path(path.parent.name, path.stem)
    unlabelled, flows = _diagram((data / "annotations" / name).with_suffix(".bpmn"), pixels.shape[:2])
    writing = _words((data / "words" / name).with_suffix(".xml"), pixels.shape[:2])
    darkness = darkness_of(normalise(pixels))
    least = max(MIN_LINE_CONTRAST, OVER_RULING * np.percentile(darkness[(unlabelled | writing) == 0], 97))
    lines, strokes = [], []
    for flow in flows:
        rough = smooth(resample(flow, 1.0), 3)[ARROWHEAD_PX // 3 : -ARROWHEAD_PX]
        line = smooth(snap_to_ridge(rough, darkness, LABEL_SLACK_PX // 2), 2)
        across = _straightened(line, darkness)
        if np.percentile(across[:, STROKE_HALF_WIDTH_PX], 4) > least:
            lines.append(line)
            if len(line) > MIN_STROKE_PX:
                strokes.append(_lifted(across))
    return RealPage(pixels, lines, writing, unlabelled, strokes)


def _diagram(path: Path, shape: tuple[int, ...]) -> tuple[NDArray[np.uint8], list[Points]]:
    """Where the diagram has lines, and the waypoints of its solid connecting lines."""
    text = path.read_text("utf-8")
    zoom = shape[1] / float(re.findall(r'"backgroundSize":\s*([\d.]+)', text)[0])
    root, mask, flows = ElementTree.fromstring(text), np.zeros(shape, np.uint8), []
    kinds = {element.get("id"): element.tag.rpartition("}")[2] for element in root.iter()}
    for element in root.iterfind(".//{*}BPMNShape"):
        bounds = element.findall("{*}Bounds")[0].attrib
        x, y, width, height = (round(zoom * float(bounds[key])) for key in ("x", "y", "width", "height"))
        framed = kinds.get(element.get("bpmnElement")) in ("participant", "lane")
        cv2.rectangle(mask, (x, y, width, height), 1, 2 * (FRAME_SLACK_PX if framed else LABEL_SLACK_PX))
        if framed:
            # The strip that holds a pool's name is ruled off.
            cv2.rectangle(mask, (x, y, 3 * FRAME_SLACK_PX, height), 1, cv2.FILLED)
        elif min(width, height) < HOLLOW_PX:
            cv2.rectangle(mask, (x, y, width, height), 1, cv2.FILLED)
    for element in root.iterfind(".//{*}BPMNEdge"):
        points = zoom * np.array(
            [[float(p.attrib[axis]) for axis in "xy"] for p in element.findall("{*}waypoint")]
        )
        cv2.polylines(mask, [np.rint(points).astype(np.int32)], False, 1, 2 * LABEL_SLACK_PX)
        if kinds.get(element.get("bpmnElement")) == "sequenceFlow" and length(points) > 2 * ARROWHEAD_PX:
            flows.append(points)
    return mask, flows


def _words(path: Path, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    root, mask = ElementTree.parse(path).getroot(), np.zeros(shape, np.uint8)
    zoom = shape[1] / float(root.findtext("size/width", ""))
    for box in root.iter("bndbox"):
        left, top, right, bottom = (
            max(0, round(zoom * float(box.findtext(key, "")))) for key in ("xmin", "ymin", "xmax", "ymax")
        )
        mask[top:bottom, left:right] = 1
    return mask


def _straightened(line: Points, darkness: NDArray[np.float32]) -> NDArray[np.float32]:
    offsets = np.arange(-STROKE_HALF_WIDTH_PX, STROKE_HALF_WIDTH_PX + 1)[:, None]
    grid = line[:, None] + normals(line)[:, None] * offsets
    return cv2.remap(darkness, grid.astype(np.float32), None, cv2.INTER_LINEAR)


def _lifted(across: NDArray[np.float32]) -> NDArray[np.float32]:
    """The stroke without the paper, or the ruling that crosses it."""
    ink = np.maximum(across - np.minimum(across[:, :1], across[:, -1:]), 0)
    usual = np.median(ink, axis=0)
    return (ink * np.clip(4 * usual / usual.max() - 0.3, 0, 1) / usual.max()).astype(np.float32)
