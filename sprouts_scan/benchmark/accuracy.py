"""Referees and scans simulated games, and grades the rulings against the simulator's truth."""

from collections import Counter
from collections.abc import Iterable
from unittest.mock import patch

from sprouts_scan.judging import weighing
from sprouts_scan.judging.referee import Referee
from sprouts_scan.judging.scanning import scan
from sprouts_scan.simulator.scoring import Grade, grade, grade_sequence
from sprouts_scan.simulator.sequences import Shot, SimulatedGame
from sprouts_scan.simulator.snapshots import hasty_shot

STARTING_DOTS = (3, 3, 4, 2, 3, 5)
_MARGINS = ("OVER_LEGAL_MARGIN", "OVER_FAULT_MARGIN", "FOUL_MARGIN", "FOUL_STANDS_WITHIN")


def fresh_game(tier: str, seed: int) -> list[Shot]:
    return list(SimulatedGame(seed, tier, STARTING_DOTS[seed % len(STARTING_DOTS)]).shots())


def grade_referee(shots: Iterable[Shot]) -> Counter[Grade]:
    referee = Referee()
    return Counter(grade_sequence((referee.judge(shot.jpeg).to_json(), shot.truth()) for shot in shots))


def grade_scan(shot: Shot) -> Grade:
    """The photo alone, with nothing known about it. A false split counts as wrong unless it is flagged."""
    found = scan(shot.jpeg)
    if not found.games or found.split_guessed:
        return Grade.UNRESOLVED
    largest = max(found.games, key=lambda game: len(game.drawing.dots))
    return grade(largest.to_json(), shot.truth() | {"verdict": "legal"})


def grade_hasty(seeds: Iterable[int]) -> Counter[Grade]:
    return Counter(grade_scan(hasty_shot(seed)) for seed in seeds)


def grade_with_margins(shots: Iterable[Shot], factor: float) -> Counter[Grade]:
    """The referee's grades with every margin of doubt multiplied by this factor."""
    with patch.multiple(weighing, **{name: getattr(weighing, name) * factor for name in _MARGINS}):
        return grade_referee(shots)
