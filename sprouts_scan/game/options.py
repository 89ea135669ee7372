"""Checks what callers say about a game."""

import math
from collections.abc import Sequence
from numbers import Real

from sprouts_scan.errors import InputError, wrong_type


def check_starting_dots(starting_dots: int | None) -> None:
    """None leaves the number to the photo."""
    if starting_dots is not None:
        checked_dot_count(starting_dots)


def checked_dot_count(starting_dots: int) -> int:
    if not isinstance(starting_dots, Real) or starting_dots % 1:
        raise wrong_type("starting_dots", "a whole number", starting_dots)
    if starting_dots < 1:
        raise InputError("bad_option", f"A game starts from at least one dot, not {starting_dots}.")
    return int(starting_dots)


def checked_players(players: Sequence[str] | None) -> tuple[str, str] | None:
    match players:
        case None:
            return None
        case [str(first), str(second)]:
            return first, second
    raise TypeError(f'players must be two names, such as ("Blue", "Plum"), not {players!r:.60}.')


def check_time_limit(time_limit_s: float) -> None:
    if not isinstance(time_limit_s, Real):
        raise wrong_type("time_limit_s", "a number of seconds", time_limit_s)
    if not 0 <= time_limit_s < math.inf:
        raise InputError("bad_option", f"The time limit must be zero or more seconds, not {time_limit_s}.")
