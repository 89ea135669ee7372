"""Rules on a curve before it is drawn, by the rules that judge drawn ink."""

from dataclasses import replace

import numpy as np
import shapely
from numpy.typing import ArrayLike

from sprouts_scan.errors import InputError
from sprouts_scan.game.drawing import Drawing
from sprouts_scan.game.history import GameSource
from sprouts_scan.game.ruling import Finding
from sprouts_scan.polyline import Points, as_place, length, project
from sprouts_scan.referee.findings import foul_finding
from sprouts_scan.routing import wording
from sprouts_scan.routing.answers import RouteCheck
from sprouts_scan.routing.asking import answer_for
from sprouts_scan.routing.paper import Paper
from sprouts_scan.routing.sketching import Proposal
from sprouts_scan.routing.tightness import tightest_place
from sprouts_scan.rules.violations import Foul, Violation, judge_change

MAX_POINTS = 10_000


def check_route(drawing: Drawing | GameSource, points: ArrayLike) -> RouteCheck:
    """Whether the curve through these places in the photo, with a new dot on it, would be a legal move.

    It takes a drawing or a game. Raises `InputError` unless there are two or more different places, all
    inside the photo.
    """
    return answer_for(drawing, RouteCheck, lambda asked_about: _check(asked_about, points))


def _check(drawing: Drawing, points: ArrayLike) -> RouteCheck:
    path = _as_path(points, drawing.photo_size)
    if not drawing.dots:
        raise InputError("bad_option", "There are no dots for a curve to join.")
    paper = Paper(drawing)
    if (outside := _off_the_sheet(paper, path)) is not None:
        return _refusal(RouteCheck(False, "", path=path), [outside])
    return check_flat(paper, project(drawing.to_sheet, path))


def check_flat(paper: Paper, path: Points) -> RouteCheck:
    """The same for a curve in the flat view of the sheet."""
    curve = Proposal(paper, path)
    labels = [dot.label for dot in paper.drawing.dots]
    start, end = (None if dot is None else labels[dot] for dot in (curve.start, curve.end))
    check = RouteCheck(False, "", start, end, project(paper.to_photo, curve.path))
    if curve.leaves_its_dot:
        fouls, _ = judge_change(paper.position, curve.sketch())
    else:
        fouls = [Foul(Violation.LOOSE_END, as_place(path[-1]))]
    if fouls:
        return _refusal(check, [_finding(foul, labels, paper) for foul in fouls])
    tight_at = tightest_place(paper, curve.path, {dot for dot in (curve.start, curve.end) if dot is not None})
    message = wording.legal_curve(str(start), str(end), tight=tight_at is not None)
    return replace(check, legal=True, message=message, tight=tight_at is not None, tight_at=tight_at)


def _finding(foul: Foul, labels: list[str], paper: Paper) -> Finding:
    finding = foul_finding(foul, [*labels, "the new dot"], paper.to_photo, in_play=True)
    return replace(finding, message=wording.before_drawing(finding.message), question=None)


def _refusal(check: RouteCheck, violations: list[Finding]) -> RouteCheck:
    return replace(check, message=wording.illegal_curve(violations), violations=tuple(violations))


def _off_the_sheet(paper: Paper, path: Points) -> Finding | None:
    """Ink stops where the paper does, so such a curve would have a loose end."""
    slack_px = max(dot.radius_px for dot in paper.drawing.dots)
    outside = path[~shapely.dwithin(paper.sheet, shapely.points(path), slack_px)]
    return (
        Finding(Violation.LOOSE_END.value, wording.OFF_SHEET, *as_place(outside[0])) if len(outside) else None
    )


def _as_path(points: ArrayLike, photo_size: tuple[int, int]) -> Points:
    try:
        path = np.array(points, float)
    except TypeError, ValueError, OverflowError:
        path = np.empty(0)
    if path.ndim != 2 or path.shape[1] != 2 or not 2 <= len(path) <= MAX_POINTS:
        raise InputError("bad_option", f"Give the curve as 2 to {MAX_POINTS} places, each with an x and a y.")
    # Being a little outside is a finger's slip. Far outside, the places are in some other unit.
    size = np.array(photo_size)
    if not (np.abs(path - size / 2) <= 0.6 * size).all():
        raise InputError(
            "bad_option", f"The curve must lie inside the photo, which is {size[0]} x {size[1]} pixels."
        )
    if length(path) < 1e-3:
        raise InputError("bad_option", "The curve has no length. Give places along it, from dot to dot.")
    return path
