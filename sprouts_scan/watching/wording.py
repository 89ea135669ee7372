"""Findings in words for players who hold no phone."""

import re
from dataclasses import replace

from sprouts_scan.game.ruling import Finding, Ruling
from sprouts_scan.referee.findings import Reason

WAITING_FOR = {
    Reason.BLURRED: "The picture is blurred. Steady the camera, or move it a little further away.",
    Reason.TOO_DARK: "The picture is too dark. Add light.",
    Reason.GLARE: "Glare hides part of the game. Move the lamp, the sheet or the camera.",
    Reason.COVERED: "Something covers part of the game. Waiting for a clear view.",
    Reason.CROPPED: "Part of the game is out of the picture. Move the sheet or the camera.",
    Reason.TOO_SMALL: "The game is too small in the picture. Move the camera closer.",
    Reason.DIFFERENT_SHEET: "The game is hidden or out of the picture. Waiting for the whole of it.",
    Reason.NO_GAME: "No game is in view. Draw a few bold dots, well apart, under the camera.",
}
"""The doubts that lie in the view and not on the paper. They pass by themselves, or once the camera is aimed."""

HIDDEN_OR_GONE = "Part of the game is hidden or rubbed out. Uncover it, or draw it again."

_REPHRASED = {
    r",? and take the photo again": "",
    r"ake (a closer photo|the photo closer)": "ake the camera closer",
}


def for_a_camera(ruling: Ruling) -> Ruling:
    return replace(
        ruling,
        violations=tuple(map(_reworded, ruling.violations)),
        doubts=tuple(map(_reworded, ruling.doubts)),
    )


def _reworded(finding: Finding) -> Finding:
    message = next((text for reason, text in WAITING_FOR.items() if finding.code == reason), finding.message)
    for pattern, instead in _REPHRASED.items():
        message = re.sub(pattern, instead, message)
    return replace(finding, message=message)
