"""Which game on a first photo is the one being played."""

from dataclasses import replace

import pytest

from sprouts_scan import Verdict, scan
from sprouts_scan.referee.picking import opening
from tests.service import game
from tests.sheets import ONE_MOVE, View


@pytest.mark.parametrize(("guessed", "verdict"), [(True, "unresolved"), (False, "start")])
def test_no_game_starts_from_one_part_while_another_is_unread(guessed, verdict):
    found = scan(View(1).photo(ONE_MOVE))
    unread = replace(found.games[0], verdict=Verdict.UNRESOLVED)
    assert opening(replace(found, games=(*found.games, unread), split_guessed=guessed)).verdict == verdict


def test_a_given_count_hides_no_plain_dot_however_far_off():
    (scanned,) = scan(game.photo("three dots"), starting_dots=2).games
    assert scanned.verdict == "unresolved" and "3 starting dots, not 2" in scanned.doubts[0].message
