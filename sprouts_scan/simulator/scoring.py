"""Marks a ruling against the truth: right, unresolved (a readable photo declined) or wrong."""

import math
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Any


class Grade(StrEnum):
    RIGHT = "right"
    UNRESOLVED = "unresolved"
    WRONG = "wrong"


def grade(ruling: dict[str, Any], truth: dict[str, Any], *, behind: bool = False) -> Grade:
    """`ruling` is JSON. `behind`: an earlier photo went unread, so this one may catch up with it."""
    said, expected = ruling["verdict"], truth["verdict"]
    if said == "unresolved":
        return Grade.RIGHT if expected == "unresolved" else Grade.UNRESOLVED
    if expected in ("illegal", "unresolved"):
        return Grade.RIGHT if said == expected else Grade.WRONG
    fits = said == expected or (behind and said in ("start", "legal"))
    return Grade.RIGHT if fits and _same_position(ruling["position"], truth) else Grade.WRONG


def grade_sequence(pairs: Iterable[tuple[dict[str, Any], dict[str, Any]]]) -> Iterator[Grade]:
    """A grade for each (ruling, truth) of one game, in order."""
    behind = False
    for ruling, truth in pairs:
        yield (mark := grade(ruling, truth, behind=behind))
        if "dots" in truth:
            behind = mark is not Grade.RIGHT


def _same_position(position: dict[str, Any], truth: dict[str, Any]) -> bool:
    true_dot = {
        dot["label"]: number
        for dot in position["dots"]
        for number, place in enumerate(truth["dots"])
        if math.dist(place, (dot["x"], dot["y"])) <= truth["tolerance_px"]
    }
    if not len(position["dots"]) == len(set(true_dot.values())) == len(truth["dots"]):
        return False
    return all(
        sorted(sorted((true_dot[a], true_dot[b])) for a, b in position[key])
        == sorted(map(sorted, truth[key]))
        for key in ("edges", "open_pairs")
    )
