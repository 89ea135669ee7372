"""Matches: rounds, turns and the score, on top of the referee."""
