"""The rounds of a match, from the file that the service offers for download."""

from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, Field

from sprouts_scan.errors import InputError
from sprouts_scan.game.history import Game
from sprouts_scan.game.record import checked, record_from_data
from sprouts_scan.rules.position import Player

MATCH_FORMAT = 1


class _StoredRound(BaseModel):
    starter: Literal[0, 1]
    outcome: str | None
    winner: Literal[0, 1] | None


class _StoredMatch(BaseModel):
    players: tuple[str, str]
    rounds: list[_StoredRound] = Field(min_length=1)
    records: list[dict[str, Any]]


def is_match(content: object) -> bool:
    return isinstance(content, dict) and "records" in content and "rounds" in content


def rounds_from_data(content: dict[str, Any], name: str) -> list[Game]:
    """Names and resignations are taken from the match, since its records need not have them."""
    if content.get("format") != MATCH_FORMAT:
        message = f"{name} is a match in a format that this release cannot read. Update sprouts-scan."
        raise InputError("newer_record", message)
    match = checked(_StoredMatch, content, name)
    if len(match.rounds) != len(match.records):
        raise InputError("bad_record", f"{name} lacks the record of a round. Download the match again.")
    rounds = []
    for number, (played, record) in enumerate(zip(match.rounds, match.records, strict=True), 1):
        game = record_from_data(record, f"Round {number} of {name}")
        if played.outcome == "resigned":
            game = replace(game, resigned=Player.SECOND if played.winner == played.starter else Player.FIRST)
        rounds.append(
            replace(game, players=(match.players[played.starter], match.players[1 - played.starter]))
        )
    return rounds
