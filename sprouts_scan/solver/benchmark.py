"""Solver timings: `python -m sprouts_scan.solver.benchmark`."""

import argparse
import random
import statistics
import time

from sprouts_scan.rules.lands import forget_spellings
from sprouts_scan.rules.moves import legal_moves, play
from sprouts_scan.rules.position import Position
from sprouts_scan.solver.reviewing import review
from sprouts_scan.solver.solver import DEFAULT_TIME_LIMIT_S, Solver


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description="Time the solver in CPU seconds, each case from empty tables."
    )
    parser.add_argument("--normal", type=int, default=11, metavar="DOTS", help="largest start in normal play")
    parser.add_argument("--misere", type=int, default=7, metavar="DOTS", help="largest start in misère play")
    parser.add_argument("--games", type=int, default=10, help="random games to review of each size")
    parser.add_argument(
        "--time-limit", type=int, default=DEFAULT_TIME_LIMIT_S, metavar="SECONDS", help="per case"
    )
    options = parser.parse_args(arguments)
    if options.time_limit < 0:
        parser.error("the time limit cannot be negative")
    for misere, largest in ((False, options.normal), (True, options.misere)):
        for dots in range(1, largest + 1):
            print(_time_start(dots, misere, options.time_limit), flush=True)
    if options.games > 0:
        for dots in (3, 6):
            print(_time_reviews(dots, options.games, options.time_limit), flush=True)


def _time_start(dots: int, misere: bool, time_limit_s: float) -> str:
    forget_spellings()
    began_s = time.process_time()
    solver = Solver(misere=misere, time_limit_s=time_limit_s)
    winner = solver.winner(Position.start(dots))
    spent_s = time.process_time() - began_s
    outcome = f"{winner} player wins" if winner else "not known"
    return f"{dots:3}{'-' if misere else '+'}  {outcome:18} {spent_s:7.2f} s {solver.searched:8,} positions"


def _time_reviews(dots: int, games: int, time_limit_s: float) -> str:
    times_s = []
    complete = 0
    for seed in range(games):
        source = random.Random(seed)
        positions = [Position.start(dots)]
        while moves := list(legal_moves(positions[-1])):
            positions.append(play(positions[-1], source.choice(moves)))
        forget_spellings()
        began_s = time.process_time()
        result = review(positions, time_limit_s=time_limit_s)
        times_s.append(time.process_time() - began_s)
        complete += all(entry.threw_away_win is False or entry.instead is not None for entry in result.moves)
    return (
        f"Review of a {dots}-dot game: median {statistics.median(times_s):.2f} s, "
        f"slowest {max(times_s):.2f} s, {complete} of {games} complete"
    )


if __name__ == "__main__":
    main()
