"""Writes the pictures that --annotate, --stages and --name-strips ask for."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from sprouts_scan.files import write_atomically

if TYPE_CHECKING:
    from sprouts_scan.game.ruling import Ruling, Scan
    from sprouts_scan.polyline import Box
    from sprouts_scan.sources.photo import Photo


class PictureWriter:
    """Names pictures after their photos, and never two alike."""

    def __init__(self, annotate: Path | None, stages: Path | None, name_strips: Path | None = None) -> None:
        self.annotate, self.stages, self.name_strips = annotate, stages, name_strips
        self._used: set[str] = set()

    @property
    def wanted(self) -> bool:
        return bool(self.annotate or self.stages)

    def write(self, name: str, photo: Photo, ruling: Ruling | Scan, crop: Box | None) -> None:
        stem = self._fresh(name)
        if self.annotate:
            from sprouts_scan.render.annotation import annotate

            write_atomically(self.annotate / f"{stem}.annotated.jpg", annotate(photo, ruling))
        if self.name_strips:
            from sprouts_scan.club.pile import name_strip_jpeg

            write_atomically(self.name_strips / f"{stem}.names.jpg", name_strip_jpeg(photo))
        if self.stages:
            import cv2

            from sprouts_scan.referee.options import crop_within
            from sprouts_scan.render.stages import stage_pictures

            for stage, picture in stage_pictures(photo, crop_within(crop, photo.size)).items():
                write_atomically(
                    self.stages / f"{stem}.{stage}.png", cv2.imencode(".png", picture)[1].tobytes()
                )

    def _fresh(self, stem: str) -> str:
        name, copy = stem, 1
        while name.casefold() in self._used:
            copy += 1
            name = f"{stem}-{copy}"
        self._used.add(name.casefold())
        return name
