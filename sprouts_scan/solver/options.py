"""The moves of a land, made directly on its text."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product

from sprouts_scan.rules.lands import Land, Lands, split_lands

# Names that no tidy land uses: for a move's ends, if they stay alive, and for its new dot.
_START, _END, _NEW = "<", ">", "="

_Change = tuple[str, str]
"""The text that replaces a region, and the dots that the move's ends were on."""


def options_of(land: Land) -> Iterator[Lands]:
    """What each move leaves of the land. Some results repeat."""
    regions = land.split("/")
    for index, region in enumerate(regions):
        rest = "/".join(["", *regions[:index], *regions[index + 1 :]])
        boundaries = Counter(region.split("."))
        for changes in (_joins(boundaries), _cuts(boundaries)):
            for replacement, ends in changes:
                text = replacement + rest
                for dot in ends:
                    if dot > "2":
                        text = text.replace(dot, "")
                yield split_lands(text)


def _joins(boundaries: Counter[str]) -> Iterator[_Change]:
    """Moves between two boundaries, which become one."""
    twins = [(boundary, boundary) for boundary, count in boundaries.items() if count > 1]
    for first, second in [*combinations(boundaries, 2), *twins]:
        others = "".join("." + other for other in (boundaries - Counter((first, second))).elements())
        for (start, left), (end, right) in product(_openings(first, _START), _openings(second, _END)):
            yield left + _NEW + right + _NEW + others, start + end


def _openings(boundary: str, name: str) -> list[tuple[str, str]]:
    """Per distinct corner, its dot and the walk round the boundary once a line has arrived there."""
    if boundary == "0":
        return [("0", "1")]
    found: dict[tuple[str, str], None] = {}
    for index, dot in enumerate(boundary):
        walk = boundary[index + 1 :] + boundary[:index]
        found[dot, name + walk + name if dot == "1" else walk] = None
    return list(found)


def _cuts(boundaries: Counter[str]) -> Iterator[_Change]:
    """Moves from a boundary to itself, with every way to share out the other boundaries."""
    for boundary in boundaries:
        arcs = list(dict.fromkeys(_arcs(boundary)))
        others = boundaries - Counter((boundary,))
        shares = [
            [(("." + other) * taken, ("." + other) * (count - taken)) for taken in range(count + 1)]
            for other, count in others.items()
        ]
        for share in product(*shares) if arcs else ():
            left_others = "".join([part for part, _ in share])
            right_others = "".join([part for _, part in share])
            for left, right, ends in arcs:
                if left != right or left_others <= right_others:
                    yield f"{left}{left_others}/{right}{right_others}", ends


def _arcs(boundary: str) -> Iterator[tuple[str, str, str]]:
    """The two boundaries that a cut makes of one, and the dots at its ends."""
    if boundary == "0":
        yield _START + _NEW, _START + _NEW, ""
    for i, first in enumerate(boundary):
        start = _START if first == "1" else ""
        if start:
            yield _NEW, boundary[i + 1 :] + boundary[:i] + _NEW, ""
        for j, second in enumerate(boundary[i + 1 :], i + 1):
            if second != first or first <= "2":
                end = _END if second == "1" else ""
                inner, outer = boundary[i + 1 : j], boundary[j + 1 :] + boundary[:i]
                yield start + inner + end + _NEW, end + outer + start + _NEW, first + second
