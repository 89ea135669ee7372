"""Films a simulated game, with a camera that is propped up or held in the hand."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from sprouts_scan.polyline import Homography, project, rotation
from sprouts_scan.simulator.acting import Acting, Pose
from sprouts_scan.simulator.camera import Camera, frame
from sprouts_scan.simulator.fouls import FOULS
from sprouts_scan.simulator.page import noise_field, reflectance
from sprouts_scan.simulator.sequences import SimulatedGame, ink_points
from sprouts_scan.simulator.sheet_in_play import SheetInPlay
from sprouts_scan.vision.resampling import corners_of

SIZE_PX = (1280, 960)
FPS = 12
# In the hand, each corner of the picture sways by these shares of its width, with the others and by itself.
SWAY_SHARES = (0.005, 0.0015)
SWAY_S = 1.0
TREMOR_SHARE = 0.0004
# The exposure wanders by this share, over this time.
EXPOSURE_DRIFT = 0.05
EXPOSURE_S = 2.0
SHADOW_SHARE = 0.35
SHADOW_SHRINK = 8
# From the pen's tip along the arm and across it: the ends and the width of each part, in millimetres.
_PENCIL = (((0, 0), (8, 2), 2.5), ((8, 2), (130, 36), 7.0))
_HAND = (
    ((22, 0), (62, -16), 16.0),
    ((24, 12), (66, 22), 17.0),
    ((42, -22), (75, -26), 24.0),
    ((78, -4), (112, -4), 72.0),
    ((120, -4), (420, -30), 58.0),
)

Picture = NDArray[np.uint8]


class Film:
    """The same game gives the same film. `cameras` and `acting.spans` hold the truth about the frames so far."""

    def __init__(
        self,
        game: SimulatedGame,
        *,
        hand_held: bool = False,
        fouls: tuple[str, ...] | None = None,
        manners: Sequence[str] = (),
        fps: int = FPS,
    ) -> None:
        self.size_px, self.fps, self._hand_held = game.size_px, fps, hand_held
        self._rng = rng = game.rng
        ink = ink_points(game.board)
        middle = (ink.min(0) + ink.max(0)) / 2
        subject = np.vstack([ink, 2 * middle - ink])
        camera = frame(rng, subject, game.size_px, tilt_deg=rng.uniform(0, game.tier.tilt_deg), fill=0.7)
        self._from_table, self._px_per_mm = camera.homography, camera.px_per_mm(middle)
        self._sheet = SheetInPlay(rng, game.page, 1.3 * self._px_per_mm)
        fouls = (str(rng.choice(FOULS)),) if fouls is None else fouls
        self.acting = Acting(game, self._sheet, fps, fouls, manners)
        self.cameras: list[Camera] = []
        beside_the_page = camera.page_grid() + np.float32(5000)
        self._table = (
            (255 * reflectance(game.page, beside_the_page, self._px_per_mm)).clip(0, 255).astype(np.uint8)
        )
        light = rng.uniform(0.75, 0.95) * (
            1 + 0.06 * noise_field(rng, self._table.shape, 90 * self._px_per_mm)
        )
        self._light = (200 * light[..., None] * [rng.uniform(0.85, 1), 0.97, 1]).astype(np.uint8)
        self._skins = [
            255 * rng.uniform(0.3, 0.85) * np.array([rng.uniform(0.45, 0.65), 0.72, 1]) for _ in range(2)
        ]
        self._noises = rng.normal(0, rng.uniform(1.5, game.tier.noise), (5, *self._table.shape)).astype(
            np.int8
        )

    def frames(self) -> Iterator[Picture]:
        corners = corners_of((0, 0, *self.size_px)).astype(np.float32)
        sways, exposures = self._wandering(10, SWAY_S), self._wandering(1, EXPOSURE_S)
        for pose, sway, exposure in zip(self.acting.poses(), sways, exposures, strict=False):
            moved = SWAY_SHARES[0] * sway[:2] + SWAY_SHARES[1] * sway[2:].reshape(4, 2)
            moved = (moved + self._rng.normal(0, TREMOR_SHARE, 2)) * self.size_px[0] * self._hand_held
            shaken = cv2.getPerspectiveTransform(corners, corners + moved.astype(np.float32))
            self.cameras.append(Camera(self.size_px, shaken @ self._from_table @ self._on_table(pose)))
            yield self._picture(pose, shaken, 1 + EXPOSURE_DRIFT * float(exposure[0]))

    def _wandering(self, count: int, over_s: float) -> Iterator[NDArray[np.float64]]:
        """Smooth noise of about unit spread."""
        start = self._rng.normal(0, 1, count)
        while True:
            end = self._rng.normal(0, 1, count)
            for phase in np.linspace(0, np.pi, round(over_s * self.fps), endpoint=False):
                yield end + (start - end) * (1 + np.cos(phase)) / 2
            start = end

    def _on_table(self, pose: Pose) -> Homography:
        placed, middle = np.eye(3), self.acting.middle_mm
        placed[:2, :2] = rotation(pose.turn_rad).T
        placed[:2, 2] = middle + pose.shift_mm - middle @ rotation(pose.turn_rad)
        return placed

    def _picture(self, pose: Pose, shaken: Homography, exposure: float) -> Picture:
        picture = cv2.warpPerspective(self._table, shaken, self.size_px, borderMode=cv2.BORDER_REFLECT)
        from_sheet = self.cameras[-1].homography @ np.linalg.inv(self._sheet.from_page)
        cv2.warpPerspective(
            self._sheet.pixels, from_sheet, self.size_px, picture, borderMode=cv2.BORDER_TRANSPARENT
        )
        shadow = np.full(
            (self.size_px[1] // SHADOW_SHRINK, self.size_px[0] // SHADOW_SHRINK, 3), 255, np.uint8
        )
        self._paint(shadow, pose, _PENCIL + _HAND, [255 * (1 - SHADOW_SHARE)] * 3, SHADOW_SHRINK, aside_mm=14)
        picture = cv2.multiply(picture, cv2.resize(cv2.blur(shadow, (5, 5)), self.size_px), scale=1 / 255)
        self._paint(picture, pose, _PENCIL, [40, 45, 50] if pose.player else [30, 170, 215])
        self._paint(picture, pose, _HAND, self._skins[pose.player].tolist())
        picture = cv2.GaussianBlur(cv2.multiply(picture, self._light, scale=exposure / 200), (3, 3), 0.6)
        return cv2.add(picture, self._noises[self._rng.integers(len(self._noises))], dtype=cv2.CV_8U)

    def _paint(
        self,
        picture: Picture,
        pose: Pose,
        bars: Iterable[tuple],
        colour: Sequence[float],
        shrink: int = 1,
        aside_mm: float = 0,
    ) -> None:
        axes = np.array([pose.arm, [-pose.arm[1], pose.arm[0]]])
        for *ends, width_mm in bars:
            places = (
                project(self.cameras[-1].homography, pose.tip_mm + np.add(ends, (0, aside_mm)) @ axes)
                / shrink
            )
            width_px = max(1, round(width_mm * self._px_per_mm / shrink))
            cv2.line(picture, *np.rint(places).astype(int).tolist(), colour, width_px, cv2.LINE_AA)


def write_video(path: Path, frames: Iterable[Picture], fps: int, codec: str = "libx264") -> None:
    """At about the quality of a phone. The container goes by the suffix."""
    frames = iter(frames)
    first = next(frames)
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, fps, {"crf": "22", "preset": "superfast", "g": str(fps)})
        stream.cctx.height, stream.cctx.width = first.shape[:2]
        for count, picture in enumerate(chain([first], frames)):
            encoded = av.VideoFrame.from_ndarray(picture, "bgr24")
            encoded.pts, encoded.time_base = count, Fraction(1, fps)
            container.mux(stream.encode(encoded))
        container.mux(stream.encode())
