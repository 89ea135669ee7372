"""Refereed and scanned games made straight from geometry, with no photo."""

from dataclasses import replace
from functools import cache

import numpy as np

from sprouts_scan import Finding, Game, Move, Referee, Result, Ruling, ScannedGame, State, Verdict
from sprouts_scan.export.formats import export
from sprouts_scan.simulator.sequences import finished_board
from tests.routing.drawings import drawing_from, photographed

FOUL = Finding("crossing", "The curve crosses a line.", 500.0, 500.0)
DOUBT = Finding("blurred", "The photo is blurred.")

# The worked opening: A to B with new dot D, then a loop at A with new dot E.
_PLACES = [(300, 300), (700, 300), (500, 700), (500, 300), (120, 300)]
_CURVES = [(0, 3, []), (3, 1, []), (0, 4, [(200, 200)]), (4, 0, [(200, 400)])]
_MOVES = [Move(1, "A", "B", "D"), Move(2, "A", "A", "E")]


def exported(game, suffix):
    return export(Game.of(game), suffix)


def record_of(game):
    return exported(game, ".json")


def opening_drawing(moves=2):
    return drawing_from(_PLACES[: 3 + moves], _CURVES[: 2 * moves])


def opening(moves=2, **options):
    rulings = [Ruling("0.jpg", Verdict.START, opening_drawing(0))] + [
        Ruling(f"{move.number}.jpg", Verdict.LEGAL, opening_drawing(move.number), (move,))
        for move in _MOVES[:moves]
    ]
    return Referee(rulings=rulings, **options)


def fouled():
    """After the opening, C is joined to B the long way round, across the first line."""
    curves = [*_CURVES, (2, 5, [(400, 300)]), (5, 1, [])]
    drawing = drawing_from([*_PLACES, (500, 150)], curves)
    referee = opening()
    referee.rulings.append(
        Ruling("3.jpg", Verdict.ILLEGAL, drawing, violations=(replace(FOUL, x=400, y=300),))
    )
    return referee


def blurred():
    referee = opening()
    referee.rulings.append(Ruling("3.jpg", Verdict.UNRESOLVED, doubts=(DOUBT,)))
    return referee


def scanned(drawing, *, misere=False):
    return ScannedGame(Verdict.LEGAL, drawing, Result.of(drawing, misere=misere), misere=misere)


def scanned_foul():
    return ScannedGame(Verdict.ILLEGAL, fouled().rulings[-1].drawing, Result(State.IN_PROGRESS), (FOUL,))


@cache
def board(seed, dots=3):
    return finished_board(np.random.default_rng(seed), dots)


def refereed(seed, dots=3, *, unseen=()):
    """A random game, each photo from another angle. No photo is taken after the `unseen` move counts."""
    whole, rng = board(seed, dots), np.random.default_rng(seed)
    rulings, moves = [], []
    for count in range(len(whole.turns) + 1):
        drawing = photographed(rng, whole.rewound(count))
        if count:
            turn, labels = whole.turns[count - 1], [dot.label for dot in drawing.dots]
            moves.append(Move(count, *(labels[end] for end in sorted((turn.start, turn.end))), labels[-1]))
        if count not in unseen:
            seen = (Verdict.LEGAL, drawing, tuple(moves)) if rulings else (Verdict.START, drawing)
            rulings.append(Ruling(f"{count}.jpg", *seen))
            moves = []
    return Referee(rulings=rulings)
