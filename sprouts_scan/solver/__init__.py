"""Exact solving, and the review of a game that rests on it."""

from sprouts_scan.solver.reviewing import Progress, review
from sprouts_scan.solver.sentences import describe, describe_move
from sprouts_scan.solver.solver import Solver
from sprouts_scan.solver.verdicts import Review, ReviewedMove, WinningMove

__all__ = [
    "Progress",
    "Review",
    "ReviewedMove",
    "Solver",
    "WinningMove",
    "describe",
    "describe_move",
    "review",
]
