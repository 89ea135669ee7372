"""Whatever the first release offered still works. Its stored files are opened beside the code that reads each."""

import subprocess
import sys
from pathlib import Path

import pytest

from sprouts_scan import load_game
from sprouts_scan.notation import parse_game, write_game
from tests.release.surface import RECORD, surface


def test_no_name_argument_flag_route_or_field_is_gone(tmp_path):
    promised = Path(__file__).with_name("surface-0.1.0.txt").read_text("utf-8").splitlines()
    assert promised and sorted(set(promised) - surface(tmp_path)) == []


@pytest.mark.parametrize(
    ("module", "option"),
    [
        ("sprouts_scan", "referee"),
        ("sprouts_scan.solver.benchmark", "--normal"),
        ("sprouts_scan.service.benchmark", "--side-px"),
    ],
)
def test_the_modules_that_the_docs_ran(module, option):
    assert option in subprocess.check_output([sys.executable, "-m", module, "--help"], encoding="utf-8")


def test_the_position_that_the_docs_showed():
    position = load_game(RECORD).drawing.position
    assert (position.starting_dots, position.moves_played, position.is_over) == (3, 2, False)
    assert (position.to_move, position.winner(misere=False)) == ("first", None)
    assert list(position.graph()) == [0, 1, 2, 3, 4] and position.graph().number_of_edges(0, 4) == 2


def test_the_notation_example_that_the_docs_showed():
    game = parse_game("3+ 1(4)2 1(5)1[3]")
    assert (1, 3) in game.positions[-1].open_pairs()
    assert write_game(game.positions) == "3+ 1(4)2 1(5)1[3]\n"
