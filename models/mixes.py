"""What each set of training tiles dwells on."""

from dataclasses import dataclass

DOT_STYLES = {
    "filled": 0.2, "scribble": 0.21, "ring": 0.22, "oval": 0.07,
    "hatched": 0.07, "tick": 0.11, "slight": 0.09, "cross": 0.03,
}  # fmt: skip
RULINGS = {"plain": 0.42, "lined": 0.2, "squared": 0.34, "dotted": 0.04}
TABLES = {"plain": 0.15, "white": 0.45, "wood": 0.13, "speckled": 0.1, "checked": 0.17}


@dataclass(frozen=True)
class Mix:
    """What a set of tiles dwells on. All but `px_per_mm` are shares of the sheets or tiles."""

    finished: float
    lettered: float
    px_per_mm: float
    enlarged: float
    dot_styles: dict[str, float]
    rulings: dict[str, float]
    light_touch: bool = False
    hasty: bool = False
    bare: bool = False
    ghosts: float = 0.55
    cluttered: float = 1.0


BROAD = Mix(0.65, 0.35, 3.7, 0.0, DOT_STYLES, RULINGS)
# What a network trained on the broad mix still gets wrong: bare dots, letters, rings, and wide ruling in
# enlarged, noisy photos.
TRICKY = Mix(
    0.3,
    0.6,
    4.2,
    0.45,
    DOT_STYLES | {"filled": 0.15, "ring": 0.32, "oval": 0.05, "hatched": 0.05, "slight": 0.08},
    {"plain": 0.27, "lined": 0.38, "squared": 0.33, "dotted": 0.02},
)
# Thin, straight and pale strokes among bold ones, which look like ruling, folds or ghosts.
LIGHT = Mix(0.7, 0.25, 3.6, 0.15, TRICKY.dot_styles, {"plain": 0.62, "lined": 0.08, "squared": 0.3}, True)
# Small, quick games as real sheets show them: straight lines, sharp angles, twirled rings, phone processing.
HASTY = Mix(
    0.75,
    0.3,
    3.9,
    0.15,
    {
        "filled": 0.14, "scribble": 0.15, "ring": 0.13, "loose_ring": 0.19, "oval": 0.07, "hatched": 0.05,
        "tick": 0.08, "slight": 0.1, "solid": 0.05, "struck": 0.04,
    },
    {"plain": 0.42, "lined": 0.2, "squared": 0.36, "dotted": 0.02},
    hasty=True,
    ghosts=0.35,
)  # fmt: skip
# Many dots and hardly a line, among letters and words: the first photos of a game, on which all else rests.
BARE = Mix(
    0.0, 0.6, 3.8, 0.3, HASTY.dot_styles | {"hatched": 0.1, "tick": 0.03}, RULINGS, bare=True, ghosts=0.35
)
# A fresh sheet with a game just begun. It shows how seldom a lone mark on such a sheet is anything but a dot.
FRESH = Mix(1.0, 0.55, 3.8, 0.0, DOT_STYLES, RULINGS, ghosts=0.04, cluttered=0.25)
MIXES = {"broad": BROAD, "tricky": TRICKY, "light": LIGHT, "hasty": HASTY, "bare": BARE}
