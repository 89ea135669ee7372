"""Positions reduced to what matters for play, as short strings that equal positions mostly share.

A land is a part of the position that no move elsewhere can touch. Its text lists regions, parted by
"/", as boundaries, parted by ".". A boundary lists its live dots in walking order: "0", "1" or "2" is a
dot with that many lines, met once; any other character is a dot with two lines that is met twice.
Equal texts are equal games. The converse may fail, which costs time but never correctness.
"""

from functools import lru_cache
from typing import NamedTuple

from sprouts_scan.rules.position import Position

Land = str
Lands = tuple[Land, ...]
"""A whole position: its lands, shortest first."""

_FIRST_NAME = ord("A")
_LINK = "@"
"""In a shape, any dot that is shared with another region."""

_CACHE_ENTRIES = 60_000
"""Per cache below. Together they stay under about 100 MB."""

_ORDERLESS_LIVES = 3
"""A region with no more lives plays the same however its dots are arranged."""


class _Spelling(NamedTuple):
    shape: str
    """The text with the names taken out, so that sorting does not depend on them."""
    text: str


class _Boundary(NamedTuple):
    lives: int
    links: str
    forward: _Spelling
    backward: _Spelling


class _Region(NamedTuple):
    shape: str
    text: str
    """Empty if no move is left in the region."""
    links: frozenset[str]


def lands_of(position: Position) -> Lands:
    names = {
        dot: str(degree) if degree < 2 else chr(_FIRST_NAME + dot)
        for dot, degree in enumerate(position.degrees)
        if position.lives(dot)
    }
    return split_lands(
        "/".join(
            ".".join("".join(names.get(dot, "") for dot, _ in boundary) for boundary in region)
            for region in position.regions
        )
    )


def lives_of(text: str) -> int:
    """Spare line ends in a land, or in any part of one."""
    return 3 * text.count("0") + 2 * text.count("1") + text.count("2") + len(set(text).difference("012./"))


def split_lands(text: str) -> Lands:
    """Drop what is dead from a position's text, and spell each independent land in its usual way."""
    regions = [_tidy_region(region) for region in text.split("/")]
    unshared = [link for region in regions if not region.text for link in region.links]
    if unshared:
        plain = dict.fromkeys(map(ord, unshared), "2")
        regions = [
            region if region.links.isdisjoint(unshared) else _tidy_region(region.text.translate(plain))
            for region in regions
            if region.text
        ]
    else:
        regions = [region for region in regions if region.text]

    lands = []
    while regions:
        members = [regions.pop()]
        loose = members[0].links
        while loose:
            for region in regions:
                if not loose.isdisjoint(region.links):
                    break
            regions.remove(region)
            members.append(region)
            loose ^= region.links
        lands.append(_respell(_spell_land(members)))
    return in_order(lands)


def in_order(lands: list[Land]) -> Lands:
    return tuple(sorted(sorted(lands), key=len))


def forget_spellings() -> None:
    """Empty the caches that all solvers of a process share."""
    for cached in (_respell, _tidy_region, _tidy_boundary):
        cached.cache_clear()


def _spell_land(regions: list[_Region]) -> Land:
    text = "/".join([region.text for region in sorted(regions)])
    names = [ord(dot) for dot in dict.fromkeys(text) if dot > "2"]
    return text.translate(dict(zip(names, range(_FIRST_NAME, _FIRST_NAME + len(names)), strict=True)))


@lru_cache(_CACHE_ENTRIES)
def _respell(land: Land) -> Land:
    """A second pass, in which the new names break the ties that shapes left."""
    return _spell_land([_tidy_region(region) for region in land.split("/")])


@lru_cache(_CACHE_ENTRIES)
def _tidy_region(text: str) -> _Region:
    boundaries = [_tidy_boundary(boundary) for boundary in text.split(".") if boundary]
    lives = sum([boundary.lives for boundary in boundaries])
    links = "".join([boundary.links for boundary in boundaries])
    if lives < 2:
        return _Region("", "", frozenset(links))
    if lives <= _ORDERLESS_LIVES:
        digits = "0" if "0" in text else "1" if "1" in text else ""
        digits += "2" * (lives - len(links) - lives_of(digits))
        return _Region(digits + _LINK * len(links), digits + "".join(sorted(links)), frozenset(links))
    # A region may be mirrored, but only with all its boundaries at once.
    shapes, texts = min(
        tuple(zip(*sorted([boundary.forward for boundary in boundaries]), strict=True)),
        tuple(zip(*sorted([boundary.backward for boundary in boundaries]), strict=True)),
    )
    return _Region(".".join(shapes), ".".join(texts), frozenset(links))


@lru_cache(_CACHE_ENTRIES)
def _tidy_boundary(text: str) -> _Boundary:
    links = ""
    twice = []
    for dot in dict.fromkeys(text):
        if dot <= "2":
            continue
        gap = text.rindex(dot) - text.index(dot)
        if gap == 0:
            links += dot
        elif gap in (1, len(text) - 1):
            # With nothing between them, a dot's two corners are as good as one.
            text = text.replace(dot, "", 1).replace(dot, "2")
        else:
            twice.append(dot)
    return _Boundary(lives_of(text), links, _turn(text, links, twice), _turn(text[::-1], links, twice))


def _turn(text: str, links: str, twice: list[str]) -> _Spelling:
    """The least rotation. In the shape, a dot met twice becomes the distance to its other corner."""
    size = len(text)
    marks = [_LINK if dot in links else dot for dot in text]
    for dot in twice:
        first, second = text.index(dot), text.rindex(dot)
        marks[first], marks[second] = (
            chr(_FIRST_NAME + second - first),
            chr(_FIRST_NAME + size - second + first),
        )
    least = min(marks)
    shape, text = "".join(marks) * 2, text * 2
    return _Spelling(
        *min([(shape[i : i + size], text[i : i + size]) for i in range(size) if marks[i] == least])
    )
