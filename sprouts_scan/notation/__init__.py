"""Tournament notation, such as `3+ 1(4)2 1(5)1[3]`."""

from sprouts_scan.notation.parser import NotatedGame, parse_game, parse_games
from sprouts_scan.notation.writer import write_game

__all__ = ["NotatedGame", "parse_game", "parse_games", "write_game"]
